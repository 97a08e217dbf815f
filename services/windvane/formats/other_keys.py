"""Answer keys as other tools write them: promptfoo's assertions, GSM8K's worked sums, TruthfulQA's lists."""

import re
from collections.abc import Iterator

from windvane.formats.columns import is_assertion
from windvane.formats.list_cells import parse_texts
from windvane.formats.rows import Row
from windvane_api.questions import Part, PartKind

_AFTER_WORKING = re.compile(r"(?:^|\s)#### ?(\S[^\n]*)\Z")
_TYPED = re.compile(r"([a-z][a-z0-9-]*)(?:\([\d.]+\))?(?::(.*))?", re.DOTALL)
_UNMISTAKABLE = re.compile(r"\s*(?:icontains|i?contains-(?:any|all)|llm-rubric):")  # Under any heading.
_KINDS: dict[str, PartKind | None] = {
    **dict.fromkeys(("equals", "contains", "icontains", "starts-with", "contains-any", "icontains-any")),
    **dict.fromkeys(("contains-all", "icontains-all"), "list"),
    **dict.fromkeys(("similar", "factuality", "model-graded-factuality"), "statement"),
    **dict.fromkeys(("llm-rubric", "grade", "g-eval", "model-graded-closedqa"), "rubric"),
}
_NO_KEY = re.compile(
    r"(?:not|is|contains|context|rouge)-[a-z-]+|javascript|fn|eval|python|ruby|file|regex|webhook|latency|cost"
    r"|levenshtein|bleu|gleu|meteor|perplexity(?:-score)?|answer-relevance|classifier|moderation|select-best"
)
_NEEDS_NO_VALUE = ("is-", "not-is-", "contains-", "not-contains-", "answer-relevance", "context-")


def accepted_answers(row: Row) -> list[str]:
    """Under another tool's heading, a `|` is text and a list is a list."""
    heading, cell = row.taken.get("expected"), row.cells.get("expected")
    if heading is None or isinstance(cell, list):
        answers = row.items("expected")
    elif worked := _AFTER_WORKING.search(text := row.text("expected")):
        answers = [worked[1]]
    elif (listed := parse_texts(text)) is not None:
        answers = listed
    else:
        answers = row.items("expected") if heading.strip().lower() == "answer" else [text]
    if more := row.cells.get("also_expected"):
        answers = [*answers, *(more if isinstance(more, list) else parse_texts(more) or more.split(";"))]
    return answers if heading is None else list(dict.fromkeys(filter(None, map(str.strip, answers))))


def asserted_parts(row: Row) -> list[Part]:
    """A promptfoo test's assertions, all of which must hold. Empty for any other row."""
    parts = [
        part for column in dict.fromkeys(["expected", *row.taken]) for part in _assertions_in(row, column)
    ]
    needed = [part for part in parts if part.kind == "list" or (not part.kind and len(part.expected) == 1)]
    if len(needed) < 2:
        return parts
    items = [item for part in needed for item in part.expected]
    return [Part(kind="list", expected=items), *(part for part in parts if part not in needed)]


def _assertions_in(row: Row, column: str) -> Iterator[Part]:
    cell = row.cells.get(column)
    is_plainly_one = column == "expected" and _UNMISTAKABLE.match(str(cell)) and not row.text("kind")
    if not ((is_assertion(row.taken.get(column, "")) or is_plainly_one) and (text := row.text(column))):
        return
    typed = _TYPED.fullmatch(text)
    name, value = (typed[1], typed[2]) if typed else ("", None)
    if name in _KINDS and value is not None:
        values = (
            (parse_texts(value.strip()) or value.split(",")) if name.endswith(("-any", "-all")) else [value]
        )
        if not all(map(str.strip, values)):
            raise row.error(
                column, f"`{name}` has an empty value.", "Write the right answer after the colon."
            )
        yield Part(kind=_KINDS[name], expected=[each.strip() for each in values])
    elif _NO_KEY.fullmatch(name) and (value is not None or name.startswith(_NEEDS_NO_VALUE)):
        raise row.error(
            column,
            f"a `{name}` assertion holds no answer to grade against.",
            "Write the answer or an `llm-rubric:` there, or run promptfoo and score its results.",
        )
    else:
        yield Part(expected=[text])
