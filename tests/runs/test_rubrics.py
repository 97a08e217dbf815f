"""A user's own criteria: graded by the judge, with figures of their own."""

import json

from tests.support.runs import number_in, study
from tests.support.upstream import prompt_of

RUBRICS = {"polite": "It says please."}


def model_and_judge(body):
    """Every answer is right, and the even ones are polite. The judge has no verdict on the fourth."""
    if body["model"] != "judge":
        return f"{number_in(body) + 1000}{'' if number_in(body) % 2 else ', please'}."
    case = json.loads(prompt_of(body))
    if "1003" in case["reply"]:
        return "Who knows?"
    return f"I looked for <please>.\nVERDICT: {'correct' if 'please' in case['reply'] else 'incorrect'}"


async def test_a_rubric_has_its_own_figure_gate_and_reason_and_leaves_accuracy_alone(runs, upstream):
    upstream.reply = model_and_judge
    rule = {"metric": "rubric:polite", "at_least": 0.6, "decide_by": "value"}
    analysis = {"judge": "lab/judge", "rules": [rule]}
    asked = study(4, design={"rubrics": RUBRICS}, analysis=analysis)
    asked["design"]["questions"][0]["parts"].insert(
        0, {"kind": "rubric", "label": "own", "expected": ["Kind."]}
    )
    run = await runs.finish(asked)

    result = await runs.get(run["id"], "result")
    [scores] = result["results"]
    polite = scores["rubrics"]["polite"]
    assert (
        scores["accuracy"]["value"],
        scores["consistency"]["value"],
        scores["rubrics"]["own"]["value"],
    ) == (1, 1, 1)
    assert (round(polite["value"], 3), polite["failure_bounds"]) == (0.667, [0.5, 0.75])
    assert result["gate"]["verdict"] == "inconclusive"  # The missing verdict could decide it.
    assert (await runs.responses(run["id"]))[1]["marks"]["parts"][1]["reason"] == "I looked for <please>."
    report = (await runs.http.get(f"/v1/runs/{run['id']}/report")).text
    assert "The judge on polite: I looked for &lt;please&gt;." in report
    assert "Rubric: polite" in report

    paid = len(upstream.calls)
    await runs.post(run["id"], "rescore", rubrics=RUBRICS | {"brief": "It is short."})
    assert len(upstream.calls) == paid + 4
    assert "brief" in (await runs.get(run["id"], "result"))["results"][0]["rubrics"]


async def test_a_rubric_needs_a_judge_and_is_compared_only_under_one_criterion(runs, upstream):
    upstream.reply = model_and_judge
    refused = await runs.http.post("/v1/runs", json=study(1, design={"rubrics": RUBRICS}))
    assert (refused.status_code, "needs a judge" in refused.text, upstream.calls) == (400, True, [])

    judged = {"analysis": {"judge": "lab/judge"}}
    earlier = await runs.finish(study(2, design={"rubrics": RUBRICS | {"brief": "Short."}}, **judged))
    later = await runs.finish(
        study(2, design={"rubrics": RUBRICS | {"brief": "Tiny.", "new": "New."}}, **judged)
    )
    compared = await runs.get(later["id"], "comparison", baseline_run=earlier["id"])
    metrics = {each["metric"] for each in compared["comparisons"]}
    assert metrics & {"accuracy", "rubric:polite", "rubric:brief", "rubric:new"} == {
        "accuracy",
        "rubric:polite",
    }
