"""What the rules make of one part of one reply."""

from typing import NamedTuple

Span = tuple[int, int]


class Finding(NamedTuple):
    correct: bool
    sure: bool
    span: Span | None = None  # The words that decided, in code points of the reply.
    value: str | None = None  # The answer given, written alike however the reply spelt it.


class Findings(NamedTuple):
    parts: list[Finding]
    refused: bool
