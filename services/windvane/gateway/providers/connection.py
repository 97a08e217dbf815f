"""HTTP to one provider: one request, one whole reply, and nothing retried."""

import asyncio
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

import httpx

from windvane.gateway.protocols.errors import ProviderError, malformed_reply
from windvane.gateway.providers.credentials import Credentials
from windvane.gateway.providers.transport import ProviderTransport, whole_body
from windvane_api.network import certificate_fault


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
        self._transport = ProviderTransport(httpx.URL(base_url or "http://localhost"), env)

    async def aclose(self) -> None:
        await self._transport.aclose()

    async def send(self, method: str, url: httpx.URL, body: bytes, timeout_s: float) -> HttpResponse:
        request = httpx.Request(method, url, headers=self._headers, stream=httpx.ByteStream(body))
        try:
            # A read time-out would not do: some servers send white space while they work.
            async with asyncio.timeout(timeout_s):
                if self._identity:
                    request.headers.update(await self._identity.headers(method, str(url), body))
                response = await self._transport.handle_async_request(request)
            return HttpResponse(response.status_code, response.headers, whole_body(response))
        except TimeoutError:
            summary = f"did not answer within {timeout_s:.3g} s"
            raise ProviderError("upstream_timeout", summary) from None
        except httpx.RequestError as error:
            raise _network_error(error, url) from None


@lru_cache(maxsize=1024)
def endpoint(base_url: str, path: str) -> httpx.URL:
    """A path below a base URL. Either may have a query."""
    base, _, base_query = base_url.partition("?")
    path, _, query = path.partition("?")
    queries = "&".join(filter(None, (base_query, query)))
    return httpx.URL((base.rstrip("/") + path if path else base) + (queries and f"?{queries}"))


def _network_error(error: Exception, url: httpx.URL) -> ProviderError:
    message = str(error) or type(error).__name__
    if fault := certificate_fault(error):
        summary = f"at {url.netloc.decode()} has a certificate that is not trusted"
        return ProviderError("upstream_certificate", summary, fault, server_down=True, unsent=True)
    if isinstance(error, httpx.ConnectError):
        summary = f"cannot be reached at {url.scheme}://{url.netloc.decode()}"
        return ProviderError("upstream_unavailable", summary, message, server_down=True, unsent=True)
    return malformed_reply("it broke off or is not HTTP", message)
