"""Files as programs save them, built for tests."""

import csv
import io
import json
import sys

import openpyxl
import pytest

from windvane.formats.questions import read_question_table
from windvane_api import ProblemError

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile


def as_csv(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(rows, *, merged=(), formats=None, other_sheets=None):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    for row in rows:
        sheet.append(row)
    for cells in merged:
        sheet.merge_cells(cells)
    for cell, number_format in (formats or {}).items():
        sheet[cell].number_format = number_format
    for title, other_rows in (other_sheets or {}).items():
        other = workbook.create_sheet(title, 0)
        for row in other_rows:
            other.append(row)
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def as_jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def as_zip(members, compression=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", compression) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def members_of(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def refusal(read, *arguments, **options):
    with pytest.raises(ProblemError) as raised:
        read(*arguments, **options)
    return raised.value.problem


def read_questions(data, encoding=None):
    return read_question_table(data, encoding).questions
