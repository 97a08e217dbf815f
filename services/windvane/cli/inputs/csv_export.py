"""A run's CSV export, read back as its responses."""

from typing import Any

from windvane.chassis.decoding import convert, decode
from windvane.formats import delimited
from windvane.formats.columns import Columns
from windvane.formats.rows import Row
from windvane.formats.tables import delimited_rows
from windvane_api.generations import Message
from windvane_api.marks import Marks
from windvane_api.problems import errors_at
from windvane_api.responses import ContentResponse, CredibilityResponse

_SHARED = ("id", "model", "text", "error", "finish", "prompt", "served_model")
_CONTENT = Columns(
    required=("question", "variant", "repeat", "parts", "parts_correct", "graded_by", "text"),
    optional=(*_SHARED, "variant_kind", "correct", "marks"),
)
_CREDIBILITY = Columns(
    required=("manipulation", "condition", "trial", "readout", "p_correct", "text"),
    optional=(*_SHARED, "options"),
)


def read_export(text: str) -> list[ContentResponse] | list[CredibilityResponse] | None:
    """None for any other table. One that a spreadsheet has saved again is read too."""
    top = text[:2_000]
    for delimiter in delimited.possible_delimiters(top):
        for header in delimited.first_rows(top, delimiter, 5):
            if set(_CONTENT.required) <= set(header):
                return [_content_response(row) for row in delimited_rows(text, _CONTENT)]
            if set(_CREDIBILITY.required) <= set(header):
                return [_credibility_response(row) for row in delimited_rows(text, _CREDIBILITY)]
    return None


def _content_response(row: Row) -> ContentResponse:
    fields = _outcome(row) | {
        "question": row.name("question"),
        "variant": row.count("variant") or 0,
        "repeat": row.count("repeat") or 0,
        "variant_kind": row.name("variant_kind") or None,
    }
    with errors_at(**row.place()):
        if "error" not in fields:
            fields |= _grades(row)
        return convert(fields, ContentResponse)


def _grades(row: Row) -> dict[str, Any]:
    """The stored marks, unless someone has changed `correct` or `parts_correct` beside them."""
    marks = decode(row.text("marks").encode(), Marks, column="marks") if row.text("marks") else None
    parts, right = row.count("parts") or 0, row.count("parts_correct") or 0
    stated = {"true": True, "1": True, "false": False, "0": False}.get(row.text("correct").lower())
    was_right = all(part.correct for part in marks.keyed) if marks else right == parts
    if stated not in (None, was_right) and stated != (right == parts):
        if parts > 1 and not stated:
            raise row.error(
                "correct", "it is false, but all parts are correct.", "Lower `parts_correct` too."
            )
        right = parts if stated else 0
    if marks is None:
        return {"grades": [part < right for part in range(parts)]}
    if sum(part.correct for part in marks.keyed) != right:
        ranked = sorted(marks.keyed, key=lambda part: not part.correct)
        for position, part in enumerate(ranked):
            if part.correct != (position < right):
                part.correct, part.sure, part.by = position < right, True, "person"
    return {"marks": marks}


def _credibility_response(row: Row) -> CredibilityResponse:
    fields = _outcome(row) | {
        name: row.name(name) or None for name in ("manipulation", "condition", "readout")
    }
    fields |= {"trial": row.count("trial"), "options": row.texts("options")}
    with errors_at(**row.place()):
        if probabilities := row.text("p_correct"):
            fields["p_correct"] = decode(probabilities.encode(), dict[str, float], column="p_correct")
            fields["text"] = fields.get("text") or None
        return convert(fields, CredibilityResponse)


def _outcome(row: Row) -> dict[str, Any]:
    fields: dict[str, Any] = {"model": row.name("model"), "id": row.text("id") or None}
    if prompt := row.verbatim("prompt"):
        fields["messages"] = [Message(role="user", content=prompt)]
    if served := row.text("served_model"):
        fields["served_by"] = {"model": served}
    if error := row.text("error"):
        return fields | {"error": error}
    return fields | {"text": row.verbatim("text"), "finish": row.text("finish") or None}
