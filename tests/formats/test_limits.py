import asyncio

import pytest

from tests.formats.oversized import OVERSIZED, many_questions
from tests.formats.saving import as_xlsx, as_zip, read_questions, refusal
from windvane.cli.inputs.study_file import read_study
from windvane.scoring.importers.detect import read_answers
from windvane_api import limits


@pytest.mark.parametrize("name", [name for name in OVERSIZED if name != "questions"])
def test_a_file_past_a_limit_is_refused_with_that_limit(name):
    make, limit = OVERSIZED[name]
    data = make()
    for read in (read_questions, read_answers):
        problem = refusal(read, data)
        assert problem.code == "limit_exceeded"
        assert f"the limit is {limit:,}" in problem.detail


def test_too_many_questions_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "QUESTIONS", 50)  # The benchmark passes the real limit, which takes seconds.
    for read in (read_questions, read_answers):
        assert "Questions in a file: the limit is 50" in refusal(read, many_questions()).detail


def test_a_workbook_with_more_rows_than_that_but_no_more_questions_is_read(monkeypatch):
    monkeypatch.setattr(limits, "QUESTIONS", 3)
    rows = [[f"Q{row % 3}", f"Why {row % 3}?", "x", f"Because {row}"] for row in range(9)]
    data = as_xlsx([["id", "question", "expected", "answer"], *rows])
    assert len(read_questions(data)) == len(read_answers(data).questions) == 3


@pytest.mark.parametrize("name", ["YAML aliases", "YAML nesting", "JSON nesting"])
def test_a_study_file_has_the_same_limits(name, tmp_path):
    make, limit = OVERSIZED[name]
    (tmp_path / "study.yaml").write_bytes(make())
    assert f"the limit is {limit:,}" in refusal(asyncio.run, read_study(tmp_path / "study.yaml")).detail


def test_a_member_that_understates_its_size_is_not_unpacked():
    size = 8 * limits.MIB
    honest = as_zip({"header.json": b" " * size})
    lying = honest.replace(size.to_bytes(4, "little"), (100).to_bytes(4, "little"))
    assert "damaged" in refusal(read_answers, lying).detail


def test_commas_inside_text_are_no_values():
    context = "," * (limits.FILE_VALUES + 1)
    as_csv = f'id,question,expected,context\nQ1,Why?,x,"{context}"\n'
    as_json = f'[{{"id": "Q1", "question": "\\"Why?", "expected": "x", "context": "{context}"}}]'
    for text in (as_csv, as_json):
        assert read_questions(text.encode())[0].context == context
