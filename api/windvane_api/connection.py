"""Typed requests to one server, with every failure as a `ProblemError`."""

import os
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec
from tenacity import (
    AsyncRetrying,
    retry_if_exception,
    stop_after_attempt,
    stop_after_delay,
    wait_exponential_jitter,
    wait_random,
)

from windvane_api.network import CERTIFICATE_REMEDY, certificate_fault, proxy_for, trusted_certificates
from windvane_api.newer_replies import decode_reply
from windvane_api.problems import ProblemError, invalid, parse_problem

T = TypeVar("T")
Query = Mapping[str, str | int | bool | list[str] | None] | None
Headers = Callable[[], Mapping[str, str]]

UNREACHABLE = "server_unreachable"


class Connection:
    """Waits for a server that has answered before, and reports any other at once."""

    def __init__(self, url: str, api_key: str | None, patience_s: float, headers: Headers = dict) -> None:
        key = (os.environ.get("WINDVANE_API_KEY", "") if api_key is None else api_key).strip()
        if not (key.isascii() and key.isprintable()):
            raise invalid(
                "The API key holds a character that no header can carry.", "Check WINDVANE_API_KEY."
            )
        address = httpx.URL(require_http_address("The server's address", url))
        self._shown_url = str(address.copy_with(userinfo=b"")).rstrip("/")
        self._patience_s = patience_s
        self._headers = headers
        self._has_answered = False
        self._http = httpx.AsyncClient(
            base_url=address,
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx.Timeout(None, connect=10),
            trust_env=False,
            proxy=proxy_for(address),
            verify=address.scheme == "https" and trusted_certificates(os.environ),
        )

    async def aclose(self) -> None:
        await self._http.aclose()

    async def call(self, method: str, path: str, reply: type[T], **request: Any) -> T:
        body = await self.fetch(method, path, **request)
        try:
            return decode_reply(body, reply)
        except msgspec.DecodeError as error:
            raise self._unreachable(f"its reply is not Windvane's: {error}") from None

    async def fetch(self, method: str, path: str, *, repeatable: bool = True, **request: Any) -> bytes:
        """A request that is not `repeatable` could do its work twice, so it is sent only once."""

        async def once() -> bytes:
            async with self.stream(method, path, **request) as reply:
                return await reply.aread()

        retrying = AsyncRetrying(
            retry=retry_if_exception(
                lambda error: repeatable and self._has_answered and _is_unavailable(error)
            ),
            stop=stop_after_delay(self._patience_s),
            wait=wait_exponential_jitter(0.2, 3, jitter=0.2),
            reraise=True,
        )
        return await retrying(when_queue_has_room, once, request.get("body"), self._patience_s)

    @asynccontextmanager
    async def stream(
        self, method: str, path: str, *, body: object = None, query: Query = None, key: str | None = None
    ) -> AsyncIterator[httpx.Response]:
        """`body` is a file's bytes, an async iterable of NDJSON, or anything that encodes as JSON."""
        content, headers = encode_body(body)
        headers |= self._headers()
        if key is not None:
            headers["Idempotency-Key"] = key.encode()
        params = {name: value for name, value in (query or {}).items() if value is not None}
        try:
            async with self._http.stream(
                method, path, content=content, params=params, headers=headers
            ) as reply:
                if not reply.is_success:
                    problem = parse_problem(await reply.aread())
                    self._has_answered |= problem is not None
                    raise ProblemError(problem) if problem else self._unreachable(f"HTTP {reply.status_code}")
                self._has_answered = True
                yield reply
        except httpx.TransportError as error:
            if fault := certificate_fault(error):
                cause = f"The server at {self._shown_url} has a certificate that is not trusted ({fault})."
                raise ProblemError.of(503, UNREACHABLE, cause, CERTIFICATE_REMEDY, retryable=False) from error
            raise self._unreachable(str(error) or type(error).__name__) from error

    def _unreachable(self, cause: str) -> ProblemError:
        return ProblemError.of(
            503,
            UNREACHABLE,
            f"No Windvane server answers at {self._shown_url} ({cause}).",
            "Check the address, and that `windvane serve` is running there.",
            retryable=True,
        )


async def when_queue_has_room(send: Callable[[], Awaitable[T]], body: object, patience_s: float) -> T:
    """A request that a full queue turns away has done nothing. It is sent again, unless it was a stream."""
    stop = stop_after_attempt(1) if isinstance(body, AsyncIterator) else stop_after_delay(patience_s)
    # If tenacity made the call, it would hold the request and its reply until the next garbage collection.
    async for attempt in AsyncRetrying(
        retry=retry_if_exception(_is_full), stop=stop, wait=wait_random(1, 3), reraise=True
    ):
        with attempt:
            reply = await send()
    return reply


def _is_full(error: BaseException) -> bool:
    return isinstance(error, ProblemError) and error.problem.code == "queue_full"


def is_http_address(url: str) -> bool:
    try:
        parts = urlsplit(url)  # It refuses a port out of range, which httpx does not.
        return parts.scheme in ("http", "https") and parts.port != 0 and bool(httpx.URL(url).host)
    except (ValueError, httpx.InvalidURL):
        return False


def require_http_address(name: str, url: str) -> str:
    """The message does not repeat the address, which may hold a token."""
    if not is_http_address(url):
        raise invalid(f"{name} is not an HTTP address.", "Write it like http://127.0.0.1:8000.")
    return url


def encode_body(body: object) -> tuple[bytes | AsyncIterable[bytes] | None, dict[str, Any]]:
    if body is None:
        return None, {}
    if isinstance(body, bytes):
        return body, {"Content-Type": "application/octet-stream"}
    if isinstance(body, AsyncIterable):
        return body, {"Content-Type": "application/x-ndjson"}
    return msgspec.json.encode(body), {"Content-Type": "application/json"}


def _is_unavailable(error: BaseException) -> bool:
    return isinstance(error, ProblemError) and error.problem.status == httpx.codes.SERVICE_UNAVAILABLE
