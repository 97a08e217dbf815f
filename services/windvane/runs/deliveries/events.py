"""What is delivered, and the two ways in which a delivery can fail."""

import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from windvane.report.model import Report
from windvane_api.runs import Run

_MINUTE_S, _HOUR_S = 60, 3_600
# The schedule that Standard Webhooks suggests. It spans three days.
_GAPS_S = (5, 5 * _MINUTE_S, 30 * _MINUTE_S, *(hours * _HOUR_S for hours in (2, 5, 10, 14, 20, 24)))


@dataclass(frozen=True, kw_only=True)
class Event:
    """A run has ended or paused."""

    id: str
    """The same in every attempt, so that a receiver can tell a repeat."""
    occurred_at: datetime
    run: Run
    report: Callable[[], Awaitable[Report | None]]
    """Loads what the run found, if it has a result."""


class Destination(Protocol):
    async def send(self, event: Event) -> None:
        """Raises `RetryLater` or `GiveUp`. Sending an event twice does no harm."""


class RetryLater(Exception):  # noqa: N818
    """The destination did not take the event, but may later. The message holds no secret."""

    def __init__(self, reason: str, after_s: float | None = None) -> None:
        super().__init__(reason)
        self.after_s = after_s


class GiveUp(Exception):  # noqa: N818
    """The destination will never take the event. The message holds no secret."""


def retry_gap_s(failures: int, after_s: float | None = None) -> float | None:
    """How long to wait after so many failures, from 1. None once it is time to stop."""
    if failures > len(_GAPS_S):
        return None
    gap_s = max(_GAPS_S[failures - 1], min(after_s or 0, _GAPS_S[-1]))
    return gap_s * random.uniform(1, 1.2)  # Deliveries that failed together should not return together.
