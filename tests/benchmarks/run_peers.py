"""The same 2,000 questions through Windvane and three other tools, against the same instant upstream.

    python -m tests.benchmarks.run_peers --inspect PROGRAM --promptfoo PROGRAM --lm-eval PROGRAM

Install `inspect-ai` with `openai`, `promptfoo` and `lm-eval[api]` outside this environment. Each tool asks,
grades and stores every answer. Start-up is left out: a peer's time for 20 questions is subtracted, and
Windvane's server is already running. Windvane's figures include its PostgreSQL. Its run is so short that
a busy moment of the machine would decide it, so it is the mean of three before the peers and three after.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import astuple
from pathlib import Path
from statistics import fmean

import uvloop
import yaml

from tests.benchmarks.instant_upstream import instant_upstream
from tests.benchmarks.isolation import PEER_ENV, isolate
from tests.benchmarks.measured_runs import CONNECTIONS, Cost, sums, sums_study, verdict, warm_server
from tests.benchmarks.usage import PeakMemory
from tests.support.processes import environment

QUESTIONS, START_UP_QUESTIONS = 2_000, 20
NEEDED_RATIOS = {"inspect": 22, "promptfoo": 1, "lm_eval": 1}

INSPECT_TASK = """
from inspect_ai import Task, task
from inspect_ai.dataset import json_dataset
from inspect_ai.scorer import match

@task
def sums():
    return Task(dataset=json_dataset("questions.jsonl"), scorer=match(numeric=True))
"""


def inspect(folder, url):
    (folder / "task.py").write_text(INSPECT_TASK)
    arguments = f"eval task.py --model openai-api/lab/m --max-connections {CONNECTIONS} --display none"
    return arguments, {"LAB_API_KEY": "x", "LAB_BASE_URL": url}


def promptfoo(folder, url):
    rows = map(json.loads, (folder / "questions.jsonl").read_text().splitlines())
    config = {
        "prompts": ["{{input}}"],
        "providers": [{"id": "openai:chat:m", "config": {"apiBaseUrl": url, "apiKey": "x"}}],
        "tests": [
            {"vars": {"input": row["input"]}, "assert": [{"type": "contains", "value": row["target"]}]}
            for row in rows
        ],
    }
    (folder / "config.json").write_text(json.dumps(config))
    arguments = f"eval -c config.json --no-cache -j {CONNECTIONS} --no-table --no-progress-bar --no-share"
    return arguments, {"PROMPTFOO_FAILED_TEST_EXIT_CODE": 0}


def lm_eval(folder, url):
    task = {
        "task": "sums",
        "dataset_path": "json",
        "dataset_kwargs": {"data_files": {"test": "questions.jsonl"}},
        "test_split": "test",
        "output_type": "generate_until",
        "doc_to_text": "input",
        "doc_to_target": "{{target}} ",
        "filter_list": [
            {
                "name": "number",
                "filter": [{"function": "regex", "regex_pattern": r"(\d+)"}, {"function": "take_first"}],
            }
        ],
        "metric_list": [{"metric": "exact_match", "regexes_to_ignore": [" "]}],
    }
    (folder / "sums.yaml").write_text(yaml.safe_dump(task))
    arguments = (
        "--model local-chat-completions --apply_chat_template --include_path . --tasks sums --log_samples "
        f"--output_path out --model_args model=m,base_url={url}/chat/completions,num_concurrent={CONNECTIONS}"
    )
    return arguments, {"OPENAI_API_KEY": "x"}


def run_once(prepare, program, upstream, questions):
    """`questions` holds each prompt with its answer."""
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        rows = (json.dumps({"input": text, "target": expected}) for text, expected in questions)
        (folder / "questions.jsonl").write_text("\n".join(rows))
        arguments, variables = prepare(folder, upstream.url)
        env = environment(**PEER_ENV, **variables) | {"HOME": temporary, "HF_HOME": temporary}
        log, calls_before, began = folder / "log", upstream.calls(), time.perf_counter()
        with log.open("w") as output:
            peer = subprocess.Popen(
                [program, *arguments.split()], cwd=folder, env=env, stdout=output, stderr=output
            )
        with PeakMemory(peer.pid, every_s=0.5) as peak:
            _, peer.returncode, usage = os.wait4(peer.pid, 0)
            seconds = time.perf_counter() - began
        # Not by its exit status: promptfoo's logger often crashes once the evaluation is complete.
        assert upstream.calls() - calls_before == len(questions), log.read_text()[-3000:]
        return Cost(len(questions), usage.ru_utime + usage.ru_stime, seconds, peak.mib)


def measure_peer(prepare, program, upstream, questions):
    few = questions[:START_UP_QUESTIONS]
    run_once(prepare, program, upstream, few)  # The first start also compiles and caches.
    small = run_once(prepare, program, upstream, few)
    full = run_once(prepare, program, upstream, questions)
    return Cost(
        full.answers - small.answers, full.cpu_s - small.cpu_s, full.seconds - small.seconds, full.peak_mib
    )


async def measure_windvane(upstream):
    with tempfile.TemporaryDirectory() as temporary:
        async with warm_server(Path(temporary), upstream) as server:
            return await server.measure(sums_study(QUESTIONS))


def mean_of(costs):
    fields = (astuple(each) for each in costs)
    return Cost(*map(fmean, zip(*fields, strict=True)))


def show(name, cost):
    print(f"{name:<10}{cost.cpu_ms_each:>17.2f}{cost.per_second:>12,.0f}{cost.peak_mib:>10,.0f}", flush=True)
    return cost


def main(programs):
    print(f"{'':<10}{'CPU-ms an answer':>17}{'answers/s':>12}{'peak MiB':>10}")
    with instant_upstream() as upstream:
        own = [uvloop.run(measure_windvane(upstream)) for _ in range(3)]
        theirs = {
            name: show(name, measure_peer(prepare, programs[name], upstream, sums(QUESTIONS)))
            for prepare in (inspect, promptfoo, lm_eval)
            if programs[name := prepare.__name__]
        }
        own += [uvloop.run(measure_windvane(upstream)) for _ in range(3)]
    ours = show("windvane", mean_of(own))
    print("Its runs took", ", ".join(f"{each.cpu_ms_each:.2f}" for each in own))
    ratios = {name: cost.cpu_ms_each / ours.cpu_ms_each for name, cost in theirs.items()}
    held = [
        verdict(
            ratio > NEEDED_RATIOS[name],
            f"{name} takes {ratio:.1f} times the CPU, and over {NEEDED_RATIOS[name]} is needed",
        )
        for name, ratio in ratios.items()
    ]
    return all(held)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in NEEDED_RATIOS:
        parser.add_argument(f"--{name.replace('_', '-')}", type=os.path.abspath, help="left out if not given")
    arguments = parser.parse_args()
    isolate()
    sys.exit(0 if main(vars(arguments)) else 1)
