"""A file's bytes to questions and answers, in whichever format they turn out to be."""

from collections.abc import Mapping

from windvane.formats.archives import Archive, is_archive
from windvane.formats.columns import Columns
from windvane.formats.tables import decode_table, delimited_rows, parse_if_tree, record_rows, workbook_rows
from windvane.formats.tree import Tree
from windvane.scoring.importers import answer_tables, inspect_logs, lm_eval, promptfoo
from windvane.scoring.importers.answer_tables import COLUMNS
from windvane_api.content_scores import AnswerTable
from windvane_api.problems import invalid

_LOGS = (inspect_logs, lm_eval, promptfoo)  # Each has `recognises(tree)` and `read(tree)`.
_NOTHING_TO_GRADE = "nothing_to_grade"
# Files that lie next to the right one, by the keys of their first record.
_WRONG_FILES = {
    ("custom_id", "response"): (
        "An OpenAI Batch output holds nothing to grade against: no questions and no expected answers.",
        "Score it with the study that it was made from: `windvane score FILE --study STUDY`.",
    ),
    ("custom_id", "body"): (
        "This is the input of an OpenAI Batch, which holds nothing to grade: no answers.",
        "Score the batch's output, with its study.",
    ),
    ("results", "configs"): (
        "This file of lm-evaluation-harness holds nothing to grade, only totals.",
        "Use its `samples_*.jsonl`, which `--log_samples` writes.",
    ),
    ("questions", "responses"): ("This is a scoring request already.", "Post it to /v1/scores/content."),
}


def read_answers(
    data: bytes,
    encoding: str | None = None,
    chosen: Mapping[str, str] | None = None,
    *,
    need_expected: bool = True,
) -> AnswerTable:
    table = _read(data, encoding, COLUMNS.choosing(chosen))
    if need_expected:
        _require_something_to_grade(table)
    return table


def _read(data: bytes, encoding: str | None, columns: Columns) -> AnswerTable:
    if is_archive(data):
        if inspect_logs.recognises_archive(archive := Archive(data)):
            return inspect_logs.read_archive(archive)
        return answer_tables.read(workbook_rows(data, columns))
    text = decode_table(data, encoding)
    if tree := parse_if_tree(text, columns):
        return _from_tree(tree, columns)
    return answer_tables.read(delimited_rows(text, columns))


def _from_tree(tree: Tree, columns: Columns) -> AnswerTable:
    for log in _LOGS:
        if log.recognises(tree):
            table: AnswerTable = log.read(tree)
            return table
    _, first = next(tree.records(), ((), None))
    keys = first.keys() if isinstance(first, dict) else ()
    for identifying, (cause, remedy) in _WRONG_FILES.items():
        if all(key in keys for key in identifying):
            raise invalid(cause, remedy, code=_NOTHING_TO_GRADE)
    if not any(map(columns.name_of, keys)):
        raise invalid(
            "The file holds no answers in a known form.",
            "Give a log of Inspect, lm-evaluation-harness or promptfoo, or a table with the columns "
            "question, expected and answer.",
        )
    return answer_tables.read(record_rows(tree, columns))


def _require_something_to_grade(table: AnswerTable) -> None:
    keyless = [question.id for question in table.questions if not question.parts]
    if len(keyless) == len(table.questions) and not any(response.context for response in table.responses):
        raise invalid(
            "The file holds nothing to grade against: no `expected` answers, targets or assertions.",
            "Add them, or take the questions from a study: `windvane score FILE --study STUDY`.",
            code=_NOTHING_TO_GRADE,
        )
    if keyless:
        table.warnings.append(
            "Questions with nothing to grade against count toward faithfulness at most: "
            f"{len(keyless):,} of {len(table.questions):,}, such as {keyless[0]!r}."
        )
