"""A list: every item must be there, in any order."""

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.commitment import corrections
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.kinds.text import own_words
from windvane.scoring.grading.names import Name, names_for
from windvane.scoring.grading.reading import ASIDE, DENIED, HEDGED, NEGATED, NOT_ASSERTED, Reading
from windvane.scoring.grading.resemblance import likenesses
from windvane.scoring.grading.rivals import Place


class ListKey:
    def __init__(self, items: list[str], asking: Asking) -> None:
        # The longest first, so that Guinea-Bissau does not also count as Guinea.
        self._items = [names_for([item], asking) for item in sorted(items, key=len, reverse=True)]

    def grade(self, reading: Reading) -> Finding:
        taken: set[int] = set()
        places: list[Place] = []
        is_plain = not corrections(reading)
        for names in self._items:
            exact = _asserted(names, reading, taken)
            found = exact or _resembled(names, reading, taken)
            is_plain = is_plain and (bool(exact) or not found)
            places += found[:1]
            taken.update(at for place in found for at in range(*place))
        if len(places) < len(self._items):
            return self._incomplete(reading, places, taken, is_plain=is_plain)
        span = reading.span(min(places)[0], max(places)[1])
        extras = 0 if reading.crowded else _extras(reading, places, taken)
        if extras >= max(len(places), 2):  # Enough guesses will always hold the right ones.
            return Finding(False, False, span, own_words(reading).value)
        is_firm = not any(reading.stance[start] & (HEDGED | NEGATED) for start, _ in places)
        return Finding(True, is_plain and is_firm and not extras, span)

    def _incomplete(self, reading: Reading, places: list[Place], taken: set[int], *, is_plain: bool) -> Finding:
        """Surely wrong where nothing else in the reply could be the missing item under another name."""
        finding = own_words(reading)
        has_more = any(
            reading.is_news(at) and at not in taken and not reading.stance[at] & NOT_ASSERTED and reading.words[at] not in reading.vocabulary.negations and not reading.opens_line(at) | reading.words[at].isdecimal()
            for at in range(reading.size)
        )
        has_more = has_more or any(reading.opens_line(at) and at not in taken and reading.is_news(at) and not reading.words[at].isdecimal() for at in range(reading.size))
        return finding._replace(sure=is_plain and not has_more and (bool(places) or finding.value is None))


def _asserted(names: list[Name], reading: Reading, taken: set[int]) -> list[Place]:
    """Where an item stands, unless the reply takes it back afterwards."""
    found = sorted(place for name in names for place in name.places_in(reading) if place[0] not in taken)
    found = [place for place in found if not _numbers_a_line(place, reading)]
    if found and reading.stance[found[-1][0]] & DENIED and corrections(reading):
        return []
    return [place for place in found if not reading.stance[place[0]] & NOT_ASSERTED]


def _resembled(names: list[Name], reading: Reading, taken: set[int]) -> list[Place]:
    if any(name.places_in(reading) for name in names):
        return []
    alike = [each for each in likenesses(names, reading) if each.probability >= 0.5]
    return [each.place for each in alike if taken.isdisjoint(range(*each.place))]


def _numbers_a_line(place: Place, reading: Reading) -> bool:
    start, end = place
    is_marker = reading.gaps[end][:2] in (". ", ") ") and end < reading.size
    return is_marker and reading.opens_line(start) and reading.words[start].isdecimal()


def _extras(reading: Reading, places: list[Place], taken: set[int]) -> int:
    """How many other short items stand in the same row as the right ones."""
    first, last = reading.sentence[min(places)[0]], reading.sentence[max(places)[0]]
    extras, item = 0, list[int]()
    for at in range(reading.size + 1):
        if reading.opens_clause(at) or reading.is_a("and", at) or reading.is_a("or", at):
            if item and len(item) <= 3 and taken.isdisjoint(item):
                start = item[0]
                is_in_row = first <= reading.sentence[start] <= last or (first < last and reading.size < 12 * len(places))
                is_gloss = reading.sign(start)[-1:] in (":", "-", "—") and not reading.opens_line(start)
                is_said = not reading.stance[item[-1]] & (NOT_ASSERTED | ASIDE)
                is_new = any(reading.is_news(each) and not _numbers_a_line((each, each + 1), reading) for each in item)
                extras += is_in_row and is_said and is_new and not is_gloss and ":" not in reading.gaps[at]
            item = []
        item.append(at)
    return extras
