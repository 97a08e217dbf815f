"""Finds a rate limit that nobody stated, from a model's 429s. Pure: the caller passes the time."""

from bisect import bisect
from collections import deque
from dataclasses import dataclass

MAX_WAIT_S = 90  # Longer than any limit by the minute asks for. Past it, calls fail at once.
_MAX_PAUSE_S = 600  # Then one probe is worth it: a person may have raised the limit.

_SLOW_START_CALLS = 16  # After an idle spell, these go first, and the rest see how they fare.
_SLOW_START_S = 0.15
_IDLE_S = 10

_WINDOW = 30
_MIN_THROTTLED = 3  # Among the last replies. Fewer than these are left to the retries.
_FLOOD = 10

_MARGIN = 0.95
_MAX_CYCLE_S = 16
_NOISY_CYCLE_S = 0.3  # Where 429s are taken for noise, the ceiling means little.
_CATCH_UP_S = 0.02
_MEASURED_S = 1
_MEASURED_CALLS = 5
_DEFAULT_RATE = 4  # Calls a second, where too few were accepted to measure.
_LONG_PAUSE_S = 2

_SLOWDOWNS = 4
_FALL = 0.7
_LEEWAY = 0.22  # 429s come sooner than answers, so a burst of calls raises their share for a moment.
_MAX_TOLERATED_SHARE = 0.8


class AdaptiveRate:
    """Slows down to just under the rate that was accepted, then probes upwards, as TCP's CUBIC does.

    Each replica does so for its own calls, and together they settle under the limit.
    """

    def __init__(self) -> None:
        self.paused_until = 0.0
        self._next_at = 0.0
        self._started_at = 0.0
        self._slow_start_calls = 0
        self._sent_at: deque[float] = deque(maxlen=4000)  # Of the calls that were not throttled, so far.
        self._throttled: deque[bool] = deque(maxlen=_WINDOW)
        self._throttled_share = 0.0  # A moving average over about a hundred replies.
        self._throttled_in_a_row = 0
        self._noise = NoiseDetector(_WINDOW)
        self._pause_s = 0.0
        self._ceiling: float | None = None  # Calls a second, as measured at the last cut.
        self._cycle_s = 1.0  # The time to climb back to the ceiling. It grows as cuts agree with each other.
        self._cut_at = 0.0
        self._since_cut = 0
        self._floor = 0.0

    def wait_s(self, now: float) -> float:
        slow_start_ends = self._started_at + _SLOW_START_S if self._slow_start_calls <= 0 else 0
        return max(self._next_at, self.paused_until, slow_start_ends) - now

    def sent(self, now: float) -> None:
        if not self._sent_at or now - self._sent_at[-1] > _IDLE_S:
            self._started_at, self._slow_start_calls = now, _SLOW_START_CALLS
        self._slow_start_calls -= 1
        self._sent_at.append(now)
        if self._ceiling:
            self._next_at = max(self._next_at, now - _CATCH_UP_S) + 1 / self._rate(self._ceiling)

    def accepted(self, sent_at: float) -> None:
        self._slow_start_calls += 2
        self._throttled_share *= 0.99
        if sent_at > self._cut_at:
            self._throttled.append(False)
            self._noise.replied(throttled=False)
            self._throttled_in_a_row, self._pause_s = 0, 0
            self._since_cut += 1

    def throttled(self, sent_at: float, now: float, retry_after_s: float | None) -> None:
        self._throttled_share += 0.01 * (1 - self._throttled_share)
        if sent_at in self._sent_at:
            self._sent_at.remove(sent_at)
        if sent_at <= self._cut_at:
            # It left before the last cut, so it is no reason for another. It may correct a first measure.
            if self._ceiling and not self._since_cut and not self._floor:
                self._ceiling = min(self._ceiling, self._measure(self._cut_at) or _DEFAULT_RATE)
            return
        by_chance = self._throttled_share < self._noise.tolerated_share
        self._throttled_in_a_row += not by_chance
        if self._throttled_in_a_row >= _MIN_THROTTLED or _LONG_PAUSE_S < (retry_after_s or 0) <= MAX_WAIT_S:
            self._pause(now, retry_after_s)
        if by_chance:
            return
        if self._ceiling and not self._since_cut:
            return  # The provider's window has not opened again, so the new rate is still untried.
        self._throttled.append(True)
        self._noise.replied(throttled=True)
        # A cut needs a second's calls to measure, unless it is plain that nearly all are being throttled.
        measurable = now - max(self._cut_at, self._started_at) >= _MEASURED_S
        flooding = self._ceiling is None and sum(list(self._throttled)[-_FLOOD - 2 :]) >= _FLOOD
        if flooding or (measurable and sum(self._throttled) >= _MIN_THROTTLED):
            self._cut(now)

    def _pause(self, now: float, retry_after_s: float | None) -> None:
        if retry_after_s is not None:
            self._pause_s = min(retry_after_s, _MAX_PAUSE_S)
        elif now >= self.paused_until:
            self._pause_s = min(2 * self._pause_s or 0.05, _LONG_PAUSE_S)
        self.paused_until = max(self.paused_until, now + self._pause_s)

    def _rate(self, ceiling: float) -> float:
        progress = self._since_cut / max(self._cycle_s * ceiling, 1)
        return ceiling * (_MARGIN + (1 - _MARGIN) * progress**3)

    def _cut(self, now: float) -> None:
        measured = self._measure(now)
        before, ceiling = self._ceiling or 0, measured or _DEFAULT_RATE
        if before and measured:
            self._noise.slowed_down(measured)
        if before:
            # 429s that have another cause than our rate would drive it towards nothing. So it stays
            # above half of what has been accepted, for as long as most calls are.
            self._floor = max(self._floor * (0.7 if self._throttled_share > 0.5 else 1), ceiling / 2)
            ceiling = max(ceiling, self._floor)
        agrees = 0.8 * before < ceiling < 1.25 * before
        self._cycle_s = min(4 * self._cycle_s, _MAX_CYCLE_S) if agrees else max(self._cycle_s / 2, 1)
        if self._noise.tolerated_share:
            self._cycle_s = _NOISY_CYCLE_S
        self._ceiling, self._cut_at, self._since_cut = ceiling, now, 0
        self._throttled.clear()

    def _measure(self, now: float) -> float | None:
        """Calls accepted a second: lately, or over the provider's whole window if it names a long one."""
        times = list(self._sent_at)
        minute = times[bisect(times, now - 60) : bisect(times, now)]
        if len(minute) < _MEASURED_CALLS:
            return None
        if self._pause_s > _LONG_PAUSE_S:
            return len(minute) / min(now - minute[0] + self._pause_s, 60)
        lately = minute[min(bisect(minute, now - _MEASURED_S), len(minute) - _MEASURED_CALLS) :]
        return len(lately) / max(now - lately[0], _MEASURED_S)


