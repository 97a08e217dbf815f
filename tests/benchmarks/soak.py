"""Mixed runs without a break through five services and a second worker, with rolling restarts.

    python -m tests.benchmarks.soak [--minutes 10]

In the first half, one process after another gets SIGTERM and is started again. In the second half all are
left alone, since a restart would hide a leak. Every run is checked answer by answer, and the upstream's
own count shows whether any call was repeated.
"""

import argparse
import asyncio
import itertools
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import uvloop

from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.measured_runs import providers_file, sums_study, verdict
from tests.benchmarks.usage import memory_mib
from tests.support.processes import Process, five_processes
from windvane.local.postgres import EmbeddedPostgres
from windvane_api import AsyncClient

TOKENS_A_CALL = 100
BETWEEN_RESTARTS_S = 3
LONGEST_STOP_S = 25
MOST_GROWTH = 1.1

DOCUMENT = {"pages": [f"Page {page} says that the answer is {40 + page}. " * 40 for page in range(5)]}
CREDIBILITY = {"kind": "credibility", "manipulations": ["baseline", "likely"], "trials": 5}
# Each is run again and again, side by side. The flag says whether it is cancelled and resumed midway.
STUDIES = [
    (sums_study(200, repeats=5, variants=5), False),
    (sums_study(8, repeats=2, variants=2, document=DOCUMENT), False),
    (sums_study(600), True),
    ({"models": ["lab/m", "lab/n"], "design": CREDIBILITY}, False),
]


@dataclass
class Tally:
    runs: int = 0
    answers: int = 0
    calls: int = 0
    faulty_runs: int = 0
    restarts: int = 0
    slowest_stop_s: float = 0


async def keep_running(client, study, interrupt, tally, until):
    while time.monotonic() < until:
        run = await client.submit(study)
        if interrupt:
            await asyncio.sleep(1)
            await client.cancel(run.id)
            await client.resume(run.id)
        run = await client.wait(run.id)
        stored = [int(each.id) async for each in client.responses(run.id) if each.error is None]
        whole = run.status == "succeeded" and stored == list(range(run.progress.total))
        if not whole or (await client.result(run.id)).partial:
            tally.faulty_runs += 1
            print(f"Faulty: {run}")
        await client.report(run.id)
        tally.runs += 1
        tally.answers += len(stored)
        tally.calls += run.usage.input_tokens // TOKENS_A_CALL


async def keep_restarting(processes, tally, until):
    for process in itertools.cycle(processes):
        await asyncio.sleep(BETWEEN_RESTARTS_S)
        began = time.monotonic()
        if began > until:
            return
        assert await process.terminate() == 0, process.log.read_text()
        tally.slowest_stop_s = max(tally.slowest_stop_s, time.monotonic() - began)
        await process.start()
        tally.restarts += 1


async def sample_memory(pids, until):
    """Each process's median in the second and in the last third of the time that is left."""
    samples = {name: [] for name in pids}
    while time.monotonic() < until:
        for name, pid in pids.items():
            samples[name].append(await asyncio.to_thread(memory_mib, pid))
        await asyncio.sleep(2)
    third = len(samples["runs"]) // 3
    return {name: (median(mib[third:-third]), median(mib[-third:])) for name, mib in samples.items()}


async def soak(folder, upstream, seconds, tally):
    postgres = EmbeddedPostgres(folder / "postgres")
    variables = {"WINDVANE_DATABASE_URL": postgres.url, "WINDVANE_CONFIG": providers_file(folder, upstream)}
    with postgres.in_use():
        async with five_processes(folder, **variables) as processes:
            processes["worker 2"] = Process("worker", folder, processes["worker"].env)
            await processes["worker 2"].start()
            end = time.monotonic() + seconds
            async with AsyncClient(processes["runs"].url) as client, asyncio.TaskGroup() as tasks:
                for study, interrupt in STUDIES:
                    tasks.create_task(keep_running(client, study, interrupt, tally, end))
                await keep_restarting(processes.values(), tally, end - seconds / 2)
                return await sample_memory({name: each.popen.pid for name, each in processes.items()}, end)


async def main(minutes):
    tally = Tally()
    with tempfile.TemporaryDirectory() as temporary, instant_upstream(latency_s=0.1) as upstream:
        memory = await soak(Path(temporary), upstream, 60 * minutes, tally)
        repeated = upstream.calls() - tally.calls
    print(
        f"{tally.runs} runs, {tally.answers:,} answers, {tally.restarts} restarts, {repeated} calls repeated"
    )
    for name, (earlier, later) in memory.items():
        print(f"{name:<10}{earlier:>6.0f} MiB, then{later:>6.0f}")
    return all(
        [
            verdict(tally.faulty_runs == 0, "Every run succeeded, with each answer once"),
            verdict(
                tally.slowest_stop_s < LONGEST_STOP_S, f"The slowest stop took {tally.slowest_stop_s:.1f} s"
            ),
            verdict(all(later < MOST_GROWTH * earlier for earlier, later in memory.values()), "Flat memory"),
        ]
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=float, default=10)
    sys.exit(0 if uvloop.run(main(parser.parse_args().minutes)) else 1)
