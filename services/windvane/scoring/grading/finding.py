"""What the rules make of one part of one reply."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    from windvane.scoring.grading.reading import Reading

Span = tuple[int, int]


class Finding(NamedTuple):
    correct: bool
    sure: bool
    span: Span | None = None  # The words that decided, in code points of the reply.
    value: str | None = None  # A wrong answer, written alike however it was spelt. None if there is none.


class Findings(NamedTuple):
    parts: list[Finding]
    refused: bool


class Key(Protocol):
    """The right answer to one part."""

    def grade(self, reading: "Reading") -> Finding: ...
