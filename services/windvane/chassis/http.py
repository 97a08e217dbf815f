"""The HTTP client for every outgoing call."""

from functools import partial
from typing import Any

import aiohttp
import httpx
from httpx_aiohttp import AiohttpTransport, HttpxAiohttpClient

from windvane.chassis.keepalive import probing_socket

_IDLE_CONNECTION_S = 4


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

    def session() -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=0, keepalive_timeout=_IDLE_CONNECTION_S, socket_factory=partial(probing_socket, every_s=5)
        )
        return aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())

    return AiohttpTransport(client=session, verify=False)
