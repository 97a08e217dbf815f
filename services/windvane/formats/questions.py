"""Questions from a table's rows, or from a list in JSON or YAML."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, get_args

from windvane.chassis.decoding import convert
from windvane.chassis.validation import suggestion, unknown_field
from windvane.formats.archives import is_archive
from windvane.formats.columns import Columns
from windvane.formats.faults import Faults
from windvane.formats.names import digest, normalise
from windvane.formats.nested_questions import flattened, squad_records
from windvane.formats.other_keys import accepted_answers, asserted_parts
from windvane.formats.rows import Row, column_warnings
from windvane.formats.size_limits import check_question_count
from windvane.formats.tables import decode_table, delimited_rows, parse_if_tree, record_row, workbook_rows
from windvane.formats.tree import Tree
from windvane_api import limits
from windvane_api.problems import FieldPath, ProblemError, errors_at, invalid, too_many
from windvane_api.questions import NamedValue, Part, PartKind, Question, QuestionTable, require_usable_groups

COLUMNS = Columns(
    required=("question", "expected"),
    optional=(
        *("id", "part", "value", "kind", "tolerance", "options", "group", "context", "language"),
        *("rewordings", "history", "evidence", "evidence_source", "written_by"),
    ),
    synonyms={"question_id": "id", "expected_answer": "expected"},
    kind="questions",
)
NO_KEY = "none"  # The `kind` of a question that is scored for faithfulness alone.
_KINDS = (*get_args(PartKind), NO_KEY)
_ID_CHARACTERS = 40  # Of the wording, so that a report which gives only the id can be read.
_LISTS = ("questions", "tests", "goldens")  # Ours, promptfoo's and DeepEval's.
_SECOND_PART = re.compile(r"(?<!\w)[b2]\)")
_FORMULA_ERROR = re.compile(r"#N/A|#NAME\?|#(?:DIV/0|NULL|NUM|REF|VALUE)!")
_DAY_OR_MONTH_FIRST = re.compile(r"0?([1-9]|1[0-2])/0?([1-9]|1[0-2])/(?:\d\d){1,2}")


def read_question_table(
    data: bytes, encoding: str | None = None, chosen: Mapping[str, str] | None = None
) -> QuestionTable:
    """The bytes decide the format. `chosen` names the heading of a column."""
    columns = COLUMNS.choosing(chosen)
    if is_archive(data):
        table = questions_from_rows(workbook_rows(data, columns))
    elif tree := parse_if_tree(text := decode_table(data, encoding), columns):
        table = _from_tree(tree, columns)
    else:
        table = questions_from_rows(delimited_rows(text, columns))
    if not table.questions:
        raise invalid("The file holds no questions.", "Add one, with its `question` and `expected`.")
    require_usable_groups(table.questions)
    return table


def questions_from_rows(rows: Iterable[Row]) -> QuestionTable:
    """One row is one part, or one named value of a part. Blank cells continue the question above."""
    drafts: dict[str, QuestionDraft] = {}
    draft = None
    rows = collect_rows(rows, ["id", "question"])
    has_ids = any(row.name("id") for row in rows)
    duplicates, faults = [], Faults()
    for row in rows:
        with faults.collecting():
            if question_id := row.name("id") if has_ids else _id_of_wording(row):
                draft = drafts.setdefault(question_id, QuestionDraft(question_id, row))
            elif not has_ids and not (draft and _is_further_part(row, draft)):
                remedy = "Write the question there, or label a further part in a `part` column."
                raise row.error("question", "it is empty.", remedy)
            elif draft is None or not draft.may_have(row.text("question")):
                raise row.error(
                    "id", "it is empty.", "Give each question an id, such as Q1, or none of them."
                )
            draft.describe(row)
            if question_id and not has_ids and _is_duplicate(row, draft):
                duplicates.append(row)
            else:
                draft.add_key(row)
    questions = []
    for each in drafts.values():
        with faults.collecting():
            questions.append(each.finish())
    faults.raise_if_any()
    warnings = column_warnings(rows, COLUMNS)
    if duplicates:
        warnings.append(
            f"Rows that repeat an earlier question and its key count once: {len(duplicates):,}, the first "
            f"in {duplicates[0].cited()}."
        )
    return QuestionTable(questions=questions, warnings=warnings)


def questions_from_tree(
    tree: Tree, items: list[Any], path: FieldPath, columns: Columns = COLUMNS
) -> QuestionTable:
    """Each item is a `Question` as the API has it, or a record with the columns of a question table."""
    check_question_count(len({str(item["id"]) for item in items if isinstance(item, dict) and "id" in item}))
    keys = {key: None for item in map(flattened, items) if isinstance(item, dict) for key in item}
    columns.require_chosen(list(keys), partial(tree.place, path))
    ids: dict[str, int] = {}  # With the position of the item in which each first stands.
    is_whole: list[bool] = []
    whole: list[Question] = []
    rows: list[Row] = []
    for index, item in enumerate(map(flattened, items)):
        here = (*path, index)
        is_whole.append(_is_whole_question(item, columns))
        if is_whole[-1]:
            whole.append(_whole_question(tree, item, here))
            question_id = whole[-1].id
        else:
            rows.append(record_row(tree, here, _renamed(item, "text", "question"), columns))
            question_id = rows[-1].name("id") or _id_of_wording(rows[-1])
        first = ids.setdefault(question_id, index)
        if first != index and (is_whole[index] or is_whole[first]):
            raise invalid(f"the id {question_id!r} is used twice.", "Give each its own.", **tree.place(here))
    table = questions_from_rows(rows)
    table.questions = sorted([*whole, *table.questions], key=lambda question: ids[question.id])
    return table


def derived_id(wording: str, *what_else_is_shown: object) -> str:
    """It depends on what is asked alone, so it stays when rows are added or moved, or a key is corrected."""
    asked = normalise(json.dumps([normalise(wording), *filter(None, what_else_is_shown)], ensure_ascii=False))
    opening = "-".join(re.findall(r"\w+", normalise(wording[:200]).casefold()))[:_ID_CHARACTERS].rstrip("-")
    return f"{opening or 'q'}-{digest(asked.encode())}"


def _id_of_wording(row: Row) -> str:
    """Empty for a row that continues the question above."""
    if not (wording := row.text("question")):
        return ""
    options = [] if row.text("part") else row.items("options")
    return derived_id(wording, normalise(row.context() or ""), row.history(), options)


def _is_further_part(row: Row, draft: "QuestionDraft") -> bool:
    """Without ids, only labels tell one from a question that is missing, or that stands twice."""
    wording = str(draft.fields.get("question", ""))
    return bool(
        row.text("part") or row.text("value") or row.text("kind") == "rubric" or _SECOND_PART.search(wording)
    )


def _is_duplicate(row: Row, draft: "QuestionDraft") -> bool:
    if row is draft.first_row or _is_further_part(row, draft):
        return False
    if parts_from_row(row) != draft.parts:
        raise row.error(
            "expected",
            f"{draft.first_row.cited()} has the same question with another key.",
            "Put all accepted answers in one cell, with `|` between, or label the parts in a `part` column.",
        )
    return True


def _whole_question(tree: Tree, item: Any, path: FieldPath) -> Question:
    item = _renamed(item, "question", "text")
    if isinstance(item, dict) and not item.get("id") and isinstance(item.get("text"), str):
        item = item | {"id": derived_id(item["text"], item.get("context"), item.get("history"))}
    return tree.convert(item, Question, path)


def collect_rows(rows: Iterable[Row], identifying: Sequence[str]) -> list[Row]:
    """Refuse a table as soon as each `identifying` column that is in use has too many distinct cells."""
    kept: list[Row] = []
    distinct: dict[str, set[str]] = {column: set() for column in identifying}
    remaining = iter(rows)
    while page := list(islice(remaining, 10_000)):
        kept += page
        for column, cells in distinct.items():
            cells.update(str(cell) for row in page if (cell := row.cells.get(column)))
        check_question_count(min(filter(None, map(len, distinct.values())), default=0))
    return kept


@dataclass
class QuestionDraft:
    """A question while its rows are being read."""

    id: str
    first_row: Row
    fields: dict[str, object] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)
    evidence: dict[str, None] = field(default_factory=dict)

    def may_have(self, wording: str) -> bool:
        return not wording or normalise(wording) == normalise(str(self.fields.get("question", "")))

    def describe(self, row: Row) -> None:
        """Take what the row says of the whole question."""
        self.agree(row, "question", row.text("question"))
        self.agree(row, "group", row.name("group"))
        self.agree(row, "context", row.context() or "")
        self.agree(row, "history", row.history())
        self.agree(row, "evidence_source", row.text("evidence_source"))
        self.agree(row, "written_by", row.name("written_by"))
        self.add_quotes(row)
        self.agree(row, "language", row.name("language"))
        self.agree(row, "rewordings", row.items("rewordings"))

    def add_quotes(self, row: Row) -> None:
        """Each part may bring its own."""
        self.evidence |= dict.fromkeys(row.quotes())

    def agree(self, row: Row, column: str, value: object) -> None:
        """A question's rows must agree, but need not repeat each other."""
        earlier = self.fields.setdefault(column, value) if value else value
        if earlier != value and normalise(str(earlier)) != normalise(str(value)):
            raise self.conflict(row, column)

    def add_key(self, row: Row) -> None:
        for part in parts_from_row(row):
            self._add_part(part, row)

    def _add_part(self, part: Part, row: Row) -> None:
        earlier = self._part_continued_by(part)
        if earlier is None:
            self.parts.append(part)
        elif not (part.values and earlier.values):
            raise row.error(
                "part", f"{self.id!r} has the part {part.label!r} twice.", "Give each its own label."
            )
        elif part.values[0].name in (value.name for value in earlier.values):
            raise row.error("value", f"{part.values[0].name!r} stands twice in one part.", "Name each part.")
        else:
            earlier.values.extend(part.values)
            earlier.kind = earlier.kind if earlier.kind == part.kind or not part.kind else None
        if max(len(self.parts), len(self.parts[-1].values)) > limits.PARTS:
            raise too_many("parts of one question", limits.PARTS, "Split the question.", **row.place())

    def finish(self) -> Question:
        if "question" not in self.fields:
            raise self.first_row.error("question", "it is empty.", f"Write the text of {self.id!r} there.")
        fields = {"id": self.id, "parts": self.parts, "evidence": list(self.evidence)}
        fields |= _renamed(self.fields, "question", "text")
        with errors_at(**self.first_row.place()):
            return convert(fields, Question)

    def conflict(self, row: Row, column: str) -> ProblemError:
        return row.error(
            column,
            f"it differs from an earlier row of the question {self.id!r} ({self.first_row.cited()}).",
            "Make them equal, or give each question its own `id`.",
        )

    def _part_continued_by(self, part: Part) -> Part | None:
        if part.label:
            return next((earlier for earlier in self.parts if earlier.label == part.label), None)
        return self.parts[-1] if part.values and self.parts and self.parts[-1].values else None


