"""Questions as a CSV or XLSX table that reads back as the same questions."""

import csv
import io
from collections.abc import Iterator, Sequence

import msgspec

from windvane.formats.delimited import guard_formula
from windvane.formats.list_cells import parse_texts
from windvane.formats.questions import NO_KEY
from windvane.formats.xlsx_writer import XlsxWriter
from windvane_api.questions import Question

_ALWAYS = ("id", "question", "expected")
_ORDER = (
    *("id", "question", "part", "value", "expected", "kind", "tolerance", "options", "group"),
    *("evidence", "evidence_source", "history", "context", "language", "rewordings", "written_by"),
)
_WIDE = {"question", "evidence", "context"}


def write_csv(questions: Sequence[Question]) -> bytes:
    """With a byte order mark, by which Excel knows UTF-8."""
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(guard_formula, row) for row in _table(questions))
    return file.getvalue().encode("utf-8-sig")


def write_xlsx(questions: Sequence[Question]) -> bytes:
    """Every cell is text, so `007` keeps its zeros and nothing is a formula."""
    headings, *rows = _table(questions)
    writer, file = XlsxWriter("Questions", headings, _WIDE), io.BytesIO()
    writer.add(rows)
    writer.save(file)
    return file.getvalue()


def _table(questions: Sequence[Question]) -> list[list[str]]:
    """The header, of the columns in use, and the rows."""
    rows = [row for question in questions for row in _rows(question)]
    header = [name for name in _ORDER if name in _ALWAYS or any(row.get(name) for row in rows)]
    return [header, *([row.get(name) or "" for name in header] for row in rows)]


def _rows(question: Question) -> Iterator[dict[str, str | None]]:
    whole = {
        "question": question.text,
        "group": question.group,
        "evidence": _quotes(question.evidence),
        "evidence_source": question.evidence_source,
        "history": _json(question.history) if question.history else None,
        "context": question.context,
        "written_by": question.written_by,
        "language": question.language,
        "rewordings": _listed([*question.rewordings, *question.paraphrases]),
    }
    for key in list(_keys(question)) or [{"kind": NO_KEY}]:
        yield {"id": question.id} | whole | key
        whole = {}


def _keys(question: Question) -> Iterator[dict[str, str | None]]:
    needs_labels = sum(bool(part.values) for part in question.parts) > 1  # Or they would be read as one.
    for part, label in zip(question.parts, question.labels, strict=True):
        row = {
            "part": label if needs_labels else part.label,
            "kind": part.kind,
            "options": _listed(part.options),
        }
        keys: list[tuple[str | None, list[str], float | None]] = [
            (value.name, value.accepted, value.tolerance) for value in part.values
        ]
        for name, accepted, tolerance in keys or [(None, part.expected, part.tolerance)]:
            tolerance = part.tolerance if tolerance is None else tolerance
            written = None if tolerance is None else repr(tolerance)
            yield row | {"value": name, "expected": _listed(accepted), "tolerance": written}


def _listed(items: Sequence[str]) -> str:
    return " | ".join(item.replace("|", "\\|") for item in items)


def _quotes(quotes: Sequence[str]) -> str:
    is_plain = all("\n\n" not in quote and parse_texts(quote) is None for quote in quotes)
    return "\n\n".join(quotes) if is_plain else _json(quotes)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()
