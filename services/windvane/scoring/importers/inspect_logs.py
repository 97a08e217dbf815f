"""Inspect AI's logs, as `.json` or `.eval`. A sample is a question, and its epochs are the repeats."""

import math
from collections.abc import Iterator
from string import ascii_uppercase
from typing import Any

from msgspec import Struct, field

from windvane.chassis.decoding import convert
from windvane.formats.archives import Archive
from windvane.formats.json_parser import json_values
from windvane.formats.names import as_name
from windvane.formats.text import decode_text
from windvane.formats.tree import Tree
from windvane.scoring.importers.logs import (
    Log,
    error_outcome,
    graded_by,
    key_of,
    listed,
    reply_outcome,
    sampled_at,
)
from windvane_api.content_scores import AnswerTable
from windvane_api.generations import ServedBy
from windvane_api.problems import errors_at, invalid
from windvane_api.questions import Part

_HEADERS = ("header.json", "_journal/start.json")  # The second is all that an unfinished log has.
_REFERENCE = "attachment://"
_LETTER_GRADES = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_WORD_GRADES = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}


# The fields of a log that are read. All others are skipped.
class Block(Struct):
    text: str = ""  # Reasoning and images have none.


class Message(Struct):
    role: str = "assistant"
    content: str | list[Block] = ""


class Choice(Struct):
    message: Message
    stop_reason: str | None = None


class Output(Struct):
    model: str | None = None
    choices: list[Choice] = []
    completion: str = ""
    error: str | None = None


class Score(Struct):
    value: Any = None


class Error(Struct):
    message: str = ""


class Sample(Struct):
    id: str
    input: str | list[Message]
    epoch: int = 1
    target: str | list[str] = ""
    choices: list[str] | None = None
    output: Output = field(default_factory=Output)
    scores: dict[str, Score] | None = None
    error: Error | None = None
    attachments: dict[str, str] = {}


class Config(Struct):
    temperature: float | None = None
    epochs_reducer: list[str] | None = None


class Setup(Struct):
    model: str = "model"
    config: Config = field(default_factory=Config)


class Total(Struct):
    name: str
    scorer: str = ""
    metrics: dict[str, Score] = {}


class Results(Struct):
    total_samples: int = 0
    scores: list[Total] = []


class Header(Struct):
    eval: Setup
    status: str = "started"
    plan: Setup = field(default_factory=Setup)
    results: Results | None = None
    samples: list[Sample] | None = None


def recognises(tree: Tree) -> bool:
    return isinstance(tree.root, dict) and isinstance(tree.root.get("eval"), dict)


def recognises_archive(archive: Archive) -> bool:
    return any(name in archive.names for name in _HEADERS)


def read(tree: Tree) -> AnswerTable:
    header = tree.validate(tree.root, Header, strict=False)
    return _table(header, header.samples or [])


def read_archive(archive: Archive) -> AnswerTable:
    def member(name: str, into: Any) -> Any:
        with errors_at(file=name):
            _, value = next(json_values(decode_text(archive.read(name))), (1, None))
            return convert(value, into, strict=False)

    header = member(next(name for name in _HEADERS if name in archive.names), Header)
    names = [name for name in archive.names if name.startswith("samples/") and name.endswith(".json")]
    return _table(header, [member(name, Sample) for name in names])


def _table(header: Header, samples: list[Sample]) -> AnswerTable:
    if not samples:
        raise invalid("This Inspect log holds no samples.", "Run the task again without `--no-log-samples`.")
    samples.sort(key=lambda sample: (len(sample.id), sample.id, sample.epoch))
    scores = [dict(_scores(sample)) for sample in samples]
    log, model = Log(), header.eval.model
    scorer = _choose_scorer(scores, log)
    params = sampled_at(header.plan.config.temperature)
    for sample, values in zip(samples, scores, strict=True):
        key = _key(sample) or (graded_by(f"What Inspect's scorer {scorer} accepts") if scorer else None)
        question = log.ask(sample.id, _wording(sample), key)
        log.answer(question, model, params=params, **_outcome(sample, scorer, values))
    if header.status != "success":
        log.warnings.append(
            f"Inspect's log has the status `{header.status[:40]}`, so samples may be missing."
        )
    if scorer:
        partial = sum(0 < values.get(scorer, 0) < 1 for values in scores)
        if partial:
            log.warnings.append(f"Answers with partial credit from Inspect count as wrong: {partial:,}.")
        log.compare("Inspect", _reported(header, scorer), model, _causes(header, len(samples), partial))
    return log.table()


