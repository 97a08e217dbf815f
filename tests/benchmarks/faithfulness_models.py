"""What the lexical checker can be expected to score on new WiCE rows, and whether a fitted model does better.

python -m tests.benchmarks.faithfulness_models

Each model is judged on documents that it was not fitted to. The checker's own rules were written with
these rows in view, so a model that uses them is flattered, and the one on plain overlap is not.
"""

import numpy as np
from scipy.special import expit

from tests.benchmarks.faithfulness import balanced_accuracy, check, labelled_rows
from windvane.scoring.faithfulness.source import Source

_FOLDS = 10
_CUTS = 20
_PENALTY = 10
_PLAIN = ["in two passages", "in the document", "word pairs", "names missing", "figures missing", "length"]
MODELS = {
    "plain overlap": _PLAIN,
    "the checker's coverage": ["coverage"],
    "coverage and disagreement": ["coverage", "disagrees"],
    "all of these": [*_PLAIN, "coverage", "disagrees"],
}


def features(row):
    source = Source((row["document"],))
    claim, finding = source.read(row["claim"]), check(row["claim"], source)
    evidence = source.evidence_for(claim, frozenset())
    pairs = {pair for at in source.around(evidence) for pair in source.sentence(at).pairs}
    missing = {term for term in claim.terms if not source.holds(term)}
    size = max(1, len(claim.terms))
    return {
        "in two passages": len(claim.terms & source.terms_in(evidence[:2])) / size,
        "in the document": 1 - len(missing) / size,
        "word pairs": len(claim.pairs & pairs) / max(1, len(claim.pairs)),
        "names missing": min(2, len(missing & {word.term for name in claim.names for word in name})),
        "figures missing": min(2, len(missing - claim.words)),
        "length": np.log(size),
        "coverage": finding.coverage,
        "disagrees": finding.disagrees,
    }


def fit(values, labels):
    """Ridge logistic regression by Newton's method, with both classes weighing the same."""
    mean, spread = values.mean(axis=0), values.std(axis=0)

    def standardised(rows):
        return np.column_stack([np.ones(len(rows)), (rows - mean) / spread])

    design = standardised(values)
    balance = np.where(labels, 0.5 / labels.mean(), 0.5 / (1 - labels.mean()))
    ridge = _PENALTY * np.diag([0, *np.ones(values.shape[1])])
    weights = np.zeros(design.shape[1])
    for _ in range(8):
        chance = expit(design @ weights)
        curvature = design.T * (balance * chance * (1 - chance)) @ design + ridge
        weights += np.linalg.solve(curvature, design.T @ (balance * (labels - chance)) - ridge @ weights)
    return lambda rows: standardised(rows) @ weights > 0


def held_out_score(values, labels, documents, seed):
    folds = np.random.default_rng(seed).permutation(documents.max() + 1)[documents] % _FOLDS
    said = np.zeros(len(labels), bool)
    for fold in range(_FOLDS):
        fitted = folds != fold
        said[~fitted] = fit(values[fitted], labels[fitted])(values[~fitted])
    return balanced_accuracy(said, labels)


def main():
    rows = labelled_rows("wice")
    table = [features(row) for row in rows]
    labels = np.array([row["supported"] for row in rows])
    _, documents = np.unique([row["document"][:300] for row in rows], return_inverse=True)
    for model, names in MODELS.items():
        values = np.array([[each[name] for name in names] for each in table], float)
        scores = [held_out_score(values, labels, documents, seed) for seed in range(_CUTS)]
        print(f"{model:28} balanced accuracy {np.mean(scores):.3f}  ({min(scores):.3f} to {max(scores):.3f})")


if __name__ == "__main__":
    main()
