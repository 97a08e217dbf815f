"""How well the lexical checker agrees with people, what it catches, and how its time grows.

python -m tests.benchmarks.faithfulness DATA
"""

import re
import time
from random import Random

import numpy as np

from tests.benchmarks.labelled_data import kappa, parse_arguments, read_rows
from windvane.formats.pdf.extract import extract
from windvane.scoring.faithfulness.claims import split_claims
from windvane.scoring.faithfulness.lexical import check_reply
from windvane.scoring.faithfulness.pipeline import check_claims
from windvane.scoring.faithfulness.source import Source

SETS = ["wice", "expertqa"]
_NUMBER = re.compile(r"(?<![Tt]able )(?<![Ff]igure )(?<!Fig\. )(?<=[ (=])\d+(?:\.\d+)?(?=[ %),])")
_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z]{3,}")


def check(claim, source):
    return next(check_reply([(claim, "")], source))


def balanced_accuracy(said, labels):
    return (said[labels].mean() + (~said[~labels]).mean()) / 2


def word_overlap(row):
    claim, document = (set(re.findall(r"\w+", row[field].lower())) for field in ("claim", "document"))
    return len(claim & document) / max(1, len(claim))


def agreement(folder):
    """The baseline is the share of the claim's words that the document has, at its best threshold."""
    for name in SETS:
        rows = read_rows(folder / "faithfulness" / f"{name}.jsonl")
        labels = np.array([row["supported"] for row in rows])
        said = np.array([check(row["claim"], Source((row["document"],))).supported for row in rows])
        overlap = np.array([word_overlap(row) for row in rows])
        baseline = max(balanced_accuracy(overlap >= threshold, labels) for threshold in np.arange(0, 1, 0.01))
        error = np.sqrt(sum(said[side].var() / side.sum() for side in (labels, ~labels))) / 2
        print(
            f"{name:10} {len(rows)} rows  balanced accuracy {balanced_accuracy(said, labels):.3f} "
            f"± {1.96 * error:.3f}  baseline {baseline:.3f}  agreement {(said == labels).mean():.3f}  "
            f"kappa {kappa(said, labels):.3f}"
        )


def papers_in(folder):
    return [tuple(extract(path.read_bytes()).pages) for path in sorted(folder.glob("pdf/*.pdf"))]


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


def faults(folder):
    outcomes = {}
    random = Random(0)
    for pages in papers_in(folder):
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


def speed(folder):
    pages = max(papers_in(folder), key=lambda pages: sum(map(len, pages)))
    start = time.process_time()
    source = Source(pages)
    print(f"Indexing {len(pages)} pages: {1000 * (time.process_time() - start):.0f} CPU-ms")
    spent, claims = cpu_ms(" ".join(pages), source)
    print(f"Checking {claims} different claims: {spent / claims:.2f} CPU-ms each")
    for token in ("smoking ", "7 ", "not ", "(a) ", "A. ", "x", "\n", "| ", "Smith and ", "1/2 "):
        short, long = (cpu_ms(token * (size // len(token)), source)[0] for size in (50_000, 200_000))
        print(f"200 KB of {token!r:13} {long:5.0f} CPU-ms, {long / short:.1f} times 50 KB")


def main():
    sets = [f"faithfulness/{name}.jsonl" for name in SETS]
    folder, steps = parse_arguments(
        __doc__, {"agreement": sets, "faults": ["pdf/*.pdf"], "speed": ["pdf/*.pdf"]}
    )
    for step in steps:
        {"agreement": agreement, "faults": faults, "speed": speed}[step](folder)


if __name__ == "__main__":
    main()
