"""Reads how long a provider asks its callers to wait: Retry-After, and each vendor's own headers."""

import math
import re
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any

from windvane.gateway.protocols.lenient_json import at, items_at, text_at

_UNITS_S = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)(ms|s|m|h)")
_BUDGET_HEADERS = (
    *(f"x-ratelimit-{{}}-{kind}" for kind in ("requests", "tokens")),
    *(f"anthropic-ratelimit-{kind}-{{}}" for kind in ("requests", "tokens", "input-tokens", "output-tokens")),
)


def read_retry_after(headers: Mapping[str, str], error: Any, now: float) -> float | None:
    """The first usable wait that a reply names, in seconds from `now`, which is Unix time."""
    return next((wait for wait in _candidates(headers, error, now) if _usable(wait)), None)


def _candidates(headers: Mapping[str, str], error: Any, now: float) -> Iterator[float]:
    """Every way to name a wait, in order of precedence, as NaN where it is absent."""
    yield _number(headers.get("retry-after-ms")) / 1000
    yield _parse_wait_s(headers.get("retry-after"), now)
    for detail in items_at(error, "details"):
        yield _parse_wait_s(text_at(detail, "retryDelay"), now)
    # Every reply says when each budget is full again. Only one that is used up gives a reason to wait.
    spent = [name for name in _BUDGET_HEADERS if headers.get(name.format("remaining"), "0") == "0"]
    resets = [_parse_wait_s(headers.get(name.format("reset")), now) for name in spent]
    yield max(filter(_usable, resets), default=math.nan)
    reset = _number(headers.get("x-ratelimit-reset") or at(error, "metadata", "headers", "X-RateLimit-Reset"))
    yield reset / 1000 - now if reset > 1e12 else reset - now if reset > 1e9 else reset


def _usable(wait_s: float) -> bool:
    return math.isfinite(wait_s) and wait_s >= 0


def _number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _parse_wait_s(text: str | None, now: float) -> float:
    """Seconds, a duration such as `6m0s`, an HTTP date or an RFC 3339 time."""
    if not text or len(text) > 64:
        return math.nan
    if not math.isnan(seconds := _number(text)):
        return seconds
    if not _DURATION_PART.sub("", text):
        return sum(float(amount) * _UNITS_S[unit] for amount, unit in _DURATION_PART.findall(text))
    for parse in (parsedate_to_datetime, datetime.fromisoformat):
        try:
            moment = parse(text)
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - now
        except (ValueError, OverflowError):
            continue
    return math.nan
