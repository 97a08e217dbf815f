"""CPU time and memory of a run as it grows, scoring included.

    python -m tests.benchmarks.run_scale [ANSWERS ...]

Each question is asked five times as it stands and in five variants. Each size gets a fresh `windvane serve`
and a fresh PostgreSQL, and both are counted. Meanwhile the liveness probe is called once a second.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from pathlib import Path

import uvloop

from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.measured_runs import MB_A_MIB, sums_study, verdict, warm_server

MOST_MB = {100_000: 500, 1_000_000: 1_500}
MOST_GROWTH = 1.5


async def probe(http, waits_s):
    while True:
        began = time.perf_counter()
        (await http.get("/healthz")).raise_for_status()
        waits_s.append(time.perf_counter() - began)
        await asyncio.sleep(1)


async def measure(answers, upstream):
    study, waits_s = sums_study(answers // 10, repeats=5, variants=5), []
    with tempfile.TemporaryDirectory() as temporary:
        async with warm_server(Path(temporary), upstream) as server, asyncio.TaskGroup() as tasks:
            probing = tasks.create_task(probe(server.runs.http, waits_s))
            cost = await server.measure(study)
            probing.cancel()
    print(
        f"{answers:>10,}{cost.cpu_s:>9,.1f}{cost.cpu_ms_each:>18.2f}{cost.per_second:>11,.0f}"
        f"{cost.peak_mib * MB_A_MIB:>9,.0f}{max(waits_s):>17.2f}",
        flush=True,
    )
    return cost


async def main(sizes):
    print("   answers    CPU-s  CPU-ms an answer  answers/s  peak MB  slowest probe s")
    with instant_upstream() as upstream:
        costs = [await measure(answers, upstream) for answers in sorted(sizes)]
    growth = costs[-1].cpu_ms_each / costs[0].cpu_ms_each
    held = [
        verdict(
            growth < MOST_GROWTH, f"Linear: an answer of the largest run costs {growth:.2f} times as much"
        )
    ]
    held += [
        verdict(cost.peak_mib * MB_A_MIB < most, f"Under {most:,} MB at {cost.answers:,} answers")
        for cost in costs
        if (most := MOST_MB.get(cost.answers))
    ]
    return all(held)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "answers", type=int, nargs="*", default=[10_000, 100_000, 1_000_000], help="multiples of 40"
    )
    sys.exit(0 if uvloop.run(main(parser.parse_args().answers)) else 1)
