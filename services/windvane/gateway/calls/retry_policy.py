"""Decides whether a failed attempt is retried, after how long, and when the caller should retry instead.

`protocols/errors.py` only names what went wrong. Every decision that follows from it is made here.
"""

import random
from time import monotonic

from windvane.gateway.limits.adaptive_rate import MAX_WAIT_S
from windvane.gateway.limits.circuit_breaker import CircuitBreaker
from windvane.gateway.protocols.errors import ProviderError
from windvane.gateway.providers.provider import Provider

_TRANSIENT = ("upstream_rate_limited", "upstream_timeout", "upstream_unavailable")
_REJECTED = ("upstream_rejected", "prefix_unsupported")

_FIRST_BACKOFF_S = 0.4
_MAX_BACKOFF_S = 20
_OUTAGE_GRACE_S = 10  # Calls wait this long for an outage to end. After that they fail at once.


def is_retryable(error: ProviderError) -> bool:
    """A provider's own advice counts, except where no retry can help, as with a bad key or a spent quota."""
    if error.should_retry is not None and error.code in _TRANSIENT + _REJECTED:
        return error.should_retry
    return error.code in _TRANSIENT


class RetryPolicy:
    """One call's attempts, measured against its provider's `max_attempts` and `deadline_s`."""

    def __init__(self, provider: Provider, breaker: CircuitBreaker) -> None:
        self.attempts = 0  # Requests that were sent.
        self.abandoned = False  # No caller is waiting, so no further attempt starts.
        self._provider = provider
        self._breaker = breaker
        self._arrived_at = monotonic()
        self._first_sent_at = 0.0

    def record_attempt(self, now: float) -> None:
        self._first_sent_at = self._first_sent_at or now
        self.attempts += 1

    def time_left_s(self) -> float:
        """The deadline runs from the first attempt, not from the wait before it."""
        return self._provider.deadline_s - (monotonic() - self._first_sent_at if self.attempts else 0)

    def delay_s(self, error: ProviderError, failures: int) -> float | None:
        """How long to wait before the next attempt, or None to give up. `failures` includes this one."""
        if self.abandoned or not is_retryable(error) or failures >= self._provider.max_attempts:
            return None
        if self._breaker.is_open and monotonic() - self._breaker.opened_at > _OUTAGE_GRACE_S:
            return None
        delay_s = _backoff_s(error, failures)
        return delay_s if delay_s < min(self.time_left_s(), MAX_WAIT_S) else None

    def caller_retry_after_s(self, error: ProviderError) -> float | None:
        """After giving up: set when the provider's state is at fault, and not possibly this call."""
        told_to_wait = self._breaker.is_open or error.retry_after_s is not None
        worth_deferring = (
            error.code == "upstream_rate_limited"
            or error.unsent
            or (error.server_down and self._breaker.last_reply_at < self._arrived_at)
            or (told_to_wait and self.attempts < self._provider.max_attempts)
            or self.abandoned
        )
        return round(max(error.retry_after_s or 0, 1), 3) if worth_deferring and is_retryable(error) else None


def _backoff_s(error: ProviderError, failures: int) -> float:
    """The provider's Retry-After, which is never undercut, or else an exponential backoff. With jitter."""
    if error.retry_after_s is not None:
        return error.retry_after_s + random.uniform(0, min(0.05 + error.retry_after_s / 10, 1))
    return min(_FIRST_BACKOFF_S * 2.0 ** min(failures - 1, 10), _MAX_BACKOFF_S) * random.uniform(0.5, 1)
