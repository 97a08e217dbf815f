import asyncio
import json
import re
import shlex
import signal
from xml.etree import ElementTree

import pytest

from tests.support.commands import finish
from tests.support.processes import free_port
from tests.support.studies import content_study, shop_model
from tests.support.waiting import eventually


def command_to_carry_on(done):
    return shlex.split(re.search(r"^\s+windvane (runs resume .*)$", done.stderr, re.MULTILINE)[1])


async def test_a_run_prints_a_table_writes_its_files_and_can_be_looked_at_later(shell):
    done = await shell.run("run", "study.yaml", "--out", "out")
    assert "67%" in done.stdout
    assert "6 trials" in done.stderr
    assert json.loads(shell.read("out/result.json"))["results"][0]["accuracy"]["value"] == pytest.approx(
        2 / 3
    )
    assert "<svg" in shell.read("out/report.html")
    assert "67%" in shell.read("out/summary.md")
    assert ElementTree.fromstring(shell.read("out/junit.xml")).tag == "testsuites"

    (run,) = json.loads((await shell.run("runs", "list", "--json")).stdout)
    assert run["cost_usd"] == pytest.approx(0.06)
    assert "succeeded, 6 of 6 answered" in (await shell.run("runs", "show", run["id"])).stdout

    await shell.run("runs", "export", run["id"], "--out", "answers.jsonl")
    again = json.loads((await shell.run("score", "answers.jsonl", "--json")).stdout)
    assert (
        again["results"][0]["accuracy"] == json.loads(shell.read("out/result.json"))["results"][0]["accuracy"]
    )

    await shell.run("runs", "delete", run["id"])
    assert run["id"] in (await shell.run("runs", "show", run["id"], status=2)).stderr


async def test_every_command_that_writes_a_runs_summaries_lists_its_wrong_replies(shell):
    study = content_study(budget_usd=0.04)
    study["design"]["questions"].reverse()  # The budget must not run out before the one that is wrong.
    shell.write("study.yaml", study)

    run = json.loads((await shell.run("run", "study.yaml", "--json", "--out", "run", status=4)).stdout)["run"]
    await shell.run("runs", "resume", run["id"], "--budget-usd", "1", "--out", "resume")
    await shell.run("runs", "show", run["id"], "--out", "show")
    await shell.run("runs", "rescore", run["id"], "--out", "rescore")

    for folder in ("run", "resume", "show", "rescore"):
        assert "| owner | lab/m | In Madrid. |" in shell.read(f"{folder}/summary.md")
        listed = re.findall("Wrong reply of [^<\n]*", shell.read(f"{folder}/junit.xml"))
        assert listed == ["Wrong reply of lab/m to owner: In Madrid."]


async def test_the_gate_sets_the_exit_status_and_rescoring_calls_no_model(shell, upstream):
    def require(**rule):
        shell.write("study.yaml", content_study(analysis={"rules": [{"metric": "accuracy", **rule}]}))

    upstream.reply = lambda body: shop_model(body).replace("12", "13")
    require(at_least=0.7, decide_by="value")
    run = json.loads((await shell.run("run", "study.yaml", "--json", status=1)).stdout)["run"]
    require(at_least=0.7)  # Three questions cannot settle this.
    await shell.run("runs", "rescore", run["id"], "--study", "study.yaml", status=3)
    assert len(upstream.calls) == 6


async def test_two_commands_at_once_and_their_runs_compared(shell):
    both = await asyncio.gather(*(shell.run("run", "study.yaml", "--json", "--out", out) for out in "ab"))
    ids = [json.loads(done.stdout)["run"]["id"] for done in both]
    compared = json.loads((await shell.run("runs", "compare", *ids, "--json")).stdout)
    assert {each["difference"]["value"] for each in compared["comparisons"]} == {0}


