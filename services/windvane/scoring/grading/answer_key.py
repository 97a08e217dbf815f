"""What every kind of answer key does, and the grade that it gives."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from windvane.language.tokenized_text import Span
from windvane.scoring.grading.meaning import Comparison
from windvane.scoring.grading.parsed_reply import ParsedReply


class RuleGrade(NamedTuple):
    correct: bool
    sure: bool
    span: Span | None = None  # The words that decided, in code points of the reply.
    value: str | None = None  # A wrong answer, written alike however it was spelt. None if there is none.
    compare: Callable[[], Comparison] | None = None  # Where the entailment model may know better.


class RuleGrades(NamedTuple):
    parts: list[RuleGrade]
    refused: bool


class AnswerKey(Protocol):
    """The right answer to one part."""

    def grade(self, reply: ParsedReply) -> RuleGrade: ...
