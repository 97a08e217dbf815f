"""The rules: how much of a claim a few passages hold, and whether anything disagrees."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from windvane.scoring.faithfulness.arithmetic import Numbers
from windvane.scoring.faithfulness.contradictions import (
    find_changed_copy,
    find_negation,
    find_opposite,
    find_unknown_name,
)
from windvane.scoring.faithfulness.misattribution import find_misattribution
from windvane.scoring.faithfulness.number_check import NumberCheck
from windvane.scoring.faithfulness.parsed_sentence import NumberMention, ParsedSentence
from windvane.scoring.faithfulness.source import Source

# The coverage at which a claim counts as supported.
THRESHOLD = 0.42
_SHORT_CLAIM_COST = 0.75  # Divided by its terms: in a short claim, a missing word is seldom mere wording.
_MISSING_ENTITY_COST = 0.15  # For each name or number that stands nowhere near the evidence.
_CLAUSE_TERMS = 3
_NUMBERS_REMEMBERED = 6

_Terms = frozenset[str]


class Support(NamedTuple):
    coverage: float  # From 0 to 1.
    terms: int  # How many the claim has.
    disagrees: bool
    misstates: bool  # It disagrees in more than a negation or a changed copy, which the model sees.
    is_settled: bool  # The model could add nothing: a copy, a wrong or computed number, or numbers alone.
    sure: bool
    evidence: list[int]  # Positions of passages, best first.
    note: str | None
    hypothesis: str  # The claim, with its numbers as the document has them: the model cannot compare forms.

    @property
    def supported(self) -> bool:
        return self.coverage >= THRESHOLD and not self.disagrees

    @property
    def score(self) -> float:
        """Coverage on a scale where support begins at one half."""
        if not self.supported:
            return round(min(0.49, self.coverage / 4 if self.disagrees else self.coverage / THRESHOLD / 2), 2)
        return round(0.5 + (self.coverage - THRESHOLD) / (1 - THRESHOLD) / 2, 2)


def check_reply(claims: Iterable[tuple[str, str]], source: Source, key: str = "") -> Iterator[Support]:
    """Each claim comes with the question that it answers, or "". A number may build on earlier claims."""
    earlier: deque[NumberMention] = deque(maxlen=_NUMBERS_REMEMBERED)
    expected = source.read(key).terms
    for text, question in claims:
        claim = source.read(text)
        support = _check(claim, source, source.read(question), expected, earlier)
        if support.supported:
            earlier.extend(claim.numbers)
        yield support


def _check(
    claim: ParsedSentence, source: Source, question: ParsedSentence, key: _Terms, earlier: Numbers
) -> Support:
    evidence = source.evidence_for(claim, question.terms)
    numbers = NumberCheck(claim, question, source, evidence)
    wrong_number = numbers.run(key, earlier)
    nearby = source.terms_in(source.with_neighbours(evidence)) | numbers.accounted
    needed, added = claim.terms, claim.terms - question.terms
    if added and added <= nearby and nearby & question.terms:
        # Passages on the question's topic hold all that the claim adds to it.
        needed -= question.words - nearby
    passages = [source.sentence(at) for at in evidence] or [source.read("")]
    if passages[0].negations:
        needed -= source.usage.denials - nearby  # The passage's "not" stands for "non" or "prohibited".
    wrong_number = wrong_number or find_misattribution(claim, source, passages, numbers.accounted)
    misstatement = wrong_number or find_unknown_name(claim, source, question)
    misstatement = misstatement or find_opposite(claim, passages[0], source)
    misstatement = misstatement or _unsupported_clause(claim, needed, nearby)
    disagreement = misstatement or find_changed_copy(claim, passages[0]) or find_negation(claim, passages)
    # A narrow and a wider choice of passages. In a long text, any few words can be pieced together.
    count = max(2, sum(len(clause) > 1 for clause in claim.clauses) - 1)
    choices = [evidence[:count], evidence[: count + 1]]
    if claim.states_one_fact:
        choices = [evidence[:1], source.with_neighbours(evidence[:1])]
    held = [source.terms_in(each) | numbers.accounted for each in choices]
    coverage = _coverage(claim, needed, held, nearby)
    # Of a whole sentence, since the rest of one may be a condition or a doubt.
    if is_copy := bool(evidence) and claim.text.strip(". ") in [
        each.text.strip(".#*• ") for each in passages
    ]:
        coverage, misstatement, disagreement = 1, None, None
    is_bare = bool(claim.terms) and not claim.words
    is_only_number = is_bare and any(each.terms - each.words == claim.terms for each in passages)
    return Support(
        coverage=coverage,
        terms=len(claim.terms),
        disagrees=bool(disagreement),
        misstates=bool(misstatement),
        is_settled=bool(is_copy or wrong_number or numbers.derivations or not claim.words),
        sure=is_copy or (numbers.has_competitor if disagreement else is_only_number),
        evidence=list(dict.fromkeys(evidence + numbers.operand_passages)),
        note=disagreement or " ".join(numbers.derivations) or None,
        hypothesis=numbers.restated,
    )


def _coverage(claim: ParsedSentence, needed: _Terms, held: list[_Terms], nearby: _Terms) -> float:
    """The mean share of the terms that each choice of passages holds. A number counts twice."""
    if not needed:
        return 0
    numbers = needed - claim.words
    found = sum([len(needed & terms) + len(numbers & terms) for terms in held])
    share = found / len(held) / (len(needed) + len(numbers))
    if needed <= held[-1]:
        return share
    names = needed.intersection(word.term for name in claim.names for word in name)
    missing = len((names | numbers) - nearby)
    return max(0, share - _SHORT_CLAIM_COST / len(needed) - _MISSING_ENTITY_COST * missing)


def _unsupported_clause(claim: ParsedSentence, needed: _Terms, nearby: _Terms) -> str | None:
    """A true sentence with an invention tacked on."""
    for clause in () if needed.isdisjoint(nearby) else claim.clauses:
        if clause.isdisjoint(nearby) and len(clause & needed) >= _CLAUSE_TERMS:
            words = dict.fromkeys(token.text for token in claim.content if token.term in clause)
            return f"The passages hold nothing of one clause: {', '.join(words)}."
    return None
