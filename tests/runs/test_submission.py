"""What is refused before any model is called, and what a repeated request does."""

import asyncio
import json

import msgspec
import pytest

from tests.support.processes import free_port
from tests.support.runs import study
from windvane.runs import app, study_json
from windvane.runs.planning import preflight
from windvane_api import Study

EXACT = {"kind": "credibility", "readout": "exact"}
REFUSALS = [
    (study(models=["lab/m", "nowhere/m"]), "unknown_provider", "models[1]: "),
    (study(models=["keyed/m"]), "missing_key", "LAB_KEY"),
    (study(analysis={"judge": "nowhere/m"}), "unknown_provider", "analysis.judge: "),
    (study(design={"paraphraser": "keyed/m"}), "missing_key", "LAB_KEY"),
    (study(models=["lab/unpriced"], budget_usd=1), "unpriced_model", "lab/unpriced"),
    (study(analysis={"judge": "lab/unpriced"}, budget_usd=1), "unpriced_model", "lab/unpriced"),
    ({"models": ["claude/m"], "design": EXACT}, "no_token_probabilities", "`guided`"),
    (study(3000, repeats=1000, models=["lab/m", "lab/n"]), "limit_exceeded", "5,000,000"),
    (study(analysis={"baseline_run": "run_0"}), "invalid_input", "no run 'run_0'"),
    (study(models=[{"id": "a", "model": "lab/m", "template": "{context}"}]), "invalid_input", "{question}"),
    ({"models": ["lab/m"], "design": EXACT | {"manipulations": ["likelyy"]}}, "invalid_input", "likelyy"),
]


async def test_a_study_that_cannot_work_is_refused_for_free(start_runs, upstream):
    runs = await start_runs(keyed={"api_key_env": "LAB_KEY"}, claude={"protocol": "anthropic"})

    for path in ("/v1/runs", "/v1/estimates?probe=true"):
        for faulty, code, named in REFUSALS:
            problem = (await runs.http.post(path, json=faulty)).json()
            assert (problem["status"], problem.get("code")) == (400, code), named
            assert named in problem["detail"]

    assert upstream.calls == []
    assert (await runs.http.get("/v1/runs")).json() == {"items": [], "next_cursor": None}


async def test_an_estimate_calls_no_model(runs, upstream):
    plan = (await runs.http.post("/v1/estimates", json=study(4, repeats=3, models=["lab/m", "lab/n"]))).json()

    assert (plan["trials"], plan["calls"]) == (24, 24)
    assert upstream.calls == []


async def test_a_repeated_key_gives_the_same_run(runs, upstream):
    def submit(body):
        return runs.http.post("/v1/runs", json=body, headers={"Idempotency-Key": "nightly-7"})

    replies = await asyncio.gather(*(submit(study(2)) for _ in range(4)))

    (location,) = {reply.headers["Location"] for reply in replies}
    assert [reply.status_code for reply in replies] == [202] * 4
    await runs.stopped(location.removeprefix("/v1/runs/"))
    assert len(upstream.calls) == 2
    assert (await submit(study(3))).status_code == 422


async def test_a_run_waits_for_a_gateway_that_is_down(start_runs):
    runs = await start_runs(variables={"WINDVANE_GATEWAY_URL": f"http://127.0.0.1:{free_port()}"})

    run = await runs.until(await runs.submit(study()), lambda run: "reason" in run)

    assert (run["status"], run["progress"]["failed"]) == ("running", 0)
    assert "gateway" in run["reason"]


async def test_runs_are_listed_newest_first_and_by_name(start_runs):
    runs = await start_runs(workers=0)
    ids = [await runs.submit(study(1, name=name)) for name in ("a", "b", "a", "a")]

    async def listed(**query):
        page = (await runs.http.get("/v1/runs", params=query)).json()
        return [run["id"] for run in page["items"]], page["next_cursor"]

    first, cursor = await listed(name="a", limit=2)
    assert first == [ids[3], ids[2]]
    assert await listed(name="a", limit=2, cursor=cursor) == ([ids[0]], None)
    assert await listed(name="a\0") == ([], None)


@pytest.mark.parametrize("run_id", ["run_0", "%00"])
async def test_an_unknown_run_is_not_found_on_any_route(serve, database_url, run_id):
    http = await serve(app.service, WINDVANE_DATABASE_URL=database_url)
    reads = [
        "",
        "/study",
        "/result",
        "/responses",
        "/events",
        "/report",
        "/export",
        "/comparison?baseline_run=x",
    ]
    routes = [*(("GET", path) for path in reads), ("DELETE", "")]
    routes += [("POST", path) for path in ("/cancel", "/resume", "/rescore")]

    for method, path in routes:
        assert (await http.request(method, f"/v1/runs/{run_id}{path}")).status_code == 404


async def test_a_group_named_all_and_too_long_a_document_are_refused(runs):
    grouped = study(2)
    grouped["design"]["questions"][0]["group"] = "all"
    assert "group `all`" in (await runs.http.post("/v1/runs", json=grouped)).json()["detail"]
    long = study(1, design={"document": {"pages": ["a" * 16_000_001]}})
    assert (await runs.http.post("/v1/runs", json=long)).json()["code"] == "limit_exceeded"


async def test_a_corpus_that_overflows_the_model_is_refused_before_any_call(start_runs, upstream):
    runs = await start_runs(lab={"models": {"m": {"context_tokens": 1_000}}})
    corpus = {"pages": ["The shop opens at 9. " * 500], "files": [{"name": "shop.md", "pages": 1}]}
    asked = study(1, design={"document": corpus}, analysis={"checker": "lexical"})
    problem = (await runs.http.post("/v1/runs", json=asked)).json()
    assert (problem["code"], "design.passages" in problem["remedy"], upstream.calls) == (
        "context_overflow",
        True,
        [],
    )
    asked["design"]["passages"] = 1
    assert (await runs.finish(asked))["status"] == "succeeded"


async def test_a_study_of_many_slices_is_counted_whole_and_its_fault_is_placed(runs, monkeypatch):
    monkeypatch.setattr(preflight, "_SLICE_QUESTIONS", 3)
    monkeypatch.setattr(study_json, "_LARGE_BYTES", 0)
    given = study(8, repeats=2, params={"temperature": 1})
    assert study_json.decode_study(json.dumps(given).encode()) == msgspec.convert(given, Study)
    assert (await runs.finish(given))["progress"]["total"] == 16

    for text in (" ", 7):
        given["design"]["questions"][7]["text"] = text
        problem = (await runs.http.post("/v1/runs", json=given)).json()
        assert (problem["status"], problem["path"]) == (400, ["design", "questions", 7, "text"])
