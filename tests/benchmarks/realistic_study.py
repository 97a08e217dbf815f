"""A study of a 50-page document: 200 questions, 5 repeats, 5 rewordings, and replies of 150 words.

    python -m tests.benchmarks.realistic_study [--inspect PROGRAM] [--times 10]

Each stage is a process of its own, and the model answers at once. Every sentence of every reply is checked
against the document, with `checker: lexical`. Inspect gets the same prompts, and only looks for the number.
"""

import argparse
import os
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import httpx
import msgspec
import uvloop

from tests.benchmarks import run_peers
from tests.benchmarks.annual_report import AnnualReport
from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.isolation import isolate
from tests.benchmarks.measured_runs import MB_A_MIB, Cost, postmaster, providers_file, verdict
from tests.benchmarks.usage import PeakMemory, cpu_s
from tests.support.processes import five_processes
from windvane.chassis.messages import join_texts
from windvane.local.postgres import EmbeddedPostgres
from windvane.prompts.content.trials import ContentTrials
from windvane_api.designs import ContentDesign

PAGES, QUESTIONS = 50, 200
MOST_CPU_GROWTH, MOST_MEMORY_GROWTH = 1.2, 2


def study(questions):
    report = AnnualReport(PAGES)
    design = {"kind": "content", "document": {"pages": report.pages}, "repeats": 5, "variants": 5}
    return {
        "models": ["lab/m"],
        "design": design | {"questions": report.questions(questions)},
        "analysis": {"checker": "lexical"},
    }


async def run(http, study):
    run_id = (await http.post("/v1/runs", json=study)).raise_for_status().json()["id"]
    await http.get(f"/v1/runs/{run_id}/events")
    (scores,) = (await http.get(f"/v1/runs/{run_id}/result")).raise_for_status().json()["results"]
    assert scores["counts"]["graded"] == 10 * len(study["design"]["questions"])
    assert 0.5 < scores["faithfulness"]["value"] < 0.95  # One number in ten is wrong.
    return scores["counts"]["graded"]


@asynccontextmanager
async def stages(upstream):
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        postgres = EmbeddedPostgres(folder / "postgres")
        variables = {"WINDVANE_CONFIG": providers_file(folder, upstream)}
        with postgres.in_use():
            async with five_processes(folder, WINDVANE_DATABASE_URL=postgres.url, **variables) as processes:
                yield processes, postmaster(folder)


async def measure(upstream, questions):
    async with (
        stages(upstream) as (processes, postgres_pid),
        httpx.AsyncClient(base_url=processes["runs"].url, timeout=None, trust_env=False) as http,
    ):
        await run(http, study(2))
        pids = {name: each.popen.pid for name, each in processes.items()} | {"PostgreSQL": postgres_pid}
        before, began = {name: cpu_s(pid) for name, pid in pids.items()}, time.perf_counter()
        with PeakMemory(*pids.values(), every_s=1) as peak:
            answers = await run(http, study(questions))
            seconds, used = (
                time.perf_counter() - began,
                {name: cpu_s(pids[name]) - before[name] for name in pids},
            )
        print(
            f"\n{answers:,} answers",
            *(f"{name:<12}{each:>8.1f} CPU-s" for name, each in used.items()),
            sep="\n",
        )
        return show("Windvane", Cost(answers, sum(used.values()), seconds, peak.mib))


def prompts():
    """Each as the model is sent it, with its answer."""
    design = msgspec.convert(study(QUESTIONS)["design"], ContentDesign)
    expected = {question.id: question.parts[0].expected[0] for question in design.questions}
    trials = ContentTrials(design, seed=0, context_apart=False).starting_at(0)
    return [
        (join_texts(each.content for each in trial.messages), expected[trial.question]) for trial in trials
    ]


def show(name, cost):
    print(
        f"{name:<12}{cost.cpu_s:>8.1f} CPU-s{cost.seconds:>7.1f} s{cost.peak_mib * MB_A_MIB:>7,.0f} MB",
        flush=True,
    )
    return cost


def main(inspect, times):
    held = True
    with instant_upstream(report_pages=PAGES) as upstream:
        ours = uvloop.run(measure(upstream, QUESTIONS))
        if inspect:
            theirs = show("Inspect", run_peers.measure_peer(run_peers.inspect, inspect, upstream, prompts()))
            cpu, seconds = theirs.cpu_s / ours.cpu_s, theirs.seconds / ours.seconds
            print(f"Inspect takes {cpu:.1f} times the CPU, and {seconds:.1f} times as long.")
        if times > 1:
            larger = uvloop.run(measure(upstream, times * QUESTIONS))
            cpu, memory = larger.cpu_s / ours.cpu_s, larger.peak_mib / ours.peak_mib
            held = verdict(
                cpu <= MOST_CPU_GROWTH * times and memory <= MOST_MEMORY_GROWTH,
                f"{times} times the questions take {cpu:.1f} times the CPU and {memory:.2f} the memory",
            )
    return held


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--inspect", type=os.path.abspath, help="left out if not given")
    parser.add_argument(
        "--times", type=int, default=10, help="the size of a second, larger study; 1 for none"
    )
    arguments = parser.parse_args()
    isolate()
    sys.exit(0 if main(arguments.inspect, arguments.times) else 1)
