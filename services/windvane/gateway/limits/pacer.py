"""One replica's side of a model's learnt rate: when its next call may go, and what it has to report."""

from collections import deque
from math import inf, log2

from windvane.gateway.limits.adaptive_rate import LEASE_S, MAX_BACKOFF_S, PERIOD_S, LearntRate

FORGET_S = 120  # After its last 429, a replica keeps to the learnt rate for this long.
_IDLE_S = 10
_FIRST_CALLS = 4  # After an idle spell these go at once, and their number doubles with each `LEASE_S`.


class Pacer:
    """Pure: the caller passes its own clock's time, and calls `exchange` whenever `has_news` is set."""

    def __init__(self) -> None:
        self.has_news = False
        self.paused_until = 0.0
        self._limited_until = -inf
        self._started_at = self._sent_at = -inf
        self._started_calls = 0
        self._unleased: deque[float] = deque()  # When the last period's calls were sent.
        self._clock_offset_s = 0.0  # From ours to the shared one, on which the moments are.
        self._moments: deque[float] = deque()
        self._wanted = 0
        self._unused: list[float] = []
        self._throttled: list[tuple[float | None, float]] = []
        self._throttled_at = -inf

    def wait_s(self, now: float, waiting: int) -> float:
        """Until the next call may go. Infinite until an exchange has brought its moment."""
        if now < self.paused_until:
            return self.paused_until - now
        if now > self._limited_until:
            if now - self._sent_at > _IDLE_S:
                self._started_at, self._started_calls = now, 0
            return self._started_at + LEASE_S * log2(max((self._started_calls + 1) / _FIRST_CALLS, 1)) - now
        now += self._clock_offset_s
        while self._moments and self._moments[0] < now - 2 * LEASE_S:
            self._unused.append(self._moments.popleft())
        if self._moments:
            return self._moments[0] - now
        self._wanted, self.has_news = waiting, True
        return inf

    def sent(self, now: float) -> float | None:
        """Returns the moment that the call has used, if it needed one."""
        self._sent_at = now
        self._started_calls += 1
        if now <= self._limited_until:
            return self._moments.popleft()
        self._unleased.append(now)
        while self._unleased[0] < now - PERIOD_S:
            self._unleased.popleft()
        return None

    def throttled(self, moment: float | None, now: float, retry_after_s: float | None) -> None:
        """A lone 429 is left to the retries."""
        if now - self._throttled_at < FORGET_S or (retry_after_s or 0) > MAX_BACKOFF_S:
            self._limited_until, self.has_news = now + FORGET_S, True
        else:
            self._throttled.clear()
        self._throttled.append((moment, retry_after_s or 0))
        self._throttled_at = now

    def exchange(self, rate: LearntRate, shared_now: float, now: float) -> None:
        """Tell the shared rate how our calls fared, and take the next moments from it."""
        self._clock_offset_s = shared_now - now
        refused = sum(moment is None for moment, _ in self._throttled)
        if self._unleased or refused or not rate.per_second:
            rate.add_burst(len(self._unleased) - refused)
        for moment in self._unused:
            rate.give_back(moment)
        for throttled, retry_after_s in self._throttled:
            rate.throttled(throttled, shared_now, retry_after_s)
        if rate.paused_until > shared_now:
            self._moments.clear()
        self._moments += rate.lease(shared_now, self._wanted) if self._wanted else ()
        resumes_at = rate.next_at if self._wanted and not self._moments else rate.paused_until
        self.paused_until = resumes_at - self._clock_offset_s
        self._unleased, self._unused, self._throttled = deque(), [], []
        self._wanted, self.has_news = 0, False
