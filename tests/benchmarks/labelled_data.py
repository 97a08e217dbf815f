"""The labelled sets in a data folder, whose layout docs/benchmarks.md gives."""

import argparse
import json
import time
from pathlib import Path

from windvane_api.questions import Part, Question


def parse_arguments(description, needs):
    """The data folder and the steps to run. `needs` has the files that each step reads, as patterns."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with the labelled sets")
    parser.add_argument("--only", choices=list(needs), help="run one step")
    arguments = parser.parse_args()
    folder, steps = arguments.data, [arguments.only] if arguments.only else list(needs)
    if not folder.is_dir():
        parser.error(f"There is no folder {folder}. See docs/benchmarks.md for the sets and their layout.")
    missing = {pattern for step in steps for pattern in needs[step] if not any(folder.glob(pattern))}
    if missing:
        parser.error(
            f"{folder} lacks {', '.join(sorted(missing))}. See docs/benchmarks.md for their sources."
        )
    return folder, steps


def read_rows(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]


def question_of(row):
    expected = [answer for answer in row["expected"] if answer.strip()]
    part = Part(expected=expected, kind=row.get("kind"), options=row.get("options", []))
    return Question(id=row["id"], text=row["question"], parts=[part], language=row.get("language"))


def kappa(said, labels):
    chance = said.mean() * labels.mean() + (1 - said.mean()) * (1 - labels.mean())
    return ((said == labels).mean() - chance) / (1 - chance)


def cpu_s(work, *arguments, tries=3):
    """The least of a few tries."""
    spent = []
    for _ in range(tries):
        start = time.process_time()
        work(*arguments)
        spent.append(time.process_time() - start)
    return min(spent)
