"""The HTTP client for every outgoing call, and the waits that replies ask for."""

import math
import os
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import partial
from ssl import SSLContext
from typing import Any

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport

from windvane.chassis.keepalive import keepalive_socket
from windvane_api.network import proxy_for, trusted_certificates

CONNECT_S = 10

_IDLE_CONNECTION_S = 4  # Most servers close theirs after 5 s.
_UNITS_S = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
_DURATION_PART = re.compile(r"(\d+(?:\.\d+)?)(ms|s|m|h)")


def http_client(*, certificates: SSLContext | None = None, **options: Any) -> httpx.AsyncClient:
    """A client on aiohttp's pool, since httpx's own slows down with the square of its connections.

    It follows no redirect, honours proxy and CA variables, and leaves queueing and deadlines to its caller.
    """
    defaults: dict[str, Any] = {
        "timeout": httpx.Timeout(None, connect=CONNECT_S),
        "transport": _ByServer(certificates),
    }
    return httpx.AsyncClient(**(defaults | options))


def route_to(
    url: httpx.URL, env: Mapping[str, str] | None = None, certificates: SSLContext | None = None
) -> tuple[httpx.Proxy | None, SSLContext | None]:
    """The proxy and the certificates that hold for this server. `env` defaults to the process's."""
    proxy = proxy_for(url, env)
    if certificates is None and "https" in (url.scheme, proxy and proxy.url.scheme):
        certificates = trusted_certificates(os.environ if env is None else env)
    return proxy, certificates


class _ByServer(httpx.AsyncBaseTransport):
    """httpx's own choice of a proxy knows no address ranges."""

    def __init__(self, certificates: SSLContext | None) -> None:
        self._certificates = certificates
        self._transports: dict[tuple[str, bytes], AiohttpTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if (server := (request.url.scheme, request.url.netloc)) not in self._transports:
            proxy, certificates = route_to(request.url, certificates=self._certificates)
            session = partial(_session, certificates or True)
            # Certificates are the session's matter. The transport would only load a second set of them.
            self._transports[server] = AiohttpTransport(client=session, verify=False, proxy=proxy)
        return await self._transports[server].handle_async_request(request)

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()


def direct_transport() -> AiohttpTransport:
    """For plain HTTP to a neighbour. It notices a machine that has vanished, so a reply may take any time."""
    return AiohttpTransport(client=partial(_session, keepalive_s=5), verify=False)


def connection_pool(ssl: SSLContext | bool = True, keepalive_s: int = 15) -> aiohttp.TCPConnector:
    """Callers queue before they get here, so the pool needs no limit and never holds a waiter."""
    sockets = partial(keepalive_socket, every_s=keepalive_s)
    return aiohttp.TCPConnector(
        limit=0, keepalive_timeout=_IDLE_CONNECTION_S, ssl=ssl, socket_factory=sockets
    )


def _session(ssl: SSLContext | bool = True, keepalive_s: int = 15) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=connection_pool(ssl, keepalive_s), cookie_jar=aiohttp.DummyCookieJar()
    )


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
