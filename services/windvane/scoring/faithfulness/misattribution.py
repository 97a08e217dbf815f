"""Figures and names that the document does have, but in another unit, year or role than the claim's."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple

from windvane.scoring.faithfulness.parsed_sentence import NumberMention, ParsedSentence
from windvane.scoring.faithfulness.source import Source

_PASSAGES_READ = 30
_COMPETING_PASSAGES = 3
_DIFFERENCES: dict[str, Callable[[NumberMention, NumberMention], bool]] = {
    "in another unit": lambda a, b: bool(a.units and b.units) and a.units.isdisjoint(b.units),
    "for another year": lambda a, b: bool(a.year and b.year) and a.year != b.year,
    "as the opposite limit": lambda a, b: {a.bound, b.bound} == {"above", "below"},
}


class _Role(NamedTuple):
    """A name, with the content words on its two sides and the small word that leads up to it."""

    name: str
    terms: frozenset[str]
    before: str | None
    link: str | None
    after: str | None


def find_misattribution(
    claim: ParsedSentence, source: Source, evidence: list[int], computed: frozenset[str]
) -> str | None:
    """The first one, as a sentence."""
    quoted = [number for number in claim.numbers if number.term not in computed]
    notes = [_other_qualifier(number, claim, source, evidence) for number in quoted]
    if claim.states_one_fact:  # A longer claim may rightly join what several passages say.
        notes += [_misattributed_number(number, claim, source) for number in quoted]
        notes += [_misattributed_name(role, claim, source) for role in _roles(claim)]
    return next(filter(None, notes), None)


def _other_qualifier(
    number: NumberMention, claim: ParsedSentence, source: Source, evidence: list[int]
) -> str | None:
    """Such as "45 weeks" for "45 days", or "under $75" for "over $75"."""
    passages = [source.sentence(at) for at in evidence]
    holders = [passage for passage in passages if number.term in passage.terms]
    if any(holder.negative != claim.negative for holder in holders):  # "No more than" is "at most".
        number = number._replace(bound="exact")
    same = [each for holder in holders for each in holder.numbers if each.term == number.term]
    for how, differs in _DIFFERENCES.items():
        if same and all(differs(number, each) for each in same):
            return f"The document gives {number.text} {how}."
    return None


def _misattributed_number(number: NumberMention, claim: ParsedSentence, source: Source) -> str | None:
    """A year, a price or a measure, where a passage that fits the claim better has another."""
    if number.kind != "year" and not number.units:
        return None
    for passage in _better_passages(frozenset([number.term]), claim, source):
        for other in passage.numbers:
            is_like = other.kind == number.kind and other.units == number.units
            if is_like and other.term not in claim.terms and other.context_words & number.context_words:
                return f"The document has {other.text} where the claim has {number.text}."
    return None


def _misattributed_name(role: _Role, claim: ParsedSentence, source: Source) -> str | None:
    """Such as the founder's name for the chief executive's."""
    for passage in _better_passages(role.terms, claim, source):
        for other in _roles(passage):
            if _is_same_role(role, other, claim, source) and other.terms.isdisjoint(claim.terms):
                return f"The document has {other.name} where the claim has {role.name}."
    return None


def _is_same_role(ours: _Role, theirs: _Role, claim: ParsedSentence, source: Source) -> bool:
    if ours.before and theirs.before:
        return (ours.before, ours.link) == (theirs.before, theirs.link)
    if ours.before or theirs.before:  # "The chair is Ada", and "Ada has been the chair".
        ahead, behind = (theirs, ours) if ours.before else (ours, theirs)
        return behind.link in source.usage.copulas and claim.words.issuperset({ahead.after, behind.before})
    return ours.after is not None and ours.after == theirs.after


def _better_passages(value: frozenset[str], claim: ParsedSentence, source: Source) -> list[ParsedSentence]:
    """The best passages for the rest of the claim, if they have more than those with the value."""
    rest = claim.terms - value
    holders = [at for term in value for at in source.index.postings(term)]
    if not 0 < len(holders) <= _PASSAGES_READ:
        return []
    beside_value = rest & source.terms_in(holders)
    held = {at: rest & source.terms_in([at]) for at in source.index.search(rest, _COMPETING_PASSAGES)}
    most = max(map(len, held.values()), default=0)
    return [source.sentence(at) for at, terms in held.items() if len(terms) == most and terms > beside_value]


def _roles(sentence: ParsedSentence) -> Iterator[_Role]:
    named = {word for name in sentence.names for word in name}
    tokens = sentence.tokens
    if len(tokens) > 1 and tokens[1] in named and tokens[0].term in sentence.words:
        named.add(tokens[0])  # A first name that opens the sentence.
    for is_name, group in groupby(range(len(tokens)), lambda at: tokens[at] in named):
        run = list(group)
        if is_name:
            words = tokens[run[0] : run[-1] + 1]
            ahead = [token.term for token in tokens[: run[0]] if token.term in sentence.words]
            behind = [token.term for token in tokens[run[-1] + 1 :] if token.term in sentence.words]
            yield _Role(
                name=" ".join(word.text for word in words),
                terms=frozenset(word.term for word in words),
                before=ahead[-1] if ahead else None,
                link=tokens[run[0] - 1].term if run[0] else None,
                after=behind[0] if behind else None,
            )
