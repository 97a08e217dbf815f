"""A date, in any order and spelling. The reply has to be as exact as the key."""

from collections.abc import Sequence

from windvane.scoring.grading.candidates.commitment import decide
from windvane.scoring.grading.candidates.mentions import Mention
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.parsing.dates import Date, WrittenDate, dates_in
from windvane.scoring.grading.parsing.prose import Prose
from windvane.scoring.grading.parsing.typography import plain
from windvane.scoring.grading.parsing.vocabulary import Vocabulary
from windvane.scoring.grading.reading import Reading


def read_date(text: str, vocabulary: Vocabulary, *, alone: bool) -> WrittenDate | None:
    """The one date in an accepted answer. If `alone`, nothing else may stand there."""
    prose = Prose(plain(text).removesuffix("00:00:00").rstrip(" T"), vocabulary)
    found = dates_in(prose)
    if len(found) != 1 or (alone and found[0].end - found[0].start < prose.size):
        return None
    return found[0]


class DateKey:
    def __init__(self, accepted: Sequence[WrittenDate]) -> None:
        self._accepted = [date for written in accepted for date in written.readings]
        self._is_ambiguous = len(self._accepted) > len(accepted)

    def grade(self, reading: Reading) -> Finding:
        dates = dates_in(reading)
        given = [written.readings[0] for written in dates_in(reading.asking.prose)]
        years = {date.year for date in (*given, *(written.readings[0] for written in dates)) if date.year}
        # "In 1969, on 20 July", or a year that the question gave.
        year = years.pop() if len(years) == 1 else None
        if any(written.readings[0].year is None and written.readings[0].day for written in dates):
            dates = [written for written in dates if written.readings[0] != Date(year)]
        finding = decide([self._mention(written, year, given) for written in dates], reading)
        return finding if dates or "refusal" in reading.cues else finding._replace(sure=False)

    def _mention(self, written: WrittenDate, year: int | None, given: list[Date]) -> Mention:
        readings = [date._replace(year=date.year or year) for date in written.readings]
        fitting = [date for date in readings if any(_fits(date, gold) for gold in self._accepted)]
        date = (fitting or readings)[0]
        if fitting:
            sure = len(readings) == 1 and not self._is_ambiguous
        else:
            is_vaguer = any(_fits(gold, date) for gold in self._accepted)
            is_swapped = written.in_digits and Date(date.year, date.day, date.month) in self._accepted
            sure = not is_vaguer and not is_swapped
        lacks_day = date.day is None and self._accepted[0].day is not None
        weight = -3.0 if written.readings[0] in given else -1.5 * lacks_day
        return Mention(written.start, written.end, str(tuple(date)), bool(fitting), sure, weight)


def _fits(said: Date, gold: Date) -> bool:
    """Whether `said` has all that `gold` has. A year of two digits fits any century."""
    if said.year and gold.year and min(said.year, gold.year) < 100:
        said = said._replace(year=gold.year) if said.year % 100 == gold.year % 100 else said
    return all(wanted in (None, given) for given, wanted in zip(said, gold, strict=True))
