"""People's grades in stored runs: identical replies, later runs, undoing, and the audit."""

import pytest

from tests.support.runs import number_in, question, right_answer, study
from tests.support.upstream import prompt_of

RIGHT = {"grades": [True], "reason": "Checked."}
EVERYWHERE = RIGHT | {"apply_to": "identical"}


def worded(count=20, **fields):
    """Every grade of it is unsure, and wrong by the rules."""
    key = [{"expected": ["A larger sum comes out."], "kind": "statement"}]
    design = {"questions": [question(n, parts=key) for n in range(count)]} | fields.pop("design", {})
    return study(
        design=design,
        **{"name": "bot"} | fields | {"analysis": {"checker": "lexical"} | fields.get("analysis", {})},
    )


@pytest.fixture
async def review(runs, upstream):
    upstream.reply = lambda body: f"Something bigger than {number_in(body)}."

    async def correct(run, response, body=RIGHT, status=200):
        reply = await runs.http.put(f"/v1/runs/{run['id']}/responses/{response}/grades", json=body)
        assert reply.status_code == status, reply.text
        return reply.json()

    return correct


async def figure(runs, run, metric="accuracy"):
    return (await runs.get(run["id"], "result"))["results"][0][metric]


async def test_a_grade_reaches_identical_replies_in_this_run_and_later_ones_until_it_is_undone(runs, review):
    first = await runs.finish(worded(2, repeats=2, models=["lab/m", "lab/n"]))
    queue = await runs.get(first["id"], "review")
    assert (queue["total"], [each["copies"] for each in queue["items"]]) == (2, [4, 4])

    await review(first, 0, EVERYWHERE)
    await review(first, 2)

    by = [each["marks"]["parts"][0]["by"] for each in await runs.responses(first["id"])]
    assert by == ["person", "person", "person", "rule", "person", "person", "rule", "rule"]
    later, other = await runs.finish(worded(2)), await runs.finish(worded(2, name="other"))
    assert [await runs.accuracy(each["id"]) for each in (later, other)] == [0.5, 0]

    await runs.http.delete(f"/v1/runs/{first['id']}/responses/5/grades")
    assert await runs.accuracy(first["id"]) == 0.25
    assert await runs.accuracy((await runs.finish(worded(2)))["id"]) == 0


async def test_a_grade_does_not_outlive_its_key(runs, review):
    await review(await runs.finish(worded(1)), 0, EVERYWHERE)
    changed = worded(design={"questions": [question(0, parts=[{"expected": ["Porto"]}])]})
    assert await runs.accuracy((await runs.finish(changed))["id"]) == 0


async def test_an_identical_rerun_of_a_corrected_run_shows_no_difference(runs, review):
    first = await runs.finish(worded())
    for number in range(15):
        await review(first, number)

    result = await runs.get((await runs.finish(worded()))["id"], "comparison", baseline_run=first["id"])

    assert {(each["difference"]["value"], each["p"]) for each in result["comparisons"]} == {(0, 1)}


async def test_a_stale_correction_changes_nothing(runs, review):
    run = await runs.finish(worded(1))
    await review(run, 0, RIGHT | {"seen": 0})

    refusal = await review(run, 0, {"grades": [False], "reason": "No.", "seen": 0}, 409)

    assert (refusal["code"], await runs.accuracy(run["id"])) == ("already_graded", 1)


async def test_a_claim_is_corrected_and_stays_so_through_a_rescore_and_in_later_runs(runs, review):
    checked = worded(1, design={"document": {"pages": ["The shop opens at 9."]}})
    run = await runs.finish(checked)
    assert (await figure(runs, run, "faithfulness"))["value"] == 0
    claim = {"reason": "It follows.", "apply_to": "identical"}
    await review(run, 0, claim | {"claims": [{"position": 1, "supported": True}]}, 400)

    await review(run, 0, claim | {"claims": [{"position": 0, "supported": True}]})
    await runs.post(run["id"], "rescore")

    elsewhere = await runs.finish(worded(1, design={"document": {"pages": ["The shop is shut."]}}))
    values = [
        (await figure(runs, each, "faithfulness"))["value"]
        for each in (run, await runs.finish(checked), elsewhere)
    ]
    assert values == [1, 1, 0]


async def audit(runs, review, run, count):
    """A person finds three of four right."""
    drawn = (await runs.get(run["id"], "audit", limit=count))["items"]
    assert not any("marks" in each for each in drawn)
    for rank, each in reversed(list(enumerate(drawn))):
        await review(run, each["id"], {"grades": [rank % 4 > 0], "reason": "Audited."})
    return [each["id"] for each in drawn]


async def test_an_audit_corrects_the_figure_and_settles_a_gate(runs, review):
    rules = [{"metric": "accuracy", "at_least": 0.3, "decide_by": "value"}]
    run = await runs.finish(worded(100, analysis={"rules": rules}))
    (rule,) = (await runs.get(run["id"], "result"))["gate"]["rules"]
    assert (rule["verdict"], f"/ui/runs/{run['id']}/audit" in rule["reason"]) == ("inconclusive", True)

    drawn = await audit(runs, review, run, 20)
    await runs.post(run["id"], "rescore")

    result = await runs.get(run["id"], "result")
    found = result["results"][0]["accuracy"]
    assert (found["value"], found["graded"], result["gate"]["verdict"]) == (pytest.approx(0.75), 0, "pass")
    assert drawn != sorted(drawn, key=int)
    assert not set(drawn) & {each["id"] for each in (await runs.get(run["id"], "audit"))["items"]}


