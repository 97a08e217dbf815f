"""Finding a limit that nobody stated, from a model's 429s. Pure: the caller passes the time."""

from collections import deque

_REPLIES = 30
_REFUSALS = 3  # Among the last replies. Fewer than these are left to the retries.
_EVIDENCE = 10  # Accepted calls needed to trust a measured rate.
_MARGIN = 0.93
_CYCLE_S = 10  # How long the pace takes to climb back to the rate that was refused.
_FORGET_AT = 4  # Times the refused rate. A limit that far off has been lifted.
_SLOWEST = 1 / 60
_CATCH_UP_S = 0.1
_LONG_HINT_S = 2
_FUTILE_CUTS = 4


class Pace:
    """Slows down to just under the rate that the provider accepts, then feels its way up again.

    Each replica does so for its own calls, and together they settle under the limit, as TCP senders do.
    """

    def __init__(self) -> None:
        self.paused_until = 0.0
        self._ceiling: float | None = None  # Calls a second. None while nothing holds calls back.
        self._guessed = False
        self._next_at = 0.0
        self._cut_at = 0.0
        self._since_cut = 0
        self._early_cuts = 0
        self._tolerated = _REFUSALS
        self._refused_in_a_row = 0
        self._pause_s = 0.0
        self._refused: deque[bool] = deque(maxlen=_REPLIES)
        self._sent_at: deque[float] = deque(maxlen=2000)  # Of the calls that were not refused, so far.

    def rate(self) -> float | None:
        if self._ceiling is None:
            return None
        if self._guessed:
            return float(self._ceiling * 1.2**self._since_cut)
        progress = self._since_cut / max(_CYCLE_S * self._ceiling, _EVIDENCE)
        return self._ceiling * (_MARGIN + (1 - _MARGIN) * progress**3)

    def wait_s(self, now: float) -> float:
        return max(self._next_at, self.paused_until) - now

    def sent(self, now: float) -> None:
        self._sent_at.append(now)
        if rate := self.rate():
            self._next_at = max(self._next_at, now - _CATCH_UP_S) + 1 / rate

    def accepted(self, sent_at: float) -> None:
        if sent_at <= self._cut_at:
            return
        self._refused.append(False)
        self._refused_in_a_row, self._pause_s = 0, 0
        self._since_cut += 1
        if self._ceiling and (self.rate() or 0) > (100 if self._guessed else _FORGET_AT * self._ceiling):
            self._ceiling = None

    def refused(self, sent_at: float, now: float, hint_s: float | None) -> None:
        if sent_at in self._sent_at:
            self._sent_at.remove(sent_at)
        if sent_at <= self._cut_at:
            # It left before the last cut, so it is no reason for another. It does correct the measure.
            if self._ceiling and not self._since_cut:
                self._ceiling = min(self._ceiling, max(self._measure(self._cut_at), self._ceiling / 1.05))
            return
        self._refused.append(True)
        self._refused_in_a_row += 1
        if self._refused_in_a_row >= _REFUSALS or (hint_s or 0) > _LONG_HINT_S:
            self._pause_s = min(2 * self._pause_s or 0.25, 4) if hint_s is None else hint_s
            self.paused_until = max(self.paused_until, now + self._pause_s)
        if sum(self._refused) >= self._tolerated:
            self._cut(now)

    def _cut(self, now: float) -> None:
        accepted_share = 1 - sum(self._refused) / len(self._refused)
        rate = self.rate()
        early = rate is not None and accepted_share >= 0.5 and (self._guessed or rate < (self._ceiling or 0))
        self._early_cuts = self._early_cuts + 1 if early else 0
        if self._early_cuts >= _FUTILE_CUTS:
            # Slowing down has not helped, so these refusals have another cause than our rate.
            self._ceiling, self._early_cuts, self._tolerated = None, 0, _REPLIES * 2 // 3
        elif rate is None or self._guessed:
            self._guessed = sum(sent_at > now - 60 for sent_at in self._sent_at) < _EVIDENCE
            self._ceiling = self._measure(now)
        else:
            self._ceiling = max(rate * max(accepted_share, 0.7), _SLOWEST)
        self._cut_at, self._since_cut = now, 0
        self._refused.clear()

    def _measure(self, now: float) -> float:
        """Calls accepted a second: lately, or over the provider's whole window if it names a long one."""
        if self._guessed:
            return 2
        minute = [sent_at for sent_at in self._sent_at if sent_at > now - 60]
        if self._pause_s > _LONG_HINT_S:
            return max(len(minute), 1) / min(now - min(minute, default=now) + self._pause_s, 60)
        lately = minute[-max(sum(sent_at > now - 2 for sent_at in minute), _EVIDENCE) :]
        return max(len(lately), 1) / max(now - min(lately, default=now), 1)
