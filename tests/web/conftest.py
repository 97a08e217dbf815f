"""All of Windvane on one port, with a scripted model behind it."""

import pytest

from tests.support.studies import shop_model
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
