"""The review, in a real browser and at the command line."""

import asyncio
import io

from openpyxl import load_workbook
from playwright.async_api import expect

from tests.runs.test_review import worded
from tests.support.commands import Shell
from tests.support.processes import WINDVANE
from tests.support.runs import number_in
from tests.web.browser import press
from tests.web.studies import finished


async def started(windvane, upstream, count, **fields):
    upstream.reply = lambda body: f"Something <b>bigger</b> than {number_in(body)}."
    http = await windvane()
    return http, await finished(http, worded(count, repeats=2, **fields))


async def grades(http, run):
    items = (await http.get(f"/v1/runs/{run}/responses")).json()["items"]
    return [
        part["correct"] if part["by"] == "person" else None
        for each in items
        for part in each["marks"]["parts"]
    ]


async def test_by_keyboard_alone_and_with_two_people_at_once(page, windvane, upstream):
    http, run = await started(windvane, upstream, 4)
    other = await page.context.browser.new_page()
    for each in (page, other):
        await each.goto(f"{http.base_url}/ui/runs/{run}/grades")
    standing, cards = page.locator("#standing"), page.locator("form.review")
    await expect(standing).to_contain_text("4 replies left to check.")
    await expect(cards.first).to_contain_text("2 identical replies")
    await cards.last.get_by_label("Why").fill("Half typed")
    await cards.first.focus()

    for key in "rsw":
        await page.keyboard.press(key)
    await expect(standing).to_contain_text("2 replies left to check.")
    assert await grades(http, run) == [True, True, None, None, False, False, None, None]
    await expect(cards.last.get_by_label("Why")).to_have_value("Half typed")

    await page.keyboard.press("u")
    await expect(standing).to_contain_text("3 replies left to check.")
    await expect(cards.nth(2)).to_be_focused()

    await other.keyboard.press("w")
    await expect(other.get_by_role("alert")).to_contain_text("Someone else has graded this reply")
    assert await grades(http, run) == [True, True, *[None] * 6]

    await cards.first.get_by_label("Accept these words").fill("Something bigger")
    await cards.first.get_by_role("button", name="Add to the key").press("Enter")
    await expect(cards.first).to_contain_text("Added to the key")
    table = load_workbook(io.BytesIO((await http.get(f"/ui/runs/{run}/questions.xlsx")).content)).active
    assert table["C2"].value == "A larger sum comes out. | Something bigger"


async def test_an_audit_hides_the_first_grade_and_the_report_leads_to_any_reply(page, windvane, upstream):
    http, run = await started(
        windvane, upstream, 30, design={"document": {"pages": ["A larger sum is bigger."]}}
    )
    await page.goto(f"{http.base_url}/ui/runs/{run}")
    await expect(page.locator("main")).to_contain_text("would halve that")
    await press(page, "Audit the grader")
    card = page.locator("form.review").first
    await expect(card).to_contain_text("Source, p. 1: A larger sum is bigger.")
    await expect(card).not_to_contain_text("by a rule")

    for key in "rw" * 4:
        await page.keyboard.press(key)
    await expect(page.locator("#standing")).to_contain_text("accuracy 100%")

    await page.goto(f"{http.base_url}/ui/runs/{run}/report")
    await expect(page.locator("#answer")).to_contain_text("A person audited")
    await press(page, "Correct")
    await page.get_by_label("Supported", exact=True).check()
    await page.get_by_label("Wrong").check()
    await press(page, "Save")
    await expect(card).to_contain_text("Supported, by a person")
    assert "Correct it</a>" not in (await http.get(f"/ui/runs/{run}/report.html")).text


async def test_at_the_command_line(windvane, upstream, tmp_path):
    http, run = await started(windvane, upstream, 3)
    arguments = ("runs", "review", run, "--server", str(http.base_url))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), asyncio.subprocess.PIPE)
    process = await asyncio.create_subprocess_exec(WINDVANE, *arguments, env=Shell(tmp_path).env, **pipes)

    said, _ = await process.communicate(b"w\nu\nwhat?\nu\nr\ns\nw\n")

    assert (process.returncode, b"Figures" in said) == (0, True)
    assert await grades(http, run) == [True, True, None, None, False, False]
