"""HTTP as providers and proxies speak it, byte for byte."""

import asyncio
import gzip
import re
from base64 import b64encode
from contextlib import AsyncExitStack, aclosing, suppress

import httpx
import pytest

from tests.support.tls import private_authority
from windvane.gateway.providers.transport import ProviderTransport, whole_body

OK = b"HTTP/1.1 200 OK\r\ncontent-length: 5\r\n\r\nHello"
ZIPPED = gzip.compress(b"Hello")
LOGIN = b"Proxy-Authorization: Basic " + b64encode("me:pä@ss".encode())


class Server:
    """Sends `reply` for each request, and notes what it got over how many connections."""

    def __init__(self, reply, *, closes=False, reads_body=True):
        self.reply, self.closes, self.reads_body = reply, closes, reads_body
        self.requests, self.connections = [], 0

    async def __call__(self, reader, writer):
        self.connections += 1
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                length = re.search(rb"(?i)content-length: (\d+)", head) if self.reads_body else None
                self.requests.append(head + await reader.readexactly(int(length[1]) if length else 0))
                writer.write(self.reply)
                if not self.reads_body:
                    await asyncio.sleep(1)
                if self.closes:
                    break
        writer.close()


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def listening(stack):
    async def listen(handler, ssl=None):
        server = await asyncio.start_server(handler, "127.0.0.1", 0, ssl=ssl)
        stack.callback(server.close)
        return f"{'https' if ssl else 'http'}://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    return listen


@pytest.fixture
def sender(stack):
    async def open_transport(server, **env):
        transport = await stack.enter_async_context(aclosing(ProviderTransport(httpx.URL(server), env)))

        async def send(url, body=b"{}", method="POST"):
            request = httpx.Request(method, url, headers={"x-key": "k"}, stream=httpx.ByteStream(body))
            response = await transport.handle_async_request(request)
            return response.status_code, whole_body(response)

        return send

    return open_transport


@pytest.mark.parametrize(
    ("reply", "closes", "connections"),
    [
        (OK, False, 1),
        (b"HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n" + OK, False, 1),
        (b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nHe\r\n3\r\nllo\r\n0\r\n\r\n", False, 1),
        (b"HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\ncontent-length: 25\r\n\r\n" + ZIPPED, False, 1),
        (b"HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 5\r\n\r\nHello", False, 2),
        (b"HTTP/1.0 200 OK\r\n\r\nHello", True, 2),
        (OK + b"HTTP/1.1 200 OK\r\ncontent-length: 7\r\n\r\nUnasked", False, 2),
    ],
    ids=["plain", "interim", "chunked", "gzip", "close", "until closed", "one too many"],
)
async def test_a_reply_is_read_whole_and_a_clean_connection_is_kept(
    listening, sender, reply, closes, connections
):
    url = await listening(server := Server(reply, closes=closes))
    send = await sender(url)
    assert [await send(url), await send(url)] == [(200, b"Hello")] * 2
    assert server.connections == connections


async def test_a_request_holds_only_what_was_asked_for(listening, sender):
    url = await listening(server := Server(OK))
    send, host = await sender(url), url.removeprefix("http://")
    await send(f"{url}/a%2Fb c?d=e")
    await send(url, b"", "GET")
    assert [each.decode() for each in server.requests] == [
        f"POST /a%2Fb%20c?d=e HTTP/1.1\r\nHost: {host}\r\nx-key: k\r\nContent-Length: 2\r\n\r\n{{}}",
        f"GET / HTTP/1.1\r\nHost: {host}\r\nx-key: k\r\n\r\n",
    ]


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        OK[:-1],
        b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nHe\r\n",
        b"HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n2\r\nHe\r\nzz\r\n",
    ],
)
async def test_half_a_reply_is_no_reply(listening, sender, reply):
    url = await listening(Server(reply, closes=True))
    with pytest.raises(httpx.RemoteProtocolError):
        await (await sender(url))(url)


async def test_a_call_that_is_given_up_leaves_no_reply_for_the_next(listening, sender):
    url = await listening(server := Server(b""))
    send = await sender(url)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(send(url), 0.1)
    server.reply = OK
    assert (await send(url), server.connections) == ((200, b"Hello"), 2)


async def test_an_early_refusal_is_read_and_its_connection_is_dropped(listening, sender):
    url = await listening(server := Server(b"HTTP/1.1 413 No\r\ncontent-length: 0\r\n\r\n", reads_body=False))
    send = await sender(url)
    assert [await send(url, b"x" * 30_000_000), await send(url)] == [(413, b"")] * 2
    assert server.connections == 2


async def test_plain_http_goes_to_the_proxy_with_its_login(listening, sender):
    proxy = (await listening(server := Server(OK))).replace("//", "//me:p%C3%A4%40ss@")
    send = await sender("http://model.test", HTTP_PROXY=proxy)
    assert await send("http://model.test/v1") == (200, b"Hello")
    assert server.requests[0].startswith(
        b"POST http://model.test/v1 HTTP/1.1\r\nHost: model.test\r\n" + LOGIN
    )


async def test_a_tunnel_keeps_the_key_from_the_proxy_and_the_login_from_the_provider(
    listening, sender, tmp_path
):
    authority, context = private_authority(tmp_path)
    url, asked = await listening(server := Server(OK), context), []

    async def pipe(reader, writer):
        while data := await reader.read(65_536):
            writer.write(data)
        writer.close()

    async def tunnel(reader, writer):
        asked.append(await reader.readuntil(b"\r\n\r\n"))
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", httpx.URL(url).port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer), return_exceptions=True)

    proxy = (await listening(tunnel)).replace("//", "//me:p%C3%A4%40ss@")
    send = await sender("https://model.test", HTTPS_PROXY=proxy, SSL_CERT_FILE=str(authority))
    assert [await send(url) for _ in range(4)] == [(200, b"Hello")] * 4
    assert len(asked) <= 2
    assert all(each.startswith(b"CONNECT ") and LOGIN in each and b"x-key" not in each for each in asked)
    assert not any(b"Proxy-" in each for each in server.requests)


async def test_a_proxys_refusal_does_not_quote_its_password(listening, sender):
    refusing = await listening(Server(b"HTTP/1.1 407 No\r\ncontent-length: 0\r\n\r\n"))
    send = await sender("https://model.test", HTTPS_PROXY=refusing.replace("//", "//me:sesame@"))
    with pytest.raises(httpx.ConnectError, match="407") as refusal:
        await send("https://model.test")
    assert "sesame" not in str(refusal.value)
