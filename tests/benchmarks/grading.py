"""How often the grader agrees with the labels, how fast it is, and how its time grows. No judge is used.

python -m tests.benchmarks.grading DATA
"""

import asyncio
import re
import zlib
from random import Random

import numpy as np

from tests.benchmarks.labelled_data import cpu_s, kappa, parse_arguments, question_of, read_rows
from tests.scoring.grading.samples import PARTS, TOKENS
from tests.scoring.grading.written_cases import FOLDER, cases_in
from windvane.scoring.entailment.model import shared_model
from windvane.scoring.grading.grader import Grader
from windvane.scoring.grading.pipeline import grade_batch
from windvane_api.grading import GradeRequest
from windvane_api.questions import Question
from windvane_api.responses import ContentResponse

SHORT_ANSWER_SETS = ["evouna_nq", "evouna_tq", "nq301", "evouna_numeric"]
SETS = [*SHORT_ANSWER_SETS, "gsm8k", "bbmistake_choice"]
SHORT_REPLY = 200  # In characters.


def is_held_out(row):
    """By the question's words, since the sets share questions."""
    return zlib.crc32(row["question"].strip().lower().rstrip("?").encode()) % 2 == 1


def baseline(row):
    """An accepted answer is a substring of the reply. For a number, it is the reply's last one."""
    if row["kind"] == "number":
        numbers = re.findall(r"-?\d[\d,]*(?:\.\d+)?", row["answer"])
        return any(_number(last) == _number(gold) for last in numbers[-1:] for gold in row["expected"])
    return any(gold and gold in _normalised(row["answer"]) for gold in map(_normalised, row["expected"]))


def _number(text):
    return float(text.replace(",", ""))


def _normalised(text):
    words = re.sub(r"[^\w\s]", "", text.lower()).split()
    return " ".join(word for word in words if word not in ("a", "an", "the"))


def margin(agrees, rows):
    """Half of a 95% interval. The replies to one question stand or fall together, so they count as one."""
    _, question = np.unique([row["question"] for row in rows], return_inverse=True)
    deviations = np.bincount(question, weights=agrees - agrees.mean())
    return 1.96 * np.linalg.norm(deviations) / len(rows)


def print_agreement(name, rows):
    grades = [Grader(question_of(row)).grade(row["answer"]).parts[0] for row in rows]
    said, sure = np.array([(grade.correct, grade.sure) for grade in grades]).T
    labels, plain = np.array([(row["correct"], baseline(row)) for row in rows]).T
    agrees = said == labels
    print(
        f"{name:28}{len(rows):5}{agrees.mean():7.3f} ± {margin(agrees, rows):.3f}"
        f"{kappa(said, labels):7.3f}{(plain == labels).mean():10.3f}"
        f"{kappa(plain, labels):7.3f}{sure.mean():7.2f}{agrees[sure].mean():12.3f}"
    )


def agreement(folder):
    """The rules were written with one half of the questions in view. The other half is the measure."""
    print(f"{'':28} rows      agreement  kappa  baseline  kappa   sure  sure agree")
    for name in SETS:
        rows = read_rows(folder / "grading" / f"{name}.jsonl")
        print_agreement(f"{name}, held out", list(filter(is_held_out, rows)))
        print_agreement("  all rows", rows)
    cases = [case for path in sorted(FOLDER.glob("*.yaml")) for case in cases_in(path)]
    agreed = sum(Grader(question).grade(reply).parts[0].correct == label for question, reply, label in cases)
    print(f"The project's own model-labelled cases: {agreed} of {len(cases)}")


def speed(folder):
    """Through `grade_batch`, as the routes call it. Reading a question's key is part of the time."""
    every = (row for name in SHORT_ANSWER_SETS for row in read_rows(folder / "grading" / f"{name}.jsonl"))
    rows = {row["id"]: row for row in every if len(row["answer"]) <= SHORT_REPLY}
    questions = [question_of(row) for row in rows.values()]
    for repeats, label in ((1, "each with a question of its own"), (5, "five to a question")):
        responses = [
            ContentResponse(question=name, text=row["answer"]) for name, row in rows.items()
        ] * repeats
        request = GradeRequest(questions=questions, responses=responses)
        rate = len(responses) / cpu_s(
            lambda request=request: asyncio.run(grade_batch(request, None, shared_model(None)))
        )
        print(f"Short replies, {label}: {rate:,.0f} a CPU-second")


def growth(folder):
    """Against a key of each kind, and all as one question. A loop is cut short, and a jumble is not."""
    graders = [
        Grader(Question(id="q", text="Which?", parts=parts)) for parts in [*([p] for p in PARTS), PARTS]
    ]
    loops = [(graders[at % len(graders)], token * 200_000) for at, token in enumerate(TOKENS)]
    loops += [(graders[-1], token * 200_000) for token in TOKENS]
    jumble = "".join(Random(0).choices([token for token in TOKENS if token != "<think>"], k=100_000))
    for label, trials in (
        ("one repeated token", loops),
        ("jumbled tokens", [(each, jumble) for each in graders]),
    ):
        short, long = np.array(
            [[cpu_s(each.grade, text[:n], tries=2) for n in (50_000, 200_000)] for each, text in trials]
        ).T
        steepest = (long / np.maximum(short, 0.02)).max()
        print(f"200 KB of {label}: at most {long.max():.2f} CPU-s, and at most {steepest:.1f} times 50 KB")


def main():
    files = [f"grading/{name}.jsonl" for name in SETS]
    needs = {"agreement": files, "speed": files[: len(SHORT_ANSWER_SETS)], "growth": []}
    folder, steps = parse_arguments(__doc__, needs)
    for step in steps:
        {"agreement": agreement, "speed": speed, "growth": growth}[step](folder)


if __name__ == "__main__":
    main()
