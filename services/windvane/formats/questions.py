"""Questions from a table's rows, or from a list in JSON or YAML."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, get_args

from windvane.chassis.decoding import convert
from windvane.chassis.validation import suggestion, unknown_field
from windvane.formats.archives import is_archive
from windvane.formats.names import normalise
from windvane.formats.rows import Columns, Row, unread_warnings
from windvane.formats.size_limits import check_question_count
from windvane.formats.tables import decode_table, delimited_rows, parse_if_tree, record_row, workbook_rows
from windvane.formats.tree import Tree
from windvane_api import limits
from windvane_api.problems import FieldPath, ProblemError, errors_at, invalid, too_many
from windvane_api.questions import NamedValue, Part, PartKind, Question, QuestionTable, require_usable_groups

COLUMNS = Columns(
    required=("id", "question", "expected"),
    optional=("part", "value", "kind", "tolerance", "options", "group", "context", "language", "rewordings"),
    synonyms={"question_id": "id", "expected_answer": "expected"},
)
NO_KEY = "none"  # The `kind` of a question that is scored for faithfulness alone.
_KINDS = (*get_args(PartKind), NO_KEY)
_FORMULA_ERROR = re.compile(r"#N/A|#NAME\?|#(?:DIV/0|NULL|NUM|REF|VALUE)!")
_DAY_OR_MONTH_FIRST = re.compile(r"0?([1-9]|1[0-2])/0?([1-9]|1[0-2])/(?:\d\d){1,2}")


def read_question_table(data: bytes, encoding: str | None = None) -> QuestionTable:
    """The bytes decide the format."""
    if is_archive(data):
        table = questions_from_rows(workbook_rows(data, COLUMNS))
    elif tree := parse_if_tree(text := decode_table(data, encoding), COLUMNS):
        table = _from_tree(tree)
    else:
        table = questions_from_rows(delimited_rows(text, COLUMNS))
    if not table.questions:
        raise invalid("The file holds no questions.", "Add one, with its `id`, `question` and `expected`.")
    require_usable_groups(table.questions)
    return table


def questions_from_rows(rows: Iterable[Row]) -> QuestionTable:
    """One row is one part, or one named value of a part. Blank cells continue the question above."""
    drafts: dict[str, QuestionDraft] = {}
    draft = None
    rows = collect_rows(rows, ["id"])
    for row in rows:
        if question_id := row.name("id"):
            draft = drafts.setdefault(question_id, QuestionDraft(question_id, row))
        elif draft is None or not draft.may_have(row.text("question")):
            raise row.error("id", "it is empty.", "Give each question an id, such as Q1.")
        draft.describe(row)
        draft.add_key(row)
    questions = [each.finish() for each in drafts.values()]
    return QuestionTable(questions=questions, warnings=unread_warnings(rows, COLUMNS))


def questions_from_tree(tree: Tree, items: list[Any], path: FieldPath) -> QuestionTable:
    """Each item is a `Question` as the API has it, or a record with the columns of a question table."""
    check_question_count(len({str(item["id"]) for item in items if isinstance(item, dict) and "id" in item}))
    ids: dict[str, int] = {}  # With the position of the item in which each first stands.
    whole: list[Question] = []
    rows: list[Row] = []
    for index, item in enumerate(items):
        here = (*path, index)
        if _is_whole_question(item):
            whole.append(tree.convert(_renamed(item, "question", "text"), Question, here))
            question_id = whole[-1].id
        else:
            rows.append(record_row(tree, here, _renamed(item, "text", "question"), COLUMNS))
            question_id = rows[-1].name("id")
        first = ids.setdefault(question_id, index)
        if first != index and (_is_whole_question(item) or _is_whole_question(items[first])):
            raise invalid(f"the id {question_id!r} is used twice.", "Give each its own.", **tree.place(here))
    table = questions_from_rows(rows)
    table.questions = sorted([*whole, *table.questions], key=lambda question: ids[question.id])
    return table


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
    fields: dict[str, str | list[str]] = field(default_factory=dict)
    parts: list[Part] = field(default_factory=list)

    def may_have(self, wording: str) -> bool:
        return not wording or normalise(wording) == normalise(str(self.fields.get("question", "")))

    def describe(self, row: Row) -> None:
        """Take what the row says of the whole question."""
        self.agree(row, "question", row.text("question"))
        self.agree(row, "group", row.name("group"))
        self.agree(row, "context", row.text("context"))
        self.agree(row, "language", row.name("language"))
        self.agree(row, "rewordings", row.items("rewordings"))

    def agree(self, row: Row, column: str, value: str | list[str]) -> None:
        """A question's rows must agree, but need not repeat each other."""
        earlier = self.fields.setdefault(column, value) if value else value
        if earlier != value and normalise(str(earlier)) != normalise(str(value)):
            raise self.conflict(row, column)

    def add_key(self, row: Row) -> None:
        part = part_from_row(row)
        if part is None:
            return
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
        fields = {"id": self.id, "parts": self.parts, **_renamed(self.fields, "question", "text")}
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


def part_from_row(row: Row) -> Part | None:
    """The answer key in one row."""
    kind, expected = row.text("kind").lower(), row.items("expected")
    if kind and kind not in _KINDS:
        raise row.error("kind", f"unknown kind `{kind[:40]}`.", suggestion(kind[:40], _KINDS))
    if kind == NO_KEY:
        if expected:
            raise row.error(
                "expected", f"a question of the kind `{NO_KEY}` has no answer.", "Clear one of the two."
            )
        return None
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
        return convert(fields | key, Part)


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


def _is_whole_question(item: object) -> bool:
    if not isinstance(item, dict):
        return False
    return "parts" in item or not any(
        COLUMNS.name_or_typo_of(key) in ("question", "expected") for key in item
    )


def _renamed(item: Any, old: str, new: str) -> Any:
    """A table says `question` where the API says `text`. A file may use either."""
    if not isinstance(item, dict) or new in item:
        return item
    return {new if key == old else key: value for key, value in item.items()}


def _from_tree(tree: Tree) -> QuestionTable:
    match tree.root:
        case None:
            return QuestionTable(questions=[])
        case list(items):
            return questions_from_tree(tree, items, ())
        case {"questions": list(items)}:
            return questions_from_tree(tree, items, ("questions",))
        case dict(record) if any(COLUMNS.name_of(key) == "id" for key in record):  # JSONL of one line.
            return questions_from_tree(Tree([record], tree.text, lines=(1,)), [record], ())
        case dict(record) if record and "questions" not in record:
            key = next(iter(record))[:80]
            raise unknown_field(key, ["questions"]).at(**tree.place((key,)))
    raise invalid("The file holds no list of questions.", "Write one, at the top or under `questions`.")
