"""One run held against an earlier one."""

from tests.support.runs import number_in, question, right_answer, study

NO_REGRESSION = {"baseline_run": "last_passed", "rules": [{"metric": "accuracy", "max_regression": 0.2}]}


def mostly_wrong(body):
    return right_answer(body) if number_in(body) < 10 else "The answer is 7."


def accuracy_change(result):
    (comparison,) = (each for each in result["comparisons"] if each["metric"] == "accuracy")
    return comparison


async def test_a_series_is_gated_against_its_last_passing_run(runs, upstream):
    nightly = study(40, name="nightly", analysis=NO_REGRESSION)

    first = await runs.finish(nightly)
    gate = (await runs.get(first["id"], "result"))["gate"]
    assert first["gate_verdict"] == "pass"
    assert "nothing to regress from" in gate["rules"][0]["reason"]

    upstream.reply = mostly_wrong
    await runs.finish(study(40, name="another"))
    for _ in range(2):  # A run that failed its gate does not become the baseline.
        drifted = await runs.finish(nightly)
        result = await runs.get(drifted["id"], "result")
        assert (drifted["gate_verdict"], result["baseline_run"]) == ("fail", first["id"])
        assert accuracy_change(result)["difference"]["value"] == -0.75
        assert len(result["results"]) == 1


async def test_a_gate_does_not_pass_once_its_baseline_is_gone(runs):
    earlier = await runs.finish(study(40))
    run = await runs.finish(study(40, analysis=NO_REGRESSION | {"baseline_run": earlier["id"]}))
    assert run["gate_verdict"] == "pass"

    await runs.http.delete(f"/v1/runs/{earlier['id']}")
    await runs.post(run["id"], "rescore")

    assert (await runs.stopped(run["id"]))["gate_verdict"] == "inconclusive"


async def test_two_runs_are_compared_on_the_questions_that_they_share(runs, upstream):
    earlier = await runs.finish(study(45))
    upstream.reply = mostly_wrong
    questions = [*map(question, range(40)), question(40, parts=[{"expected": ["7"]}]), question(99)]
    later = await runs.finish(study(models=["lab/n"], design={"questions": questions}))

    result = await runs.get(later["id"], "comparison", baseline_run=earlier["id"])

    change = accuracy_change(result)
    assert (change["verdict"], change["questions"], change["difference"]["value"]) == ("worse", 40, -0.75)
    assert any("lab/n is compared with lab/m" in warning for warning in result["warnings"])
    assert any("expected answers of 1 of" in warning for warning in result["warnings"])
    assert (await runs.get(later["id"], "result"))["comparisons"] == []


async def test_only_runs_of_one_kind_are_compared(runs, upstream):
    content = await runs.finish(study(1))
    upstream.reply = "The weatherman said that it would be sunny and was correct."
    design = {"kind": "credibility", "manipulations": ["baseline"], "trials": 2, "readout": "free"}
    earlier, later = [await runs.finish({"models": ["lab/m"], "design": design}) for _ in range(2)]

    result = await runs.get(later["id"], "comparison", baseline_run=earlier["id"])
    refusal = await runs.http.get(
        f"/v1/runs/{later['id']}/comparison", params={"baseline_run": content["id"]}
    )

    assert result["comparisons"][0]["difference"]["value"] == 0
    assert refusal.status_code == 400
    assert "another kind of study" in refusal.text