async def test_replies_that_were_picked_out_of_the_draw_are_no_audit(runs, review):
    run = await runs.finish(worded(40))
    for each in (await runs.get(run["id"], "audit", limit=20))["items"][3::4]:
        await review(run, each["id"])

    found = await figure(runs, run)

    assert (found["value"], "graded" in found) == (5 / 40, False)


async def test_an_audit_carries_over_only_while_the_set_up_is_the_same(runs, review):
    await audit(runs, review, await runs.finish(worded()), 8)

    changes = [{}, {"design": {"system": "Be brief."}}, {"params": {"temperature": 1}}, {"name": "other"}]
    values = [await runs.accuracy((await runs.finish(worded(**change)))["id"]) for change in changes]

    assert values == [0.75, 0, 0, 0]


async def test_the_judge_audits_a_run_and_is_paid_once(runs, upstream):
    upstream.reply = lambda body: "VERDICT: correct" if "accepted_answers" in prompt_of(body) else "It is 7."
    analysis = {"judge": "lab/judge", "audit": {"by": "judge", "size": 5}}

    run = await runs.finish(study(20, analysis=analysis))
    await runs.post(run["id"], "rescore")

    found = await figure(runs, run)
    assert (found["value"], found["graded"], len(upstream.calls)) == (1, 0, 25)
    assert (await runs.get(run["id"]))["cost_usd"] == pytest.approx(0.25)


async def test_corrections_by_eye_after_an_audit_are_not_counted_twice(runs, review):
    run = await runs.finish(worded(60))
    await audit(runs, review, run, 12)
    for each in (await runs.get(run["id"], "audit", limit=48))["items"][12:]:  # Out of turn: no sample.
        await review(run, each["id"])

    assert await runs.accuracy(run["id"]) == pytest.approx(0.75)


@pytest.mark.parametrize(("broken", "change"), [(0, 0), (10, -0.2), (35, -0.7)])
async def test_an_audit_that_found_wrong_keys_hides_no_later_regression(
    runs, review, upstream, broken, change
):
    questions = [question(n, parts=[{"expected": ["99999"]}]) if n < 15 else question(n) for n in range(50)]
    nightly = study(name="nightly", design={"questions": questions}, analysis={"baseline_run": "last_passed"})
    upstream.reply = right_answer
    first = await runs.finish(nightly)
    for each in (await runs.get(first["id"], "audit", limit=16))["items"]:
        await review(first, each["id"])
    upstream.reply = lambda body: "123456" if number_in(body) >= 50 - broken else right_answer(body)

    result = await runs.get((await runs.finish(nightly))["id"], "result")

    assert result["comparisons"][0]["difference"]["value"] == pytest.approx(change, abs=0.03)
    assert result["results"][0]["accuracy"]["value"] == pytest.approx(1 + change, abs=0.03)


async def test_a_judge_that_only_the_later_run_has_hides_no_regression(runs, review, upstream):
    gate = {
        "baseline_run": "last_passed",
        "rules": [{"metric": "accuracy", "max_regression": 0.1, "decide_by": "value"}],
    }
    await runs.finish(worded(10, analysis=gate))
    upstream.reply = lambda body: "VERDICT: correct" if body["model"] == "judge" else "Something greater."

    assert (await runs.finish(worded(10, analysis=gate | {"judge": "lab/judge"})))[
        "gate_verdict"
    ] == "inconclusive"


async def test_a_verdict_on_a_claim_holds_in_a_comparison_only_for_the_same_source(runs, review):
    def about(page):
        return worded(3, design={"document": {"pages": [page]}})

    first = await runs.finish(about("The shop opens at 9."))
    for number in range(3):
        await review(first, number, {"claims": [{"position": 0, "supported": True}], "reason": "It follows."})

    changes = []
    for page in ("The shop opens at 9.", "The shop is shut."):
        result = await runs.get(
            (await runs.finish(about(page)))["id"], "comparison", baseline_run=first["id"]
        )
        changes += [
            each["difference"]["value"] for each in result["comparisons"] if each["metric"] == "faithfulness"
        ]
    assert changes == [0, -1]


async def test_a_rubric_has_the_judge_s_error_and_a_person_s_verdict_holds_for_its_criterion(
    runs, review, upstream
):
    upstream.reply = lambda body: "VERDICT: incorrect" if body["model"] == "judge" else right_answer(body)

    async def run_with(criterion, **fields):
        return await runs.finish(
            study(8, design={"rubrics": {"tone": criterion}}, analysis={"judge": "lab/judge"}, **fields)
        )

    first = await run_with("Is polite.", name="bot")
    assert (await figure(runs, first, "rubrics"))["tone"]["grader_share"] > 0
    for number in range(8):
        await review(
            first,
            number,
            {"parts": [{"label": "tone", "correct": True}], "reason": "It is.", "apply_to": "identical"},
        )

    rerun = await runs.get((await run_with("Is polite."))["id"], "comparison", baseline_run=first["id"])

    assert {each["difference"]["value"] for each in rerun["comparisons"]} == {0}
    assert (await figure(runs, await run_with("Is in French.", name="bot"), "rubrics"))["tone"]["value"] == 0
