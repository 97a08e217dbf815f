"""A list: every item must be there, in any order."""

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.candidates.commitment import corrections
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.kinds.text import own_words
from windvane.scoring.grading.naming.aliases import by_alias
from windvane.scoring.grading.naming.names import Name, names_for
from windvane.scoring.grading.naming.resemblance import likenesses
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.reading import ASIDE, DENIED, HEDGED, NEGATED, NOT_ASSERTED, Reading

_LONGEST_ITEM = 3  # In words.


class ListKey:
    def __init__(self, items: list[str], asking: Asking) -> None:
        # The longest first, so that Guinea-Bissau does not also count as Guinea.
        ordered = sorted(dict.fromkeys(items), key=len, reverse=True)
        self._items = [names_for(item, asking, is_item=True) for item in ordered]

    def grade(self, reading: Reading) -> Finding:
        taken = _line_numbers(reading)
        places: list[Place] = []
        unnamed = []
        for names in self._items:
            named = sorted(
                place for name in names for place in name.places_in(reading) if place[0] not in taken
            )
            places += _still_asserted(named, reading)[:1]
            taken.update(at for place in named for at in range(*place))
            unnamed += [] if named else [names]
        resembled = [place for names in unnamed if (place := _resembled(names, reading, taken))]
        places += resembled
        is_plain = not resembled and not corrections(reading)
        if len(places) < len(self._items):
            # Any other word might be a missing item under another name.
            says_more = any(_is_offered(at, reading) for at in range(reading.size) if at not in taken)
            return own_words(reading)._replace(sure=is_plain and not (unnamed and says_more))
        span = reading.span(min(places)[0], max(places)[1])
        extras = 0 if reading.crowded else _count_extras(reading, places, taken)
        if extras >= max(len(places), 2):  # Enough guesses will always hold the right ones.
            return Finding(False, False, span, own_words(reading).value)
        is_firm = not any(reading.stance[start] & (HEDGED | NEGATED) for start, _ in places)
        is_firm = is_firm and not reading.has("or", range(min(places)[1], max(places)[0]))
        return Finding(True, is_plain and is_firm and not extras, span)


def _line_numbers(reading: Reading) -> set[int]:
    numbers = (
        at for at in range(reading.size - 1) if reading.words[at].isdecimal() and reading.opens_line(at)
    )
    return {at for at in numbers if reading.gaps[at + 1][:2] in (". ", ") ")}


def _still_asserted(places: list[Place], reading: Reading) -> list[Place]:
    """None of them, if the last word on the item is a denial."""
    if places and reading.stance[places[-1][0]] & DENIED and corrections(reading):
        return []
    return [place for place in places if not reading.stance[place[0]] & NOT_ASSERTED]


def _resembled(names: list[Name], reading: Reading, taken: set[int]) -> Place | None:
    alike = [each.place for each in likenesses(names, reading) if each.is_enough]
    for place in (*alike, by_alias(names, reading, is_item=True)):
        if place and place[0] not in taken:
            taken.update(range(*place))
            return place
    return None


def _is_offered(at: int, reading: Reading) -> bool:
    return reading.is_news(at) and not reading.stance[at] & (NOT_ASSERTED | ASIDE)


def _count_extras(reading: Reading, places: list[Place], taken: set[int]) -> int:
    """How many other short items stand in the same row as the right ones."""
    first, last = reading.sentence[min(places)[0]], reading.sentence[max(places)[0]]
    extras = 0
    for item in reading.items():
        start, end = item.start, item.stop
        is_in_row = first <= reading.sentence[start] <= last or (first < last and reading.opens_line(start))
        is_gloss = ":" in reading.gaps[end] or (
            reading.sign(start)[-1:] in (":", "-", "—") and start > places[0][0]
        )
        if is_in_row and len(item) <= _LONGEST_ITEM and taken.isdisjoint(item):
            extras += (reading.opens_line(start) or not is_gloss) and any(
                _is_offered(at, reading) for at in item
            )
    return extras
