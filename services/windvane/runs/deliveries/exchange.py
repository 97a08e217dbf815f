"""One request to a destination, with its failures sorted."""

import asyncio
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple
from urllib.parse import urlsplit

import httpx

from windvane.runs.deliveries.events import RetryLater
from windvane_api import limits
from windvane_api.problems import invalid

TIMEOUT_S = 30


class Answer(NamedTuple):
    status: int
    body: bytes
    retry_after_s: float | None

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300


async def exchange(client: httpx.AsyncClient, request: httpx.Request, timeout_s: float = TIMEOUT_S) -> Answer:
    """Messages name the host alone: the rest of an address often holds a token."""
    try:
        async with asyncio.timeout(timeout_s):
            reply = await client.send(request, stream=True)
            try:
                return Answer(reply.status_code, await _start_of(reply), _retry_after_s(reply))
            finally:
                await reply.aclose()
    except TimeoutError:
        raise RetryLater(f"{request.url.host} did not answer within {timeout_s:g} s.") from None
    except httpx.HTTPError as error:
        raise RetryLater(f"{request.url.host} cannot be reached ({type(error).__name__}).") from None


def require_http_address(variable: str, address: str) -> None:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.port != 0 and bool(httpx.URL(address).host)
    except (ValueError, httpx.InvalidURL):
        usable = False
    if not usable:
        raise invalid(f"{variable} is not an HTTP address. Write it like https://example.com/path.")


async def _start_of(reply: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in reply.aiter_bytes():
        body += chunk
        if len(body) > limits.REPLY_BYTES:
            break
    return bytes(body)


def _retry_after_s(reply: httpx.Response) -> float | None:
    """The header holds either seconds or a date."""
    header = reply.headers.get("Retry-After", "").strip()
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError, OverflowError):
        return None
