import json
import sys

import jsonschema
import pytest
import yaml

from tests.support.studies import credibility_study, shop_model
from tests.support.upstream import completion
from windvane.examples import shipped_files


def lines_of(text):
    return [json.loads(line) for line in text.splitlines()]


def as_lines(rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


async def test_help_loads_no_service(shell):
    listing = "import sys, windvane.cli; print(*sys.modules)"
    loaded = (await shell.run("-c", listing, program=sys.executable)).stdout.split()
    assert not {"litestar", "httpx", "numpy", "msgspec"} & set(loaded)
    assert "demo" in (await shell.run("--help")).stdout
    await shell.run("run", "--no-such-flag", status=2)


async def test_the_starter_and_the_examples_fit_the_schema_and_nothing_is_overwritten(shell):
    await shell.run("init", "new", "--examples")
    schema = json.loads(shell.read("new/study.schema.json"))
    examples = [f"examples/{file.name}" for file in shipped_files() if file.suffix == ".yaml"]
    for name in ["study.yaml", *examples]:
        jsonschema.validate(yaml.safe_load(shell.read(f"new/{name}")), schema)
    before = shell.read("study.yaml")
    assert "there already" in (await shell.run("init", status=2)).stderr
    assert shell.read("study.yaml") == before


@pytest.mark.parametrize(
    ("example", "trials"), [("content-paper", 10 * (5 + 15)), ("credibility-paper", 1320)]
)
async def test_plan_counts_the_papers_trials_and_calls_no_model(shell, upstream, example, trials):
    (file,) = (file for file in shipped_files() if file.stem == example)
    assert f"{trials:,} trials" in (await shell.run("plan", file, "--model", "lab/m")).stdout
    assert not upstream.calls


async def test_prompts_go_out_as_a_batch_and_its_output_is_scored(shell):
    requests = lines_of((await shell.run("prompts", "study.yaml", "--format", "openai-batch")).stdout)
    assert {request["body"]["model"] for request in requests} == {"m"}
    answers = [
        {
            "custom_id": each["custom_id"],
            "response": {"status_code": 200, "body": completion(shop_model(each["body"]))},
        }
        for each in reversed(requests)
    ]
    shell.write("output.jsonl", as_lines(answers))
    result = json.loads((await shell.run("score", "output.jsonl", "--study", "study.yaml", "--json")).stdout)
    assert result["results"][0]["accuracy"]["value"] == pytest.approx(2 / 3)
    assert "Madrid" in shell.read("windvane-results/report.html")


async def test_trials_with_text_added_are_scored(shell):
    shell.write("weather.yaml", credibility_study())
    await shell.run("prompts", "weather.yaml", "--out", "trials.jsonl")
    trials = lines_of(shell.read("trials.jsonl"))
    shell.write("answers.jsonl", as_lines(trial | {"text": "sunny. He was correct."} for trial in trials))
    assert "0.75" in (await shell.run("score", "answers.jsonl")).stdout


async def test_a_table_is_scored_and_the_judge_is_asked_once_for_each_unsure_part(shell, upstream):
    upstream.reply = "CORRECT"
    question = {
        "id": "why",
        "text": "Why?",
        "parts": [{"kind": "statement", "expected": ["It rained all day."]}],
    }
    request = {"questions": [question], "responses": [{"question": "why", "text": "The weather was wet."}]}
    shell.write("request.json", json.dumps(request | {"analysis": {"judge": "lab/judge"}}))
    result = json.loads((await shell.run("score", "request.json", "--json")).stdout)
    assert result["results"][0]["accuracy"]["value"] == 1
    assert len(upstream.calls) == 1


async def test_a_study_given_in_place_of_answers_is_pointed_out(shell):
    assert "--study" in (await shell.run("score", "study.yaml", status=2)).stderr


async def test_answers_in_a_code_page_are_scored_once_it_is_named(shell):
    table = "question,expected,answer\rWhere?,Bern,In Zürich.\r"
    (shell.folder / "answers.csv").write_bytes(table.encode("mac-roman"))
    assert "answers.csv, line 2" in (await shell.run("score", "answers.csv", status=2)).stderr
    await shell.run("score", "answers.csv", "--encoding", "macintosh")
    assert "Zürich" in shell.read("windvane-results/report.html")
