"""The HTTP client for every outgoing call."""

from typing import Any

import httpx
from httpx_aiohttp import HttpxAiohttpClient


def http_client(**options: Any) -> httpx.AsyncClient:
    """A client on aiohttp's pool, since httpx's own slows down with the square of its connections.

    It follows no redirect, honours proxy and CA variables, and leaves queueing and deadlines to its caller.
    """
    defaults: dict[str, Any] = {
        "limits": httpx.Limits(max_connections=None, keepalive_expiry=4),
        "timeout": httpx.Timeout(None, connect=10),
    }
    return HttpxAiohttpClient(**(defaults | options))