def _scores(sample: Sample) -> Iterator[tuple[str, float]]:
    """Each scorer's number. One that gives several has an entry for each."""
    for scorer, score in (sample.scores or {}).items():
        several = isinstance(score.value, dict)
        named = {f"{scorer}/{key}": each for key, each in score.value.items()} if several else {}
        for name, value in (named or {scorer: score.value}).items():
            if not math.isnan(number := _number(value)):
                yield name, number


def _number(value: object) -> float:
    """NaN where the sample was left unscored, and infinite for a value that is no number."""
    text = "nan" if value is None else str(value)
    if (grade := _LETTER_GRADES.get(text, _WORD_GRADES.get(text.lower()))) is not None:
        return grade
    try:
        return float(text)
    except ValueError:
        return math.inf


def _choose_scorer(scores: list[dict[str, float]], log: Log) -> str | None:
    """The first that grades from 0 to 1."""
    names = dict.fromkeys(name for values in scores for name in values)
    others = {name for values in scores for name, value in values.items() if not 0 <= value <= 1}
    scorer = next((name for name in names if name not in others), None)
    if scorer is None:
        cause = f"none of {listed(names)} grades from 0 to 1" if names else "it has no scores"
        log.warnings.append(f"Windvane's rules grade this Inspect log against its targets, since {cause}.")
    elif len(names) > 1:
        log.warnings.append(f"Of Inspect's scores {listed(names)}, the grades are those of `{scorer}`.")
    return scorer


def _outcome(sample: Sample, scorer: str | None, values: dict[str, float]) -> dict[str, Any]:
    output = sample.output
    if scorer not in values:
        if failure := (sample.error and (sample.error.message or "Inspect gives no reason.")) or output.error:
            return error_outcome(str(failure)) | {"correct": False if scorer else None}
        if scorer:
            return {"error": "Inspect left this sample unscored."}
        if not (output.choices or output.completion):
            return {"error": "The sample has no output."}
    choice = output.choices[0] if output.choices else Choice(Message())
    text = _text(output.completion or choice.message.content, sample)
    # `unknown` is also Inspect's default, for providers that give no reason.
    reason = None if choice.stop_reason == "unknown" and text.strip() else choice.stop_reason
    return reply_outcome(text, reason, graded=bool(scorer)) | {
        "correct": values[scorer] == 1 if scorer else None,
        "served_by": ServedBy(model=as_name(output.model)) if output.model else None,
    }


def _key(sample: Sample) -> Part | None:
    key = key_of([sample.target] if isinstance(sample.target, str) else sample.target)
    options = list(map(str, sample.choices or []))
    if key and len(key.expected) == 1 and key.expected[0] in list(ascii_uppercase[: len(options)]):
        return Part(expected=key.expected, kind="choice", options=options[: len(ascii_uppercase)])
    if key and options and len(key.expected) > 1:  # Several options are right, and all are asked for.
        return Part(expected=key.expected, kind="list")
    return key


def _wording(sample: Sample) -> str:
    if isinstance(sample.input, str):
        return _text(sample.input, sample)
    asked = [message for message in sample.input if message.role == "user"] or sample.input
    return _text(asked[-1].content, sample) if asked else ""


def _text(content: str | list[Block], sample: Sample) -> str:
    """Inspect stores a long text once, and refers to it. Taking each block once keeps the size bounded."""
    blocks = [content] if isinstance(content, str) else [block.text for block in content if block.text]
    return "\n".join(
        sample.attachments.get(text.removeprefix(_REFERENCE), text) if text.startswith(_REFERENCE) else text
        for text in dict.fromkeys(blocks)
    )


def _reported(header: Header, scorer: str) -> float | None:
    for total in header.results.scores if header.results else ():
        metric = total.metrics.get("accuracy") or total.metrics.get("mean")
        if metric and scorer in (total.name, f"{total.scorer}/{total.name}"):
            return number if math.isfinite(number := _number(metric.value)) else None
    return None


def _causes(header: Header, samples: int, partial: int) -> Iterator[str]:
    if partial:
        yield "Inspect gives partial credit."
    if (reducer := (header.eval.config.epochs_reducer or ["mean"])[0]) != "mean":
        yield f"Inspect reduces the epochs by `{reducer[:40]}`, and Windvane takes their mean."
    if header.results and header.results.total_samples > samples:
        yield f"The log holds {samples:,} of its {header.results.total_samples:,} samples."
