"""Five real processes and PostgreSQL, killed one after another in the middle of one run."""

import asyncio
from collections import Counter
from contextlib import suppress

import httpx
import psutil
import pytest

from tests.support.processes import five_processes
from tests.support.runs import CENT_A_CALL, Runs, number_in, right_answer, study
from tests.support.waiting import eventually
from windvane.local.postgres import EmbeddedPostgres

QUESTIONS, IN_FLIGHT = 400, 8


class Valve:
    """A model that answers only as many calls as it is told to, so that each blow lands mid-run."""

    def __init__(self):
        self._permits = asyncio.Semaphore(0)

    def allow(self, calls):
        for _ in range(calls):
            self._permits.release()

    async def __call__(self, body):
        await self._permits.acquire()
        return right_answer(body)


def crash(folder):
    postmaster = psutil.Process(int((folder / "data" / "postmaster.pid").read_text().split()[0]))
    for process in [postmaster, *postmaster.children()]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    postmaster.wait()


def repeated(upstream):
    return sum(times - 1 for times in Counter(map(number_in, upstream.calls)).values())


async def test_a_run_outlives_its_worker_its_gateway_and_its_database(upstream, tmp_path):
    upstream.reply = valve = Valve()
    config = upstream.providers_file(tmp_path, limits={"concurrency": IN_FLIGHT}, models={"m": CENT_A_CALL})
    postgres = EmbeddedPostgres(tmp_path / "postgres")
    with postgres.in_use():
        async with (
            five_processes(tmp_path, WINDVANE_DATABASE_URL=postgres.url, WINDVANE_CONFIG=config) as processes,
            httpx.AsyncClient(base_url=processes["runs"].url, trust_env=False, timeout=60) as http,
        ):
            runs = Runs(http)
            run_id = await runs.submit(study(QUESTIONS))

            async def go_on_to(answers):
                valve.allow(answers - (await runs.get(run_id))["progress"]["answered"] + 2 * IN_FLIGHT)
                await runs.answered(run_id, answers)

            await go_on_to(50)
            processes["worker"].kill()
            valve.allow(IN_FLIGHT)  # These are answered while nobody listens.
            await processes["worker"].start()
            await go_on_to(120)
            assert await processes["worker"].terminate() == 0
            await processes["worker"].start()
            await go_on_to(170)
            assert repeated(upstream) == 0

            processes["gateway"].kill()
            await processes["gateway"].start()
            await go_on_to(250)
            after_the_gateway = repeated(upstream)
            assert after_the_gateway <= 3 * IN_FLIGHT  # In flight, or among the last to be let through.

            crash(tmp_path / "postgres")
            valve.allow(IN_FLIGHT)
            await eventually(lambda: is_down(http))
            await asyncio.to_thread(postgres.ensure_running)
            await eventually(lambda: is_back(http))
            valve.allow(2 * QUESTIONS)
            run = await runs.stopped(run_id)

            assert repeated(upstream) - after_the_gateway <= 4 * IN_FLIGHT
            assert run["status"] == "succeeded"
            assert run["progress"] == {"total": QUESTIONS, "answered": QUESTIONS, "failed": 0}
            assert run["cost_usd"] == pytest.approx(QUESTIONS / 100)
            stored = [(each["question"], each["text"]) for each in await runs.responses(run_id)]
            assert stored == [(f"q{n}", f"The answer is {n + 1000}.") for n in range(QUESTIONS)]
            assert await runs.accuracy(run_id) == 1


async def is_down(http):
    return (await http.get("/v1/runs")).status_code == 503


async def is_back(http):
    return (await http.get("/v1/runs")).is_success
