"""Scoring under load: how long a one-word grade waits, what a claim costs, and what a second core adds.

    python -m tests.benchmarks.scoring_queue

The replies have 5 KB, and are held against a document of 50 pages.
"""

import asyncio
import os
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import httpx
import msgspec
import psutil

from tests.benchmarks.annual_report import AnnualReport
from tests.benchmarks.measured_runs import verdict
from tests.benchmarks.usage import cpu_s
from tests.support.processes import Process, environment

REPORT, RANDOM = AnnualReport(50), Random(0)
ROUTE = "/v1/scores/faithfulness"
ONE_WORD = {
    "questions": [{"id": "q", "text": "What is the capital of France?", "parts": [{"expected": ["Paris"]}]}],
    "responses": [{"question": "q", "text": "Paris"}],
}


def heavy(replies, **fields):
    facts = RANDOM.choices(REPORT.facts, k=replies)
    responses = [{"text": REPORT.reply(fact, RANDOM, words=830), "question": fact.question} for fact in facts]
    return msgspec.json.encode({"document": {"pages": REPORT.pages}, "responses": responses} | fields)


async def claims_checked(http, server, bodies):
    replies = await asyncio.gather(*(http.post(server.url + ROUTE, content=body) for body in bodies))
    return sum(
        len(each["claims"]) for reply in replies for each in reply.raise_for_status().json()["responses"]
    )


@asynccontextmanager
async def scoring(http, *cores):
    """Kept to these cores, and past its first requests."""
    with tempfile.TemporaryDirectory() as folder:
        env = environment(WINDVANE_HOME=folder, WINDVANE_SCORING_CORES=len(cores))
        async with Process("scoring", Path(folder), env) as server:
            for thread in psutil.Process(server.popen.pid).threads():
                os.sched_setaffinity(thread.id, cores)
            await claims_checked(http, server, [heavy(50 * len(cores) ** 2, checker="lexical")])
            yield server


async def claims_a_second(http, *servers):
    bodies = {server: [heavy(20, checker="lexical") for _ in range(8)] for server in servers}
    pids = [server.popen.pid for server in servers]
    before, began = cpu_s(*pids), time.perf_counter()
    claims = sum(await asyncio.gather(*(claims_checked(http, *each) for each in bodies.items())))
    return claims / (time.perf_counter() - began), 1000 * (cpu_s(*pids) - before) / claims


async def slowest_grade_s(http, server, **fields):
    """While eight requests are being checked."""
    bodies, waits_s = [heavy(40, **fields) for _ in range(8)], []
    async with asyncio.TaskGroup() as tasks:
        checking = tasks.create_task(claims_checked(http, server, bodies))
        for _ in range(12):
            await asyncio.sleep(0.3)
            began = time.perf_counter()
            (await http.post(f"{server.url}/v1/grades", json=ONE_WORD)).raise_for_status()
            waits_s.append(time.perf_counter() - began)
        assert checking.cancel(), "The load ended too soon"
    return max(waits_s)


async def main():
    first, second = sorted(os.sched_getaffinity(0))[:2]
    async with httpx.AsyncClient(trust_env=False, timeout=None) as http:
        async with scoring(http, first) as one, scoring(http, second) as other:
            alone, cpu_ms = await claims_a_second(http, one)
            together, _ = await claims_a_second(http, one, other)
        async with scoring(http, first, second) as both:
            wide, _ = await claims_a_second(http, both)
            waits_s = [
                await slowest_grade_s(http, both, checker="lexical"),
                await slowest_grade_s(http, both),
            ]
    print(
        f"One process checks {alone:,.0f} claims a second, and {wide / alone:.2f} times as many on two cores"
    )
    held = [
        verdict(together >= 1.7 * alone, f"Two processes check {together / alone:.2f} times as many, of 1.7"),
        verdict(cpu_ms <= 1, f"A claim takes {cpu_ms:.2f} CPU-ms, of 1"),
        verdict(waits_s[0] < 1, f"Behind the rules, the slowest grade takes {waits_s[0]:.2f} s, of 1"),
        verdict(waits_s[1] < 1, f"Behind the model, the slowest grade takes {waits_s[1]:.2f} s, of 1"),
    ]
    return all(held)


if __name__ == "__main__":
    sys.exit(0 if asyncio.run(main()) else 1)
