"""Finds a rate limit that nobody stated, from a model's 429s. Pure: the caller passes the time.

The replicas share one `LearntRate`, which hands out the moments at which calls may be sent.
"""

from math import sqrt

from msgspec import Struct, field

MAX_WAIT_S = 90  # Longer than any limit by the minute asks for. Past it, calls fail at once.
LEASE_S = 0.05  # How far ahead moments are handed out, and how far behind.
MAX_BACKOFF_S = 2  # A shorter Retry-After holds back only the call that got it.
_MAX_PAUSE_S = 600  # Then one probe is worth it: a person may have raised the limit.

PERIOD_S, _PERIOD_CALLS = 1, 10  # The least that a rate is measured over.
_MARGIN, _MARGIN_IN_DOUBT = 0.96, 0.8
_MIN_GROWTH, _GROWTH_IN_DOUBT = 0.002, 0.03


class _Calls(Struct):
    sent: int = 0
    throttled: int = 0


class LearntRate(Struct):
    """Slows down to just under what was accepted. Then each period adds twice as much as the one before.

    If 429s come below what was accepted before, it slows down much further. That ends those of a limit. Those
    that remain are taken for noise, and only a higher share than theirs brings the next cut.
    """

    ceiling: float = 0  # Calls a second that were accepted.
    per_second: float = 0
    growth: float = 0
    next_at: float = 0
    paused_until: float = 0
    began: float = 0  # The first moment of the period.
    cut_at: float = 0  # A 429 for an earlier moment is no reason for another cut.
    period: _Calls = field(default_factory=_Calls)
    probes: int = 0  # Set while a period opens with one call alone, to see whether the provider takes any.
    burst: int | None = 0  # What it took before the first 429s. None once a period has been measured.
    findings: int = 0  # How often the limit has been located.
    in_doubt: bool = False  # Whether the 429s depend on the rate at all.
    noise: _Calls = field(default_factory=_Calls)  # Those sent in doubt.

    def add_burst(self, accepted: int) -> None:
        """A replica's calls from before it knew of a limit. Their sum is the first guess."""
        if self.burst is not None:
            self.burst += accepted
            self._start_from(max(self.burst, _PERIOD_CALLS / _MARGIN_IN_DOUBT), in_doubt=False)
            # The fewer calls, the less they say.
            self.growth = max(min(_MARGIN_IN_DOUBT * _PERIOD_CALLS / max(self.burst, 1), 1) ** 2, _MIN_GROWTH)

    def lease(self, now: float, wanted: int) -> list[float]:
        """The next moments. If there are none, ask again at `next_at`."""
        if self.next_at > now and (self.probes or self.paused_until > now):
            return []
        self.next_at = max(self.next_at, now - LEASE_S)
        self._review()
        if not self.period.sent:
            self.began = self.next_at = max(self.next_at, now) if self.probes else self.next_at
            if self.probes:
                self.period.sent, self.next_at = 1, self.began + max(1 / self.per_second, LEASE_S)
                return [self.began]
        elif self.period.sent > _PERIOD_CALLS / 3:
            self.probes = 0
        count = min(wanted, max(1, int((now + LEASE_S - self.next_at) * self.per_second)))
        moments = [self.next_at + each / self.per_second for each in range(count)]
        self.period.sent += count
        self.next_at += count / self.per_second
        return moments

    def give_back(self, moment: float) -> None:
        if moment == self.began:
            self.period = _Calls()
        elif moment > self.began and self.period.sent:
            self.period.sent -= 1

    def throttled(self, moment: float | None, now: float, retry_after_s: float) -> None:
        """`moment` is None for a call that had no lease."""
        pause_s = retry_after_s if MAX_BACKOFF_S < retry_after_s <= MAX_WAIT_S else 0
        if moment == self.began:
            self.probes += 1
            pause_s = max(pause_s, min(LEASE_S * 2 ** min(self.probes - 1, 10), MAX_BACKOFF_S))
            if self.probes > 2 and retry_after_s > MAX_WAIT_S:  # Before that, one prompt may be at fault.
                pause_s = min(retry_after_s, _MAX_PAUSE_S)
        elif moment and moment > self.cut_at:
            self.period.throttled += 1
        if pause_s:
            self.paused_until = max(self.paused_until, now + pause_s)
            self.began = self.cut_at = self.next_at = max(self.next_at, self.paused_until)
            self.period = _Calls()

    def _review(self) -> None:
        """End the period, if it has shown enough."""
        sent, throttled, seconds = self.period.sent, self.period.throttled, self.next_at - self.began
        is_whole, is_under = seconds >= PERIOD_S and sent >= _PERIOD_CALLS, self.per_second <= self.ceiling
        if is_whole and is_under and self.in_doubt:
            self.noise = _Calls(self.noise.sent + sent, self.noise.throttled + throttled)
        # At a call or two a second, a cut is too coarse for what remains to be called noise.
        noise = self.noise.throttled / max(self.noise.sent, 1) if self.per_second > 2 else 0
        is_used = sent > seconds * self.per_second / 2  # Otherwise the period says little about the rate.
        is_limited = throttled > noise * sent + 3 * sqrt(noise * sent) and (is_used or throttled > 2)
        if is_limited and is_whole and (self.burst or 0) > 2 * _PERIOD_CALLS:
            # The provider may still have been counting the burst, so the same rate is tried again.
            self._start_period()
        elif is_limited and is_whole:
            # The first call was accepted at any rate, and the last has had no reply yet.
            share = throttled / (sent - 1)
            accepted = max(sent * (1 - share) - share, 0.5)
            self._cut(accepted / seconds, in_doubt=is_under or noise > 0)
        elif is_limited and not is_under and not noise:
            self._cut(self.per_second / (1 + self.growth / 2), in_doubt=False)  # The last step was too far.
        elif throttled >= _PERIOD_CALLS and (self.burst is not None or throttled > _MARGIN_IN_DOUBT * sent):
            self._cut(self.per_second / 2, in_doubt=False)  # Measuring it would cost too many refusals.
        elif is_whole:
            if is_used:
                self._grow(noise)
            self.began, self.period, self.probes, self.burst = self.next_at, _Calls(), 0, None

    def _grow(self, noise: float) -> None:
        growth = min(max(self.growth, noise and (noise + 1 - _MARGIN_IN_DOUBT) / (1 + self.findings)), 1)
        self.per_second *= 1 + growth
        self.growth = 2 * growth
        if self.in_doubt and not noise and self.per_second > self.ceiling:
            self.in_doubt, self.findings = False, self.findings + 1
            if self.findings > 1:  # The first time, the burst may have spoilt the measure.
                self.per_second, self.growth = self.ceiling, self._finer_growth()

    def _finer_growth(self) -> float:
        """For the next climb. Each time that the limit is found, it is looked for more slowly."""
        return max(self.growth / (4 * max(self.findings, 1)) ** 2, _MIN_GROWTH)

    def _cut(self, ceiling: float, *, in_doubt: bool) -> None:
        if self.per_second > self.ceiling and (self.growth < 0.5 or self.in_doubt):  # Not by a long step.
            self.findings += 1
        finer = _GROWTH_IN_DOUBT if self.per_second <= self.ceiling else self._finer_growth()
        self._start_from(ceiling, in_doubt=in_doubt)
        self.growth = _GROWTH_IN_DOUBT if in_doubt else finer
        self.noise = _Calls(self.noise.sent // 2, self.noise.throttled // 2)
        self._start_period()

    def _start_period(self) -> None:
        self.began, self.cut_at, self.period, self.burst = self.next_at, self.next_at, _Calls(), None

    def _start_from(self, ceiling: float, *, in_doubt: bool) -> None:
        self.ceiling, self.in_doubt, self.probes = ceiling, in_doubt, max(self.probes, 1)
        self.per_second = ceiling * (_MARGIN_IN_DOUBT if in_doubt else _MARGIN)
