"""A value that a reply mentions, and when several of them are a spray of guesses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from windvane.scoring.grading.reading import HEDGED, Reading

# A mention of this weight or less is no rival: an operand, a line's number, the question's own figure.
IN_PASSING = -2.0

Link = Literal["or", "and"]


@dataclass(slots=True)
class Mention:
    start: int
    end: int
    value: str
    right: bool
    sure: bool = True  # That it is read correctly, whether or not it is the answer.
    weight: float = 0  # What its kind knows for or against its being the answer.
    measure: str = ""  # Values in different measures may be one answer said twice.


def guesses_around(chosen: Mention, mentions: Sequence[Mention], reading: Reading) -> Sequence[Mention]:
    """The guesses that the chosen mention is one of, if any: `5 or 6`, `5 to 7`, `5, 6, 7`."""
    first = last = next(at for at, mention in enumerate(mentions) if mention is chosen)
    links: set[Link] = set()
    while first and (link := _link(mentions[first - 1], mentions[first], reading)):
        links.add(link)
        first -= 1
    while last + 1 < len(mentions) and (link := _link(mentions[last], mentions[last + 1], reading)):
        links.add(link)
        last += 1
    run = mentions[first : last + 1]
    values = {None if mention.right else mention.value for mention in run}
    if len(values) < 2:
        return ()
    if "or" in links:
        return run
    is_spray = len(values) > 2 or _is_all_that_is_said(run, reading)
    return run if is_spray and not reading.crowded else ()


def is_stated_range(run: Sequence[Mention], reading: Reading) -> bool:
    """`The codes have 3 to 7 characters` states a fact. A bare `25 to 27` only guesses."""
    low, high = run[0], run[-1]
    is_range = len(run) == 2 and (reading.is_a("to", low.end) or reading.is_a("between", low.start - 1))
    if not is_range or "hedge" in reading.cues or not reading.runs_on(high.end):
        return False
    return len(reading.asking.topic & reading.stems_in(reading.clause_around(low.start))) > 2


def _is_all_that_is_said(run: Sequence[Mention], reading: Reading) -> bool:
    sentence = reading.sentence_around(run[0].start)
    rest = (*range(sentence.start, run[0].start), *range(run[-1].end, sentence.stop))
    return all(mention.weight > IN_PASSING for mention in run) and not any(map(reading.is_news, rest))


def _link(left: Mention, right: Mention, reading: Reading) -> Link | None:
    """`or` between alternatives or the ends of a range, `and` between items in a row."""
    between = range(left.end, right.start)
    if len(between) > 7:
        return None
    is_gloss = any(
        reading.sign(at) in (",", "(") for at in range(left.end, right.start + 1)
    )  # 72 hours, or 3 days
    if left.measure != right.measure and ((left.measure and right.measure) or is_gloss):
        return None
    is_alternative = any(reading.is_a("or", at) for at in between)
    are_hedged = reading.stance[left.start] & reading.stance[right.start] & HEDGED
    if are_hedged and min(left.weight, right.weight) > IN_PASSING:
        is_alternative = is_alternative or _has_hedge(between, reading)
        if is_alternative:
            return "or"
    news = [at for at in between if reading.is_news(at)]
    if is_alternative:  # One word may name what is counted: 5 apples or 6.
        return "or" if not news or (news == [left.end] and reading.runs_on(left.end)) else None
    if len(between) == 1:
        return _link_by_word(left, reading)
    if between:
        return None
    if reading.gaps[right.start] in ("-", "/") and left.weight > IN_PASSING:
        return "or"
    is_in_row = (
        "," in reading.gaps[right.start] or reading.opens_line(right.start) or reading.runs_on(right.start)
    )
    return "and" if is_in_row and "." not in reading.gaps[right.start] else None


def _has_hedge(words: range, reading: Reading) -> bool:
    return any("hedge" in reading.vocabulary.stances.at(reading.words, at)[1] for at in words)


def _link_by_word(left: Mention, reading: Reading) -> Link | None:
    if reading.is_a("to", left.end):
        return None if reading.asking.asks("year") else "or"  # "From 1038 to 1596" tells of a period.
    if reading.is_a("and", left.end):
        return "or" if reading.is_a("between", left.start - 1) else "and"
    return None
