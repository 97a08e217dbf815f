"""Runs logged to an MLflow tracking server, over its REST API."""

import asyncio
import logging
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http import HTTPStatus
from ssl import SSLContext
from urllib.parse import urlsplit

import httpx
import msgspec

from windvane.chassis.http import http_client
from windvane.report.html import render_html
from windvane.report.markdown import render_markdown
from windvane.report.model import Report
from windvane.runs.deliveries.destination import (
    Event,
    HttpReply,
    PermanentDeliveryError,
    TransientDeliveryError,
    send_request,
)
from windvane.runs.deliveries.mlflow_fields import run_metrics, run_parameters, run_tags
from windvane_api.connection import require_http_address
from windvane_api.network import trusted_certificates
from windvane_api.problems import invalid
from windvane_api.runs import Run

_URL = "WINDVANE_MLFLOW_URL"
_CERTIFICATE = "MLFLOW_TRACKING_SERVER_CERT_PATH"
_RUN_TAG = "windvane.run_id"
_STATUSES = {"succeeded": "FINISHED", "failed": "FAILED", "cancelled": "KILLED"}
_FILES = ("report.html", "summary.md", "result.json")
_METRICS_PER_BATCH = 1_000
_UPLOAD_TIMEOUT_S = 300


log = logging.getLogger(__name__)


class _RelativeNameError(PermanentDeliveryError):
    """Databricks takes only an absolute path for an experiment's name."""


class _Experiment(msgspec.Struct):
    experiment_id: str
    lifecycle_stage: str = "active"


class _RunInfo(msgspec.Struct):
    run_id: str
    artifact_uri: str = ""
    lifecycle_stage: str = "active"

    @property
    def files_path(self) -> str | None:
        """Where the server takes its files, if it stores them itself."""
        place = urlsplit(self.artifact_uri)
        is_served = place.scheme == "mlflow-artifacts"
        return f"mlflow-artifacts/artifacts/{place.path.strip('/')}" if is_served else None


class _LoggedRun(msgspec.Struct):
    info: _RunInfo


class _Reply(msgspec.Struct):
    """What is read from any of MLflow's replies."""

    experiment: _Experiment | None = None
    run: _LoggedRun | None = None
    runs: list[_LoggedRun] = []
    error_code: str = ""
    message: str = ""


@dataclass(frozen=True)
class MlflowServer:
    url: str = field(repr=False)
    experiment: str
    headers: Mapping[str, str] = field(repr=False)
    certificates: SSLContext | None = None

    def _client(self) -> httpx.AsyncClient:
        url = f"{self.url}/api/2.0/"
        return http_client(base_url=url, headers=self.headers, certificates=self.certificates)

    async def send(self, event: Event) -> None:
        """Each run has one MLflow run, which every later event brings up to date."""
        report = await event.report()
        run = report.run if report and report.run else event.run  # A retry must not bring back the past.
        async with self._client() as client:
            mlflow = _MlflowClient(client)
            logged = await mlflow.run_for(run, await mlflow.experiment_id(self.experiment))
            await mlflow.log(logged, run, report)
            await mlflow.set_status(logged, run)
            if report:
                await mlflow.upload(logged, report)

    @property
    def place(self) -> str:
        """Where its runs are, in words. The rest of the address may hold a token."""
        return f"the experiment {self.experiment!r} at {urlsplit(self.url).netloc.rpartition('@')[2]}"

    async def erase(self, run_id: str, *, keep_figures: bool) -> None:
        """MLflow only hides a deleted run and keeps its files, so those are deleted first."""
        async with self._client() as client:
            mlflow = _MlflowClient(client)
            experiment = await mlflow.find_experiment(self.experiment)
            for logged in await mlflow.search(run_id, experiment.experiment_id, "ALL") if experiment else ():
                await mlflow.delete_files(logged)
                if not keep_figures and logged.lifecycle_stage == "active":
                    await mlflow.delete_run(logged)


