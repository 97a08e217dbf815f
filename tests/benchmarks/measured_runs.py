"""`windvane serve` on its own PostgreSQL, and what one run costs the two of them."""

import copy
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
import yaml

from tests.benchmarks.usage import PeakMemory, cpu_s
from tests.support.processes import Process, environment
from tests.support.runs import Runs
from windvane.local.postgres import EmbeddedPostgres

CONNECTIONS = 64
MB_A_MIB = 1.048576


@dataclass
class Cost:
    answers: int
    cpu_s: float
    seconds: float
    peak_mib: float

    @property
    def cpu_ms_each(self):
        return 1000 * self.cpu_s / self.answers

    @property
    def per_second(self):
        return self.answers / self.seconds


def sums(count):
    """Distinct questions with their answers. The instant upstream gets one in four right."""
    return [
        (f"What is {number + 42 + number % 4} less {number}?", str(42 + number % 4))
        for number in range(count)
    ]


def sums_study(count, **design):
    questions = [
        {"id": f"q{number}", "text": text, "parts": [{"expected": [expected]}]}
        for number, (text, expected) in enumerate(sums(count))
    ]
    return {
        "models": ["lab/m"],
        "design": {"kind": "content", "questions": questions, "repeats": 1, "variants": 0} | design,
    }


def providers_file(folder, upstream, names=("lab",), connections=CONNECTIONS):
    lab = {"protocol": "openai", "base_url": upstream.url, "limits": {"concurrency": connections}}
    path = folder / "providers.yaml"
    path.write_text(yaml.safe_dump({"providers": {name: copy.deepcopy(lab) for name in names}}))
    return path


def postmaster(folder):
    return int(next(folder.rglob("postmaster.pid")).read_text().split()[0])


@dataclass
class Server:
    runs: Runs
    pid: int
    postgres_pid: int

    async def measure(self, study, memory_every_s=0.5):
        """From the submission to the result in hand."""
        pids = self.pid, self.postgres_pid
        request = self.runs.http.build_request("POST", "/v1/runs", json=study)
        with PeakMemory(*pids, every_s=memory_every_s) as peak:
            cpu_before, began = cpu_s(*pids), time.perf_counter()
            run_id = (await self.runs.http.send(request)).raise_for_status().json()["id"]
            await self.runs.http.get(f"/v1/runs/{run_id}/events")
            result = await self.runs.http.get(f"/v1/runs/{run_id}/result")
            seconds, used_s = time.perf_counter() - began, cpu_s(*pids) - cpu_before
        run, scores = await self.runs.get(run_id), result.raise_for_status().json()["results"][0]
        assert scores["counts"]["graded"] * len(study["models"]) == run["progress"]["total"], run
        assert scores["accuracy"]["value"] == 0.25
        return Cost(run["progress"]["total"], used_s, seconds, peak.mib)


@asynccontextmanager
async def warm_server(folder, upstream, **providers):
    """It has done a small run, so that start-up and first imports are behind it."""
    postgres = EmbeddedPostgres(folder / "postgres")
    with postgres.in_use():
        variables = {
            "WINDVANE_DATABASE_URL": postgres.url,
            "WINDVANE_CONFIG": providers_file(folder, upstream, **providers),
        }
        process = Process("all", folder, environment(WINDVANE_HOME=folder / "home", **variables))
        try:
            await process.start()
            async with httpx.AsyncClient(base_url=process.url, timeout=None, trust_env=False) as http:
                server = Server(Runs(http), process.popen.pid, postmaster(folder))
                await server.measure(sums_study(4, repeats=3, variants=2))
                yield server
        finally:
            process.kill()


def verdict(holds, claim):
    print(f"{claim}: {'met' if holds else 'NOT met'}")
    return holds
