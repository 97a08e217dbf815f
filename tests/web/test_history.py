"""From a night's figure to its cause, in a real browser: the list, a series, a comparison and the replies."""

import asyncio

from aiohttp import web
from playwright.async_api import expect

from tests.support.runs import HeldReplies, number_in, question, right_answer, study
from tests.support.upstream import completion, prompt_of
from tests.web.browser import assert_accessible, press
from tests.web.studies import finished, seen

GATE = {
    "baseline_run": "last_passed",
    "rules": [{"metric": "accuracy", "max_regression": 0.1, "decide_by": "value"}],
}


def model(wrong, served="v1"):
    def reply(body):
        text = "It is 7." if wrong(number_in(body), body) else right_answer(body)
        return web.json_response(completion(text) | {"model": served})

    return reply


async def test_from_the_list_to_the_series_the_comparison_and_the_replies(page, windvane, upstream):
    http = await windvane()
    upstream.reply = model(lambda n, _: n < 25)
    first = await finished(http, study(30, name="nightly", analysis=GATE, tags={"commit": "abc"}))
    upstream.reply = model(lambda n, _: n >= 25, "v2")
    second = await finished(http, study(30, name="nightly", analysis=GATE, design={"system": "Be terse."}))
    upstream.reply = model(lambda n, _: True, "v2")
    await finished(http, study(30, name="nightly", analysis=GATE))
    await finished(http, study(2))
    main = page.locator("main")

    await page.goto(str(http.base_url))
    await expect(main).to_contain_text("lab/m on 2 questions")
    await assert_accessible(page)
    await press(page, "commit: abc")
    await expect(page.locator("tbody tr")).to_have_count(1)
    await expect(main).to_contain_text("17% (")

    await press(page, "series")
    await expect(page.locator("figure").first.locator("circle")).to_have_count(3)
    await expect(page.locator("tbody tr").nth(1)).to_contain_text("reference")
    await expect(page.locator("tbody tr").nth(1)).to_contain_text("The served model changed from v1 to v2.")
    await assert_accessible(page)
    await press(page, "Accept it as the reference")
    await expect(page.locator("tbody tr").first).to_contain_text("reference last pass")

    await page.goto(f"{http.base_url}/ui/compare?run={first}&baseline={second}")  # The wrong way round.
    await expect(main).to_contain_text("does better than the earlier run")
    await expect(main).to_contain_text("5 fell and 25 rose, the falls first. These are 1 to 20 of 30.")
    await expect(main).to_contain_text("Be terse.")
    await assert_accessible(page)
    await press(page, "The next questions")
    await expect(page.locator("#moved tbody tr")).to_have_count(10)
    await press(page, "Back to the first")
    await press(page, "What is 25 plus 1000?")
    await expect(page.locator("section.card")).to_contain_text(["The answer is 1025", "It is 7"])
    await assert_accessible(page)

    await page.goto(f"{http.base_url}/ui/runs/{second}")
    await assert_accessible(page)
    await press(page, "Browse the replies")
    await page.get_by_label("Outcome").select_option("wrong")
    await page.get_by_label("Words").fill("28 plus")
    await press(page, "Find")
    await expect(page.locator(".shown-reply")).to_have_count(1)
    await assert_accessible(page)
    await press(page, "Correct")
    await assert_accessible(page)


async def test_a_loss_under_rewording_lists_its_question_and_another_question_is_not_paired(
    windvane, upstream
):
    http = await windvane()

    def asked(text):
        return {
            "questions": [question(0, rewordings=["Say 0 plus 1000."]), question(1, text=text)],
            "variants": 1,
        }

    upstream.reply = lambda body: "1001" if "Other" in prompt_of(body) or "1 " in prompt_of(body) else "1000"
    earlier = await finished(http, study(design=asked("Other than 1 what?")))
    upstream.reply = lambda body: "1000" if "What is 0 plus" in prompt_of(body) else "7"
    later = await finished(http, study(design=asked("Which year?")))

    text = seen(await http.get("/ui/compare", params={"run": later, "baseline": earlier})).text

    assert ("Robustness: 100% → 0%" in text, "1 fell and 0 rose" in text, "Which year?" in text) == (
        True,
        True,
        False,
    )


async def test_the_report_shows_every_pattern_in_proportion_with_the_question_in_view(
    page, windvane, upstream
):
    http, calls = await windvane(), {}

    def wrong(number, _):
        calls[number] = calls.get(number, 0) + 1
        return number >= 55 or calls[number] % 2

    upstream.reply = model(wrong)
    choice = question(59, parts=[{"expected": ["B"], "options": ["Red", "Blue"]}])
    many = await finished(http, study(repeats=2, design={"questions": [*map(question, range(59)), choice]}))
    repeated = await finished(http, study(1, repeats=100))

    await page.goto(f"{http.base_url}/ui/runs/{many}/report")
    await expect(page.locator("#questions .pattern").filter(has_text="Never fully right")).to_have_count(5)
    await expect(page.locator("#replies")).to_contain_text("B: Blue")
    await page.locator("#questions tbody").nth(20).locator("a.mark").last.click()
    await expect(page.locator("#replies summary").nth(20)).to_be_in_viewport(ratio=0.9)
    await page.goto(f"{http.base_url}/ui/runs/{repeated}/report")
    await expect(page.locator("#questions a.mark.right")).to_have_count(20)
    await assert_accessible(page)


async def test_answers_that_arrive_after_a_cancel_are_shown(page, windvane, upstream):
    http = await windvane()
    upstream.reply = held = HeldReplies()
    run = (await http.post("/v1/runs", json=study(2))).json()["id"]
    await page.goto(f"{http.base_url}/ui/runs/{run}")
    while held.waiting < 2:  # noqa: ASYNC110
        await asyncio.sleep(0.05)

    await press(page, "Cancel the run")
    await expect(page.locator("main")).to_contain_text("their answers still come in")
    held.release.set()

    await expect(page.locator("main")).to_contain_text("2 of 2")


async def test_a_paused_run_says_what_finishing_costs_and_can_go_on_or_be_cancelled(windvane, upstream):
    http, upstream.reply = await windvane(), right_answer
    lifted, cancelled = [await finished(http, study(30, budget_usd=0.001)) for _ in range(2)]

    shown = seen(await http.get(f"/ui/runs/{lifted}"))
    await http.post(f"/ui/runs/{lifted}/resume", data={"budget_usd": "0.001", "no_budget": "on"})
    await http.post(f"/ui/runs/{cancelled}/cancel")

    assert ("which should cost about $" in shown.text, "Cancel the run" in shown.text) == (True, True)
    assert float(shown.field("budget_usd")) > 30 * 0.0013  # A call costs 100 x $10 and 10 x $30 a million.
    assert "budget_usd" not in (await http.get(f"/v1/runs/{lifted}")).json()


async def test_a_wrong_address_gets_a_page(windvane):
    http = await windvane()
    for path in ("/ui/nothing", "/ui/runs/x/y/z", "/runs"):
        assert "Back to the runs" in seen(await http.get(path, headers={"Accept": "text/html"}), 404).text
    assert (await http.get("/v1/nothing", headers={"Accept": "text/html"})).json()["code"] == "not_found"