def parts_from_row(row: Row) -> list[Part]:
    """The answer key in one row."""
    if asserted := asserted_parts(row):
        return asserted
    kind, expected = row.text("kind").lower(), accepted_answers(row)
    if kind and kind not in _KINDS:
        raise row.error("kind", f"unknown kind `{kind[:40]}`.", suggestion(kind[:40], _KINDS))
    if kind == NO_KEY:
        if expected:
            raise row.error(
                "expected", f"a question of the kind `{NO_KEY}` has no answer.", "Clear one of the two."
            )
        return []
    if not expected and kind != "decline":
        raise row.error(
            "expected",
            "it is empty, so there is nothing to grade against.",
            f"Write the right answer, or set `kind` to `{NO_KEY}` to score faithfulness alone.",
        )
    for answer in expected if kind != "text" else ():
        _require_undamaged(answer, kind, row)
    key: dict[str, Any] = {"expected": expected, "tolerance": row.amount("tolerance")}
    if name := row.text("value"):
        key = {"values": [NamedValue(name=name, **key)]}
    fields = {"label": row.name("part") or None, "kind": kind or None, "options": row.items("options")}
    with errors_at(**row.place()):
        return [convert(fields | key, Part)]


def _require_undamaged(answer: str, kind: str, row: Row) -> None:
    """Refuse what a spreadsheet leaves behind in place of an answer."""
    if _FORMULA_ERROR.fullmatch(answer):
        raise row.error("expected", f"{answer} is a formula's error.", "Fix it, or set `kind` to `text`.")
    if kind == "date" and re.fullmatch(r"\d{5}", answer):
        raise row.error(
            "expected", f"{answer} is a spreadsheet's number for a day.", "Write it as 2024-03-31."
        )
    if kind == "date" and (date := _DAY_OR_MONTH_FIRST.fullmatch(answer)) and date[1] != date[2]:
        raise row.error(
            "expected", f"{answer} may start with the day or the month.", "Write it as 2024-03-31."
        )


