"""Typed calls from one service to another."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import Literal, Self, TypeVar

import httpx
import msgspec
from msgspec.structs import replace
from opentelemetry import propagate

from windvane.chassis import ndjson
from windvane.chassis.callers import Caller, caller
from windvane.chassis.http import direct_transport, http_client
from windvane.chassis.settings import Settings
from windvane_api.connection import Query, encode_body, when_queue_has_room
from windvane_api.problems import ProblemError, invalid, parse_problem, unavailable

T = TypeVar("T")

UNAVAILABLE = "service_unavailable"

_QUEUE_PATIENCE_S = 60


def not_configured(service: str) -> ProblemError:
    cause = f"This needs the {service} service, and has no address for it."
    return invalid(cause, f"Set WINDVANE_{service.upper()}_URL.", code="not_configured")


class ServiceClient:
    """Another Windvane service. Use it as an async context manager, or call `aclose`.

    Every failure is a `ProblemError`: that service's own problem, or a retryable 503 with the code
    `service_unavailable` when it cannot be reached. Only a full queue is waited for here.
    """

    def __init__(self, settings: Settings, name: Literal["prompts", "gateway", "scoring"]) -> None:
        self.name = name
        self.url: str | None = getattr(settings, f"{name}_url")
        self._knows_callers = settings.needs_key
        self._key = settings.key_for(self.url or "")

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        if "_client" in vars(self):
            await self._client.aclose()

    async def get(self, path: str, reply: type[T], query: Query = None) -> T:
        async with self._send("GET", path, None, query) as response:
            return msgspec.json.decode(await response.aread(), type=reply)

    async def post(self, path: str, body: object, reply: type[T], query: Query = None) -> T:
        """`body` is a wire type, or an async iterable of bytes to be streamed as NDJSON."""

        async def once() -> T:
            async with self._send("POST", path, body, query) as response:
                return msgspec.json.decode(await response.aread(), type=reply)

        return await when_queue_has_room(once, body, _QUEUE_PATIENCE_S)

    async def delete(self, path: str, query: Query = None) -> None:
        async with self._send("DELETE", path, None, query) as response:
            await response.aread()

    @asynccontextmanager
    async def stream(self, path: str, body: object, row: type[T]) -> AsyncIterator[AsyncIterator[list[T]]]:
        """The rows of an NDJSON reply, in the groups in which they arrive. Leaving the block hangs up."""
        decoder = msgspec.json.Decoder(row)
        async with self._send("POST", path, body, None) as response:
            groups = ndjson.line_groups(response.aiter_bytes())
            yield ([decoder.decode(line) for line in lines if line.strip()] async for lines in groups)

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        if self.url is None:
            raise not_configured(self.name)
        headers = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        if not self.url.lower().startswith("http:"):
            return http_client(base_url=self.url, headers=headers)
        # Services are neighbours: a proxy that is meant for the providers must not come between them.
        return http_client(base_url=self.url, headers=headers, transport=direct_transport(), trust_env=False)

    @asynccontextmanager
    async def _send(
        self, method: str, path: str, body: object, query: Query
    ) -> AsyncIterator[httpx.Response]:
        content, headers = encode_body(body)
        if isinstance(content, bytes):
            headers["Content-Length"], content = str(len(content)), _sent_once(content)
        propagate.inject(headers)
        who = replace(caller(), role="runner")  # Even a reader's result has to be scored.
        if self._knows_callers or who != Caller("runner"):  # One person's own server calls as its key.
            headers |= who.to_header()
        try:
            async with self._client.stream(
                method, path, content=content, params=query, headers=headers
            ) as reply:
                if not reply.is_success:
                    raise self._error_of_reply(reply.status_code, await reply.aread())
                yield reply
        except httpx.TransportError as error:
            raise self._unreachable(str(error) or type(error).__name__) from error

    def _error_of_reply(self, status: int, body: bytes) -> ProblemError:
        problem = parse_problem(body)
        if problem is None:
            return self._unreachable(f"HTTP {status}")
        # In these cases our setup is at fault, not our caller.
        if problem.code == "unauthorized":
            return self._unreachable(
                "it refuses this service's key", "Set WINDVANE_API_KEY to an admin's key."
            )
        if problem.code in ("foreign_host", "not_a_service"):
            return self._unreachable(problem.detail.rstrip("."))
        return ProblemError(problem)

    def _unreachable(self, reason: str, remedy: str = "Check that it is running.") -> ProblemError:
        cause = f"The {self.name} service at {self.url} cannot be used ({reason})."
        return unavailable(UNAVAILABLE, cause, remedy)


async def _sent_once(body: bytes) -> AsyncIterator[bytes]:
    """httpx holds bytes for as long as their reply takes, and each of many requests may hold a document."""
    yield body
