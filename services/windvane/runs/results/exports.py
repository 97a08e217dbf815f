"""A run's responses as files: JSON Lines, exactly as stored, and CSV, for a spreadsheet."""

import csv
import io
import re
from collections.abc import AsyncIterator, Callable, Iterable
from operator import attrgetter

import msgspec

from windvane.chassis.ndjson import encode_lines
from windvane.report.plain_text import sanitise
from windvane.runs.backend import Backend
from windvane.runs.store import responses
from windvane.runs.store.runs import RunRow
from windvane_api.marks import PartGrade
from windvane_api.responses import StoredResponse

Columns = dict[str, Callable[[StoredResponse], object]]

# Spreadsheets skip white space before a formula, and some take the full-width signs too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")


def _fields(*names: str) -> Columns:
    return {name: attrgetter(name) for name in names}


def _parts(response: StoredResponse) -> list[PartGrade]:
    return response.marks.parts if response.marks else []


def _for_parts(summarise: Callable[[list[PartGrade]], object]) -> Callable[[StoredResponse], object]:
    return lambda response: summarise(parts) if (parts := _parts(response)) else None


_LABELS: dict[str, Columns] = {
    "content": {
        **_fields("question", "variant", "repeat", "variant_kind"),
        "correct": _for_parts(lambda parts: all(part.correct for part in parts)),
        "parts": _for_parts(len),
        "parts_correct": _for_parts(lambda parts: sum(part.correct for part in parts)),
        "sure": _for_parts(lambda parts: all(part.sure for part in parts)),
        "graded_by": _for_parts(lambda parts: "|".join(part.by for part in parts)),
    },
    "credibility": {
        **_fields("manipulation", "condition", "trial", "readout"),
        "p_correct": lambda response: response.p_correct and msgspec.json.encode(response.p_correct).decode(),
    },
}
_OUTCOME: Columns = {
    **_fields("text", "error", "finish"),
    "prompt": lambda response: response.messages and response.messages[-1].content,
    "seed": attrgetter("seed"),
    "served_model": lambda response: response.served_by and response.served_by.model,
    "input_tokens": lambda response: response.usage and response.usage.input_tokens,
    "output_tokens": lambda response: response.usage and response.usage.output_tokens,
    **_fields("cost_usd", "latency_ms"),
    "created_at": lambda response: response.created_at and response.created_at.isoformat(),
}


async def export_jsonl(backend: Backend, run: RunRow) -> AsyncIterator[bytes]:
    async for page in responses.pages(backend.db, run):
        yield encode_lines(page)


async def export_csv(backend: Backend, run: RunRow) -> AsyncIterator[bytes]:
    columns = _fields("id", "model") | _LABELS[run.kind] | _OUTCOME
    yield _rows([columns])
    async for page in responses.pages(backend.db, run):
        yield _rows([column(response) for column in columns.values()] for response in page)


def _rows(rows: Iterable[Iterable[object]]) -> bytes:
    file = io.StringIO()
    # Every text is quoted, since a spreadsheet that splits at semicolons would start new cells inside it.
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return file.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = sanitise(value)
    return f"'{text}" if _FORMULA.match(text) else text
