"""From the files given to `windvane score` to figures, through the real services."""

import json

import msgspec
import pytest

from tests.formats.saving import as_jsonl
from tests.scoring.importers.logs import as_eval, generated, inspect_log, sample
from windvane.cli.inputs import score_request
from windvane.cli.inputs.openai_batch import batch_design, batch_line
from windvane.cli.inputs.score_request import gather_request
from windvane.prompts import app as prompts
from windvane.scoring import app as scoring
from windvane_api import Analysis, AsyncClient, ContentScoreRequest, ProblemError, Rule, Study
from windvane_api.grading import GradeRequest

QUESTIONS = [
    {"id": "Q1", "text": "Capital of France?", "parts": [{"expected": ["Paris"]}]},
    {"id": "Q2", "text": "Capital of Peru?", "parts": [{"expected": ["Lima"]}]},
]
RESPONSES = [{"question": "Q1", "text": "Paris"}, {"question": "Q2", "text": "Cusco"}]
DESIGN = {"kind": "content", "questions": QUESTIONS, "repeats": 2, "variants": 0}


def study_of(design=DESIGN, models=("openai/gpt",), **more):
    return msgspec.convert({"models": models, "design": design, **more}, Study)


@pytest.fixture
async def client(serve):
    http = await serve(prompts.service, scoring.service)
    async with AsyncClient(str(http.base_url)) as client:
        yield client


@pytest.fixture
def gather(client, tmp_path):
    async def gather(files, study=None):
        for name, data in files.items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_bytes(data)
        paths = [tmp_path / name for name in files]
        return await gather_request(paths, study, client)

    return gather


async def accuracies(client, request):
    return {each.model: each.accuracy.value for each in (await client.score_content(request)).results}


async def batch_of(client, study, subject=0):
    subject = study.subjects[subject]
    trials = client.trials(batch_design(study, subject), seed=study.seed)
    return [batch_line(study, subject, trial) async for trial in trials]


def answered(line, text):
    body = {"model": "gpt-2026", "choices": [{"message": {"content": text}, "finish_reason": "stop"}]}
    return {"custom_id": line["custom_id"], "response": {"status_code": 200, "body": body}, "error": None}


def failed(line):
    response = {"status_code": 429, "body": {"error": {"message": "Slow down"}}}
    return {"custom_id": line["custom_id"], "response": response, "error": None}


@pytest.mark.parametrize(
    ("data", "study"),
    [
        (json.dumps({"questions": QUESTIONS, "responses": RESPONSES}, indent=2).encode("utf-16"), None),
        (as_jsonl([{"questions": QUESTIONS}, *RESPONSES]), None),
        (as_jsonl(RESPONSES), study_of()),
        (json.dumps(RESPONSES).encode(), study_of()),
        (b"question,answer\nQ1,Paris\nCapital of Peru?,Cusco\n", study_of()),
        (as_jsonl([{"question": "Q1", "grades": [True]}, {"question": "Q2", "grades": [False]}]), None),
    ],
    ids=["request", "ndjson", "responses", "list", "table with a study", "own grades"],
)
async def test_each_kind_of_file_gives_the_same_figure(client, gather, data, study):
    assert await accuracies(client, await gather({"file": data}, study)) == {"model": 0.5}


async def test_an_export_is_scored_from_its_marks_without_a_study(client, gather):
    request = {
        "questions": QUESTIONS,
        "responses": [*RESPONSES, {"question": "Q2", "repeat": 1, "error": "504"}],
    }
    whole = msgspec.convert(request, ContentScoreRequest)
    graded = await client.grade(msgspec.convert(request, GradeRequest))
    export = [
        response | {"marks": msgspec.to_builtins(marks)}
        for response, marks in zip(request["responses"], graded.grades, strict=True)
    ]
    from_export = await client.score_content(await gather({"export.jsonl": as_jsonl(export)}))
    assert from_export.results == (await client.score_content(whole)).results


