"""What a run says of itself: its cost, its headline, its series, and its replies as tables."""

import csv
import io
import socket

import pytest
from openpyxl import load_workbook

from tests.support.runs import HeldReplies, number_in, question, right_answer, study
from tests.support.studies import credibility_study
from windvane.gateway.routes import model_cards


async def test_a_cost_is_zero_before_the_first_answer_and_partial_beside_an_unpriced_model(runs, upstream):
    upstream.reply = held = HeldReplies()
    priced, mixed, unpriced = [
        await runs.submit(study(1, models=each)) for each in (["lab/m"], ["lab/m", "lab/free"], ["lab/free"])
    ]
    assert (await runs.get(priced))["cost_usd"] == 0

    held.release.set()

    ended = [await runs.stopped(each) for each in (priced, mixed, unpriced)]
    assert [(each.get("cost_usd"), "cost_is_partial" in each) for each in ended] == [
        (0.01, False),
        (0.01, True),
        (None, False),
    ]
    assert "at least $0.01" in (await runs.http.get(f"/v1/runs/{mixed}/report")).text


async def test_a_mistyped_model_with_a_budget_is_named_as_such(runs):
    reply = await runs.http.post("/v1/runs", json=study(1, models=["lab/jugde"], budget_usd=1))
    assert "No such model: lab/jugde. Did you mean `lab/judge`?" in reply.json()["detail"]


async def test_a_credibility_estimate_is_a_range_that_holds_the_run(runs, upstream):
    upstream.reply = "sunny and was correct."
    guided = credibility_study()
    guided["design"]["readout"] = "guided"

    plan, run = (await runs.http.post("/v1/estimates", json=guided)).json(), await runs.finish(guided)

    assert run["progress"]["total"] == plan["least_calls"] <= len(upstream.calls) <= plan["calls"]
    assert plan["least_cost_usd"] == pytest.approx(plan["cost_usd"] / 2)


async def test_a_budget_can_be_lifted(runs):
    paused = await runs.finish(study(9, budget_usd=0.01))
    await runs.post(paused["id"], "resume", no_budget=True)
    run = await runs.stopped(paused["id"])
    assert (run["status"], "budget_usd" in run) == ("succeeded", False)


async def test_a_listed_run_has_its_title_and_headline_even_if_it_was_stored_without(runs, upstream, sql):
    upstream.reply = lambda body: right_answer(body) if number_in(body) else "7"
    await runs.finish(study(4, models=["lab/m", "lab/n"]))

    (run,) = (await runs.http.get("/v1/runs")).json()["items"]
    await sql.execute("UPDATE runs SET about = NULL, figures = NULL")

    assert (run["name"], run["title"]) == ("content", "lab/m and lab/n on 4 questions")
    assert [(each["model"], each["metric"], each["value"]) for each in run["headline"]] == [
        ("lab/m", "accuracy", 0.75),
        ("lab/n", "accuracy", 0.75),
    ]
    assert (await runs.http.get("/v1/runs")).json()["items"] == [run]


async def test_replies_are_found_by_outcome_and_words_page_by_page(runs, upstream):
    upstream.reply = lambda body: right_answer(body) if number_in(body) % 3 else "Größe 7"
    run = await runs.finish(study(12))

    async def found(**filters):
        return [each["question"] for each in await runs.responses(run["id"], limit=3, **filters)]

    assert await found(outcome="wrong") == await found(search="GRÖSSE") == ["q0", "q3", "q6", "q9"]
    assert await found(outcome="right", search="what is 1") == ["q1", "q10", "q11"]


async def test_a_spreadsheet_holds_what_the_model_wrote_and_what_it_was_held_against(runs, upstream):
    texts = ["- item", "007", "1/2", "=1+1", " padded ", "The shop opens at 9."]
    upstream.reply = lambda body: texts[number_in(body)]
    design = {"questions": [question(n, context="The shop opens at 9.") for n in range(6)]}
    run = await runs.finish(study(design=design, analysis={"checker": "lexical"}))
    await runs.http.put(
        f"/v1/runs/{run['id']}/responses/5/grades", json={"grades": [True], "reason": "Fine."}
    )

    files = [
        (await runs.http.get(f"/v1/runs/{run['id']}/export?format={each}")).content
        for each in ("xlsx", "csv")
    ]

    headings, *rows = load_workbook(io.BytesIO(files[0])).active.values
    cells = [dict(zip(headings, row, strict=True)) for row in rows]
    assert [each["text"] for each in cells] == [each["text"] for each in await runs.responses(run["id"])]
    wanted = {
        "key": "1005",
        "context": "The shop opens at 9.",
        "claims": "supported: The shop opens at 9.",
        "correction_reason": "Fine.",
    }
    for last in (cells[-1], list(csv.DictReader(io.StringIO(files[1].decode())))[-1]):
        assert {name: last[name] for name in wanted} == wanted


async def test_a_credibility_reply_is_shown_with_its_coding(runs, upstream):
    upstream.reply = "The weatherman said that it would be sunny and was correct."
    run = await runs.finish(credibility_study())
    for path in ("export?format=csv", "report"):
        assert (
            "sunny/correct"
            in (await runs.http.get(f"/v1/runs/{run['id']}/{path}")).text.rpartition("trial 1")[2]
        )


async def test_a_plan_says_when_a_provider_never_answered_its_probe(start_runs, monkeypatch):
    monkeypatch.setattr(model_cards, "_PROBE_TIMEOUT_S", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        runs = await start_runs(workers=0, lab={"base_url": f"http://127.0.0.1:{silent.getsockname()[1]}"})
        plan = (await runs.http.post("/v1/estimates?probe=true", json=study(1))).json()
    assert plan["warnings"] == ["The provider lab never answered the probe, so lab/m is unchecked."]
