"""How often the grader agrees with the labels, how fast it is, and how its time grows. No judge is used.

python -m tests.benchmarks.grading
"""

import asyncio
import re
import sys
import time
from random import Random

import numpy as np

from tests.benchmarks import faithfulness
from tests.benchmarks.labelled_replies import is_held_out, question_of, rows_of
from tests.scoring.grading.samples import PARTS, TOKENS
from tests.scoring.grading.written_cases import FOLDER, cases_in
from windvane.scoring.grading.grader import Grader
from windvane.scoring.grading.pipeline import grade_batch
from windvane_api.grading import GradeRequest
from windvane_api.questions import Question
from windvane_api.responses import ContentResponse

NEEDED = {
    "evouna_nq": 0.90, "evouna_tq": 0.955, "nq301": 0.80, "evouna_numeric": 0.94, "gsm8k": 0.99,
    "bbmistake_choice": 0.99, "faults": 0.95,
}  # fmt: skip
SURE_SHARE, SURE_AGREEMENT = 0.60, 0.96  # On evouna_nq.
REPLIES_A_SECOND = 3000
SHORT_REPLY = 200  # In characters.
MOST_GROWTH = 8  # For four times the length. Linear is 4, and quadratic 16.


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


def kappa(said, labels):
    chance = said.mean() * labels.mean() + (1 - said.mean()) * (1 - labels.mean())
    return ((said == labels).mean() - chance) / (1 - chance)


def margin(agrees, rows):
    """Half of a 95% interval. The replies to one question stand or fall together, so they count as one."""
    _, question = np.unique([row["question"] for row in rows], return_inverse=True)
    deviations = np.bincount(question, weights=agrees - agrees.mean())
    return 1.96 * np.linalg.norm(deviations) / len(rows)


def print_agreement(name, rows):
    """Returns the agreement, the share of sure grades, and their agreement."""
    findings = [Grader(question_of(row)).grade(row["answer"]).parts[0] for row in rows]
    said, sure = np.array([(finding.correct, finding.sure) for finding in findings]).T
    labels, plain = np.array([(row["correct"], baseline(row)) for row in rows]).T
    agrees = said == labels
    print(
        f"{name:28}{len(rows):5}{agrees.mean():7.3f} ± {margin(agrees, rows):.3f}"
        f"{kappa(said, labels):7.3f}{(plain == labels).mean():10.3f}"
        f"{kappa(plain, labels):7.3f}{sure.mean():7.2f}{agrees[sure].mean():12.3f}"
    )
    return agrees.mean(), sure.mean(), agrees[sure].mean()


def agreement():
    """The rules were written with one half of the questions in view. The other half is the measure."""
    print(f"{'':28} rows      agreement  kappa  baseline  kappa   sure  sure agree")
    for name, needed in NEEDED.items():
        rows = rows_of(name)
        held_out = rows if name == "faults" else [row for row in rows if is_held_out(row)]
        agrees, sure, sure_agree = print_agreement(
            name if name == "faults" else f"{name}, held out", held_out
        )
        if name != "faults":
            print_agreement("  all rows", rows)
        if agrees < needed:
            yield f"{name} needs an agreement of {needed}."
        if name == "evouna_nq" and (sure < SURE_SHARE or sure_agree < SURE_AGREEMENT):
            yield f"{name} needs {SURE_SHARE} of its grades sure, with an agreement of {SURE_AGREEMENT}."
    cases = [case for path in sorted(FOLDER.glob("*.yaml")) for case in cases_in(path)]
    agreed = sum(Grader(question).grade(reply).parts[0].correct == label for question, reply, label in cases)
    print(f"The project's own cases: {agreed} of {len(cases)}\n")
    if faithfulness.agreement_with_people() < faithfulness.WICE_NEEDED:
        yield f"wice needs a balanced accuracy of {faithfulness.WICE_NEEDED}."


def cpu_s(work, tries=3):
    """The least of a few tries."""
    spent = []
    for _ in range(tries):
        start = time.process_time()
        work()
        spent.append(time.process_time() - start)
    return min(spent)


def speed():
    """Through `grade_batch`, as the routes call it. Reading a question's key is part of the time."""
    sets = ("evouna_nq", "evouna_tq", "nq301", "evouna_numeric", "faults")
    rows = {row["id"]: row for name in sets for row in rows_of(name) if len(row["answer"]) <= SHORT_REPLY}
    questions = [question_of(row) for row in rows.values()]
    print()
    for repeats, label in ((1, "each with a question of its own"), (5, "five to a question")):
        responses = [
            ContentResponse(question=name, text=row["answer"]) for name, row in rows.items()
        ] * repeats
        request = GradeRequest(questions=questions, responses=responses)
        rate = len(responses) / cpu_s(lambda request=request: asyncio.run(grade_batch(request, gateway=None)))
        print(f"Short replies, {label}: {rate:,.0f} a CPU-second")
        if rate < REPLIES_A_SECOND:
            yield f"Short replies need {REPLIES_A_SECOND} a second."


def growth():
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
            [[grading_s(each, text[:n]) for n in (50_000, 200_000)] for each, text in trials]
        ).T
        steepest = (long / np.maximum(short, 0.02)).max()
        print(f"200 KB of {label}: at most {long.max():.2f} CPU-s, and at most {steepest:.1f} times 50 KB")
        if steepest > MOST_GROWTH:
            yield "Time must grow linearly with a reply's length."


def grading_s(grader, reply):
    return cpu_s(lambda: grader.grade(reply), tries=2)


def main():
    chosen = [
        step for step in (agreement, speed, growth) if step.__name__ in sys.argv[1:] or not sys.argv[1:]
    ]
    sys.exit("\n".join([shortfall for step in chosen for shortfall in step()]) or None)


if __name__ == "__main__":
    main()
