"""One replica's side of a model's learnt rate: when its next call may go, and what it has to report."""

from collections import deque
from math import inf, log

from windvane.gateway.limits.adaptive_rate import LEASE_S, MAX_BACKOFF_S, PERIOD_S, LearntRate

FORGET_S = 120  # After the last 429, replicas keep to the learnt rate for this long.
_IDLE_S = 10
# After an idle spell a few calls go at once, and then their number doubles again and again. All that is sent
# between the first 429 and its arrival is refused too, so the more replicas there are, the longer that takes.
_FIRST_CALLS, _DOUBLING_S, _MAX_DOUBLING_S = 4, 0.05, 0.3


class Pacer:
    """Pure: the caller passes its own clock's time, and calls `exchange` whenever `has_news` is set."""

    def __init__(self) -> None:
        self.has_news = False
        self.paused_until = 0.0
        self._limited_until = -inf
        self._sent_at = self._next_at = -inf
        self._started_calls = 0
        self._replicas = 1
        self._unleased: deque[float] = deque()  # When the last period's calls were sent.
        self._clock_offset_s = 0.0  # From ours to the shared one, on which the moments are.
        self._moments: deque[float] = deque()
        self._wanted = 0
        self._unused: list[float] = []
        self._throttled: list[tuple[float | None, float]] = []
        self._throttled_at = -inf

    def wait_s(self, now: float, waiting: int, replicas: int) -> float:
        """Until the next call may go. Infinite until an exchange has brought its moment."""
        if now < self.paused_until:
            return self.paused_until - now
        if now > self._limited_until:
            if now - self._sent_at > _IDLE_S:
                self._started_calls = 0
            self._replicas = replicas
            return 0 if self._started_calls * replicas < _FIRST_CALLS else self._next_at - now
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
        if now <= self._limited_until:
            self._started_calls = 0  # Once the limit is forgotten, calls start slowly again.
            return self._moments.popleft()
        self._started_calls += 1
        # A process that was held up makes up for little of that time.
        gap_s = min(_DOUBLING_S * self._replicas, _MAX_DOUBLING_S) / log(2) / self._started_calls
        self._next_at = (
            max(self._next_at if self._started_calls > _FIRST_CALLS else now, now - _DOUBLING_S / 4) + gap_s
        )
        self._unleased.append(now)
        while self._unleased[0] < now - PERIOD_S:
            self._unleased.popleft()
        return None

    def throttled(self, moment: float | None, now: float, retry_after_s: float | None) -> None:
        """A lone 429 is left to the retries, unless other replicas may have had theirs."""
        if self._replicas > 1 or now - self._throttled_at < FORGET_S or (retry_after_s or 0) > MAX_BACKOFF_S:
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
        self._limited_until = max(self._limited_until, rate.cut_at - self._clock_offset_s + FORGET_S)
        if rate.paused_until > shared_now:
            self._moments.clear()
        self._moments += rate.lease(shared_now, self._wanted) if self._wanted else ()
        resumes_at = rate.next_at if self._wanted and not self._moments else rate.paused_until
        self.paused_until = resumes_at - self._clock_offset_s
        self._unleased, self._unused, self._throttled = deque(), [], []
        self._wanted, self.has_news = 0, False
