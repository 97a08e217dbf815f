"""CPU time, peak memory and the longest stall of a scoring process that is sent up to a million marks.

    python -m tests.benchmarks.scoring_scale [ANSWERS ...]

Two models answer each question of three parts ten times, and a probe is sent every 20 ms meanwhile.
"""

import asyncio
import random
import sys
import tempfile
from pathlib import Path

import httpx
import msgspec
import psutil

from tests.benchmarks.usage import longest_probe_s, peak_mb
from tests.scoring.content.studies import answer, question
from tests.support.processes import Process, environment
from windvane.chassis import ndjson

MODELS, REPEATS, VARIANTS = ("a", "b"), 5, 5
LABELS = [(0, repeat) for repeat in range(REPEATS)] + [(1 + variant, 0) for variant in range(VARIANTS)]


async def body(answers):
    ids = [f"q{number}" for number in range(answers // len(MODELS) // len(LABELS))]
    rules = [{"metric": "accuracy", "at_least": 0.5}, {"metric": "robustness", "max_regression": 0.02}]
    questions = [question(id, 3, group=f"g{number % 4}") for number, id in enumerate(ids)]
    yield ndjson.encode_lines([{"questions": questions, "analysis": {"rules": rules}}])
    seeded = random.Random(0)
    outcomes = ("+++", "+++", "+++", "++x", "+y+", "xyx")
    marks = [msgspec.Raw(msgspec.json.encode(answer("", grades)["marks"])) for grades in outcomes]
    for start in range(0, len(ids), 50):
        yield ndjson.encode_lines(
            {
                "model": model,
                "question": id,
                "variant": variant,
                "repeat": repeat,
                "marks": seeded.choice(marks),
            }
            for model in MODELS
            for id in ids[start : start + 50]
            for variant, repeat in LABELS
        )


async def score(url, answers):
    async with httpx.AsyncClient(trust_env=False, timeout=None) as http:
        headers = {"Content-Type": ndjson.MEDIA_TYPE}
        return await http.post(f"{url}/v1/scores/content", content=body(answers), headers=headers)


async def measure(answers, folder):
    scoring = Process("scoring", folder, environment(WINDVANE_HOME=folder))
    try:
        await scoring.start()
        await score(scoring.url, 100)  # Loads scipy.
        process = psutil.Process(scoring.popen.pid)
        before = sum(process.cpu_times()[:2])
        request = asyncio.create_task(score(scoring.url, answers))
        stall_s = await asyncio.to_thread(longest_probe_s, scoring.url, request)
        cpu_s = sum(process.cpu_times()[:2]) - before
        assert request.result().json()["results"][0]["counts"]["graded"] == answers // len(MODELS)
        return cpu_s, peak_mb(process.pid), stall_s
    finally:
        scoring.kill()


if __name__ == "__main__":
    print("| Answers | CPU µs an answer | Peak MB | Slowest probe, ms |\n|--:|--:|--:|--:|")
    for answers in map(int, sys.argv[1:] or (10_000, 100_000, 1_000_000)):
        with tempfile.TemporaryDirectory() as folder:
            cpu_s, megabytes, stall_s = asyncio.run(measure(answers, Path(folder)))
        cells = (answers, cpu_s / answers * 1e6, megabytes, stall_s * 1e3)
        print("|", " | ".join(f"{cell:,.0f}" for cell in cells), "|")
