"""Whether a logistic model over shared words would grade better than the rules do.

python -m tests.benchmarks.grading_overlap

The models are cross-validated by question. Each figure is for the held-out half, but for the last line,
which shows how hard that half is.
"""

import re
import zlib

import numpy as np
from rapidfuzz import fuzz
from scipy.special import expit

from tests.benchmarks.labelled_replies import is_held_out, question_of, rows_of
from windvane.language.lexicon import lexicon_for
from windvane.scoring.grading.grader import Grader

SETS = ("evouna_nq", "evouna_tq", "nq301", "evouna_numeric")
FOLDS = 5
RIDGE = 0.5
STOP_WORDS = lexicon_for("en").stop_words


def words_of(text):
    return [word for word in re.findall(r"\w+", text.lower()) if word not in STOP_WORDS]


def share(part, whole):
    return len(part & whole) / max(len(whole), 1)


def overlap(row):
    """Nine features. The first six are those of the accepted answer that does best by each."""
    reply, asked = words_of(row["answer"]), set(words_of(row["question"]))
    said, text = set(reply), " ".join(reply)
    keys = [words_of(answer) for answer in row["expected"]]
    by_key = [
        (
            bool(key) and " ".join(key) in text,
            share(said, set(key)),
            share(set(key), said),
            share(said, set(key) - asked),
            share(set(key), said - asked),
            fuzz.partial_ratio(" ".join(key), text) / 100,
        )
        for key in keys
    ]
    figures = {word for key in keys for word in key if word.isdecimal()}
    has_other_figure = bool(figures) and any(word.isdecimal() for word in said - asked - figures)
    return [*np.max(by_key, axis=0), bool(figures), has_other_figure, np.log1p(len(reply)) / 3]


def fitted(features, labels):
    """By Newton's method."""
    weights = np.zeros(features.shape[1])
    for _ in range(12):
        chance = expit(features @ weights)
        slope = features.T @ (chance - labels) + RIDGE * weights
        curvature = (features.T * chance * (1 - chance)) @ features + RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, slope)
    return weights


def cross_validated(features, labels, folds, may_fit):
    said = np.zeros(len(labels), bool)
    for fold in range(FOLDS):
        seen = may_fit & (folds != fold)
        said[folds == fold] = features[folds == fold] @ fitted(features[seen], labels[seen]) > 0
    return said


def main():
    rows = [row | {"set": name} for name in SETS for row in rows_of(name)]
    sets, labels = np.array([row["set"] for row in rows]), np.array([row["correct"] for row in rows])
    held_out = np.array([is_held_out(row) for row in rows])
    questions = [row["question"].strip().lower().rstrip("?") for row in rows]
    folds = np.array([zlib.crc32(question.encode()) % FOLDS for question in questions])
    correct, sure = np.array([Grader(question_of(row)).grade(row["answer"]).parts[0][:2] for row in rows]).T
    words = np.array([[1, *overlap(row)] for row in rows], float)
    both = np.column_stack([words, correct, correct & sure, ~correct & sure])
    every_set = np.ones(len(rows), bool)
    graders = {
        "The rules": correct,
        "Overlap": cross_validated(words, labels, folds, every_set),
        "Overlap and the rules' grade": cross_validated(both, labels, folds, every_set),
        "The same, fitted to nq301 alone": cross_validated(both, labels, folds, sets == "nq301"),
    }
    print(" " * 32 + "".join(f"{name:>16}" for name in SETS))
    lines = [(label, said, held_out) for label, said in graders.items()]
    for label, said, scored in [*lines, ("Overlap, on all rows", graders["Overlap"], every_set)]:
        agreements = ((said == labels)[scored & (sets == name)].mean() for name in SETS)
        print(f"{label:32}" + "".join(f"{agreement:16.3f}" for agreement in agreements))


if __name__ == "__main__":
    main()
