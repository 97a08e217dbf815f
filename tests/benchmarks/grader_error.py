"""Measures the grader's error in each stratum, and whether intervals that allow for it hold people's figures.

    python -m tests.benchmarks.grader_error DATA

`--only priors` writes scoring/grader_error/priors.toml, from rows of other questions than the systems had.
"""

import asyncio
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np
from msgspec import UNSET

from tests.benchmarks.labelled_data import parse_arguments, question_of, read_rows
from windvane.scoring.content.collector import ResponseCollector
from windvane.scoring.content.question_index import LazyRequest
from windvane.scoring.content.result import content_result
from windvane.scoring.entailment.model import EntailmentModel
from windvane.scoring.grader_error import strata
from windvane.scoring.grading.pipeline import grade_batch
from windvane_api.grading import GradeRequest
from windvane_api.questions import Part, Question
from windvane_api.responses import ContentResponse

MODEL = EntailmentModel(None)
GRADING_SETS = ("evouna_nq", "evouna_tq", "nq301", "truthfulqa")
HEAD = """# The share of each stratum's grades that people overturned, in the sets of docs/benchmarks.md.
# They have no judge, so its rate is an assumption. tests/benchmarks/grader_error.py writes this file.

# Rates differ much from one model and one set of questions to the next, so each is worth only a few labels.
worth_labels = 15

[rates]
"""
JUDGE_RATE = 0.1


def graded(questions, responses, checker=UNSET):
    request = GradeRequest(questions=questions, responses=responses, checker=checker)
    return asyncio.run(grade_batch(request, None, MODEL)).grades


def write_priors(data):
    held_out = {row["question"] for path in (data / "systems").glob("*.jsonl") for row in read_rows(path)}
    seen, overturned = Counter(), Counter()

    def count(stratum, is_overturned):
        seen[strata.NAMES[stratum]] += 1
        overturned[strata.NAMES[stratum]] += is_overturned

    for name in GRADING_SETS:
        rows = [row for row in read_rows(data / f"grading/{name}.jsonl") if row["question"] not in held_out]
        rows = rows[:500] if name == "truthfulqa" else rows  # Its labels are of truth, and not of the key.
        questions = list(map(question_of, rows))
        replies = [ContentResponse(question=row["id"], text=row["answer"]) for row in rows]
        for checker in (UNSET, "lexical"):
            for row, marks in zip(rows, graded(questions, replies, checker), strict=True):
                (grade,) = marks.parts
                stratum = strata.part_stratum(grade, marks, any(marks.exact_keys))
                if checker is UNSET or strata.NAMES[stratum].startswith("lexical"):
                    count(stratum, grade.correct != row["correct"])
    for path in sorted((data / "faithfulness").glob("*.jsonl")):
        rows = read_rows(path)
        replies = [ContentResponse(question="q", text=row["claim"], context=row["document"]) for row in rows]
        for row, marks in zip(rows, graded([Question(id="q", text="?")], replies), strict=True):
            if len(marks.claims) == 1:  # A label of several does not say which one is at fault.
                count(
                    strata.claim_stratum(marks.claims[0], marks),
                    marks.claims[0].supported != row["supported"],
                )

    def line(name):
        if name.startswith("judge"):
            return f"{name} = {JUDGE_RATE}"
        unsure = f"unsure_{name.rpartition('_')[2]}"  # It speaks for a stratum with few rows of its own.
        rate = (overturned[name] + 2 * overturned[unsure] / seen[unsure]) / (seen[name] + 2)
        return f"{name} = {rate:.3f} # {overturned[name]} of {seen[name]}"

    lines = [line(name) for name in strata.NAMES if not name.startswith("exact")]
    Path(strata.__file__).with_name("priors.toml").write_text(HEAD + "\n".join(lines) + "\n")
    print(
        *lines, *(f"{name}: {overturned[name]} of {seen[name]}" for name in seen if "exact" in name), sep="\n"
    )


def systems(data, checker=UNSET):
    """For each set and system: its name, its questions, its marked answers and the people's grades."""
    for path in sorted((data / "systems").glob("*.jsonl")):
        rows = read_rows(path)
        questions = [
            Question(
                id=row["id"],
                text=row["question"],
                parts=[Part(expected=list(filter(str.strip, row["expected"])))],
            )
            for row in rows
        ]
        for system in rows[0]["answers"]:
            replies = [
                ContentResponse(question=row["id"], text=row["answers"][system]["answer"]) for row in rows
            ]
            marked = list(map(ContentResponse.for_scoring, replies, graded(questions, replies, checker)))
            request = msgspec.json.decode(msgspec.json.encode({"questions": questions}), type=LazyRequest)
            labels = np.array([row["answers"][system]["correct"] for row in rows])
            yield f"{path.stem} {system}", ResponseCollector(request), marked, labels


def accuracy(collector, marked, labels, audited=()):
    collector.records.clear()
    audits = {at: [bool(labels[at])] for at in audited}
    collector.add_graded(
        [msgspec.structs.replace(each, audit=audits.get(at)) for at, each in enumerate(marked)]
    )
    return content_result(collector).results[0].accuracy


def measure(data, draws, checker=UNSET):
    """For each system: held, width and error without an audit, then the means of those over audits of 100."""
    random, table = np.random.default_rng(0), {}
    for name, collector, marked, labels in systems(data, checker):

        def fares(figure, truth=labels.mean()):  # noqa: B008
            return figure.low <= truth <= figure.high, figure.high - figure.low, figure.value - truth

        weights = np.array([each.marks.audit_weight for each in marked])
        samples = [np.argsort(random.exponential(1 / weights))[:100] for _ in range(draws)]
        audited = np.mean([fares(accuracy(collector, marked, labels, each)) for each in samples], axis=0)
        table[name] = [*fares(accuracy(collector, marked, labels)), *audited]
    return table


if __name__ == "__main__":
    needs = {
        "priors": ["grading/*.jsonl", "faithfulness/*.jsonl", "systems/*.jsonl"],
        "systems": ["systems/*.jsonl"],
    }
    folder, steps = parse_arguments(__doc__, needs)
    if steps == ["priors"]:
        write_priors(folder)
    else:
        found = measure(folder, draws=100)
        print(
            "| System | Held | Width | Error | Audited: held | Width | Bias |\n|---|--:|--:|--:|--:|--:|--:|"
        )
        for name, row in (found | {"Mean": np.mean(list(found.values()), axis=0)}).items():
            print(f"| {name} | {' | '.join(f'{each:.3f}' for each in row)} |")
