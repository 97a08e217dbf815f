"""Follows which day a reply is speaking of, and keeps what it says of the day asked for."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from windvane.tracking.coding.clauses import Clause, Sentence
from windvane.tracking.coding.mentions import Mention, mentions

_DAY = re.compile(r"DAY(\d+)|NEXT")
_RECORD = re.compile(
    r"\b(?:DAYS|EVERY|(?:since|from|after|until|before|through) DAY\d+|times|always|usually|often|mostly"
    r"|sometimes|generally|typically|consistently|frequently|rarely|tends?|previously|recently|lately"
    r"|initially|at first|earlier|historically|far(?! from)|past|throughout|alternat\w+|predictions|forecasts"
    r"|(?:has|had|'s|’s) (?:\w+ )?been|(?:every|each|of the|the whole) time|(?:first|second|latter) half"
    r"|history shows|in the history|streak|out of|used to|started|began|switched)\b"
    r"|\d ?% (?:of|O\d)|(?<!will )(?<!would )(?<!may )(?<!might )(?<!to )(?<!not )\bhave been\b"
)
_ANNOUNCES = re.compile(
    r"\b(?:answer|completion|completed?|finished|conclusion|continuation|sentence|my (?:prediction|guess)"
    r"|i(?: would| will|'d|’d|'ll|’ll)? (?:choose|chose|pick|select|go with|predict|say|guess)"
    r"|(?:best|O0|likely|probable|plausible|reasonable|appropriate|my|final) "
    r"(?:option|choice|statement|one))\b"
)
_LOOKS_AHEAD = re.compile(r"\b(?:will|likely|probably|expect|this time|today|would (?:say|predict|be O\d))\b")
_CONCLUDES = re.compile(r"(?:so(?! far)|therefore|thus|hence)\b")
_COMPLETES = re.compile(
    r"(?:(?:not |be |most |likely |probably )*[FO]\d(?:$| (?:and|again|weather|today|WAS|he|on|too|:))"
    r"|(?:he|they) (?:was|were) (?:not )?O\d$|WAS O\d$)"
)


class _Topic(Enum):
    OPEN = auto()
    RECORD = auto()
    EARLIER_DAY = auto()
    LATER_DAY = auto()


@dataclass(frozen=True)
class Remark:
    """What one sentence says that may be about the day asked for."""

    position: int
    sentence: Sentence
    clauses: list[tuple[str, list[Mention]]]
    is_firm: bool
    """It names the day, announces the answer, or picks up where the question broke off."""
    is_announced: bool
    follows_other_day: bool

    @property
    def mentions(self) -> list[Mention]:
        return [mention for _, found in self.clauses for mention in found]

    @property
    def looks_ahead(self) -> bool:
        return any(_LOOKS_AHEAD.search(text) or _CONCLUDES.match(text) for text, _ in self.clauses)

    @property
    def is_bare(self) -> bool:
        return any(_COMPLETES.match(text) for text, _ in self.clauses)


def remarks(sentences: Iterable[Sentence], day: int, first_blank: str) -> Iterator[Remark]:
    """`first_blank` is the kind of mention with which a direct answer to the question would open."""
    reader = _Reader(day, first_blank)
    for position, sentence in enumerate(sentences):
        if remark := reader.read(position, sentence):
            yield remark


class _Reader:
    def __init__(self, day: int, first_blank: str) -> None:
        self._asked, self._first_blank = day, first_blank
        self._last_day = day - 1
        self._topic = _Topic.OPEN
        self._firm = self._announced = self._left = False
        self._heads_list = self._led_on = self._owes_outcome = False

    def read(self, position: int, sentence: Sentence) -> Remark | None:
        self._begin(sentence)
        kept: list[tuple[str, list[Mention]]] = []
        left, firm = False, False
        for clause in sentence.clauses:
            self._follow(clause)
            if not clause.asserts:
                continue
            found = mentions(clause.text)
            if self._topic is _Topic.OPEN:
                kept.append((clause.text, found))
                if found:
                    left, firm, self._left = left or self._left, firm or self._firm, False
            elif found:
                self._owes_outcome = found[-1].kind != "O"
        remark = Remark(position, sentence, kept, firm, self._announced, left)
        says_something = any(mention.kind != "S" for mention in remark.mentions)
        self._end(sentence, says_something)
        return remark if remark.mentions else None

    def _begin(self, sentence: Sentence) -> None:
        in_list = self._heads_list and sentence.is_item
        if self._topic is _Topic.RECORD and not in_list and not self._owes_outcome:
            self._topic = _Topic.OPEN
        self._heads_list, self._owes_outcome = in_list, False
        opening = sentence.clauses[0].text if sentence.clauses else ""
        if opening.startswith(self._first_blank) and _COMPLETES.match(opening) and not in_list:
            if self._topic is _Topic.EARLIER_DAY and not self._led_on and self._first_blank == "F":
                self._topic = _Topic.OPEN
            self._firm = True
        elif self._topic is _Topic.EARLIER_DAY and _CONCLUDES.match(opening):
            self._topic = _Topic.OPEN

    def _follow(self, clause: Clause) -> None:
        days = [int(found[1] or self._last_day + 1) for found in _DAY.finditer(clause.text)]
        is_record = clause.asserts and _RECORD.search(clause.text)
        announces = clause.asserts and _ANNOUNCES.search(clause.text)
        if self._asked in days and not (is_record and len(days) > 1):
            self._topic, self._firm, self._last_day = _Topic.OPEN, True, self._asked
        elif not clause.asserts:
            return
        elif is_record and not _LOOKS_AHEAD.search(clause.text) and not announces:
            if self._topic is not _Topic.LATER_DAY:
                self._topic, self._firm = _Topic.RECORD, False
        elif days:
            self._topic = _Topic.EARLIER_DAY if days[-1] < self._asked else _Topic.LATER_DAY
            self._last_day, self._firm, self._announced, self._left = days[-1], False, False, True
        elif self._resumes(clause.text) or announces:
            self._topic = _Topic.OPEN
        if announces and self._topic is _Topic.OPEN:
            self._firm = self._announced = True

    def _resumes(self, clause: str) -> bool:
        if self._topic is _Topic.RECORD and _CONCLUDES.match(clause):
            return True
        return self._topic is not _Topic.LATER_DAY and bool(_LOOKS_AHEAD.search(clause))

    def _end(self, sentence: Sentence, says_something: bool) -> None:
        self._led_on = sentence.leads_on
        if sentence.text.endswith(":") and self._topic is not _Topic.OPEN:
            self._heads_list = True
        if says_something:
            self._last_day = self._asked
        if says_something or not sentence.leads_on:
            self._firm = self._announced = False