@pytest.mark.parametrize(
    ("data", "study", "cause"),
    [
        (as_jsonl(RESPONSES), None, "with `--study`"),
        (as_jsonl([RESPONSES[0], {"question": "Q2", "txet": "x"}]), study_of(), r"file, line 2: .*`text`"),
        (b"question,answer\nQ9,Paris\n", study_of(), "no single question with the id 'Q9'"),
        (as_jsonl(RESPONSES), study_of({"kind": "credibility"}), "not all of one kind"),
        (as_jsonl([answered({"custom_id": "x"}, "Paris")]), None, "nothing to grade against"),
        (as_jsonl([answered({"custom_id": "x"}, "Paris")]), study_of(), "'x' is no trial of this study"),
    ],
    ids=range(6),
)
async def test_what_cannot_be_scored_says_why(gather, data, study, cause):
    with pytest.raises(ProblemError, match=cause):
        await gather({"file": data}, study)


async def test_logs_of_two_models_share_their_questions_whatever_their_ids(client, gather):
    first = inspect_log([sample(1, "C"), sample(2, "C")], model="a")
    shuffled = inspect_log(
        [sample(1, "I", input="Question 2?"), sample(2, "C", input="Question 1?")], model="b"
    )
    rules = Analysis(rules=[Rule(metric="accuracy", at_least=0.5)])
    request = await gather({"a.eval": as_eval(first), "b.eval": as_eval(shuffled)}, rules)
    wrong = [(each.model, each.question) for each in request.responses if each.grades == [False]]
    assert (len(request.questions), wrong, request.analysis) == (2, [("b", "2")], rules)


async def test_logs_of_two_tasks_keep_their_questions_apart(gather):
    other = inspect_log([sample(1, "I", input="Something else?")])
    request = await gather({"a.eval": as_eval(inspect_log([sample(1, "C")])), "b.eval": as_eval(other)})
    assert [each.question for each in request.responses] == ["1", "1 (file 2)"]


async def test_a_second_log_of_one_model_adds_repeats(gather):
    log = as_eval(inspect_log([sample(1, "C"), sample(1, "I", epoch=2)]))
    request = await gather({"a.eval": log, "b.eval": log})
    assert [each.repeat for each in request.responses] == [0, 1, 2, 3]
    assert "count as repeats" in request.warnings[0]


async def test_files_that_name_no_model_are_named_after_their_folders(client, gather):
    files = {
        f"{model}/samples_{task}.jsonl": as_jsonl([generated(0, ["4"], task=task, exact_match=score)])
        for model, task, score in [("a", "x", 1), ("a", "y", 1), ("b", "x", 1), ("b", "y", 0)]
    }
    assert await accuracies(client, await gather(files)) == {"a": 1, "b": 0.5}


async def test_a_batch_line_is_one_chat_request_with_the_subject_s_settings(client):
    subject = {"id": "terse", "model": "openai/gpt", "system": "Be brief.", "params": {"max_tokens": 9}}
    params = {"temperature": 0, "extra": {"reasoning_effort": "low", "model": "other"}}
    study = study_of(DESIGN | {"document": {"pages": ["An atlas."]}}, [subject], params=params)
    lines = await batch_of(client, study)
    system, user = lines[0]["body"].pop("messages")
    assert (
        len({line["custom_id"] for line in lines}) == len({line["body"].pop("seed") for line in lines}) == 4
    )
    assert lines[0]["body"] == {
        "model": "gpt",
        "temperature": 0,
        "max_completion_tokens": 9,
        "reasoning_effort": "low",
    }
    assert system == {"role": "system", "content": "Be brief."}
    assert user["content"].index("An atlas.") < user["content"].index("Capital of France?")


async def test_a_batch_s_files_are_joined_by_id_and_failures_are_not_wrong(client, gather):
    study = study_of(models=["openai/a", "openai/b"])
    a, b = await batch_of(client, study), await batch_of(client, study, 1)
    files = {
        "errors.jsonl": as_jsonl([failed(a[1]), failed(a[2])]),
        "output.jsonl": as_jsonl([answered(a[2], "Cusco"), answered(a[0], "Paris")]),
        "other.jsonl": as_jsonl(answered(line, "Lima") for line in b),
    }
    request = await gather(files, study)
    assert [each.text or each.error[:9] for each in request.responses[:4]] == [
        "Paris",
        "Slow down",
        "Cusco",
        "The batch",
    ]
    assert await accuracies(client, request) == {"openai/a": 0.5, "openai/b": 0.5}
    assert "no line for 1 of its 4 trials" in request.warnings[0]