def _is_whole_question(item: object, columns: Columns) -> bool:
    if not isinstance(item, dict):
        return False
    return "parts" in item or not any(columns.name_or_typo_of(key) in columns.required for key in item)


def _renamed(item: Any, old: str, new: str) -> Any:
    """A table says `question` where the API says `text`. A file may use either."""
    if not isinstance(item, dict) or new in item:
        return item
    return {new if key == old else key: value for key, value in item.items()}


def _from_tree(tree: Tree, columns: Columns) -> QuestionTable:
    match tree.root:
        case None:
            return QuestionTable(questions=[])
        case list(items):
            return questions_from_tree(tree, items, (), columns)
        case {"data": [{"paragraphs": _}, *_] as articles}:
            records = squad_records(tree, articles)
            return questions_from_rows(record_row(tree, path, record, COLUMNS) for path, record in records)
        case dict(record) if lists := [key for key in _LISTS if isinstance(record.get(key), list)]:
            table = questions_from_tree(tree, record[lists[0]], (lists[0],), columns)
            if "defaultTest" in record:
                table.warnings.append(
                    "`defaultTest` was not read. Give criteria for all as `design.rubrics`."
                )
            return table
        case dict(record) if any(columns.name_of(key) in ("id", "question") for key in flattened(record)):
            return questions_from_tree(Tree([record], tree.text, lines=(1,)), [record], (), columns)  # JSONL.
        case dict(record) if record and "questions" not in record:
            key = next(iter(record))[:80]
            raise unknown_field(key, ["questions"]).at(**tree.place((key,)))
    raise invalid("The file holds no list of questions.", "Write one, at the top or under `questions`.")