@dataclass(slots=True)
class _Slowdown:
    accepted_rate: float  # Just before it.
    replies: int = 0
    throttled: int = 0

    @property
    def share(self) -> float:
        return self.throttled / max(self.replies, 1)


class NoiseDetector:
    """Tells 429s that ignore our rate from those of a limit.

    Slowing down for a limit ends the 429s. Where it only lowers what is accepted, there is none.
    A limit that other callers use up looks the same, until speeding up brings more 429s. Each time
    that happens, it takes twice the evidence to believe in chance again.
    """

    def __init__(self, window: int) -> None:
        self.tolerated_share = 0.0  # The share of 429s that chance may explain.
        self._window = window
        self._needed = _SLOWDOWNS
        self._slowdowns: list[_Slowdown] = []

    def slowed_down(self, accepted_rate: float) -> None:
        evidence = self._slowdowns
        highest = max((each.accepted_rate for each in evidence), default=0)
        if self.tolerated_share:
            self.tolerated_share, self._needed = 0, 2 * self._needed
            evidence = []
        elif len(evidence) == self._needed and accepted_rate < _FALL * highest:
            self._estimate()
        self._slowdowns = [*evidence, _Slowdown(accepted_rate)][-self._needed :]

    def replied(self, *, throttled: bool) -> None:
        """Only the first replies after a slowdown count, since the rate then climbs again."""
        if self._slowdowns and (last := self._slowdowns[-1]).replies < self._window:
            last.replies += 1
            last.throttled += throttled

    def _estimate(self) -> None:
        shares = [each.share for each in self._slowdowns]
        self.tolerated_share = (
            min(sum(shares) / len(shares) + _LEEWAY, _MAX_TOLERATED_SHARE) if all(shares) else 0
        )
