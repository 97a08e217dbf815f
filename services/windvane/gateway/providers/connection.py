"""HTTP to one provider: one request, one whole reply, and nothing retried."""

import asyncio
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple, cast

import aiohttp
import httpx

from windvane.chassis.http import transport_to
from windvane.gateway.protocols.errors import ProviderError, malformed_reply
from windvane.gateway.providers.credentials import Credentials
from windvane_api import limits
from windvane_api.network import certificate_fault

_CONNECT = {"timeout": {"connect": 10}}


class HttpResponse(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Connection:
    """It uses httpx's transport without a client, which would keep cookies and could follow redirects."""

    def __init__(self, credentials: Credentials, env: Mapping[str, str], base_url: str | None) -> None:
        self._headers = httpx.Headers(
            {"content-type": "application/json", "user-agent": "windvane", **credentials.headers}
        )
        self._identity = credentials.identity
        self._transport = transport_to(httpx.URL(base_url or "http://localhost"), env)

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def send(self, method: str, url: httpx.URL, body: bytes | None, timeout_s: float) -> HttpResponse:
        request = httpx.Request(method, url, headers=self._headers, content=body, extensions=_CONNECT)
        try:
            # A read time-out would not do: some servers send white space while they work.
            async with asyncio.timeout(timeout_s):
                if self._identity:
                    request.headers.update(await self._identity.headers(method, str(url), body))
                response = await self._transport.handle_async_request(request)
                try:
                    return HttpResponse(response.status_code, response.headers, await _read(response))
                finally:
                    await response.aclose()
        except TimeoutError:
            summary = f"did not answer within {timeout_s:.3g} s"
            raise ProviderError("upstream_timeout", summary) from None
        except (httpx.RequestError, aiohttp.ClientError) as error:
            raise _network_error(error, url) from None


@lru_cache(maxsize=1024)
def endpoint(base_url: str, path: str) -> httpx.URL:
    """A path below a base URL. Either may have a query."""
    base, _, base_query = base_url.partition("?")
    path, _, query = path.partition("?")
    queries = "&".join(filter(None, (base_query, query)))
    return httpx.URL((base.rstrip("/") + path if path else base) + (queries and f"?{queries}"))


async def _read(response: httpx.Response) -> bytes:
    chunks: list[bytes] = []
    size = 0
    is_encoded = any(name.lower() == b"content-encoding" for name, _ in response.headers.raw)
    async for chunk in response.aiter_bytes() if is_encoded else cast(httpx.AsyncByteStream, response.stream):
        chunks.append(chunk)
        size += len(chunk)
        if size > limits.REPLY_BYTES:
            raise ProviderError("reply_too_large", f"sent over the limit of {limits.REPLY_BYTES:,} bytes")
    return b"".join(chunks)


def _network_error(error: Exception, url: httpx.URL) -> ProviderError:
    message = str(error) or type(error).__name__
    if fault := certificate_fault(error):
        summary = f"at {url.netloc.decode()} has a certificate that is not trusted"
        return ProviderError("upstream_certificate", summary, fault, server_down=True, unsent=True)
    if isinstance(error, httpx.ConnectTimeout | httpx.ProxyError) or isinstance(
        error.__cause__, aiohttp.ClientConnectorError
    ):
        summary = f"cannot be reached at {url.scheme}://{url.netloc.decode()}"
        return ProviderError("upstream_unavailable", summary, message, server_down=True, unsent=True)
    return malformed_reply("it broke off or is not HTTP", message)
