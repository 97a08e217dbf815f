"""Word files and web pages read in a process of their own, under a PDF's limits on time and memory."""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress
from typing import Literal, Self

import msgspec

from windvane.formats.pdf.extracted import Extracted
from windvane.formats.pdf.reader import document_error
from windvane_api import limits
from windvane_api.problems import invalid
from windvane_api.questions import Document

LENGTH_BYTES = 8
Kind = Literal["word", "html"]

_COMMAND = (sys.executable, "-P", "-m", "windvane.formats.markup.worker")
_NAMES: dict[Kind, str] = {"word": "Word file", "html": "web page"}


class Job(msgspec.Struct):
    kind: Kind
    data: bytes


def framed(message: Job | Extracted) -> bytes:
    packed = msgspec.msgpack.encode(message)
    return len(packed).to_bytes(LENGTH_BYTES) + packed


class MarkupReader:
    """One process serves a whole corpus, since starting it costs more than reading a file."""

    def __init__(self, timeout_s: float = limits.PDF_SECONDS) -> None:
        self._timeout_s = timeout_s
        self._process: Process | None = None
        self._turn = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stop()

    async def read(self, kind: Kind, data: bytes) -> Document:
        async with self._turn:
            try:
                extracted = await asyncio.wait_for(self._extract(Job(kind, data)), self._timeout_s)
            except TimeoutError:
                await self._stop()
                cause = f"Reading the {_NAMES[kind]} took too long: the limit is {self._timeout_s:g} seconds."
                raise invalid(cause, "Split it.", code="limit_exceeded") from None
            except (asyncio.IncompleteReadError, ConnectionError):
                await self._stop()
                extracted = Extracted(fault="damaged")
        if extracted.fault == "damaged":
            raise invalid(
                f"The {_NAMES[kind]} is damaged, or needs over {limits.PDF_MEMORY_BYTES:,} bytes to read.",
                "Save it again, or send its text.",
                code="document_damaged",
            )
        if extracted.fault:
            raise document_error(extracted.fault)
        if any(map(str.strip, extracted.pages)):
            return Document(pages=extracted.pages)
        if kind == "html":
            raise invalid("The web page holds no text.", "If a script loads it, print the page to PDF.")
        raise invalid(
            "The Word file holds no text.", "Run pictures of text through OCR.", code="document_empty"
        )

    async def _extract(self, job: Job) -> Extracted:
        if self._process is None:
            self._process = await asyncio.create_subprocess_exec(
                *_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL
            )
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        requests.write(framed(job))
        await requests.drain()
        length = int.from_bytes(await replies.readexactly(LENGTH_BYTES))
        return msgspec.msgpack.decode(await replies.readexactly(length), type=Extracted)

    async def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(ProcessLookupError):
                process.kill()
            await process.communicate()
