"""What all destinations share: the event, the two ways in which a delivery fails, and the HTTP request."""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

import httpx

from windvane.chassis.http import parse_wait_s
from windvane.report.model import Report
from windvane_api import limits
from windvane_api.network import CERTIFICATE_REMEDY, certificate_fault
from windvane_api.problems import ProblemError
from windvane_api.runs import Run

TIMEOUT_S = 30


@dataclass(frozen=True, kw_only=True)
class Event:
    """A run has ended or paused."""

    id: str
    """The same in every attempt, so that a receiver can tell a repeat."""
    occurred_at: datetime
    run: Run
    report: Callable[[], Awaitable[Report | None]]
    """Loads what the run found, if it has a result."""


class Destination(Protocol):
    async def send(self, event: Event) -> None:
        """Raises one of the two errors below. Sending an event twice does no harm."""


class TransientDeliveryError(Exception):
    """The destination did not take the event, but may later. The message holds no secret."""

    def __init__(self, reason: str, retry_after_s: float | None = None) -> None:
        super().__init__(reason)
        self.retry_after_s = retry_after_s


class PermanentDeliveryError(Exception):
    """The destination will never take the event. The message holds no secret."""


class HttpReply(NamedTuple):
    status: int
    body: bytes
    retry_after_s: float | None

    @property
    def accepted(self) -> bool:
        return 200 <= self.status < 300


async def send_request(
    client: httpx.AsyncClient, request: httpx.Request, timeout_s: float = TIMEOUT_S
) -> HttpReply:
    """Messages name the host alone: the rest of an address often holds a token."""
    try:
        async with asyncio.timeout(timeout_s):
            reply = await client.send(request, stream=True)
            try:
                wait_s = parse_wait_s(reply.headers.get("Retry-After"), time.time())
                retry_after_s = None if math.isnan(wait_s) else max(wait_s, 0)
                return HttpReply(reply.status_code, await _read_body(reply), retry_after_s)
            finally:
                await reply.aclose()
    except TimeoutError:
        raise TransientDeliveryError(f"{request.url.host} did not answer within {timeout_s:g} s.") from None
    except ProblemError as error:  # A variable names no certificates.
        raise TransientDeliveryError(error.problem.detail) from None
    except httpx.HTTPError as error:
        if fault := certificate_fault(error):
            cause = f"{request.url.host} has a certificate that is not trusted ({fault})."
            raise TransientDeliveryError(f"{cause} {CERTIFICATE_REMEDY}") from None
        raise TransientDeliveryError(
            f"{request.url.host} cannot be reached ({type(error).__name__})."
        ) from None


async def _read_body(reply: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in reply.aiter_bytes():
        body += chunk
        if len(body) > limits.REPLY_BYTES:
            break
    return bytes(body)
