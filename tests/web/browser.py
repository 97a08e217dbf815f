"""Moving through the pages in a browser."""

from axe_playwright_python.async_playwright import Axe
from playwright.async_api import expect

PHONE = {"width": 360, "height": 740}

expect.set_options(timeout=120_000)


async def press(page, name):
    """Every page that is left has to fit the phone's width."""
    await page.wait_for_load_state()
    assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    await page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()


async def assert_accessible(page):
    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme)
        found = (await Axe().run(page)).response["violations"]
        serious = [
            (each["id"], each["nodes"][0]["html"])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]
        assert serious == [], page.url
