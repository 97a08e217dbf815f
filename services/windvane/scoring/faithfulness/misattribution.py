"""Numbers that the document does have, but in another unit, year or role than the claim's."""

from collections.abc import Callable
from itertools import repeat

from msgspec.structs import replace

from windvane.scoring.faithfulness.parsed_sentence import NumberMention, ParsedSentence, mismatch
from windvane.scoring.faithfulness.source import Source

_PASSAGES_READ = 30
_COMPETING_PASSAGES = 3
_DIFFERENCES: dict[str, Callable[[NumberMention, NumberMention], bool]] = {
    "in another unit": lambda a, b: bool(a.units and b.units) and a.units.isdisjoint(b.units),
    "for another year": lambda a, b: bool(a.year and b.year) and a.year != b.year,
    "as the opposite limit": lambda a, b: {a.bound, b.bound} == {"above", "below"},
}


def find_misattribution(
    claim: ParsedSentence, source: Source, passages: list[ParsedSentence], computed: set[str]
) -> str | None:
    """The first one, as a sentence."""
    quoted = [number for number in claim.numbers if number.term not in computed]
    notes = [_other_qualifier(number, claim, passages) for number in quoted]
    if claim.states_one_fact:  # A longer claim may rightly join what several passages say.
        notes += [_misattributed_number(number, claim, source) for number in quoted]
    return next(filter(None, notes), None)


def _other_qualifier(
    number: NumberMention, claim: ParsedSentence, passages: list[ParsedSentence]
) -> str | None:
    """Such as "45 weeks" for "45 days", or "under $75" for "over $75"."""
    if not (number.units or number.year or number.bound != "exact"):
        return None
    if any(number.term in each.terms and each.negative != claim.negative for each in passages):
        number = replace(number, bound="exact")  # "No more than" is "at most".
    same = [mention for passage in passages for mention in passage.mentions(number.term)]
    for how, differs in _DIFFERENCES.items():
        if same and all(map(differs, repeat(number), same)):
            return f"The document gives {number.text} {how}."
    return None


def _misattributed_number(number: NumberMention, claim: ParsedSentence, source: Source) -> str | None:
    """A year, a price or a measure, where a passage that fits the claim better has another."""
    if number.kind != "year" and not number.units:
        return None
    for passage in _better_passages(number.term, claim, source):
        for other in passage.numbers:
            is_like = other.kind == number.kind and other.units == number.units
            if is_like and other.term not in claim.terms and other.context & number.context:
                return mismatch(other.text, number.text)
    return None


def _better_passages(value: str, claim: ParsedSentence, source: Source) -> list[ParsedSentence]:
    """The best passages for the rest of the claim, if they have more than those with the value."""
    rest = claim.terms - {value}
    positions = source.index.postings(value)
    if not 0 < len(positions) <= _PASSAGES_READ:
        return []
    beside_value = rest & source.terms_in(positions)
    held = {at: rest & source.terms_in([at]) for at in source.index.search(rest, _COMPETING_PASSAGES)}
    most = max(map(len, held.values()), default=0)
    return [source.sentence(at) for at, terms in held.items() if len(terms) == most and terms > beside_value]
