"""Findings: sentences that say only what the data supports."""

from dataclasses import dataclass
from typing import Literal

MAX_DESCRIBED_MODELS = 3

Tone = Literal["good", "bad", "open", "plain"]


@dataclass(frozen=True)
class Finding:
    """A plain sentence, and the numbers behind it. `open` marks what the data cannot settle."""

    claim: str
    evidence: str = ""
    tone: Tone = "plain"

    def __str__(self) -> str:
        return f"{self.claim} {self.evidence}".rstrip()


def tone_of(good: bool, bad: bool) -> Tone:
    if good and bad:
        return "plain"
    return "good" if good else "bad" if bad else "open"
