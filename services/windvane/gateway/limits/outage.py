"""Whether a model is down, and when to look again. Pure: the caller passes the time."""

from windvane.gateway.failures import FailedAttemptError

_AWAY_IN_A_ROW = 8
# A 500 or a time-out may be the fault of one prompt, so it takes many different calls to blame the server.
_CALLS_IN_A_ROW = 32
_FIRST_GAP_S = 0.5
_LONGEST_GAP_S = 5


class Outage:
    def __init__(self) -> None:
        self.cause: FailedAttemptError | None = None  # Set while the model is down.
        self.began_at = 0.0
        self.last_answer_at = 0.0
        self._probe_at = 0.0
        self._gap_s = _FIRST_GAP_S
        self._away = 0
        self._failed_calls = 0

    def wait_s(self, now: float) -> float:
        """How long until the next call may try. It is 0 or less while the model is up."""
        return self._probe_at - now if self.cause else 0

    def sent(self, now: float) -> None:
        if self.cause:
            self._gap_s = min(2 * self._gap_s, _LONGEST_GAP_S)
            self._probe_at = now + self._gap_s

    def answered(self, now: float) -> None:
        self.cause, self.last_answer_at = None, now
        self._away = self._failed_calls = 0

    def failed(self, failure: FailedAttemptError, now: float, *, first_attempt: bool) -> bool:
        """Whether an outage begins with this failure."""
        self._away += failure.away
        self._failed_calls += first_attempt
        if self._away < _AWAY_IN_A_ROW and self._failed_calls < _CALLS_IN_A_ROW:
            return False
        begins = self.cause is None
        if begins:
            self.began_at, self._gap_s, self._probe_at = now, _FIRST_GAP_S, now + _FIRST_GAP_S
        self.cause = failure
        return begins
