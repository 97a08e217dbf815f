"""How many rows, replies and characters a report may show."""

from dataclasses import astuple, dataclass
from typing import Self

from windvane.report.model import SHOWN_QUESTIONS


@dataclass(frozen=True)
class SizeLimits:
    """Every list in a report is cut to one of these, so halving them shrinks any report."""

    rows: int = 200  # Of a table.
    models: int = 16  # Whose replies are shown.
    questions: int = SHOWN_QUESTIONS
    replies: int = 40  # Of one model to one question.
    characters: int = 6_000  # Of one reply or prompt.
    study_bytes: int = 2_000_000

    def halved(self) -> Self:
        return type(self)(*(max(1, amount // 2) for amount in astuple(self)))
