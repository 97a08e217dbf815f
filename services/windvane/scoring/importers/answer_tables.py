"""A plain table with one answer in each row. Rows that repeat a question become its repeats."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

from windvane.formats.columns import Columns
from windvane.formats.names import UNNAMED_MODEL, as_name, normalise
from windvane.formats.other_keys import accepted_answers
from windvane.formats.questions import QuestionDraft, collect_rows, derived_id, parts_from_row
from windvane.formats.rows import Row, column_warnings
from windvane.formats.size_limits import check_question_count
from windvane.scoring.importers.logs import error_outcome, reply_outcome
from windvane_api.content_scores import AnswerTable
from windvane_api.problems import invalid
from windvane_api.questions import require_usable_groups
from windvane_api.responses import ContentResponse

_KEY_COLUMNS = ("kind", "tolerance", "options")
COLUMNS = Columns(
    required=("question", "answer"),
    optional=(
        "expected",
        "id",
        "model",
        "variant",
        "repeat",
        "error",
        "finish_reason",
        "context",
        "group",
        "language",
        "history",
        "evidence",
        *_KEY_COLUMNS,
    ),
    synonyms={"question_id": "id", "expected_answer": "expected"}
    | dict.fromkeys(("finish", "finishreason", "stop_reason", "done_reason"), "finish_reason"),
    kind="answers",
)

Labels = tuple[str, str, int]  # The model, the question and the variant.


def read(table_rows: Iterable[Row]) -> AnswerTable:
    rows = collect_rows(table_rows, ["id", "question"])
    if not rows:
        raise invalid("The table holds no answers.", "Add a row for each, below the header.")
    warnings = column_warnings(rows, COLUMNS)
    ids = list(_question_ids(rows, _ids_that_number_rows(rows, warnings)))
    check_question_count(len(set(ids)))
    variants = list(map(_variant, rows))
    drafts: dict[str, QuestionDraft] = {}
    for row, question_id, variant in zip(rows, ids, variants, strict=True):
        draft = drafts.setdefault(question_id, QuestionDraft(question_id, row))
        _describe(draft, row, original=variant == 0)
    for draft in drafts.values():
        draft.fields.setdefault("question", draft.first_row.text("question") or draft.id)
    labels = list(zip(_models(rows), ids, variants, strict=True))
    responses = list(map(_response, rows, labels, _repeats(rows, labels)))
    warnings += _variant_warnings(rows, ids, variants) + _near_duplicate_warnings(drafts.values())
    if empty := [row for row, response in zip(rows, responses, strict=True) if _is_empty(response)]:
        warnings.append(
            f"Empty answers count as wrong: {len(empty):,}, the first in {empty[0].cited()}, column "
            "`answer`. Where the call failed, say so in an `error` column."
        )
    questions = [draft.finish() for draft in drafts.values()]
    require_usable_groups(questions)
    return AnswerTable(questions=questions, responses=responses, warnings=warnings)


def _ids_that_number_rows(rows: list[Row], warnings: list[str]) -> dict[str, str]:
    """Where every row has an id of its own, each id with that of the first row that asks the same."""
    ids = [row.name("id") for row in rows]
    if not all(ids) or len(set(ids)) < len(ids):
        return {}
    firsts: dict[tuple[object, ...], str] = {}
    for row, own in zip(rows, ids, strict=True):
        firsts.setdefault(_asked(row), own)
    if len(firsts) < len(rows):
        warnings.append("The `id` column numbers the rows, so rows are one question where they ask the same.")
    return {own: firsts[_asked(row)] for row, own in zip(rows, ids, strict=True)}


def _asked(row: Row) -> tuple[object, ...]:
    return normalise(row.text("question")), tuple(accepted_answers(row)), row.context(), str(row.history())


def _question_ids(rows: list[Row], same_as: dict[str, str]) -> Iterator[str]:
    """Without an `id` the wording serves as one. A row with neither continues the question above."""
    question_id = ""
    id_of_wording: dict[str, str] = {}
    for row in rows:
        own, wording = row.name("id"), normalise(row.text("question"))
        if wording and (history := row.history()):  # "And abroad?" is another question after other turns.
            wording += f" ({derived_id('', history)})"
        if own:
            question_id = id_of_wording[wording] = same_as.get(own, own)
        elif wording:
            question_id = id_of_wording.get(wording) or id_of_wording.setdefault(
                wording, as_name(wording, 80)
            )
        elif not question_id:
            raise row.error("question", "it is empty.", "Write the question there.")
        yield question_id


def _variant(row: Row) -> int:
    return 0 if row.text("variant").lower() == "original" else row.count("variant") or 0


def _describe(draft: QuestionDraft, row: Row, *, original: bool) -> None:
    draft.agree(row, "group", row.name("group"))
    draft.agree(row, "language", row.name("language"))
    draft.agree(row, "history", row.history())
    draft.add_quotes(row)
    if original:
        draft.agree(row, "question", row.text("question"))
    if not (expected := accepted_answers(row)) and row.text("kind").lower() != "decline":
        return
    if draft.parts and not any(row.items(column) for column in _KEY_COLUMNS):
        if expected != draft.parts[0].expected:
            raise draft.conflict(row, "expected")
    elif parts := parts_from_row(row):
        if draft.parts and draft.parts != parts:
            raise draft.conflict(row, "expected")
        draft.parts = parts


def _models(rows: list[Row]) -> list[str]:
    models = [row.name("model") for row in rows]
    if any(models) and not all(models):
        raise rows[models.index("")].error("model", "it is empty, and other rows name one.", "Fill it in.")
    return [model or UNNAMED_MODEL for model in models]


def _repeats(rows: list[Row], labels: list[Labels]) -> list[int]:
    """Each row's own number, or else the lowest that is free."""
    stated = [row.count("repeat") for row in rows]
    taken: dict[tuple[Labels, int], Row] = {}
    for row, label, repeat in zip(rows, labels, stated, strict=True):
        if repeat is not None and (first := taken.setdefault((label, repeat), row)) is not row:
            raise row.error(
                "repeat",
                f"{first.cited()} has the same model, question, variant and repeat.",
                "Number them apart, or leave `repeat` empty.",
            )
    numbers: defaultdict[Labels, Iterator[int]] = defaultdict(count)
    return [
        next(free for free in numbers[label] if (label, free) not in taken) if repeat is None else repeat
        for label, repeat in zip(labels, stated, strict=True)
    ]