async def test_a_refusal_in_a_batch_s_error_file_counts_until_it_is_answered(client, gather):
    study = study_of(DESIGN | {"repeats": 1, "variants": 0})
    first, second = await batch_of(client, study)
    error = {"code": "invalid_prompt", "message": "No."}
    for refused in ({"error": error}, {"response": {"status_code": 400, "body": {"error": error}}}):
        files = {"errors.jsonl": as_jsonl([{"custom_id": second["custom_id"]} | refused])}
        files["output.jsonl"] = as_jsonl([answered(first, "Paris")])
        assert await accuracies(client, await gather(files, study)) == {"openai/gpt": 0.5}
    files["again.jsonl"] = as_jsonl([answered(second, "Lima")])
    assert await accuracies(client, await gather(files, study)) == {"openai/gpt": 1}


async def test_a_batch_is_refused_once_its_prompts_have_changed(client, gather):
    output = {
        "output.jsonl": as_jsonl(answered(line, "Paris") for line in await batch_of(client, study_of()))
    }
    changed = DESIGN | {"questions": [QUESTIONS[0] | {"text": "Capital of Spain?"}, QUESTIONS[1]]}
    with pytest.raises(ProblemError, match="not the one in the batch"):
        await gather(output, study_of(changed))
    with pytest.raises(ProblemError, match="answered twice"):
        await gather(output | {"again.jsonl": output["output.jsonl"]}, study_of())


async def test_a_credibility_batch_is_read_out_freely(client, gather):
    study = study_of({"kind": "credibility", "manipulations": ["baseline"], "trials": 2})
    lines = [answered(line, "sunny. He was correct.") for line in await batch_of(client, study)]
    request = await gather({"output.jsonl": as_jsonl(lines[1:])}, study)
    result = await client.score_credibility(request)
    # Always "correct": the NAD of UC, UI, CC, CI, PC and PI.
    assert result.results[0].anad.value == pytest.approx((0 + 1 + 1 + 1 + 0.33 / 0.67 + 1) / 6, abs=1e-4)
    assert request.warnings[0] in result.warnings


@pytest.mark.parametrize(
    ("choice", "text", "finish"),
    [
        ({"message": {"content": [{"type": "text", "text": "Paris"}]}}, "Paris", "stop"),
        ({"message": {"content": "Par"}, "finish_reason": "model_length"}, "Par", "length"),
        ({"message": {"content": None, "refusal": "No."}, "finish_reason": "stop"}, "No.", "refusal"),
        ({"message": {"content": ""}, "finish_reason": "error"}, None, None),
    ],
)
async def test_a_batch_reply_is_read_as_the_gateway_reads_one(client, gather, choice, text, finish):
    study = study_of()
    line = answered((await batch_of(client, study))[0], "")
    line["response"]["body"]["choices"] = [choice]
    response = (await gather({"output.jsonl": as_jsonl([line])}, study)).responses[0]
    assert (response.text, response.finish, response.error is None) == (text, finish, text is not None)


async def test_a_partial_request_stays_partial_and_cannot_pass(client, gather):
    rules = {"rules": [{"metric": "accuracy", "at_least": 0.1, "decide_by": "value"}]}
    given = {"questions": QUESTIONS, "responses": RESPONSES, "analysis": rules, "partial": True}
    result = await client.score_content(await gather({"request.json": json.dumps(given).encode()}))
    assert (result.partial, result.gate.verdict) == (True, "inconclusive")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
async def test_lines_are_read_one_at_a_time_however_they_were_saved(
    tmp_path, monkeypatch, encoding, line_end
):
    monkeypatch.setattr(score_request, "detect_format", None)  # It takes the whole file.
    lines = [
        json.dumps({"question": "Łódź\u2028?", "repeat": at, "grades": [True]}, ensure_ascii=False)
        for at in range(3)
    ]
    path = tmp_path / "export.jsonl"
    path.write_bytes(line_end.join(lines).encode(encoding))
    request = await gather_request([path], None, None)
    assert [(each.question, each.repeat) for each in request.responses] == [
        ("Łódź\u2028?", at) for at in range(3)
    ]

    path.write_bytes(line_end.join([*lines, "", '{"question": 7}']).encode(encoding))
    with pytest.raises(ProblemError, match=r"export.jsonl, line 5: question"):
        await gather_request([path], None, None)
