"""CPU time and peak memory of `windvane score` on a run's export, with its stored grades and with its study.

    python -m tests.benchmarks.score_export [ANSWERS]

Two models answer each question five times as it stands and in five variants.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

import msgspec

from tests.benchmarks.measured_runs import MB_A_MIB, sums, sums_study, verdict
from tests.benchmarks.usage import PeakMemory
from tests.support.processes import WINDVANE, environment

MODELS = ("lab/a", "lab/b")
LABELS = [(0, repeat) for repeat in range(5)] + [(variant, 0) for variant in range(1, 6)]
MOST_MB = 500


def exported(questions):
    """Three answers in four are right."""
    random = Random(0)
    for model in MODELS:
        for number, (text, expected) in enumerate(sums(questions)):
            for at, (variant, repeat) in enumerate(LABELS):
                is_right = (number + at) % 4 > 0
                grade = {"label": "a", "correct": is_right, "sure": True, "by": "rule", "span": [14, 16]}
                yield {
                    "id": f"{number}:{at}",
                    "model": model,
                    "question": f"q{number}",
                    "variant": variant,
                    "repeat": repeat,
                    "messages": [{"role": "user", "content": text}],
                    "seed": random.getrandbits(31),
                    "text": f"The answer is {expected if is_right else 17}.",
                    "finish": "stop",
                    "served_by": {"model": model},
                    "usage": {"input_tokens": 20, "output_tokens": 6},
                    "latency_ms": random.uniform(100, 900),
                    "created_at": "2026-01-01T00:00:00Z",
                    "marks": {
                        "parts": [grade],
                        "exact_keys": [True],
                        "text_hash": f"{at:016x}",
                        "grader": "2",
                    },
                }


def measure(name, folder, answers, *arguments):
    command = [WINDVANE, "score", "export.jsonl", "--out", name, *arguments]
    with (folder / "log").open("w") as log:
        score = subprocess.Popen(
            command, cwd=folder, env=environment(WINDVANE_HOME=folder), stdout=log, stderr=log
        )
    with PeakMemory(score.pid) as peak:
        _, score.returncode, usage = os.wait4(score.pid, 0)
    assert score.returncode == 0, (folder / "log").read_text()
    for scores in json.loads((folder / name / "result.json").read_text())["results"]:
        assert scores["counts"]["graded"] == answers // len(MODELS)
        assert abs(scores["accuracy"]["value"] - 0.75) < 1e-6
    megabytes = max(peak.mib, usage.ru_maxrss / 1024) * MB_A_MIB
    print(f"{name:<8}{usage.ru_utime + usage.ru_stime:>7.0f} CPU-s{megabytes:>7.0f} MB", flush=True)
    return megabytes


def main(answers):
    questions = answers // len(MODELS) // len(LABELS)
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        with (folder / "export.jsonl").open("wb") as file:
            file.writelines(msgspec.json.encode(each) + b"\n" for each in exported(questions))
        (folder / "study.json").write_text(json.dumps(sums_study(questions)))
        print(f"{answers:,} answers in {(folder / 'export.jsonl').stat().st_size / 1e6:,.0f} MB")
        peaks = [
            measure("stored", folder, answers),
            measure("graded", folder, answers, "--study", "study.json"),
        ]
    return verdict(max(peaks) <= MOST_MB, f"Within {MOST_MB} MB")


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000) else 1)
