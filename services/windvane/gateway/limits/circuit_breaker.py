"""Opens when a model is down, and lets a probe through now and then. Pure: the caller passes the time."""

from windvane.gateway.protocols.errors import ProviderError

_DOWN_ERRORS_IN_A_ROW = 8
# A 500 or a time-out may be the fault of one prompt, so it takes many different calls to blame the server.
_FAILED_CALLS_IN_A_ROW = 32
_FIRST_GAP_S = 0.5
_MAX_GAP_S = 5


class CircuitBreaker:
    def __init__(self) -> None:
        self.cause: ProviderError | None = None  # Set while the model is down.
        self.opened_at = 0.0
        self.last_reply_at = 0.0
        self._probe_at = 0.0
        self._gap_s = _FIRST_GAP_S
        self._down_errors = 0
        self._failed_calls = 0

    @property
    def is_open(self) -> bool:
        return self.cause is not None

    def wait_s(self, now: float) -> float:
        """How long until the next call may try. It is 0 or less while the model is up."""
        return self._probe_at - now if self.cause else 0

    def sent(self, now: float) -> None:
        if self.cause:
            self._gap_s = min(2 * self._gap_s, _MAX_GAP_S)
            self._probe_at = now + self._gap_s

    def replied(self, now: float) -> None:
        self.cause, self.last_reply_at = None, now
        self._down_errors = self._failed_calls = 0

    def failed(self, error: ProviderError, now: float, *, first_attempt: bool) -> bool:
        """Whether this failure opens the circuit."""
        self._down_errors += error.server_down
        self._failed_calls += first_attempt
        if self._down_errors < _DOWN_ERRORS_IN_A_ROW and self._failed_calls < _FAILED_CALLS_IN_A_ROW:
            return False
        opens = self.cause is None
        if opens:
            self.opened_at, self._gap_s, self._probe_at = now, _FIRST_GAP_S, now + _FIRST_GAP_S
        self.cause = error
        return opens
