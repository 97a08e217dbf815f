"""promptfoo's results. A test is a question, and each prompt on each provider is a model."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean
from typing import Any

import msgspec
from msgspec import Struct, field

from windvane.formats.names import as_name
from windvane.formats.tree import Tree, untyped
from windvane.scoring.importers.logs import Log, error_outcome, graded_by, reply_outcome
from windvane_api.content_scores import AnswerTable
from windvane_api.problems import FieldPath
from windvane_api.questions import Part

_ERROR = 2  # A `failureReason`. 1 is a failed assertion, which fills `error` too.
_NAMES_THE_ANSWER = {"equals", "contains", "icontains"}


class _Assertion(Struct):
    type: str = ""
    value: Any = None


class _Test(Struct):
    description: str | None = None
    vars: dict[str, Any] | None = None
    assertions: list[_Assertion] | None = field(name="assert", default=None)


class _Checked(Struct):
    assertion: _Assertion | None = None


class _Grading(Struct, rename="camel"):
    component_results: list[_Checked] | None = None


class _Labelled(Struct):
    id: str | None = None
    raw: str = ""
    label: str | None = None


class _Reply(Struct, rename="camel"):
    output: Any = None
    error: str | None = None
    cached: bool | None = None
    finish_reason: str | None = None


class _Row(Struct, rename="camel"):
    success: bool
    provider: _Labelled
    prompt: _Labelled
    prompt_idx: int | None = None
    test_idx: int = 0
    vars: dict[str, Any] | None = None
    test_case: _Test = field(default_factory=_Test)
    response: _Reply | None = None
    grading_result: _Grading | None = None
    failure_reason: int | None = None
    error: str | None = None

    @property
    def column(self) -> tuple[int, str, str]:
        return self.prompt_idx or 0, self.provider.label or self.provider.id or "", self.prompt.label or ""


def recognises(tree: Tree) -> bool:
    first = next((record for _, record in _records(tree)), None)
    return isinstance(first, dict) and {"success", "provider", "prompt"} <= first.keys()


def read(tree: Tree) -> AnswerTable:
    rows = [tree.validate(record, _Row, path, strict=False) for path, record in _records(tree)]
    rows.sort(key=lambda row: (row.test_idx, row.column))
    models = _model_names(rows)
    log = Log()
    ids: dict[bytes, str] = {}
    for row in rows:
        wording, key = _wording(row), _key(row)
        # `--repeat` gives each repeat a `testIdx` of its own, so a test is known by what it holds.
        test = msgspec.json.encode([wording if row.test_case.vars else row.vars, row.test_case], enc_hook=str)
        name = ids.setdefault(test, f"{len(ids) + 1} {row.test_case.description or ''}")
        question = log.ask(name, wording, key)
        log.answer(question, models[row.column], **_outcome(row, bool(log.questions[question].parts)))
    for column, model in models.items():
        own = [row for row in rows if row.column == column]
        log.compare("promptfoo", fmean(row.success for row in own), model, _causes(own))
    cached = sum(bool(row.response and row.response.cached) for row in rows)
    if cached and any(len(repeats) > 1 for repeats in log.answers.values()):
        log.warnings.append(
            f"Replies from promptfoo's cache: {cached:,}. Repeats served from it agree for no merit of "
            "the model. Run promptfoo with `--no-cache`."
        )
    return log.table()


def _records(tree: Tree) -> Iterator[tuple[FieldPath, Any]]:
    """They are under `results.results` in JSON, and one on each line in JSONL."""
    inner, depth = tree.root, 0
    while isinstance(inner, dict) and "results" in inner:
        inner, depth = inner["results"], depth + 1
    return tree.records(("results",) * depth)


def _model_names(rows: list[_Row]) -> dict[tuple[int, str, str], str]:
    columns = sorted({row.column for row in rows})
    providers = Counter(provider for _, provider, _ in columns)
    names = {}
    for column in columns:
        _, provider, label = column
        names[column] = provider if providers[provider] == 1 else f"{provider}, {as_name(label, 40)}"
    uses = Counter(names.values())
    return {
        column: name if uses[name] == 1 else f"{name} ({position})"
        for position, (column, name) in enumerate(names.items(), start=1)
    }


def _wording(row: _Row) -> str:
    """The test's variables, which stay the same from prompt to prompt."""
    given = row.test_case.vars or row.vars or {}
    if len(given) == 1:
        return _text(*given.values())
    return "\n".join(f"{name}: {_text(value)}" for name, value in sorted(given.items())) or row.prompt.raw


def _key(row: _Row) -> Part | None:
    checked = (row.grading_result and row.grading_result.component_results) or []
    assertions = row.test_case.assertions or [each.assertion for each in checked if each.assertion]
    match assertions:
        case []:
            return None
        case [_Assertion(kind, str(value))] if (
            kind in _NAMES_THE_ANSWER and value.strip() and "{{" not in value
        ):
            return Part(expected=[value.strip()])
    return graded_by("; ".join(f"{each.type} {_text(each.value)}".strip() or "?" for each in assertions))


def _outcome(row: _Row, graded: bool) -> dict[str, Any]:
    reply = row.response or _Reply()
    if _failed(row):
        outcome = error_outcome(str(reply.error or row.error or "promptfoo gives no reason."))
    else:
        outcome = reply_outcome(_text(reply.output), reply.finish_reason, graded=graded)
    return outcome | {"correct": row.success if graded else None}


def _failed(row: _Row) -> bool:
    if row.failure_reason is None:  # Older versions have none, and grade only the calls that worked.
        return bool(row.error) and row.grading_result is None
    return row.failure_reason == _ERROR


def _causes(rows: list[_Row]) -> Iterator[str]:
    if any("error" in _outcome(row, graded=True) for row in rows):
        yield "promptfoo counts a failed call against the model, and Windvane leaves it out."
    if not all(map(_key, rows)):
        yield "promptfoo passes a test without assertions, and Windvane leaves it out."


def _text(value: object) -> str:
    if value is None or isinstance(value, str):
        return str(value or "")
    return msgspec.json.encode(untyped(value)).decode()
