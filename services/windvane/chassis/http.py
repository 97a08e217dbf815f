"""The HTTP client for every outgoing call."""

from functools import partial
from ssl import SSLContext
from typing import Any

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport, HttpxAiohttpClient

from windvane.chassis.keepalive import keepalive_socket

_IDLE_CONNECTION_S = 4  # Most servers close theirs after 5 s.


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
