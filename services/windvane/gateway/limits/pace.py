"""Finding a limit that nobody stated, from a model's 429s. Pure: the caller passes the time."""

from bisect import bisect
from collections import deque

from windvane.gateway.limits.noise import Noise

LONGEST_WAIT_S = 90  # Longer than any limit by the minute asks for. Past it, callers are sent away.
_LONGEST_PAUSE_S = 600  # Then one look is worth it: a person may have raised the limit.

_OPENING_CALLS = 16  # After a quiet spell, these go first, and the rest see how they fare.
_OPENING_S = 0.15
_QUIET_S = 10

_REPLIES = 30
_REFUSALS = 3  # Among the last replies. Fewer than these are left to the retries.
_FLOOD = 10

_MARGIN = 0.95
_LONGEST_CYCLE_S = 16
_NOISY_CYCLE_S = 0.3  # Where refusals are taken for chance, the ceiling means little.
_CATCH_UP_S = 0.02
_MEASURED_S = 1
_MEASURED_CALLS = 5
_GUESS = 4  # Calls a second, where too few were accepted to measure.
_LONG_HINT_S = 2


class Pace:
    """Slows down to just under the rate that was accepted, then feels its way up, as TCP's CUBIC does.

    Each replica does so for its own calls, and together they settle under the limit.
    """

    def __init__(self) -> None:
        self.paused_until = 0.0
        self._next_at = 0.0
        self._opened_at = 0.0
        self._opening_calls = 0
        self._sent_at: deque[float] = deque(maxlen=4000)  # Of the calls that were not refused, so far.
        self._refused: deque[bool] = deque(maxlen=_REPLIES)
        self._refused_share = 0.0  # A moving average over about a hundred replies.
        self._refused_in_a_row = 0
        self._noise = Noise(_REPLIES)
        self._pause_s = 0.0
        self._ceiling: float | None = None  # Calls a second, as measured at the last cut.
        self._cycle_s = 1.0  # The time to climb back to the ceiling. It grows as cuts agree with each other.
        self._cut_at = 0.0
        self._since_cut = 0
        self._floor = 0.0

    def wait_s(self, now: float) -> float:
        opening_ends = self._opened_at + _OPENING_S if self._opening_calls <= 0 else 0
        return max(self._next_at, self.paused_until, opening_ends) - now

    def sent(self, now: float) -> None:
        if not self._sent_at or now - self._sent_at[-1] > _QUIET_S:
            self._opened_at, self._opening_calls = now, _OPENING_CALLS
        self._opening_calls -= 1
        self._sent_at.append(now)
        if self._ceiling:
            self._next_at = max(self._next_at, now - _CATCH_UP_S) + 1 / self._rate(self._ceiling)

    def accepted(self, sent_at: float) -> None:
        self._opening_calls += 2
        self._refused_share *= 0.99
        if sent_at > self._cut_at:
            self._refused.append(False)
            self._noise.replied(refused=False)
            self._refused_in_a_row, self._pause_s = 0, 0
            self._since_cut += 1

    def refused(self, sent_at: float, now: float, hint_s: float | None) -> None:
        self._refused_share += 0.01 * (1 - self._refused_share)
        if sent_at in self._sent_at:
            self._sent_at.remove(sent_at)
        if sent_at <= self._cut_at:
            # It left before the last cut, so it is no reason for another. It may correct a first measure.
            if self._ceiling and not self._since_cut and not self._floor:
                self._ceiling = min(self._ceiling, self._measure(self._cut_at) or _GUESS)
            return
        by_chance = self._refused_share < self._noise.tolerated_share
        self._refused_in_a_row += not by_chance
        if self._refused_in_a_row >= _REFUSALS or _LONG_HINT_S < (hint_s or 0) <= LONGEST_WAIT_S:
            self._pause(now, hint_s)
        if by_chance:
            return
        if self._ceiling and not self._since_cut:
            return  # The provider's window has not opened again, so the new rate is still untried.
        self._refused.append(True)
        self._noise.replied(refused=True)
        # A cut needs a second's calls to measure, unless it is plain that nearly all are being refused.
        measurable = now - max(self._cut_at, self._opened_at) >= _MEASURED_S
        flooding = self._ceiling is None and sum(list(self._refused)[-_FLOOD - 2 :]) >= _FLOOD
        if flooding or (measurable and sum(self._refused) >= _REFUSALS):
            self._cut(now)

    def _pause(self, now: float, hint_s: float | None) -> None:
        if hint_s is not None:
            self._pause_s = min(hint_s, _LONGEST_PAUSE_S)
        elif now >= self.paused_until:
            self._pause_s = min(2 * self._pause_s or 0.05, _LONG_HINT_S)
        self.paused_until = max(self.paused_until, now + self._pause_s)

    def _rate(self, ceiling: float) -> float:
        progress = self._since_cut / max(self._cycle_s * ceiling, 1)
        return ceiling * (_MARGIN + (1 - _MARGIN) * progress**3)

    def _cut(self, now: float) -> None:
        measured = self._measure(now)
        before, ceiling = self._ceiling or 0, measured or _GUESS
        if before and measured:
            self._noise.slowed_down(measured)
        if before:
            # Refusals that have another cause than our rate would drive it towards nothing. So it stays
            # above half of what has been accepted, for as long as most calls are.
            self._floor = max(self._floor * (0.7 if self._refused_share > 0.5 else 1), ceiling / 2)
            ceiling = max(ceiling, self._floor)
        agrees = 0.8 * before < ceiling < 1.25 * before
        self._cycle_s = min(4 * self._cycle_s, _LONGEST_CYCLE_S) if agrees else max(self._cycle_s / 2, 1)
        if self._noise.tolerated_share:
            self._cycle_s = _NOISY_CYCLE_S
        self._ceiling, self._cut_at, self._since_cut = ceiling, now, 0
        self._refused.clear()

    def _measure(self, now: float) -> float | None:
        """Calls accepted a second: lately, or over the provider's whole window if it names a long one."""
        times = list(self._sent_at)
        minute = times[bisect(times, now - 60) : bisect(times, now)]
        if len(minute) < _MEASURED_CALLS:
            return None
        if self._pause_s > _LONG_HINT_S:
            return len(minute) / min(now - minute[0] + self._pause_s, 60)
        lately = minute[min(bisect(minute, now - _MEASURED_S), len(minute) - _MEASURED_CALLS) :]
        return len(lately) / max(now - lately[0], _MEASURED_S)