def mlflow_servers(env: Mapping[str, str]) -> dict[str, MlflowServer]:
    """`MLFLOW_TRACKING_URI` is not enough: it is often set for other work, and reports hold answers."""
    if _URL not in env:
        return {}
    require_http_address(_URL, env[_URL])
    headers = {}
    if username := env.get("MLFLOW_TRACKING_USERNAME"):
        pair = f"{username}:{env.get('MLFLOW_TRACKING_PASSWORD', '')}"
        headers["Authorization"] = f"Basic {b64encode(pair.encode()).decode()}"
    elif "MLFLOW_TRACKING_TOKEN" in env:
        headers["Authorization"] = f"Bearer {_header_value(env, 'MLFLOW_TRACKING_TOKEN')}"
    if "MLFLOW_WORKSPACE" in env:
        headers["X-MLFLOW-WORKSPACE"] = _header_value(env, "MLFLOW_WORKSPACE")
    experiment = env.get("WINDVANE_MLFLOW_EXPERIMENT", "windvane")
    certificates = trusted_certificates(env, _CERTIFICATE) if env.get(_CERTIFICATE) else None
    return {"mlflow": MlflowServer(env[_URL].rstrip("/"), experiment, headers, certificates)}


class _MlflowClient:
    def __init__(self, client: httpx.AsyncClient) -> None:
        self._client = client

    async def experiment_id(self, name: str) -> str:
        experiment = await self.find_experiment(name)
        if experiment is None:
            await self._create_experiment(name)
            experiment = await self.find_experiment(name)
        if experiment is None:
            raise TransientDeliveryError(f"MLflow does not show the experiment {name!r} yet.")
        if experiment.lifecycle_stage != "active":
            raise TransientDeliveryError(
                f"The MLflow experiment {name!r} is deleted. Restore it, or name another."
            )
        return experiment.experiment_id

    async def run_for(self, run: Run, experiment_id: str) -> _RunInfo:
        """Creating a run is not idempotent, so look for an earlier attempt's first."""
        if found := await self.search(run.id, experiment_id, "ACTIVE_ONLY"):
            return found[0]
        start = {
            "experiment_id": experiment_id,
            "run_name": run.name[:250],
            "start_time": _epoch_ms(run.created_at),
            "tags": _pairs({_RUN_TAG: run.id}),
        }
        if created := (await self._post("runs/create", start)).run:
            return created.info
        raise TransientDeliveryError("MLflow made no run.")

    async def search(self, run_id: str, experiment_id: str, view: str) -> list[_RunInfo]:
        search = {"experiment_ids": [experiment_id], "filter": f"tags.`{_RUN_TAG}` = '{run_id}'"}
        return [
            each.info for each in (await self._post("runs/search", search | {"run_view_type": view})).runs
        ]

    async def log(self, logged: _RunInfo, run: Run, report: Report | None) -> None:
        study, result = (report.study, report.result) if report else (None, None)
        described = {
            "params": _pairs(run_parameters(study) if study else {}),
            "tags": _pairs(run_tags(run, study, result)),
        }
        await self._post("runs/log-batch", {"run_id": logged.run_id, **described})
        when = {"timestamp": _epoch_ms(datetime.now(UTC)), "step": 0}  # MLflow shows the latest value.
        metrics = [pair | when for pair in _pairs(run_metrics(run, result))]
        for start in range(0, len(metrics), _METRICS_PER_BATCH):
            batch = metrics[start : start + _METRICS_PER_BATCH]
            await self._post("runs/log-batch", {"run_id": logged.run_id, "metrics": batch})

    async def set_status(self, logged: _RunInfo, run: Run) -> None:
        ended = {"end_time": _epoch_ms(run.finished_at)} if run.finished_at else {}
        status = _STATUSES.get(run.status, "RUNNING")
        await self._post("runs/update", {"run_id": logged.run_id, "status": status, **ended})

    async def upload(self, logged: _RunInfo, report: Report) -> None:
        if logged.files_path is None:
            log.warning("MLflow has the figures but not the report: start it with --serve-artifacts")
            return
        for name, content in (await asyncio.to_thread(_files, report)).items():
            request = self._client.build_request("PUT", f"{logged.files_path}/{name}", content=content)
            _parse_reply(await send_request(self._client, request, _UPLOAD_TIMEOUT_S))

    async def delete_files(self, logged: _RunInfo) -> None:
        """Only ours, since people may have added their own."""
        for name in _FILES if logged.files_path else ():
            request = self._client.build_request("DELETE", f"{logged.files_path}/{name}")
            _parse_reply(await send_request(self._client, request), "RESOURCE_DOES_NOT_EXIST")

    async def delete_run(self, logged: _RunInfo) -> None:
        await self._post("runs/delete", {"run_id": logged.run_id})

    async def find_experiment(self, name: str) -> _Experiment | None:
        for each in _experiment_names(name):
            query = {"experiment_name": each}
            request = self._client.build_request("GET", "mlflow/experiments/get-by-name", params=query)
            with suppress(_RelativeNameError):
                reply = _parse_reply(await send_request(self._client, request), "RESOURCE_DOES_NOT_EXIST")
                if reply.experiment:
                    return reply.experiment
        return None

    async def _create_experiment(self, name: str) -> None:
        names = _experiment_names(name)
        try:
            await self._post("experiments/create", {"name": names[0]}, expecting="RESOURCE_ALREADY_EXISTS")
        except _RelativeNameError:
            await self._post("experiments/create", {"name": names[-1]}, expecting="RESOURCE_ALREADY_EXISTS")

    async def _post(self, path: str, body: object, expecting: str | None = None) -> _Reply:
        request = self._client.build_request("POST", f"mlflow/{path}", json=body)
        return _parse_reply(await send_request(self._client, request), expecting)


