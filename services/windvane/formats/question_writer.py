"""Questions as a table that a person can edit, and that reads back the same."""

import io
from collections.abc import Iterable, Iterator

from windvane.formats.questions import NO_KEY
from windvane_api.questions import Question

Cells = dict[str, str]

_ALWAYS = ("id", "question", "expected")


def write_xlsx(questions: Iterable[Question]) -> bytes:
    """Every cell is text, so that a spreadsheet leaves `007` alone and runs no formula."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Questions")
    for row in table_rows(questions):
        cells = [WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text)) for text in row]
        for cell in cells:
            cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def table_rows(questions: Iterable[Question]) -> list[list[str]]:
    """The headings of the columns that are in use, then a row for each part or named value."""
    rows = [row for question in questions for row in _rows(question)]
    used = {column for row in rows for column, text in row.items() if text}
    columns = [
        column
        for column in dict.fromkeys(c for row in rows for c in row)
        if column in used or column in _ALWAYS
    ]
    return [columns, *([row.get(column, "") for column in columns] for row in rows)]


def _rows(question: Question) -> Iterator[Cells]:
    about = {
        "group": question.group or "",
        "context": question.context or "",
        "language": question.language or "",
        "rewordings": _listed(question.rewordings),
    }
    for key in list(_keys(question)) or [{"expected": "", "kind": NO_KEY}]:
        yield {"id": question.id, "question": question.text} | key | about
        about = {}


def _keys(question: Question) -> Iterator[Cells]:
    for label, part in zip(question.labels, question.parts, strict=True):
        answers = [(value.name, value.accepted, value.tolerance) for value in part.values]
        for name, accepted, own_tolerance in answers or [("", part.expected, None)]:
            tolerance = part.tolerance if own_tolerance is None else own_tolerance
            yield {
                "part": label if len(question.parts) > 1 else part.label or "",
                "value": name,
                "expected": _listed(accepted),
                "kind": part.kind or "",
                "tolerance": "" if tolerance is None else repr(tolerance),
                "options": _listed(part.options),
            }


def _listed(items: list[str]) -> str:
    return " | ".join(item.replace("|", "\\|") for item in items)
