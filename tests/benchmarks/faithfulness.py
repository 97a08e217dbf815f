"""How well the lexical checker agrees with people, what it catches, and how its time grows.

python -m tests.benchmarks.faithfulness
"""

import json
import re
import sys
import time
from random import Random

import numpy as np

from tests.support.shared import SHARED
from windvane.formats.pdf.extract import extract
from windvane.scoring.faithfulness.claims import split_claims
from windvane.scoring.faithfulness.lexical import THRESHOLD, check_reply
from windvane.scoring.faithfulness.pipeline import check_claims
from windvane.scoring.faithfulness.source import Source

WICE_NEEDED = 0.72
_THRESHOLDS = np.arange(0.2, 0.705, 0.01)
_NUMBER = re.compile(r"(?<![Tt]able )(?<![Ff]igure )(?<!Fig\. )(?<=[ (=])\d+(?:\.\d+)?(?=[ %),])")
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3,}")


def check(claim, source):
    return next(check_reply([(claim, "")], source))


def labelled_rows(name):
    lines = (SHARED / f"data/faithfulness/{name}.jsonl").read_text("utf-8").split("\n")
    return [json.loads(line) for line in lines if line]


def findings_and_labels(name):
    rows = labelled_rows(name)
    findings = [check(row["claim"], Source((row["document"],))) for row in rows]
    coverage = np.array([0 if finding.disagrees else finding.coverage for finding in findings])
    return coverage, np.array([row["supported"] for row in rows])


def balanced_accuracy(said, labels):
    return (said[labels].mean() + (~said[~labels]).mean()) / 2


def cross_validated(coverage, labels, seed):
    """Each tenth of the rows is decided by the threshold that is best for the other nine."""
    folds = np.random.default_rng(seed).permutation(len(labels)) % 10
    said = np.zeros(len(labels), bool)
    for fold in range(10):
        fitted = folds != fold
        scores = [balanced_accuracy(coverage[fitted] >= each, labels[fitted]) for each in _THRESHOLDS]
        said[~fitted] = coverage[~fitted] >= _THRESHOLDS[np.argmax(scores)]
    return said


def print_agreement(name, said, labels):
    """`said` has one row of verdicts for each way of cutting the folds."""
    found, caught = said[:, labels].mean(), (~said[:, ~labels]).mean()
    error = np.sqrt(found * (1 - found) / labels.sum() + caught * (1 - caught) / (~labels).sum()) / 2
    chance = said.mean() * labels.mean() + (1 - said.mean()) * (1 - labels.mean())
    agreement = (said == labels).mean()
    print(
        f"{name:26} {len(labels)} rows  balanced accuracy {(found + caught) / 2:.3f} ± {1.96 * error:.3f}  "
        f"agreement {agreement:.3f}  kappa {(agreement - chance) / (1 - chance):.3f}  "
        f"supported found {found:.2f}  unsupported caught {caught:.2f}"
    )
    return (found + caught) / 2


def agreement_with_people():
    """Only the threshold is cross-validated: the rules were written with wice in view."""
    coverage, labels = findings_and_labels("wice")
    curve = (f"{each:.2f}: {balanced_accuracy(coverage >= each, labels):.3f}" for each in _THRESHOLDS[::5])
    print("wice, by threshold        ", "  ".join(curve))
    shipped = print_agreement("wice, as shipped", np.array([coverage >= THRESHOLD]), labels)
    said = np.array([cross_validated(coverage, labels, seed) for seed in range(10)])
    held_out = print_agreement("wice, cross-validated", said, labels)
    coverage, labels = findings_and_labels("expertqa")
    print_agreement("expertqa, as shipped", np.array([coverage >= THRESHOLD]), labels)
    return min(shipped, held_out)


def changed_sentences(sentence, numbers, random):
    """A paper's sentence as it is, and with one fault put in."""

    def replaced(found, text):
        return sentence[: found.start()] + text + sentence[found.end() :]

    yield "unchanged", sentence
    if found := random.choice([*_NUMBER.finditer(sentence)] or [None]):
        yield "a digit changed", replaced(found, found[0][:-1] + str((int(found[0][-1]) + 3) % 10))
        other = random.choice([number for number in numbers if number not in sentence])
        yield "a number from elsewhere", replaced(found, other)
    if found := re.search(r" (?:was|were|is|are) (?!not?\b)", sentence):
        yield "a negation added", replaced(found, found[0] + "not ")
    if found := re.search(r" not? (?!only)", sentence):
        yield "a negation removed", replaced(found, " ")
    if found := _NAME.search(sentence):
        yield "a name changed", replaced(found, "Valparaiso")


def faults_in_papers(papers):
    outcomes = {}
    random = Random(0)
    for pages in papers:
        source = Source(pages)
        numbers = _NUMBER.findall(" ".join(pages))
        for passage in source.index.passages:
            if re.fullmatch(r"[A-Z][^\n]{60,400}[a-z)]\.", passage.text):
                for fault, claim in changed_sentences(passage.text, numbers, random):
                    outcomes.setdefault(fault, []).append(check(claim, source).supported)
    for fault, supported in outcomes.items():
        print(f"{fault:26} {len(supported):4} sentences  called supported {np.mean(supported):.3f}")


def cpu_ms(reply, source):
    start = time.process_time()
    checked = check_claims(split_claims(reply, source.analyzer), "", source, for_judge=False)
    return 1000 * (time.process_time() - start), len(checked)


def speed(pages):
    start = time.process_time()
    source = Source(pages)
    print(f"Indexing {len(pages)} pages: {1000 * (time.process_time() - start):.0f} CPU-ms")
    spent, claims = cpu_ms(" ".join(pages), source)
    print(f"Checking {claims} different claims: {spent / claims:.2f} CPU-ms each")
    for token in ("smoking ", "7 ", "not ", "(a) ", "A. ", "x", "\n", "| ", "Smith and "):
        short, long = (cpu_ms(token * (size // len(token)), source)[0] for size in (50_000, 200_000))
        print(f"200 KB of {token!r:13} {long:5.0f} CPU-ms, {long / short:.1f} times 50 KB")


def main():
    if not (SHARED / "data").exists():
        sys.exit("This needs the data sets in ../shared/data.")
    on_wice = agreement_with_people()
    papers = [tuple(extract(path.read_bytes()).pages) for path in sorted(SHARED.glob("data/pdf/*.pdf"))]
    faults_in_papers(papers)
    speed(papers[1])
    if on_wice < WICE_NEEDED:
        sys.exit(f"wice needs a balanced accuracy of {WICE_NEEDED}.")


if __name__ == "__main__":
    main()
