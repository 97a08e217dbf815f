"""How often the grader agrees with the labels, how fast it is, and how its time grows. No judge is used.

python -m tests.benchmarks.grading DATA
"""

import asyncio
import re
import zlib
from random import Random

import numpy as np
from msgspec import UNSET
from scipy.optimize import minimize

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
SETS = [*SHORT_ANSWER_SETS, "truthfulqa", "gsm8k", "bbmistake_choice"]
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


def grades_of(rows, checker):
    responses = [ContentResponse(question=row["id"], text=row["answer"]) for row in rows]
    request = GradeRequest(questions=list(map(question_of, rows)), responses=responses, checker=checker)
    grades = asyncio.run(grade_batch(request, None, shared_model(None))).grades
    return np.array([(marks.parts[0].correct, marks.parts[0].sure) for marks in grades]).T


def print_agreement(name, rows, checker):
    said, sure = grades_of(rows, checker)
    labels, plain = np.array([(row["correct"], baseline(row)) for row in rows]).T
    agrees = said == labels
    print(
        f"{name:28}{len(rows):5}{agrees.mean():7.3f} ± {margin(agrees, rows):.3f}"
        f"{(agrees[labels].mean() + agrees[~labels].mean()) / 2:10.3f}{kappa(said, labels):7.3f}"
        f"{(plain == labels).mean():10.3f}{sure.mean():7.2f}{agrees[sure].sum() / max(sure.sum(), 1):12.3f}"
    )


def agreement(folder):
    """The grader was written and fitted with one half of the questions. The other half is the measure."""
    print(f"{'':28} rows      agreement  balanced  kappa  baseline   sure  sure agree")
    for name in SETS:
        rows = list(filter(is_held_out, read_rows(folder / "grading" / f"{name}.jsonl")))
        print_agreement(name, rows, UNSET)
        print_agreement("  rules alone", rows, "lexical")
    cases = [case for path in sorted(FOLDER.glob("*.yaml")) for case in cases_in(path)]
    agreed = sum(Grader(question).grade(reply).parts[0].correct == label for question, reply, label in cases)
    print(f"The project's own model-labelled cases: {agreed} of {len(cases)}")


def fit(folder):
    """The weights in `meaning.py`: from every right and every second wrong reply of TruthfulQA's other half,
    and the project's own cases twice over. Right and wrong replies weigh the same in all."""
    rows = enumerate(read_rows(folder / "grading" / "truthfulqa.jsonl"))
    rows = [row for at, row in rows if not is_held_out(row) and (row["correct"] or at % 2)]
    cases = [(question_of(row), row["answer"], row["correct"]) for row in rows]
    features, labels = [], []
    for question, reply, label in cases + 2 * list(cases_in(FOLDER.parent / "sentence_keys.yaml")):
        compare = Grader(question).grade(reply).parts[0].compare
        if compare and len((comparison := compare()).pairs) == 2:
            features.append(comparison.features(*asyncio.run(shared_model(None).predict(comparison.pairs))))
            labels.append(label)
    x, y = np.array(features), np.array(labels)
    weights = np.where(y, 0.5 / y.mean(), 0.5 / (1 - y.mean()))

    def loss(beta):
        return weights @ np.logaddexp(0, (1 - 2 * y) * (x @ beta)) + beta[:-1] @ beta[:-1] / 2

    print("Weights:", minimize(loss, np.zeros(x.shape[1])).x.round(2))


def speed(folder):
    """The rules, through `grade_batch`. Reading a question's key is part of the time."""
    every = (row for name in SHORT_ANSWER_SETS for row in read_rows(folder / "grading" / f"{name}.jsonl"))
    rows = {row["id"]: row for row in every if len(row["answer"]) <= SHORT_REPLY}
    questions = [question_of(row) for row in rows.values()]
    for repeats, label in ((1, "each with a question of its own"), (5, "five to a question")):
        responses = [
            ContentResponse(question=name, text=row["answer"]) for name, row in rows.items()
        ] * repeats
        request = GradeRequest(questions=questions, responses=responses, checker="lexical")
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
    needs = {
        "agreement": files,
        "fit": ["grading/truthfulqa.jsonl"],
        "speed": files[: len(SHORT_ANSWER_SETS)],
        "growth": [],
    }
    folder, steps = parse_arguments(__doc__, needs)
    for step in steps:
        {"agreement": agreement, "fit": fit, "speed": speed, "growth": growth}[step](folder)


if __name__ == "__main__":
    main()
