"""Reads how long a provider asks its callers to wait: Retry-After, and each vendor's own headers."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from windvane.chassis.http import number_or_nan, parse_wait_s
from windvane.gateway.protocols.lenient_json import at, items_at, text_at

_BUDGET_HEADERS = (
    *(f"x-ratelimit-{{}}-{kind}" for kind in ("requests", "tokens")),
    *(f"anthropic-ratelimit-{kind}-{{}}" for kind in ("requests", "tokens", "input-tokens", "output-tokens")),
)


def read_retry_after(headers: Mapping[str, str], error: Any, now: float) -> float | None:
    """The first usable wait that a reply names, in seconds from `now`, which is Unix time."""
    return next((wait for wait in _candidates(headers, error, now) if _usable(wait)), None)


def _candidates(headers: Mapping[str, str], error: Any, now: float) -> Iterator[float]:
    """Every way to name a wait, in order of precedence, as NaN where it is absent."""
    yield number_or_nan(headers.get("retry-after-ms")) / 1000
    yield parse_wait_s(headers.get("retry-after"), now)
    for detail in items_at(error, "details"):
        yield parse_wait_s(text_at(detail, "retryDelay"), now)
    # Every reply says when each budget is full again. Only one that is used up gives a reason to wait.
    spent = [name for name in _BUDGET_HEADERS if headers.get(name.format("remaining"), "0") == "0"]
    resets = [parse_wait_s(headers.get(name.format("reset")), now) for name in spent]
    yield max(filter(_usable, resets), default=math.nan)
    relayed = at(error, "metadata", "headers", "X-RateLimit-Reset")
    reset = number_or_nan(headers.get("x-ratelimit-reset") or relayed)
    yield reset / 1000 - now if reset > 1e12 else reset - now if reset > 1e9 else reset


def _usable(wait_s: float) -> bool:
    return math.isfinite(wait_s) and wait_s >= 0
