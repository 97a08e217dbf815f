"""A date, in any order and spelling. The reply has to be as exact as the key."""

from collections.abc import Sequence

from windvane.language.dates import Date, DateMention, find_dates
from windvane.language.markup import normalize_markup
from windvane.language.tokenized_text import TokenizedText
from windvane.language.vocabulary import Vocabulary
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.final_answer import Mention, grade_mentions
from windvane.scoring.grading.parsed_reply import ParsedReply


def parse_date_key(text: str, vocabulary: Vocabulary, *, alone: bool) -> DateMention | None:
    """The one date in an accepted answer. If `alone`, nothing else may stand there."""
    tokens = TokenizedText(normalize_markup(text).removesuffix("00:00:00").rstrip(" T"), vocabulary)
    found = find_dates(tokens)
    if len(found) != 1 or (alone and found[0].end - found[0].start < tokens.size):
        return None
    return found[0]


class DateKey:
    def __init__(self, accepted: Sequence[DateMention]) -> None:
        self._accepted = [date for written in accepted for date in written.candidates]
        self._is_ambiguous = len(self._accepted) > len(accepted)

    def grade(self, reply: ParsedReply) -> RuleGrade:
        dates = find_dates(reply)
        given = [written.candidates[0] for written in find_dates(reply.question)]
        years = {date.year for date in (*given, *(written.candidates[0] for written in dates)) if date.year}
        # "In 1969, on 20 July", or a year that the question gave.
        year = years.pop() if len(years) == 1 else None
        if any(written.candidates[0].year is None and written.candidates[0].day for written in dates):
            dates = [written for written in dates if written.candidates[0] != Date(year)]
        grade = grade_mentions([self._mention(written, year, given) for written in dates], reply)
        return grade if dates or reply.has_refusal else grade._replace(sure=False)

    def _mention(self, written: DateMention, year: int | None, given: list[Date]) -> Mention:
        candidates = [date._replace(year=date.year or year) for date in written.candidates]
        fitting = [date for date in candidates if any(_fits(date, gold) for gold in self._accepted)]
        date = (fitting or candidates)[0]
        if fitting:
            sure = len(candidates) == 1 and not self._is_ambiguous
        else:
            is_vaguer = any(_fits(gold, date) for gold in self._accepted)
            is_swapped = written.in_digits and Date(date.year, date.day, date.month) in self._accepted
            sure = not is_vaguer and not is_swapped
        lacks_day = date.day is None and self._accepted[0].day is not None
        weight = -3.0 if written.candidates[0] in given else -1.5 * lacks_day
        return Mention(written.start, written.end, str(tuple(date)), bool(fitting), sure, weight)


def _fits(said: Date, gold: Date) -> bool:
    """Whether `said` has all that `gold` has. A year of two digits fits any century."""
    if said.year and gold.year and min(said.year, gold.year) < 100:
        said = said._replace(year=gold.year) if said.year % 100 == gold.year % 100 else said
    return all(wanted in (None, given) for given, wanted in zip(said, gold, strict=True))
