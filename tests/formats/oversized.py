"""Files that pass one limit each: how to make one, and the limit that its refusal must name."""

from tests.formats.saving import as_xlsx, as_zip, members_of
from windvane_api import limits

HEADER = b"id,question,expected,answer\n"
_SHEET = "xl/worksheets/sheet1.xml"
_SHARED_TEXTS = "xl/sharedStrings.xml"
_TEXT_CELL = b'<c r="%s" t="inlineStr"><is><t>%s</t></is></c>'


def alias_bomb():
    levels = [f"l{level}: &l{level} [{', '.join([f'*l{level - 1}'] * 9)}]" for level in range(1, 12)]
    return "\n".join(["l0: &l0 [a, a]", *levels]).encode()


def workbook_with(rows_xml, after=b""):
    members = members_of(as_xlsx([["id", "question", "expected", "answer"]]))
    members[_SHEET] = members[_SHEET].replace(b"</sheetData>", rows_xml + b"</sheetData>" + after)
    return as_zip(members)


def one_text_in_many_rows():
    rows = b"".join(b'<row r="%d">%s</row>' % (n, _TEXT_CELL % (b"A%d" % n, b"Q")) for n in range(3, 400))
    first = b'<row r="2">%s</row>' % (_TEXT_CELL % (b"B2", b"x" * limits.MIB))
    return workbook_with(first + rows, b'<mergeCells><mergeCell ref="B2:B400"/></mergeCells>')


def cells_far_apart():
    return workbook_with(b"".join(b'<row r="%d"><c r="XFD%d"/></row>' % (n, n) for n in range(2, 2_000)))


def many_questions():
    return HEADER + b"".join(b"%d,q%d,e,a\n" % (n, n) for n in range(limits.QUESTIONS + 1))


def many_questions_in_a_workbook():
    """With shared texts, as Excel writes them."""
    numbers = range(2, limits.QUESTIONS + 3)
    cells = b'<row r="%d"><c r="A%d"><v>%d</v></c><c r="B%d" t="s"><v>%d</v></c></row>'
    members = members_of(workbook_with(b"".join(cells % (n, n, n, n, n + 2) for n in numbers)))
    texts = b"".join(b"<si><t>Why %d?</t></si>" % n for n in numbers)
    shared = members.get(_SHARED_TEXTS, b"<sst></sst>")
    return as_zip(members | {_SHARED_TEXTS: shared.replace(b"</sst>", texts + b"</sst>")})


_ROWS = limits.TABLE_ROWS + 1
OVERSIZED = {
    "zip bomb": (
        lambda: as_zip({"xl/workbook.xml": b"", "header.json": bytes(limits.UNPACKED_BYTES + 1)}),
        limits.UNPACKED_BYTES,
    ),
    "one text in many rows": (one_text_in_many_rows, limits.UNPACKED_BYTES),
    "YAML aliases": (alias_bomb, limits.YAML_ALIAS_NODES),
    "YAML size": (lambda: b"a: b\n" * limits.YAML_BYTES, limits.YAML_BYTES),
    "YAML nesting": (lambda: b"questions: " + b"[" * 1_000_000, limits.NESTING_DEPTH),
    "JSON nesting": (lambda: b'{"a":' * 1_000_000, limits.NESTING_DEPTH),
    "JSON values": (lambda: b'{"a": [' + b"1," * 30_000_000 + b"1]}", limits.FILE_VALUES),
    "JSON rows": (lambda: b"[" + b",".join([b'{"id":"1","question":"q"}'] * _ROWS) + b"]", limits.TABLE_ROWS),
    "JSONL rows": (lambda: b'{"id":"1"}\n' * (_ROWS + 1), limits.TABLE_ROWS),
    "YAML rows": (lambda: b"- a\n" * (_ROWS + 1), limits.TABLE_ROWS),
    "CSV rows": (lambda: HEADER + b"1,q,e,a\n" * _ROWS, limits.TABLE_ROWS),
    "CSV cells": (lambda: HEADER + b"a," * 30_000_000, limits.FILE_VALUES),
    "XLSX rows": (lambda: workbook_with(b"<row><c><v>1</v></c></row>" * _ROWS), limits.TABLE_ROWS),
    "XLSX cells": (cells_far_apart, limits.FILE_VALUES),
    "XLSX questions": (many_questions_in_a_workbook, limits.QUESTIONS),
    "questions": (many_questions, limits.QUESTIONS),
}
