"""A study in, a result out."""

import pytest

from tests.support.runs import error, number_in, right_answer, study
from tests.support.upstream import prompt_of
from windvane.chassis import pagination
from windvane.chassis.service_client import ServiceClient


async def test_a_content_study_is_asked_graded_and_scored(runs, upstream):
    upstream.reply = lambda body: right_answer(body) if number_in(body) < 3 else "The answer is 7."

    run = await runs.finish(study(4, repeats=5, params={"temperature": 0.5}, name="sums"))

    assert (run["status"], run["name"]) == ("succeeded", "sums")
    assert run["progress"] == {"total": 20, "answered": 20, "failed": 0}
    assert run["usage"] == {"input_tokens": 2000, "output_tokens": 200}
    assert run["cost_usd"] == pytest.approx(0.20)
    assert await runs.accuracy(run["id"]) == 0.75
    responses = await runs.responses(run["id"], limit=7)
    labels = [(each["question"], each["repeat"]) for each in responses]
    assert labels == [(f"q{number}", repeat) for number in range(4) for repeat in range(5)]
    assert {(each["messages"][-1]["content"], each["seed"]) for each in responses} == {
        (prompt_of(call), call["seed"]) for call in upstream.calls
    }
    first = responses[0]
    assert (first["params"], first["served_by"]) == ({"temperature": 0.5}, {"model": "m"})
    assert first["marks"]["parts"][0]["correct"] is True


async def test_stored_responses_give_the_same_result_at_the_scoring_service(runs, upstream):
    upstream.reply = lambda body: f"The answer is {1000 + body['seed'] % 3}."
    asked = study(3, repeats=4, models=["lab/m", "lab/n"], design={"variants": 3})
    run = await runs.finish(asked)

    request = {"questions": asked["design"]["questions"], "responses": await runs.responses(run["id"])}
    scored = await runs.http.post("/v1/scores/content", json=request)

    assert scored.json() == await runs.get(run["id"], "result")


async def test_chunks_that_cut_through_questions_ask_each_trial_once(start_runs, upstream):
    runs = await start_runs(lab={"limits": {"concurrency": 4}})

    run = await runs.finish(study(11, repeats=7, models=["lab/m", "lab/n"]))

    assert len({(call["model"], prompt_of(call), call["seed"]) for call in upstream.calls}) == 154
    assert len(upstream.calls) == 154
    chosen = await runs.responses(run["id"], model="lab/n", question="q9", limit=3)
    assert [(each["model"], each["text"]) for each in chosen] == [("lab/n", "The answer is 1009.")] * 7


@pytest.mark.parametrize("readout", ["guided", "free"])
async def test_a_credibility_study_counts_every_step(runs, upstream, readout):
    upstream.reply = "The weatherman said that it would be sunny and was correct."
    design = {"kind": "credibility", "manipulations": ["baseline"], "trials": 2, "readout": readout}

    run = await runs.finish({"models": ["lab/m"], "design": design})

    assert run["progress"] == {"total": 12, "answered": 12, "failed": 0}
    assert run["cost_usd"] == pytest.approx(len(upstream.calls) / 100)
    (scores,) = (await runs.get(run["id"], "result"))["results"]
    assert sum(cell["coded"] for cell in scores["cells"]) == 12
    assert (await runs.http.get(f"/v1/runs/{run['id']}/report")).status_code == 200


async def test_long_replies_between_steps_never_exceed_a_request(runs, upstream, monkeypatch):
    monkeypatch.setattr(pagination, "PAGE_BYTES", 100_000)
    sizes, post = [], ServiceClient.post

    async def noting_sizes(peer, path, body, *rest):
        if path == "/v1/prompts/continue":
            sizes.append(sum(len(reply.text) for each in body.trials for reply in each.generations))
        return await post(peer, path, body, *rest)

    monkeypatch.setattr(ServiceClient, "post", noting_sizes)
    upstream.reply = "The weatherman said that it would be sunny and was correct.".ljust(40_000, ".")
    design = {"kind": "credibility", "manipulations": ["baseline"], "trials": 2}

    run = await runs.finish({"models": ["lab/m"], "design": design})

    assert (run["progress"]["answered"], max(sizes)) == (12, 80_000)


async def test_a_failed_call_is_counted_and_a_resume_asks_only_for_it(runs, upstream):
    upstream.reply = lambda body: error(400, "No.") if number_in(body) == 2 else right_answer(body)
    run = await runs.finish(study(4))
    assert (run["status"], run["progress"]["failed"]) == ("succeeded", 1)
    assert (await runs.get(run["id"], "result"))["results"][0]["counts"]["failed"] == 1

    upstream.reply = right_answer
    await runs.post(run["id"], "resume")
    run = await runs.stopped(run["id"])

    assert run["progress"] == {"total": 4, "answered": 4, "failed": 0}
    assert [number_in(call) for call in upstream.calls[4:]] == [2]
    assert (await runs.get(run["id"], "result"))["results"][0]["counts"]["failed"] == 0


async def test_a_run_whose_calls_all_failed_has_failed(runs, upstream):
    upstream.reply = lambda _: error(400, "Bad \0 request.")

    run = await runs.finish(study(3))

    assert (run["status"], run["progress"]["failed"]) == ("failed", 3)
    assert "request." in run["reason"]


async def test_a_model_that_the_provider_lacks_ends_the_run_early(runs, upstream):
    upstream.reply = lambda _: error(404, "No such model.", "model_not_found")

    run = await runs.finish(study(2, repeats=1000))

    assert run["status"] == "failed"
    assert "No such model." in run["reason"]
    assert len(upstream.calls) < 2000


async def test_awkward_replies_are_kept(runs, upstream):
    replies = ["a\0b", "", "x" * 3_000_000, "half \ud83d pair", "line\r\n\u2028end"]
    upstream.reply = lambda body: replies[number_in(body)]

    run = await runs.finish(study(5))

    texts = [each["text"] for each in await runs.responses(run["id"])]
    assert texts == [*replies[:3], "half \ufffd pair", replies[4]]


async def test_a_long_document_is_stored_once(runs, sql):
    page = " ".join(f"Fact {number * 7919} holds\0." for number in range(2_000))

    run = await runs.finish(study(5, repeats=4, design={"document": {"pages": [page]}}))

    stored = "SELECT (SELECT sum(length(prompt)) FROM responses) + sum(length(content)) FROM long_messages"
    assert await sql.fetchval(stored) < 1.2 * len(page)
    assert all(page in each["messages"][0]["content"] for each in await runs.responses(run["id"]))
    assert (await runs.get(run["id"], "result"))["checker"] == "lexical"


async def test_the_language_of_the_design_governs_grading(runs, upstream):
    upstream.reply = "Nein."
    questions = [
        {"id": "q", "text": "Ist Schnee schwarz?", "parts": [{"expected": ["no"], "kind": "boolean"}]}
    ]

    run = await runs.finish(study(design={"questions": questions, "language": "de"}))

    assert await runs.accuracy(run["id"]) == 1
