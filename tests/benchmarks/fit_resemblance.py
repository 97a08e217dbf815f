"""Fit the weights in `scoring/grading/resemblance.json`, on the half of the questions that is not held out.

python -m tests.benchmarks.fit_resemblance
"""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tests.benchmarks.labelled_replies import is_held_out, rows_of
from windvane.scoring.grading import resemblance
from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.names import names_for
from windvane.scoring.grading.reading import Reading
from windvane.scoring.grading.typography import plain
from windvane.scoring.grading.vocabulary import vocabulary_for

SETS = ("evouna_nq", "evouna_tq", "nq301")
SHRINKAGE = 0.5
# Signs that common sense fixes, so that a few odd labels cannot turn them round.
AT_LEAST_ZERO = ("found", "all_found", "last_found", "close_together", "nothing_else", "numbers_found")
AT_MOST_ZERO = ("replaced", "numbers_contradicted")


def examples():
    """The rows that the model decides: no accepted answer stands there whole, and part of one does."""
    for row in (row for name in SETS for row in rows_of(name) if not is_held_out(row)):
        asking = Asking(plain(row["question"]), vocabulary_for(None), language_given=False)
        names, reading = names_for(row["expected"], asking), Reading(plain(row["answer"]), asking)
        alike = [each.features for each in resemblance.likenesses(names, reading) if not each.contradicts]
        if alike and not any(name.places_in(reading) for name in names):
            yield np.array([(1, *features) for features in alike], dtype=float), row["correct"]


def loss(weights, rows):
    """A reply is graded by the accepted answer that it is most like."""
    chances = expit([max(features @ weights) for features, _ in rows])
    labels = np.array([correct for _, correct in rows])
    return -np.log(np.where(labels, chances, 1 - chances)).sum() + SHRINKAGE * (weights[1:] ** 2).sum()


def main():
    rows = list(examples())
    names = ("intercept", *resemblance.Features._fields)
    bounds = [(0 if name in AT_LEAST_ZERO else None, 0 if name in AT_MOST_ZERO else None) for name in names]
    fitted = minimize(loss, np.zeros(len(names)), args=(rows,), bounds=bounds)
    weights = {name: round(float(weight), 2) for name, weight in zip(names, fitted.x, strict=True)}
    text = json.dumps(weights, indent=2) + "\n"
    Path(resemblance.__file__).with_suffix(".json").write_text(text)
    print(f"Fitted to {len(rows)} rows:\n{text}")


if __name__ == "__main__":
    main()
