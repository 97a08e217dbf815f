"""Which kind of file `windvane score` was given. Windvane's own formats are read here."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import TypeVar

import msgspec

from windvane.chassis.decoding import decode
from windvane.cli.inputs.csv_export import read_export
from windvane.cli.inputs.openai_batch import BatchLine
from windvane.formats.archives import is_archive
from windvane.formats.size_limits import check_value_count
from windvane.formats.tables import decode_table
from windvane_api.content_scores import ContentScoreRequest
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.problems import Place, ProblemError
from windvane_api.responses import ContentResponse, CredibilityResponse

T = TypeVar("T")
Fields = dict[str, msgspec.Raw]
Record = tuple[Place, bytes]  # A JSON value, with its place in the file.
ScoreRequest = ContentScoreRequest | CredibilityScoreRequest
AnyResponse = ContentResponse | CredibilityResponse

_LINE = re.compile(rb".*\n|.+")
_OUTCOMES = {"text", "error", "grades", "marks", "messages"}
_TABLE_COLUMNS = {"answer", "expected"}


@dataclass(frozen=True)
class ResponseLines:
    """A run's export, or trials with `text` added, or a scoring request."""

    responses: Iterable[AnyResponse]
    request: ScoreRequest | None = None  # The line above them, whose own responses come first.


@dataclass(frozen=True)
class BatchOutput:
    """The output file or the error file of an OpenAI Batch."""

    lines: list[BatchLine]


OwnFormat = ResponseLines | BatchOutput


def detect_lines(lines: Iterable[str]) -> OwnFormat | None:
    """For JSON Lines. Its responses are decoded as they are taken, so the file may be of any size."""
    numbered = enumerate(map(str.encode, lines), start=1)
    records = ((Place(line=number), line) for number, line in numbered if line.strip())
    opening = list(islice(records, 2))
    return _detect(opening, records) if len(opening) == 2 and _fields(opening[0][1]) else None


def detect_format(data: bytes, encoding: str | None = None) -> OwnFormat | None:
    """None for any other file, which is for `/v1/responses/read` to read or refuse."""
    if is_archive(data):
        return None
    text = decode_table(data, encoding)
    if text.lstrip().startswith("["):
        check_value_count(text.replace('\\"', ""), ",")
    records = _records(text.encode())
    opening = list(islice(records, 2))
    if not opening:
        exported = read_export(text)
        return None if exported is None else ResponseLines([*exported])
    found = _detect(opening, records)
    return replace(found, responses=list(found.responses)) if isinstance(found, ResponseLines) else found


def _detect(opening: list[Record], more: Iterator[Record]) -> OwnFormat | None:
    first = _fields(opening[0][1])
    if "custom_id" in first and first.keys() & {"response", "error"}:
        return BatchOutput(list(_decoded(chain(opening, more), BatchLine)))
    if kind := _response_type(first):
        return ResponseLines(_decoded(chain(opening, more), kind))
    return _request(first, opening, more)


def _request(head: Fields, opening: list[Record], more: Iterator[Record]) -> ResponseLines | None:
    """One JSON object, or NDJSON: the request without its responses, then one response a line."""
    (place, request), *rest = opening
    inside = _items(head.get("responses", b""))
    kind = _response_type(_fields(inside[0] if inside else rest[0][1] if rest else b""))
    if "questions" in head and (rest or "responses" in head):
        content = decode(request, ContentScoreRequest, **place)
        return ResponseLines(_decoded(chain(rest, more), ContentResponse), content)
    if kind is CredibilityResponse:
        credibility = decode(request, CredibilityScoreRequest, **place)
        return ResponseLines(_decoded(chain(rest, more), CredibilityResponse), credibility)
    return None


def _records(data: bytes) -> Iterator[Record]:
    """Each item of a JSON list, the one JSON object, or each line that may be one."""
    start = data.lstrip()
    if start.startswith(b"["):
        yield from ((Place(path=(index,)), bytes(item)) for index, item in enumerate(_items(data)))
    elif start.startswith(b"{") and _is_one_object(data):
        yield Place(), data
    elif start.startswith(b"{"):
        lines = enumerate((line[0] for line in _LINE.finditer(data)), start=1)
        yield from ((Place(line=number), line) for number, line in lines if line.strip())


def _is_one_object(data: bytes) -> bool:
    """A whole object on the first of several lines settles it. Failing to parse a large file is slow."""
    first, _, rest = data.strip().partition(b"\n")
    is_lines = rest and _parsed(first, Fields) is not None
    return not is_lines and _parsed(data, Fields) is not None


def _response_type(fields: Fields) -> type[AnyResponse] | None:
    if "manipulation" in fields and "condition" in fields:
        return CredibilityResponse
    is_response = "question" in fields and fields.keys() & _OUTCOMES and not fields.keys() & _TABLE_COLUMNS
    return ContentResponse if is_response else None


def _decoded(records: Iterable[Record], into: type[T]) -> Iterator[T]:
    return (decode(record, into, **place) for place, record in records)


def _fields(data: bytes | msgspec.Raw) -> Fields:
    return _parsed(data, Fields) or {}


def _items(data: bytes | msgspec.Raw) -> list[msgspec.Raw]:
    return _parsed(data, list[msgspec.Raw]) or []


def _parsed(data: bytes | msgspec.Raw, into: type[T]) -> T | None:
    with suppress(ProblemError):
        return decode(bytes(data), into)
    return None