async def test_ctrl_c_loses_nothing_and_prints_the_command_that_carries_on(shell, upstream):
    go_on = asyncio.Event()

    async def stall_at_the_third(body):
        if len(upstream.calls) >= 3:
            await go_on.wait()
        return shop_model(body)

    upstream.reply = stall_at_the_third
    process = await shell.start("run", "study.yaml", "--out", "my results")
    await eventually(lambda: len(upstream.calls) == 3)
    process.send_signal(signal.SIGINT)
    await process.stderr.readuntil(b"Stopping")
    go_on.set()
    await shell.run(*command_to_carry_on(await finish(process, 4)))
    assert json.loads(shell.read("my results/result.json"))["results"][0]["counts"]["graded"] == 6
    assert len(upstream.calls) == 6


async def test_a_spent_budget_pauses_the_run_until_it_is_raised(shell):
    study = content_study(budget_usd=0.02)
    study["design"]["repeats"] = 50
    shell.write("study.yaml", study)
    paused = await shell.run("run", "study.yaml", status=4)
    assert "budget" in paused.stderr
    assert json.loads(shell.read("windvane-results/result.json"))["partial"]
    await shell.run(*command_to_carry_on(paused), "--budget-usd", "5")
    assert "partial" not in json.loads(shell.read("windvane-results/result.json"))


async def test_a_name_or_a_reply_cannot_send_escape_codes_to_the_terminal(shell, upstream):
    upstream.reply = "\x1b[2J[bold]=1+1"
    shell.write("study.yaml", content_study(models=[{"id": "[/red][link=x]m", "model": "lab/m"}]))
    done = await shell.run("run", "study.yaml")
    assert "[/red][link=x]m" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("fields", "flags", "expected"),
    [
        ({"modles": ["lab/m"]}, [], "`models`"),
        ({"design": {"kind": "content", "questions": "missing.csv"}}, [], "missing.csv"),
        ({}, ["--model", "lob/m"], "lob"),
        ({}, ["--model", "local/smollm2-135"], "smollm2-135m"),
        ({}, ["--model", "lab/m", "--model", "openai/gpt-4o"], "OPENAI_API_KEY"),
        ({}, ["--out", "study.yaml/results"], "study.yaml/results"),
        ({}, ["--server", "localhost:8000"], "http://"),
    ],
)
async def test_bad_input_gets_one_message_before_any_call(shell, upstream, fields, flags, expected):
    shell.env["OPENAI_BASE_URL"] = upstream.url
    shell.write("study.yaml", content_study(**fields))
    done = await shell.run("run", "study.yaml", *flags, status=2)
    assert expected in done.stderr
    assert len(done.stderr.splitlines()) == 1
    assert not upstream.calls


async def test_a_server_or_a_provider_that_is_down_is_named_at_once(shell, upstream):
    nowhere = f"http://127.0.0.1:{free_port()}"
    assert nowhere in (await shell.run("run", "study.yaml", "--server", nowhere, status=4)).stderr
    upstream.providers_file(shell.folder, base_url=nowhere)
    assert "lab" in (await shell.run("run", "study.yaml", status=4)).stderr


async def test_a_question_table_s_unread_column_reaches_the_report(shell):
    shell.write("questions.csv", "id,question,expected,owner\nopens,At what hour?,9,Hello\n")
    shell.write(
        "study.yaml", content_study(design={"kind": "content", "questions": "questions.csv", "variants": 0})
    )
    await shell.run("run", "study.yaml")
    assert "questions.csv: These columns were not read: `owner`" in shell.read("windvane-results/result.json")


async def test_a_pull_request_is_gated_on_the_series_until_a_loss_is_accepted(shell, upstream):
    rules = [{"metric": "accuracy", "max_regression": 0.1, "decide_by": "value"}]
    shell.write(
        "study.yaml", content_study(name="main", analysis={"baseline_run": "last_passed", "rules": rules})
    )
    await shell.run("run", "study.yaml")
    upstream.reply = "It is 7."

    await shell.run("run", "study.yaml", "--baseline-series", "main", "--tag", "commit=abc", status=1)
    (run,) = json.loads((await shell.run("runs", "list", "--tag", "commit=abc", "--json")).stdout)
    await shell.run("runs", "reference", run["id"])

    await shell.run("run", "study.yaml")
