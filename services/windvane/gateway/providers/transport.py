"""The httpx transport for a provider's calls, which send a whole body and want a whole reply.

aiohttp pools the connections, goes through the proxy and parses the reply. Its session is left out: no call
needs cookies, redirects or a streamed upload, and they would cost a quarter of a run's CPU.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import cast

import aiohttp
import httpx
from aiohttp.client_proto import ResponseHandler
from aiohttp.http import HttpProcessingError, StreamWriter
from yarl import URL

from windvane.chassis.http import CONNECT_S, connection_pool, route_to
from windvane.gateway.protocols.errors import ProviderError
from windvane_api import limits

_TIMEOUT = aiohttp.ClientTimeout(connect=CONNECT_S)
_UNWANTED_HEADERS = ("Accept", "Accept-Encoding", "User-Agent")
_MOST_URLS = 256


class ProviderTransport(httpx.AsyncBaseTransport):
    """A `ConnectError` means that nothing was sent."""

    def __init__(self, server: httpx.URL, env: Mapping[str, str]) -> None:
        self._proxy, certificates = route_to(server, env)
        self._pool = connection_pool(certificates or True)
        self._target = lru_cache(_MOST_URLS)(self._make_target)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        try:
            target = self._target(str(request.url))
            connection = await self._pool.connect(target, [], _TIMEOUT)
        except (OSError, aiohttp.ClientError, HttpProcessingError) as error:
            raise httpx.ConnectError(str(error) or f"No connection within {CONNECT_S} s") from error
        try:
            response = await _exchange(cast(ResponseHandler, connection.protocol), target, request)
            if connection.transport and not connection.transport.get_write_buffer_size():
                connection.release()  # Or else the server has answered before it read all of the request.
            return response
        except (OSError, aiohttp.ClientError, HttpProcessingError) as error:
            raise httpx.RemoteProtocolError(str(error)) from error
        finally:
            connection.close()  # It does nothing to one that was released.

    async def aclose(self) -> None:
        await self._pool.close()

    def _make_target(self, address: str) -> aiohttp.ClientRequest:
        """What the pool connects to, with the headers that follow from the address and the proxy."""
        url, proxy = URL(address, encoded=True), self._proxy
        # In the proxy's address, aiohttp would quote the password in its errors.
        user = proxy.auth if proxy else None
        login = {"Proxy-Authorization": aiohttp.encode_basic_auth(*user)} if user else None
        return aiohttp.ClientRequest(
            "GET",
            url,
            headers=login if url.scheme == "http" else None,  # Through a tunnel, it would reach the provider.
            skip_auto_headers=_UNWANTED_HEADERS,
            proxy=URL(str(proxy.url)) if proxy else None,
            proxy_headers=login,
        )


async def _exchange(
    protocol: ResponseHandler, target: aiohttp.ClientRequest, request: httpx.Request
) -> httpx.Response:
    body, headers = whole_body(request), target.headers.copy()
    headers.update([(name.decode(), value.decode()) for name, value in request.headers.raw])
    if body:
        headers["Content-Length"] = str(len(body))
    path = target.url if target.proxy and not target.is_ssl() else target.url.raw_path_qs
    protocol.set_response_params(read_until_eof=True)
    writer = StreamWriter(protocol, target.loop)
    await writer.write_headers(f"{request.method} {path} HTTP/1.1", headers)
    await writer.write(body, drain=False)
    head, stream = await protocol.read()
    while head.code < 200:  # Such as 103, Early Hints.
        head, stream = await protocol.read()
    content = bytearray()
    while not stream.at_eof() or stream.exception():
        content += await stream.readany()
        if len(content) > limits.REPLY_BYTES:
            raise ProviderError("reply_too_large", f"sent over the limit of {limits.REPLY_BYTES:,} bytes")
    return httpx.Response(head.code, headers=head.raw_headers, stream=httpx.ByteStream(bytes(content)))


def whole_body(message: httpx.Request | httpx.Response) -> bytes:
    """As it stands: a reply has been decompressed already."""
    return b"".join(cast(httpx.ByteStream, message.stream))
