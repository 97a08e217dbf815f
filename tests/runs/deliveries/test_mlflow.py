import json
import subprocess
from base64 import b64decode

import httpx
import msgspec
import psutil
import pytest

from tests.runs.deliveries.events import NOON, configured, event, receiving, run
from tests.scoring.content.studies import answers, question, score
from tests.support.processes import environment, free_port
from tests.support.programs import program
from tests.support.runs import study
from tests.support.waiting import eventually
from windvane.report.model import Report
from windvane.runs.deliveries.destination import TransientDeliveryError
from windvane.runs.deliveries.mlflow import mlflow_servers
from windvane.runs.deliveries.mlflow_fields import run_metrics
from windvane_api.studies import Study

AWKWARD = "../m@t=0.7 'x'"
QUESTIONS = [question("q0", group="a/b"), question("q1")]
STUDY = msgspec.convert(
    {
        "models": ["lab/m", {"id": AWKWARD, "model": "lab/m"}],
        "params": {"temperature": 0.7},
        "design": {"kind": "content", "questions": QUESTIONS, "repeats": 2, "system": "Be\0brief. " * 999},
    },
    Study,
)
OFFLINE = {
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "MLFLOW_MODEL_CATALOG_URI": "",
    "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
}


def report(of_run, rows):
    result = score(answers(rows, model="lab/m") + answers(["x x", "x +"], model=AWKWARD), questions=QUESTIONS)
    return Report("nightly", result, of_run, STUDY)


