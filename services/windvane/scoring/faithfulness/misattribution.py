"""Numbers and names that the document does have, but in another unit, year or role than the claim's."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from windvane.scoring.faithfulness.parsed_sentence import NumberMention, ParsedSentence, mismatch
from windvane.scoring.faithfulness.source import Source

_PASSAGES_READ = 30
_COMPETING_PASSAGES = 3
_DIFFERENCES: dict[str, Callable[[NumberMention, NumberMention], bool]] = {
    "in another unit": lambda a, b: bool(a.units and b.units) and a.units.isdisjoint(b.units),
    "for another year": lambda a, b: bool(a.year and b.year) and a.year != b.year,
    "as the opposite limit": lambda a, b: {a.bound, b.bound} == {"above", "below"},
}


class _Role(NamedTuple):
    """A name, with the content words on its two sides and the token that leads up to it."""

    name: str
    terms: frozenset[str]
    before: str | None
    link: str | None
    after: str | None


def find_misattribution(
    claim: ParsedSentence, source: Source, evidence: list[int], computed: set[str]
) -> str | None:
    """The first one, as a sentence."""
    quoted = [number for number in claim.numbers if number.term not in computed]
    passages = [source.sentence(at) for at in evidence]
    notes = [_other_qualifier(number, claim, passages) for number in quoted]
    if claim.states_one_fact:  # A longer claim may rightly join what several passages say.
        notes += [_misattributed_number(number, claim, source) for number in quoted]
        notes += [_misattributed_name(role, claim, source) for role in _roles(claim)]
    return next(filter(None, notes), None)


def _other_qualifier(
    number: NumberMention, claim: ParsedSentence, passages: list[ParsedSentence]
) -> str | None:
    """Such as "45 weeks" for "45 days", or "under $75" for "over $75"."""
    if any(number.term in each.terms and each.negative != claim.negative for each in passages):
        number = number._replace(bound="exact")  # "No more than" is "at most".
    same = [mention for passage in passages for mention in passage.mentions(number.term)]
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
            if is_like and other.term not in claim.terms and other.context & number.context:
                return mismatch(other.text, number.text)
    return None


def _misattributed_name(role: _Role, claim: ParsedSentence, source: Source) -> str | None:
    """Such as the founder's name for the chief executive's."""
    for passage in _better_passages(role.terms, claim, source):
        for other in _roles(passage):
            if _is_same_role(role, other, claim, source) and other.terms.isdisjoint(claim.terms):
                return mismatch(other.name, role.name)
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
    positions = [at for term in value for at in source.index.postings(term)]
    if not 0 < len(positions) <= _PASSAGES_READ:
        return []
    beside_value = rest & source.terms_in(positions)
    held = {at: rest & source.terms_in([at]) for at in source.index.search(rest, _COMPETING_PASSAGES)}
    most = max(map(len, held.values()), default=0)
    return [source.sentence(at) for at, terms in held.items() if len(terms) == most and terms > beside_value]


def _roles(sentence: ParsedSentence) -> Iterator[_Role]:
    named = {word for name in sentence.names for word in name}
    tokens = sentence.tokens
    if len(tokens) > 1 and tokens[1] in named and tokens[0].term in sentence.words:
        named.add(tokens[0])  # A first name that opens the sentence.
    for run in sentence.runs(lambda at: tokens[at] in named):
        ahead = reversed(tokens[: run.start])
        before = next((each.term for each in ahead if each.term in sentence.words), None)
        after = next((each.term for each in tokens[run.stop :] if each.term in sentence.words), None)
        link = tokens[run.start - 1].term if run.start else None
        name = " ".join(word.text for word in tokens[run])
        yield _Role(name, frozenset(word.term for word in tokens[run]), before, link, after)
