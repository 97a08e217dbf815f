"""A newcomer's way through the pages, in headless Chromium."""

import asyncio
import re

from playwright.async_api import expect

from tests.report.studies import HOSTILE
from tests.support.studies import credibility_study, shop_model
from tests.web.browser import PHONE, press
from tests.web.studies import FILES, finished


async def test_from_upload_to_progress_report_and_correction(page, windvane, upstream):
    go_on = asyncio.Event()

    async def model(body):
        reply = shop_model(body)
        if "Madrid" not in reply:
            return reply
        await go_on.wait()
        return f"Either Porto or Braga, I cannot tell which. {HOSTILE}"

    upstream.reply = model
    http = await windvane(WINDVANE_API_KEYS="the-key")
    main = page.locator("main")

    await page.goto(str(http.base_url))
    await page.get_by_label("API key").fill("the-key")
    await press(page, "Sign in")
    await press(page, "Start your first study")
    for field, (name, data) in FILES.items():
        upload = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        await page.set_input_files(f"[name={field}]", upload)
    for field, value in {"models": "lab/m", "name": "<script>=1+1", "repeats": "2", "variants": "0"}.items():
        await page.fill(f"input[name={field}]", value)
    await press(page, "See the estimate")
    await expect(main).to_contain_text("This study should cost about $")
    assert upstream.calls == []

    await press(page, "Start the run")
    await expect(main).to_contain_text("4 of 6")
    await press(page, "Cancel the run")
    await expect(main).to_contain_text("These figures are partial: the run was cancelled")
    await press(page, "Resume the run")
    await expect(main).to_contain_text("Cancel the run")
    go_on.set()
    await expect(main).to_contain_text("lab/m got 2 of 3 questions right every time.")
    await expect(page.locator("h1")).to_contain_text("<script>=1+1")

    await press(page, "Read the report")
    await page.locator("a.mark.right").first.click()
    await expect(page.locator(".reply:has(:target) mark")).to_be_visible()
    await expect(main).to_contain_text("<script>alert(1)</script> =1+1 ␀␛[31m")

    await press(page, "This run")
    await press(page, "Check 2 unsure grades")
    await expect(main).to_contain_text("<script>alert(1)</script> =1+1 ␀␛[31m")
    await page.get_by_label("Right").check()
    for claim in await page.get_by_label("Unsupported").all():
        await claim.check()
    await page.get_by_label("Why").fill("It names Porto first.")
    await press(page, "Save")
    await press(page, "See the figures")
    await expect(main).to_contain_text("lab/m got all 3 questions right every time.")
    await press(page, "Read the report")
    await expect(main).to_contain_text(re.compile("set to right on .*: It names Porto first."))


async def test_a_saved_report_needs_no_server(page, windvane, tmp_path):
    http = await windvane()
    run = await finished(http, credibility_study())
    file = tmp_path / "report.html"
    file.write_bytes((await http.get(f"/ui/runs/{run}/report.html")).content)

    await page.goto(file.as_uri())
    await expect(page.locator("#answer")).to_contain_text("(ANAD) is 0.75")
    assert await page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

    background = "getComputedStyle(document.body).backgroundColor"
    await page.emulate_media(color_scheme="dark")
    assert all(int(channel) < 60 for channel in re.findall(r"\d+", await page.evaluate(background)))
    await page.emulate_media(media="print")
    assert await page.evaluate(background) == "rgb(255, 255, 255)"