@pytest.fixture
async def mlflow(tmp_path):
    port, log = free_port(), tmp_path / "mlflow.log"
    command = [program("mlflow"), "server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    command += ["--backend-store-uri", f"sqlite:///{tmp_path}/mlflow.db"]
    with log.open("wb") as output:
        env = environment(HOME=tmp_path, **OFFLINE)
        server = psutil.Popen(command, cwd=tmp_path, env=env, stdout=output, stderr=subprocess.STDOUT)

    async def is_up():
        assert server.poll() is None, log.read_text()
        try:
            return (await http.get("/health")).is_success
        except httpx.TransportError:
            return False

    try:
        async with httpx.AsyncClient(
            base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False
        ) as http:
            await eventually(is_up, within_s=240)
            yield http
    finally:
        for process in [*server.children(recursive=True), server]:
            process.kill()
        server.wait()


async def logged_runs(mlflow):
    found = await mlflow.get(
        "/api/2.0/mlflow/experiments/get-by-name", params={"experiment_name": "evals & co"}
    )
    search = {"experiment_ids": [found.json()["experiment"]["experiment_id"]]}
    runs = (await mlflow.post("/api/2.0/mlflow/runs/search", json=search)).json()["runs"]
    return [
        each["info"]
        | {name: {it["key"]: it["value"] for it in items} for name, items in each["data"].items()}
        for each in runs
    ]


async def test_a_real_server_shows_the_run_once_and_as_it_stands_until_it_is_deleted(
    mlflow, start_runs, tmp_path
):
    url = str(mlflow.base_url)
    destination = configured(WINDVANE_MLFLOW_URL=url, WINDVANE_MLFLOW_EXPERIMENT="evals & co")["mlflow"]
    paused, done = run(status="paused", reason="No quota."), run(finished_at=NOON, gate_verdict="pass")

    await destination.send(event(paused))
    (logged,) = await logged_runs(mlflow)
    assert (logged["status"], logged["tags"]["windvane.reason"]) == ("RUNNING", "No quota.")

    await destination.send(event(done, report(done, ["+ +", "+ +"])))
    await destination.send(event(paused, report(done, ["+ +", "+ x"])))  # A late retry, after a rescore.
    (logged,) = await logged_runs(mlflow)
    assert (logged["status"], logged["run_name"]) == ("FINISHED", "nightly")
    assert (logged["tags"]["windvane.gate"], logged["tags"]["windvane.reason"]) == ("pass", "")
    assert (logged["params"]["temperature"], logged["params"]["repeats"]) == ("0.7", "2")
    assert logged["metrics"]["lab/m/accuracy"] == 0.75
    assert sorted(value for key, value in logged["metrics"].items() if "/accuracy.a_b" in key) == [0, 1]

    page = await mlflow.get("/get-artifact", params={"run_id": logged["run_id"], "path": "report.html"})
    assert page.text.lower().startswith("<!doctype html")
    assert "nightly" in page.text

    async def reports(count):
        return len(list(tmp_path.rglob("result.json"))) == len(list(tmp_path.rglob("report.html"))) == count

    runs = await start_runs(
        variables={"WINDVANE_MLFLOW_URL": url, "WINDVANE_MLFLOW_EXPERIMENT": "evals & co"}
    )
    run_id = await runs.submit(study(1))
    await eventually(lambda: reports(2))
    assert (await runs.http.delete(f"/v1/runs/{run_id}")).status_code == 204
    assert await reports(1)
    assert [each["run_id"] for each in await logged_runs(mlflow)] == [logged["run_id"]]


async def test_a_report_that_cannot_be_deleted_is_named_with_its_place(start_runs):
    async with receiving() as receiver:
        receiver.reply = {"status": 503}
        runs = await start_runs(variables={"WINDVANE_MLFLOW_URL": receiver.url})
        run_ids = [await runs.submit(study(1)) for _ in range(2)]

        async def both_were_sent():
            return len(receiver.requests) >= 2

        await eventually(both_were_sent)
        unaware = await start_runs(workers=0)
        for server, run_id in zip((runs, unaware), run_ids, strict=True):
            problem = (await server.http.delete(f"/v1/runs/{run_id}")).json()
            assert (problem["status"], problem["code"]) == (502, "report_not_erased")
            assert f"experiment 'windvane' at {receiver.url.removeprefix('http://')}" in problem["detail"]
            assert (await runs.http.get(f"/v1/runs/{run_id}")).status_code == 404


def test_the_keys_of_a_single_model_leave_its_name_out():
    logged = run_metrics(run(), score(answers(["+ +", "+ x"])))
    assert logged["accuracy_low"] < logged["accuracy"] == 0.75 < logged["accuracy_high"]
    assert "robustness" not in logged


def test_names_that_look_alike_once_cleaned_keep_their_own_keys():
    logged = run_metrics(run(), score(answers(["+"], model="m@1") + answers(["x"], model="m=1")))
    assert sorted(value for key, value in logged.items() if key.endswith("/accuracy")) == [0, 1]


@pytest.mark.parametrize("reply", [{"status": 401, "text": "Who?"}, {"status": 200, "text": "<html>Sign in"}])
async def test_a_server_that_turns_us_away_is_tried_again(reply):
    async with receiving() as receiver:
        receiver.reply = reply
        account = {"MLFLOW_TRACKING_USERNAME": "ada", "MLFLOW_TRACKING_PASSWORD": "s3cret"}
        with pytest.raises(TransientDeliveryError, match="credentials") as raised:
            await configured(WINDVANE_MLFLOW_URL=receiver.url, **account)["mlflow"].send(event(run()))
    ((headers, _),) = receiver.requests
    assert b64decode(headers["Authorization"].removeprefix("Basic ")) == b"ada:s3cret"
    assert "s3cret" not in str(raised.value)


async def test_databricks_gets_an_absolute_experiment_name():
    created = []

    def databricks(body):
        asked = json.loads(body or "{}")
        if not asked.get("name", "/").startswith("/"):
            message = "An experiment name must be an absolute path within the Databricks workspace"
            error = {"error_code": "INVALID_PARAMETER_VALUE", "message": message}
            return {"status": 400, "text": json.dumps(error)}
        created.extend(filter(None, [asked.get("name")]))
        found = {"experiment": {"experiment_id": "1"}, "runs": [{"info": {"run_id": "r"}}]}
        return {"text": json.dumps(found if created else {})}

    async with receiving() as receiver:
        receiver.reply = databricks
        await mlflow_servers({"WINDVANE_MLFLOW_URL": receiver.url})["mlflow"].send(event(run()))
    assert (created, json.loads(receiver.requests[-1][1])["status"]) == (["/Shared/windvane"], "FINISHED")
