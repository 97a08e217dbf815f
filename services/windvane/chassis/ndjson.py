"""Newline-delimited JSON, for batches too large to hold at once."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any, Protocol, TypeVar

import msgspec
from litestar import Request

from windvane.chassis.decoding import decode
from windvane_api import limits
from windvane_api.problems import too_large

MEDIA_TYPE = "application/x-ndjson"

encode_lines = msgspec.json.Encoder().encode_lines


class HoldsResponses(Protocol):
    responses: list[Any]


Head = TypeVar("Head", bound=HoldsResponses)
Row = TypeVar("Row")


async def line_groups(chunks: AsyncIterable[bytes]) -> AsyncIterator[list[bytes]]:
    """The lines of a stream, blank ones included, in the groups in which they arrive."""
    unfinished = bytearray()
    async for chunk in chunks:
        *lines, rest = chunk.split(b"\n")
        if lines:
            lines[0] = bytes(unfinished) + lines[0]
            unfinished.clear()
            yield lines
        unfinished += rest
        if len(unfinished) > limits.BODY_BYTES:
            raise too_large("One line of NDJSON", limits.BODY_BYTES, "Put each response on its own line.")
    if unfinished:
        yield [bytes(unfinished)]


async def read_batch(
    request: Request[Any, Any, Any], head_type: type[Head], row_type: type[Row], page_size: int = 2_000
) -> tuple[Head, AsyncIterator[list[Row]]]:
    """A request, and its responses in pages, whether it came as JSON or as NDJSON.

    Its route sets `request_max_body_size=limits.STREAMED_BODY_BYTES`.
    """
    if request.content_type[0] in (MEDIA_TYPE, "application/ndjson", "application/jsonl"):
        lines = _numbered_lines(request.stream())
        _, first = await anext(lines, (1, b""))
        head = await asyncio.to_thread(decode, first, head_type, line=1)
    else:
        lines = None
        head = await asyncio.to_thread(decode, await _whole_body(request), head_type)

    async def pages() -> AsyncIterator[list[Row]]:
        for start in range(0, len(head.responses), page_size):
            yield head.responses[start : start + page_size]
        if lines is None:
            return
        page: list[Row] = []
        page_bytes = 0
        async for number, line in lines:
            page.append(decode(line, row_type, line=number))
            page_bytes += len(line)
            if len(page) == page_size or page_bytes > limits.REPLY_BYTES:
                yield page
                page, page_bytes = [], 0
        if page:
            yield page

    return head, pages()


async def _numbered_lines(chunks: AsyncIterable[bytes]) -> AsyncIterator[tuple[int, bytes]]:
    number = 0
    async for group in line_groups(chunks):
        for line in group:
            number += 1
            if line.strip():
                yield number, line


async def _whole_body(request: Request[Any, Any, Any]) -> bytes:
    refusal = too_large("A JSON body", limits.BODY_BYTES, f"Send a larger batch as {MEDIA_TYPE}.")
    if (request.content_length or 0) > limits.BODY_BYTES:
        raise refusal
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.BODY_BYTES:
            raise refusal
    return bytes(body)