def _experiment_names(name: str) -> list[str]:
    """The name, and its path in a Databricks workspace. That may have any address, so its refusal tells."""
    return [name] if name.startswith("/") else [name, f"/Shared/{name}"]


def _parse_reply(http: HttpReply, expecting: str | None = None) -> _Reply:
    """`expecting` is an error code that is no failure."""
    if http.accepted and not http.body:
        return _Reply()
    try:
        reply = msgspec.json.decode(http.body, type=_Reply)
    except (msgspec.DecodeError, UnicodeDecodeError):
        advice = f"Check {_URL}, the credentials and the server's allowed hosts."
        reason = f"MLflow answered HTTP {http.status}. {advice}"
        raise TransientDeliveryError(reason, http.retry_after_s) from None
    if http.accepted or reply.error_code == expecting:
        return reply
    reason = f"MLflow answered HTTP {http.status} {reply.error_code[:100]}: {reply.message[:300]!r}"
    if http.status == HTTPStatus.BAD_REQUEST and "absolute" in reply.message.lower():
        raise _RelativeNameError(reason)
    if http.status == HTTPStatus.BAD_REQUEST and reply.error_code == "INVALID_PARAMETER_VALUE":
        raise PermanentDeliveryError(reason)
    raise TransientDeliveryError(reason, http.retry_after_s)


def _files(report: Report) -> dict[str, bytes]:
    contents = (
        render_html(report).encode(),
        render_markdown(report).encode(),
        msgspec.json.encode(report.result),
    )
    return dict(zip(_FILES, contents, strict=True))


def _header_value(env: Mapping[str, str], variable: str) -> str:
    if not (env[variable].isascii() and env[variable].isprintable()):
        raise invalid(f"{variable} holds a character that cannot be sent in a header.", "Copy it again.")
    return env[variable]


def _pairs(entries: Mapping[str, object]) -> list[dict[str, object]]:
    return [{"key": key, "value": value} for key, value in entries.items()]


def _epoch_ms(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)
