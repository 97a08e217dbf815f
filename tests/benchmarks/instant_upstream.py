"""A model that answers at once, in a process of its own, for as little CPU as Python can."""

import asyncio
import json
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random

import httptools
import httpx
import uvloop

from tests.benchmarks.annual_report import AnnualReport
from tests.support.upstream import completion

ANSWER = "The answer is 42."
_TAIL_BYTES = 400


@dataclass
class InstantUpstream:
    url: str
    pid: int

    def calls(self):
        """How many completions it has been asked for."""
        return httpx.get(f"{self.url}/calls", trust_env=False).json()["calls"]


@contextmanager
def instant_upstream(latency_s=0.0, answer=ANSWER, *, report_pages=0):
    """With `report_pages` it answers questions on such an `AnnualReport`, each time in other words."""
    with socket.create_server(("127.0.0.1", 0), backlog=4096) as listener:
        command = [sys.executable, "-m", __spec__.name, str(listener.fileno()), str(latency_s), answer]
        command.append(str(report_pages))
        with subprocess.Popen(command, pass_fds=[listener.fileno()]) as process:
            try:
                upstream = InstantUpstream(f"http://127.0.0.1:{listener.getsockname()[1]}/v1", process.pid)
                httpx.get(upstream.url, trust_env=False, timeout=60)
                yield upstream
            finally:
                process.kill()


def _reply(value):
    body = json.dumps(value).encode()
    return b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n%s" % (
        len(body),
        body,
    )


class _Connection(asyncio.Protocol):
    calls = 0

    def __init__(self, complete, latency_s):
        self._complete = complete
        self._tail = b""
        self._latency_s = latency_s
        self._parser = httptools.HttpRequestParser(self)

    def connection_made(self, transport):
        self._transport = transport

    def data_received(self, data):
        self._parser.feed_data(data)

    def on_body(self, body):
        self._tail = (self._tail + body[-_TAIL_BYTES:])[-_TAIL_BYTES:]

    def on_message_complete(self):
        if self._parser.get_method() != b"POST":
            self._send(_reply({"calls": _Connection.calls}))
            return
        _Connection.calls += 1
        if self._latency_s:
            asyncio.get_running_loop().call_later(self._latency_s, self._send, self._complete(self._tail))
        else:
            self._send(self._complete(self._tail))

    def _send(self, reply):
        if not self._transport.is_closing():
            self._transport.write(reply)


def _reader_of(report):
    """A rewording may hide the site's name. Then it answers another question."""
    random, by_site = Random(0), {fact.site.split()[1].lower().encode(): fact for fact in report.facts}

    def complete(tail):
        named = [by_site[word] for word in re.findall(rb"[a-z]+", tail.lower()) if word in by_site]
        fact = named[-1] if named else report.facts[0]
        return _reply(completion(report.reply(fact, random)) | {"created": 1})

    return complete


async def _serve(listener, latency_s, answer, report_pages):
    completed = _reply(completion(answer) | {"created": 1})
    complete = _reader_of(AnnualReport(report_pages)) if report_pages else lambda _: completed
    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: _Connection(complete, latency_s), sock=listener, backlog=4096)
    await server.serve_forever()


if __name__ == "__main__":
    uvloop.run(
        _serve(socket.socket(fileno=int(sys.argv[1])), float(sys.argv[2]), sys.argv[3], int(sys.argv[4]))
    )
