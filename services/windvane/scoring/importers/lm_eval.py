"""lm-evaluation-harness's `samples_*.jsonl`: one line for each document and filter."""

import ast
from contextlib import suppress
from statistics import fmean
from typing import Any

from msgspec import Struct

from windvane.formats.names import UNNAMED_MODEL
from windvane.formats.tree import Tree, as_text
from windvane.scoring.importers.logs import Log, graded_by, key_of, listed
from windvane_api.content_scores import AnswerTable
from windvane_api.problems import invalid
from windvane_api.questions import Part

_USUAL_METRICS = ("exact_match", "acc", "acc_norm", "prompt_level_strict_acc")  # Older logs name none.
_QUESTION_FIELDS = ("question", "Question", "problem", "query")


class _Request(Struct):
    arg_0: Any = ""  # The prompt.
    arg_1: Any = None  # The continuation whose likelihood is asked for, or the settings of a generation.


class _Line(Struct):
    doc_id: str
    resps: list[list[Any]]  # By request, then by repeat.
    doc: Any = None
    doc_hash: str = ""
    target: Any = ""
    arguments: dict[str, _Request] | list[list[Any]] = {}
    filter: str = ""
    metrics: list[str] = []

    @property
    def requests(self) -> list[_Request]:
        if isinstance(self.arguments, dict):
            return list(self.arguments.values())
        return [_Request(*arguments[:2]) for arguments in self.arguments]

    @property
    def replies(self) -> list[str]:
        """What was generated. A task that compares likelihoods has none."""
        generated = len(self.resps) == 1 and all(isinstance(each.arg_1, dict) for each in self.requests)
        return [str(reply) for reply in self.resps[0] if isinstance(reply, str)] if generated else []


Scored = tuple[_Line, dict[str, float | None]]


def recognises(tree: Tree) -> bool:
    _, first = next(tree.records(), ((), None))
    return isinstance(first, dict) and "doc_id" in first and "resps" in first


def read(tree: Tree) -> AnswerTable:
    # Joined files hold several tasks, whose documents share numbers and whose filters differ.
    documents: dict[str, list[Scored]] = {}
    for path, record in tree.records():
        line = tree.validate(record, _Line, path, strict=False)
        scores = {name: _number(record[name]) for name in line.metrics or _USUAL_METRICS if name in record}
        lines = documents.setdefault(f"{line.doc_id}-{line.doc_hash[:8]}".rstrip("-"), [])
        line.filter = line.filter or f"filter {len(lines) + 1}"  # Older logs do not name their filters.
        lines.append((line, scores))
    log = Log()
    means = _Means([scored for lines in documents.values() for scored in lines])
    used: dict[str | None, None] = {}
    for name, lines in documents.items():
        for line, scores in lines:
            if line.filter == lines[0][0].filter:
                used[_add(log, name, line, scores, means.right_or_wrong(line.filter, scores))] = None
    if None in used:
        log.warnings.append(
            "Windvane's rules grade these samples against their targets, since the harness did not grade "
            f"each reply as right or wrong. {means}".strip()
        )
    elif len(means.values) > 1:
        log.warnings.append(f"The grades are the harness's {listed(list(filter(None, used)))}. {means}")
    return log.table()


class _Means:
    """Each metric under each filter, named as the harness names them: `exact_match,strict-match`."""

    def __init__(self, lines: list[Scored]) -> None:
        self.values: dict[str, list[float | None]] = {}
        for line, scores in lines:
            for metric, value in scores.items():
                self.values.setdefault(f"{metric},{line.filter}", []).append(value)
        self._binary = {name for name, values in self.values.items() if set(values) <= {0, 1}}

    def right_or_wrong(self, filter_name: str, scores: dict[str, float | None]) -> str | None:
        return next((metric for metric in scores if f"{metric},{filter_name}" in self._binary), None)

    def __str__(self) -> str:
        means = [
            f"`{name[:80]}` {fmean(value or 0 for value in values):.3f}"
            for name, values in self.values.items()
            if all(value is not None and 0 <= value <= 1 for value in values)
        ]
        return f"Its own means are {', '.join(means[:12])}." if means else ""


def _add(log: Log, name: str, line: _Line, scores: dict[str, float | None], metric: str | None) -> str | None:
    """Add a line's answers. Returns the metric and the filter that graded them, if any did."""
    replies = line.replies
    # With `repeats`, the harness grades only what its filter makes of them all.
    if replies and (metric is None or len(replies) > 1):
        question = log.ask(name, _wording(line), _key(line))
        for reply in replies:
            log.answer(question, UNNAMED_MODEL, text=reply)
        return None
    if metric is None:
        raise invalid(
            f"Document {line.doc_id[:40]} holds nothing to grade: neither a reply nor a score of right or "
            "wrong.",
            "Use a task that generates text or picks among options.",
        )
    question = log.ask(name, _wording(line), _key(line) or graded_by(f"What the metric {metric} accepts"))
    text = replies[0] if replies else _likeliest_option(line) if metric == "acc" else None
    log.answer(question, UNNAMED_MODEL, text=text, correct=scores[metric] == 1)
    return f"{metric},{line.filter}"


def _wording(line: _Line) -> str:
    """The document's own question where it has one: the prompt adds examples and a chat template."""
    prompt = as_text(line.requests[0].arg_0) if line.requests else ""
    own = [line.doc.get(name) for name in _QUESTION_FIELDS] if isinstance(line.doc, dict) else []
    return next((text for text in own if isinstance(text, str) and text.strip()), prompt)


def _key(line: _Line) -> Part | None:
    target = "" if line.target is None else line.target
    if isinstance(target, str) and target.startswith(("['", '["')) and len(target) < 100_000:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            target = ast.literal_eval(target)  # The harness writes a list of answers as Python prints it.
    if isinstance(target, list):
        return key_of(map(as_text, target))
    options = _options(line)
    by_position = {str(position): option for position, option in enumerate(options)}
    # GSM8K's target is a worked solution that ends in `#### 18`.
    return key_of([by_position.get(as_text(target), as_text(target).rpartition("\n#### ")[2])])


def _options(line: _Line) -> list[str]:
    """The continuations of one prompt whose likelihoods were compared."""
    requests = line.requests
    options = [each.arg_1 for each in requests if each.arg_0 == requests[0].arg_0]
    return options if len(options) > 1 and all(isinstance(option, str) for option in options) else []


def _likeliest_option(line: _Line) -> str | None:
    with suppress(LookupError, TypeError, ValueError):
        likelihoods = [float(repeats[0][0]) for repeats in line.resps[: len(_options(line))]]
        return _options(line)[likelihoods.index(max(likelihoods))].strip()
    return None


def _number(value: object) -> float | None:
    with suppress(ValueError):
        return float(value) if isinstance(value, bool | str) else None
    return None
