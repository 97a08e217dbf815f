"""All of Windvane on one port, with a scripted model behind it."""

import pytest
from playwright.async_api import async_playwright

from tests.support.programs import program
from tests.support.studies import shop_model
from tests.web.browser import PHONE
from windvane.gateway import app as gateway
from windvane.prompts import app as prompts
from windvane.runs import app as runs
from windvane.runs.worker import app as worker
from windvane.scoring import app as scoring
from windvane.web import app as web


@pytest.fixture
def windvane(serve, upstream, database_url, tmp_path):
    """`http = await windvane(WINDVANE_API_KEYS=...)`. The model `lab/m` has a price."""
    upstream.reply = shop_model
    priced = {"m": {"price": {"input": 10, "output": 30}}}
    config = upstream.providers_file(tmp_path, max_attempts=1, models=priced)

    async def start(**variables):
        services = [each.service for each in (prompts, gateway, scoring, runs, web, worker)]
        return await serve(*services, WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config, **variables)

    return start


@pytest.fixture
async def page():
    """A phone's browser. The test fails on any console error, dialog or request to another server."""
    chromium = program("chromium")
    faults, servers = [], set()
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        page = await browser.new_page(viewport=PHONE)
        page.set_default_timeout(120_000)
        page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        page.on("request", lambda request: servers.add(request.url.split("/")[2]))
        yield page
        await browser.close()
    assert faults == []
    assert len(servers) == 1
