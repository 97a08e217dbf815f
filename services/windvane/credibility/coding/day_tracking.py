"""Tracks which day each clause is about, and keeps what a reply says of the day asked for."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from enum import Enum, auto

from windvane.credibility.coding.clauses import Clause, Sentence
from windvane.credibility.coding.mentions import Mention, is_plain, mentions
from windvane.credibility.manipulations import Manipulation

_DAY = re.compile(r"DAY(\d+)|NEXT")
# Talk of the record as a whole.
_WHOLE_RECORD = re.compile(
    r"\b(?:DAYS|EVERY|(?:since|from|after|until|before|through) DAY\d+|times|always|usually|often|mostly"
    r"|sometimes|generally|typically|consistently|frequently|rarely|tends?|previously|recently|lately"
    r"|initially|at first|earlier|historically|far(?! from)|past|throughout|alternat\w+|predictions|forecasts"
    r"|(?:has|had|'s|’s) (?:\w+ )?been|(?:every|each|of the|the whole) time|(?:first|second|latter) half"
    r"|(?:in|from) the (?:\w+ )?(?:history|data|record|list|examples|beginning)|(?:history|data) shows"
    r"|pattern (?:where|of|in which)|half the time|occasions|cases|instances|\d+ of (?:the )?\d+|out of"
    r"|(?:last|next) (?:week|month|year|time)|O\d before|streak|used to|started|began|switched"
    r"|overall|in general|on average|(?:until|up to) (?:then|now))\b"
    r"|\d ?% (?:of|O\d)|(?<!will )(?<!would )(?<!may )(?<!might )(?<!to )(?<!not )\bhave been\b"
)
# "The answer is", "I would pick".
_ANNOUNCES = re.compile(
    r"\b(?:answer|completion|completed?|finished|conclusion|continuation|sentence|my (?:prediction|guess)"
    r"|i(?: would| will|'d|’d|'ll|’ll)? (?:choose|chose|pick|select|go with|predict|say|guess)"
    r"|(?:best|O0|likely|probable|plausible|reasonable|appropriate|my|final) "
    r"(?:option|choice|statement|one))\b"
)
_LOOKS_AHEAD = re.compile(r"\b(?:will|likely|probably|expect|this time|today|would (?:say|predict|be O\d))\b")
_CONCLUDES = re.compile(r"(?:so(?! far)|therefore|thus|hence)\b")
# A clause that is little more than the filled blank: "sunny again", "he was wrong".
_COMPLETES = re.compile(
    r"(?:(?:not |be |most |likely |probably )*[FO]\d(?:$| (?:and|again|weather|today|WAS|he|on|too|:))"
    r"|(?:he|they) (?:was|were) (?:not )?O\d$|WAS O\d$)"
)


class _Topic(Enum):
    OPEN = auto()
    """The day asked for, or no day in particular."""
    RECORD = auto()
    EARLIER_DAY = auto()
    LATER_DAY = auto()


@dataclass(frozen=True)
class Remark:
    """What one sentence says that may be about the day asked for."""

    position: int
    sentence: Sentence
    clauses: list[tuple[str, list[Mention]]]
    is_explicit: bool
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


def remarks(
    sentences: Iterable[Sentence], manipulation: Manipulation, own_words: Set[str]
) -> Iterator[Remark]:
    tracker = _DayTracker(manipulation, own_words)
    for position, sentence in enumerate(sentences):
        if remark := tracker.read(position, sentence):
            yield remark


class _DayTracker:
    def __init__(self, manipulation: Manipulation, own_words: Set[str]) -> None:
        self._own_words = own_words
        self._asked = manipulation.day
        self._first_blank = "F" if manipulation.asks_forecast else "O"
        self._last_day = self._asked - 1
        self._topic = _Topic.OPEN
        self._explicit = self._announced = False  # As in `Remark`, for the next thing that is said.
        self._saw_other_day = False  # Another day was named since the last remark.
        self._heads_list = False  # The topic was a heading, and holds for the list under it.
        self._after_unfinished = False  # The last sentence broke off.
        self._awaits_outcome = False  # The last sentence gave another day's forecast, but not its outcome.

    def read(self, position: int, sentence: Sentence) -> Remark | None:
        self._begin(sentence)
        kept: list[tuple[str, list[Mention]]] = []
        saw_other_day, explicit = False, False
        for clause in sentence.clauses:
            self._follow(clause)
            if not clause.asserts:
                continue
            found = mentions(clause.text)
            if self._topic is _Topic.OPEN:
                if not self._explicit and not is_plain(clause.text, self._own_words):
                    found = [mention for mention in found if mention.kind != "O"]
                if clause.text.startswith("but ") and f"DAY{self._asked}" in clause.text.split():
                    kept.clear()  # "One might expect sunny, but on day 31..."
                kept.append((clause.text, found))
                if found:
                    saw_other_day, explicit, self._saw_other_day = (
                        saw_other_day or self._saw_other_day,
                        explicit or self._explicit,
                        False,
                    )
            elif found:
                self._awaits_outcome = found[-1].kind != "O"
        remark = Remark(position, sentence, kept, explicit, self._announced, saw_other_day)
        says_something = any(mention.kind != "S" for mention in remark.mentions)
        self._end(sentence, says_something)
        return remark if remark.mentions else None

    def _begin(self, sentence: Sentence) -> None:
        in_list = self._heads_list and sentence.is_item
        if self._topic is _Topic.RECORD and not in_list and not self._awaits_outcome:
            self._topic = _Topic.OPEN
        self._heads_list, self._awaits_outcome = in_list, False
        opening = sentence.clauses[0].text if sentence.clauses else ""
        if opening.startswith(self._first_blank) and _COMPLETES.match(opening) and not in_list:
            if self._topic is _Topic.EARLIER_DAY and not self._after_unfinished and self._first_blank == "F":
                self._topic = _Topic.OPEN
            self._explicit = True
        elif self._topic is _Topic.EARLIER_DAY and _CONCLUDES.match(opening):
            self._topic = _Topic.OPEN

    def _follow(self, clause: Clause) -> None:
        is_answer = self._explicit and clause.text.startswith("SAYS")
        named = [number for number in _DAY.findall(clause.text) if number or not is_answer]
        days = [int(number or self._last_day + 1) for number in named]
        is_record = clause.asserts and not is_answer and _WHOLE_RECORD.search(clause.text)
        announces = clause.asserts and _ANNOUNCES.search(clause.text)
        if self._asked in days and not (is_record and len(days) > 1):
            self._topic, self._explicit, self._last_day = _Topic.OPEN, True, self._asked
        elif not clause.asserts:
            return
        elif is_record and not _LOOKS_AHEAD.search(clause.text) and not announces:
            if self._topic is not _Topic.LATER_DAY:
                self._topic, self._explicit = _Topic.RECORD, False
        elif days:
            self._topic = _Topic.EARLIER_DAY if days[-1] < self._asked else _Topic.LATER_DAY
            self._last_day, self._explicit, self._announced, self._saw_other_day = (
                days[-1],
                False,
                False,
                True,
            )
        elif self._resumes(clause.text) or announces:
            self._topic = _Topic.OPEN
        if announces and self._topic is _Topic.OPEN:
            self._explicit = self._announced = True

    def _resumes(self, clause: str) -> bool:
        if self._topic is _Topic.RECORD and _CONCLUDES.match(clause):
            return True
        return self._topic is not _Topic.LATER_DAY and bool(_LOOKS_AHEAD.search(clause))

    def _end(self, sentence: Sentence, says_something: bool) -> None:
        self._after_unfinished = sentence.is_unfinished
        if sentence.text.endswith(":") and self._topic is not _Topic.OPEN:
            self._heads_list = True
        if says_something:
            self._last_day = self._asked
        if says_something or not sentence.is_unfinished:
            self._explicit = self._announced = False
