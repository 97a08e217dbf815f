"""The HTTP client for every outgoing call, and the waits that replies ask for."""

import math
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from ssl import SSLContext
from typing import Any

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport, HttpxAiohttpClient

from windvane.chassis.keepalive import keepalive_socket

_IDLE_CONNECTION_S = 4  # Most servers close theirs after 5 s.
_UNITS_S = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)(ms|s|m|h)")


def http_client(**options: Any) -> httpx.AsyncClient:
    """A client on aiohttp's pool, since httpx's own slows down with the square of its connections.

    It follows no redirect, honours proxy and CA variables, and leaves queueing and deadlines to its caller.
    """
    defaults: dict[str, Any] = {
        "limits": httpx.Limits(max_connections=None, keepalive_expiry=_IDLE_CONNECTION_S),
        "timeout": httpx.Timeout(None, connect=10),
    }
    return HttpxAiohttpClient(**(defaults | options))


def direct_transport() -> AiohttpTransport:
    """For plain HTTP to a neighbour. It notices a machine that has vanished, so a reply may take any time."""
    session = partial(pooled_session, socket_factory=partial(keepalive_socket, every_s=5))
    return AiohttpTransport(client=session, verify=False)


def pooled_session(
    ssl: SSLContext | bool = True, socket_factory: aiohttp.SocketFactoryType = keepalive_socket
) -> aiohttp.ClientSession:
    """Callers queue before they get here, so the pool needs no limit and never holds a waiter."""
    connector = aiohttp.TCPConnector(
        limit=0, keepalive_timeout=_IDLE_CONNECTION_S, ssl=ssl, socket_factory=socket_factory
    )
    return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())


def number_or_nan(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def parse_wait_s(text: str | None, now: float) -> float:
    """Seconds, a duration such as `6m0s`, an HTTP date or an RFC 3339 time, or else NaN."""
    if not text or len(text) > 64:
        return math.nan
    if not math.isnan(seconds := number_or_nan(text)):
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
