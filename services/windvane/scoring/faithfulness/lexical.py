"""The checker with no model: how much of a claim a few passages hold, and whether anything disagrees."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from windvane.scoring.faithfulness.conflicts import find_conflict
from windvane.scoring.faithfulness.figures import FigureCheck, check_figures
from windvane.scoring.faithfulness.sentence import Figure, Sentence
from windvane.scoring.faithfulness.source import Source

# The coverage at which a claim counts as supported. `tests.benchmarks.faithfulness` shows how it was chosen.
THRESHOLD = 0.4
_FIGURES_REMEMBERED = 6
_COMMON_BELOW = 100  # Nearly every document has a small whole number somewhere.


class Finding(NamedTuple):
    coverage: float  # From 0 to 1.
    disagrees: bool
    evidence: list[int]  # Positions of passages, best first.
    note: str | None

    @property
    def supported(self) -> bool:
        return self.coverage >= THRESHOLD and not self.disagrees

    @property
    def score(self) -> float:
        """Coverage on a scale where support begins at one half."""
        if not self.supported:
            return round(min(0.49, self.coverage / 4 if self.disagrees else self.coverage / THRESHOLD / 2), 2)
        return round(0.5 + (self.coverage - THRESHOLD) / (1 - THRESHOLD) / 2, 2)


def check_reply(claims: Iterable[tuple[str, str]], source: Source) -> Iterator[Finding]:
    """Each claim comes with the question that it answers, or "". A figure may build on earlier claims."""
    earlier: deque[Figure] = deque(maxlen=_FIGURES_REMEMBERED)
    for text, question in claims:
        claim = source.read(text)
        finding = _check(claim, source.read(question), source, earlier)
        if finding.supported:
            earlier.extend(claim.figures)
        yield finding


def _check(claim: Sentence, asked: Sentence, source: Source, earlier: Sequence[Figure]) -> Finding:
    evidence = source.evidence_for(claim, asked.terms)
    figures = check_figures(claim, source, evidence, asked, earlier)
    conflict = figures.conflict or find_conflict(claim, source, evidence, asked)
    conflict = conflict or _off_topic(claim, asked, source, evidence, figures)
    coverage = _coverage(
        claim.terms - _restated(claim, asked, source, evidence, figures), source, evidence, figures
    )
    evidence = list(dict.fromkeys(evidence + figures.operand_passages))
    return Finding(coverage, conflict is not None, evidence, conflict or " ".join(figures.workings) or None)


def _coverage(terms: frozenset[str], source: Source, evidence: list[int], figures: FigureCheck) -> float:
    """The two best passages count half, all with their neighbours a quarter, the whole text a quarter."""
    if not terms:
        return 0
    best = terms & (source.terms_in(evidence[:2]) | figures.accounted)
    nearby = best | terms & source.terms_in(source.around(evidence))
    anywhere = nearby | set(filter(source.holds, terms))
    share = (
        (2 * source.weight(best) + source.weight(nearby) + source.weight(anywhere)) / 4 / source.weight(terms)
    )
    # One missing word matters more in a short claim, where it is seldom mere wording.
    return max(0, share - 0.5 / len(terms)) if anywhere < terms else min(1, share)


def _restated(
    claim: Sentence, asked: Sentence, source: Source, evidence: list[int], figures: FigureCheck
) -> frozenset[str]:
    """The question's own words, where a passage on its topic holds all that the claim adds to them."""
    added = claim.terms - asked.terms
    nearby = source.terms_in(source.around(evidence[:2]))
    is_borne_out = added and added <= nearby | figures.accounted and nearby & asked.terms
    return (claim.terms & asked.words) - nearby if is_borne_out else frozenset()


def _off_topic(
    claim: Sentence, asked: Sentence, source: Source, evidence: list[int], figures: FigureCheck
) -> str | None:
    """A bare small number counts only where the document speaks of what was asked."""
    if claim.words or len(claim.terms) != 1 or figures.accounted or not any(map(source.holds, asked.words)):
        return None
    number = claim.figures[0].token
    is_common = number.step == 1 and abs(number.value) < _COMMON_BELOW
    if is_common and asked.words.isdisjoint(source.terms_in(source.around(evidence))):
        return f"The document gives {number.text} only where it speaks of other things."
    return None
