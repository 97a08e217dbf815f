import pytest

from tests.scoring.content.studies import question
from tests.support.runs import number_in, right_answer, study
from windvane.chassis.service_client import ServiceClient
from windvane_api import AsyncClient
from windvane_api.problems import ProblemError

MODELS = {
    "cheap": {"price": {"input": 1, "output": 2}, "context_tokens": 4_000},
    "dear": {"price": {"input": 10, "output": 20}},
    "slow": {"limits": {"requests_per_minute": 10}},
}
DOCUMENT = {"pages": ["Ten bytes." * 400]}


@pytest.fixture
async def plan(start_runs, upstream):
    runs = await start_runs(workers=0, lab={"models": MODELS, "limits": {"requests_per_minute": 100}})
    async with AsyncClient(str(runs.http.base_url)) as client:

        async def plan(design, models=("lab/cheap",), **fields):
            return await client.estimate({"design": design, "models": models, **fields})

        yield plan
    assert upstream.calls == []


def content(questions=10, **fields):
    return {"kind": "content", "questions": [question(f"q{n}") for n in range(questions)]} | fields


async def test_calls_tokens_cost_and_time_follow_from_the_design(plan):
    found = await plan(content(document=DOCUMENT), ["lab/cheap", "lab/dear"], params={"max_tokens": 50})
    assert (found.trials, found.calls, found.tokens.output_tokens) == (200, 200, 200 * 50)
    assert found.tokens.input_tokens == pytest.approx(200 * 1_000, rel=0.1)
    cheap, dear = found.models
    assert cheap.cost_usd == pytest.approx((cheap.tokens.input_tokens + 2 * 100 * 50) / 1e6)
    assert (dear.cost_usd, found.cost_usd) == pytest.approx((10 * cheap.cost_usd, 11 * cheap.cost_usd))
    assert found.least_time_s == 120  # Both share their provider's 100 requests a minute.
    assert (found.detectable.metric, found.warnings) == ("accuracy", [])


async def test_an_unpriced_model_has_no_cost_and_its_own_limit_binds(plan):
    found = await plan(content(), ["lab/cheap", "lab/slow"])
    assert (found.cost_usd, found.least_time_s) == (None, 600)
    with pytest.raises(ProblemError, match="lab/slow has no price") as raised:
        await plan(content(), ["lab/cheap", "lab/slow"], budget_usd=1)
    assert raised.value.problem.path == ("budget_usd",)


async def test_trials_are_counted_once_and_each_card_is_fetched_once(plan, monkeypatch):
    queries, send = [], ServiceClient._send

    def recording(client, method, path, body, query):
        queries.append(query)
        return send(client, method, path, body, query)

    monkeypatch.setattr(ServiceClient, "_send", recording)
    await plan(content(), ["lab/cheap", "lab/dear"], analysis={"judge": "lab/dear"})

    assert queries.count({"limit": 1}) == 1
    assert [query["model"] for query in queries if query and "model" in query] == ["lab/cheap", "lab/dear"]


async def test_a_million_trials_are_estimated_from_a_sample_that_misses_no_long_context(plan):
    design = content(2_000, repeats=495)
    for at, each in enumerate(design["questions"]):
        each["context"] = "Ten bytes." * (20_000 if at == 777 else 100)
    found = await plan(design)
    assert (found.trials, found.detectable.difference < 0.02) == (1_000_000, True)
    assert found.tokens.input_tokens == pytest.approx(500 * (1_999 * 1_000 + 200_000) / 4, rel=0.25)
    assert "likely to overflow the context of 4,000" in found.warnings[0]


async def test_passages_and_a_subjects_own_prompt_count(plan):
    design = content(
        document={"pages": [f"Fact {n} is of no use here. " * 20 for n in range(99)]}, passages=2
    )
    wordy = {"id": "wordy", "model": "lab/cheap", "system": "Ten bytes." * 200}
    found = await plan(design, ["lab/cheap", wordy])
    plain, longer = (each.tokens.input_tokens / each.calls for each in found.models)
    assert (longer - plain, found.warnings) == (pytest.approx(500, abs=1), [])


@pytest.mark.parametrize(("readout", "calls_a_trial"), [("free", 1), ("guided", 2), ("exact", 6)])
async def test_each_readout_has_its_own_number_of_calls(plan, readout, calls_a_trial):
    found = await plan({"kind": "credibility", "manipulations": ["baseline", "likely"], "readout": readout})
    assert (found.trials, found.calls, found.detectable.metric) == (240, 240 * calls_a_trial, "anad")


async def test_a_judge_and_a_paraphraser_are_part_of_the_cost(plan):
    design = content(document=DOCUMENT, paraphraser="lab/dear")
    found = await plan(design, analysis={"judge": "lab/dear", "checker": "judge", "judge_sample": 4})
    assert [each.model.split()[0] for each in found.helpers] == ["paraphraser", "judge", "checker"]
    assert found.cost_usd == pytest.approx(sum(each.cost_usd for each in found.models + found.helpers))


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"budget_usd": 0.01}, "likely to pause at its budget of $0.01"),
        ({"params": {"temperature": 0}}, "at a temperature of 0"),
        ({"params": {"max_tokens": 3_500}}, "`max_tokens` another 3,500"),
        ({"analysis": {"rules": [{"metric": "accuracy", "max_regression": 0.1}]}}, "needs a baseline"),
    ],
)
async def test_waste_is_pointed_out_beforehand(plan, fields, words):
    (warning,) = (await plan(content(document=DOCUMENT), **fields)).warnings
    assert words in warning


@pytest.mark.parametrize(
    ("design", "model", "words"),
    [
        (content(), "nowhere/m", "nowhere"),
        (content(template="{context}"), "lab/cheap", "{question}"),
        (content(5_000, repeats=1_000), "lab/cheap", "the limit is 5,000,000"),
        ({"kind": "credibility", "manipulations": ["likly"]}, "lab/cheap", "Did you mean 'likely'"),
    ],
)
async def test_a_study_that_cannot_run_is_refused(plan, design, model, words):
    with pytest.raises(ProblemError) as raised:
        await plan(design, [model])
    assert (raised.value.problem.status, words in str(raised.value)) == (400, True)


PULL_REQUEST = {"rules": [{"metric": "accuracy", "max_regression": 0.05, "decide_by": "these_questions"}]}


async def test_a_gate_that_would_block_an_unchanged_model_is_named_with_the_repeats_it_needs(plan):
    models = ["lab/cheap", "lab/dear"]
    small = await plan(content(60, repeats=3), models, analysis=PULL_REQUEST)
    (chance,) = small.rules
    sized = await plan(content(60, repeats=chance.repeats), models, analysis=PULL_REQUEST)

    assert chance.chance < 0.5
    assert any(f"`repeats: {chance.repeats}` would make it 90%" in each for each in small.warnings)
    assert (sized.rules[0].chance >= 0.9, sized.warnings) == (True, [])


async def test_an_earlier_run_tells_the_plan_how_steady_the_model_is(runs, upstream):
    upstream.reply = lambda body: "7" if number_in(body) < 6 else right_answer(body)
    request = study(60, repeats=3, name="main", analysis=PULL_REQUEST | {"baseline_series": "main"})
    before = (await runs.http.post("/v1/estimates", json=request)).json()
    await runs.finish(request | {"analysis": {}})

    after = (await runs.http.post("/v1/estimates", json=request)).json()

    assert any("No run named 'main'" in each for each in before["warnings"])
    assert (after["rules"][0]["chance"], after["warnings"]) == (1, [])
    assert (await runs.finish(request))["gate_verdict"] == "pass"
