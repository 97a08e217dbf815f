"""The checker with no model: how much of a claim a few passages hold, and whether anything disagrees."""

from collections import deque
from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import NamedTuple

from windvane.scoring.faithfulness.conflicts import find_conflict
from windvane.scoring.faithfulness.figures import Background, check_figures
from windvane.scoring.faithfulness.mix_ups import find_mix_up
from windvane.scoring.faithfulness.sentence import Figure, Sentence
from windvane.scoring.faithfulness.source import Source

# The coverage at which a claim counts as supported. `tests.benchmarks.faithfulness` tries others.
THRESHOLD = 0.42
_SHORT_CLAIM_COST = 0.75  # Divided by its terms: in a short claim, a missing word is seldom mere wording.
_STRAY_COST = 0.15  # For each name or figure that stands nowhere near the evidence.
_CLAUSE_TERMS = 3
_FIGURES_REMEMBERED = 6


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


def check_reply(claims: Iterable[tuple[str, str]], source: Source, key: str = "") -> Iterator[Finding]:
    """Each claim comes with the question that it answers, or "". A figure may build on earlier claims."""
    earlier: deque[Figure] = deque(maxlen=_FIGURES_REMEMBERED)
    expected = source.read(key).terms
    for text, question in claims:
        claim = source.read(text)
        finding = _check(claim, source, Background(source.read(question), expected, earlier))
        if finding.supported:
            earlier.extend(claim.figures)
        yield finding


def _check(claim: Sentence, source: Source, background: Background) -> Finding:
    asked = background.asked
    evidence = source.evidence_for(claim, asked.terms)
    figures = check_figures(claim, source, evidence, background)
    nearby = source.terms_in(source.around(evidence)) | figures.accounted
    needed = claim.terms - _restated(claim, asked, nearby)
    if evidence and source.sentence(evidence[0]).denials:
        needed -= source.usage.denials - nearby  # The passage's "not" stands for "non" or "prohibited".
    conflict = (
        figures.conflict
        or find_conflict(claim, source, evidence, asked)
        or find_mix_up(claim, source, evidence, figures.accounted)
        or _stray_clause(claim, needed, nearby)
    )
    held = [source.terms_in(passages) | figures.accounted for passages in _allowed(claim, source, evidence)]
    coverage = _coverage(claim, needed, held, nearby)
    evidence = list(dict.fromkeys(evidence + figures.operand_passages))
    return Finding(coverage, conflict is not None, evidence, conflict or " ".join(figures.workings) or None)


def _allowed(claim: Sentence, source: Source, evidence: list[int]) -> list[list[int]]:
    """A narrow and a wider choice of passages. In a long text, any few words can be pieced together."""
    if claim.states_one_fact:
        return [evidence[:1], source.around(evidence[:1])]
    count = max(2, sum(len(clause) > 1 for clause in claim.clauses) - 1)
    return [evidence[:count], evidence[: count + 1]]


def _coverage(
    claim: Sentence, needed: frozenset[str], held: list[frozenset[str]], nearby: frozenset[str]
) -> float:
    """The mean share of the terms that each choice of passages holds. A figure counts twice."""
    if not needed:
        return 0
    figures = needed - claim.words
    share = fmean(
        (len(needed & terms) + len(figures & terms)) / (len(needed) + len(figures)) for terms in held
    )
    if needed <= held[-1]:
        return share
    names = needed.intersection(word.term for name in claim.names for word in name)
    strays = len((names | figures) - nearby)
    return max(0, share - _SHORT_CLAIM_COST / len(needed) - _STRAY_COST * strays)


def _restated(claim: Sentence, asked: Sentence, nearby: frozenset[str]) -> frozenset[str]:
    """The question's own words, where passages on its topic hold all that the claim adds to them."""
    added = claim.terms - asked.terms
    is_borne_out = added and added <= nearby and nearby & asked.terms
    return (claim.terms & asked.words) - nearby if is_borne_out else frozenset()


def _stray_clause(claim: Sentence, needed: frozenset[str], nearby: frozenset[str]) -> str | None:
    """A true sentence with an invention tacked on."""
    if not needed.isdisjoint(nearby):
        for clause in claim.clauses:
            if len(clause & needed) >= _CLAUSE_TERMS and clause.isdisjoint(nearby):
                words = dict.fromkeys(token.text for token in claim.content if token.term in clause)
                return f"The passages hold nothing of one clause: {', '.join(words)}."
    return None
