"""Telling refusals that ignore our rate from those of a limit."""

from dataclasses import dataclass

_SLOWDOWNS = 4
_FALL = 0.7
_LEEWAY = 0.22  # Refusals come sooner than answers, so a burst of calls raises their share for a moment.
_MOST_TOLERATED = 0.8


@dataclass(slots=True)
class _Slowdown:
    accepted_rate: float  # Just before it.
    replies: int = 0
    refusals: int = 0

    @property
    def share(self) -> float:
        return self.refusals / max(self.replies, 1)


class Noise:
    """Slowing down for a limit ends the refusals. Where it only lowers what is accepted, there is none.

    A limit that other callers use up looks the same, until speeding up brings more refusals. Each time
    that happens, it takes twice the evidence to believe in chance again.
    """

    def __init__(self, window: int) -> None:
        self.tolerated_share = 0.0  # The share of refusals that chance may explain.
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

    def replied(self, *, refused: bool) -> None:
        """Only the first replies after a slowdown count, since the rate then climbs again."""
        if self._slowdowns and (last := self._slowdowns[-1]).replies < self._window:
            last.replies += 1
            last.refusals += refused

    def _estimate(self) -> None:
        shares = [each.share for each in self._slowdowns]
        self.tolerated_share = min(sum(shares) / len(shares) + _LEEWAY, _MOST_TOLERATED) if all(shares) else 0