def _response(row: Row, labels: Labels, repeat: int) -> ContentResponse:
    model, question, variant = labels
    text, error = row.text("answer"), row.text("error")
    outcome = reply_outcome(text, row.text("finish_reason"))
    if error and not text and not outcome.get("finish"):
        outcome = error_outcome(error)
    return ContentResponse(
        model=model,
        question=question,
        variant=variant,
        repeat=repeat,
        **outcome,
        context=row.context(),
    )


def _is_empty(response: ContentResponse) -> bool:
    return response.text == "" and response.finish is None


def _near_duplicate_warnings(drafts: Iterable[QuestionDraft]) -> list[str]:
    """Counting one question twice would narrow every interval."""
    firsts: dict[str, QuestionDraft] = {}
    for draft in drafts:
        wording = normalise(str(draft.fields["question"])).casefold().rstrip(".?! ")
        first = firsts.setdefault(wording, draft)
        if first is not draft and first.parts == draft.parts and not draft.first_row.text("id"):
            rows = f"{first.first_row.cited()} and {draft.first_row.cited()}"
            return [
                f"{rows[:1].upper()}{rows[1:]} count as two questions, "
                "but differ only in case or in the last mark. If they are one, make them equal."
            ]
    return []


def _variant_warnings(rows: list[Row], ids: list[str], variants: list[int]) -> list[str]:
    originals = {question for question, variant in zip(ids, variants, strict=True) if not variant}
    reworded = {question for question, variant in zip(ids, variants, strict=True) if variant}
    if not (orphans := reworded - originals):
        return []
    row = next(row for row, question in zip(rows, ids, strict=True) if question in orphans)
    if originals and orphans == reworded:
        raise row.error(
            "variant",
            "nothing ties this rewording to its original.",
            "Give both the same `id`, in an `id` column.",
        )
    return [
        f"Questions without a row of variant 0, the original wording, count toward robustness alone: "
        f"{len(orphans):,}, the first in {row.cited()}."
    ]
