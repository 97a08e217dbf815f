"""A run as files: JSON Lines exactly as stored, XLSX and CSV for a spreadsheet, and what its report needs."""

import asyncio
import csv
import io
import re
from collections.abc import AsyncIterator, Callable, Iterable
from functools import partial
from operator import attrgetter
from tempfile import TemporaryFile

import msgspec

from windvane.chassis.ndjson import encode_lines
from windvane.credibility.battery import Battery
from windvane.formats.xlsx_writer import XlsxWriter
from windvane.report.coded_outcome import coded_outcome
from windvane.report.model import Report, worst_questions
from windvane.report.plain_text import sanitise
from windvane.report.question_details import answer_key
from windvane.runs.backend import Backend
from windvane.runs.results.compute import result_json
from windvane.runs.store import responses
from windvane.runs.store.runs import RunRow
from windvane.runs.trial_index import TrialIndex
from windvane_api import limits
from windvane_api.designs import CredibilityDesign
from windvane_api.marks import PartGrade
from windvane_api.questions import Question
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result

Columns = dict[str, Callable[[StoredResponse], object]]

# Spreadsheets skip white space before a formula, and some take the full-width signs too.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\n]")
_REPORT_RESPONSES = 6_000
_REPORT_FAILURES = 50
_REPORT_CHARACTERS = 64 * limits.MIB


def _fields(*names: str) -> Columns:
    return {name: attrgetter(name) for name in names}


def _parts(response: StoredResponse) -> list[PartGrade]:
    return response.marks.keyed if response.marks else []


def _for_parts(summarise: Callable[[list[PartGrade]], object]) -> Callable[[StoredResponse], object]:
    return lambda response: summarise(parts) if (parts := _parts(response)) else None


_LABELS: dict[str, Columns] = {
    "content": {
        **_fields("question", "variant", "repeat", "variant_kind"),
        "correct": _for_parts(lambda parts: all(part.correct for part in parts)),
        "parts": _for_parts(len),
        "parts_correct": _for_parts(lambda parts: sum(part.correct for part in parts)),
        "sure": _for_parts(lambda parts: all(part.sure for part in parts)),
        "graded_by": _for_parts(lambda parts: "|".join(part.by for part in parts)),
    },
    "credibility": {
        **_fields("manipulation", "condition", "trial", "readout"),
        "p_correct": lambda response: response.p_correct and msgspec.json.encode(response.p_correct).decode(),
    },
}
_OUTCOME: Columns = {
    **_fields("text", "error", "finish"),
    "prompt": lambda response: response.messages and response.messages[-1].content,
    "seed": attrgetter("seed"),
    "served_model": lambda response: response.served_by and response.served_by.model,
    "input_tokens": lambda response: response.usage and response.usage.input_tokens,
    "output_tokens": lambda response: response.usage and response.usage.output_tokens,
    **_fields("cost_usd", "latency_ms"),
    "created_at": lambda response: response.created_at and response.created_at.isoformat(),
}
_TO_SCORE_AGAIN: dict[str, Columns] = {
    "content": {
        **_fields("wrong_because"),
        "marks": lambda response: response.marks and msgspec.json.encode(response.marks).decode(),
    },
    "credibility": {
        "options": lambda response: response.options and msgspec.json.encode(response.options).decode()
    },
}


async def export_jsonl(backend: Backend, run: RunRow) -> AsyncIterator[bytes]:
    async for page in _pages(backend, run):
        yield encode_lines(page)


async def export_csv(backend: Backend, run: RunRow) -> AsyncIterator[bytes]:
    columns = _columns(run, await backend.trial_index(run))
    yield _rows([columns])
    async for page in _pages(backend, run):
        yield _rows([column(response) for column in columns.values()] for response in page)


async def export_xlsx(backend: Backend, run: RunRow) -> AsyncIterator[bytes]:
    columns = _columns(run, await backend.trial_index(run))
    writer = XlsxWriter("Responses", list(columns), ("text", "prompt", "key", "context", "claims"))
    async for page in _pages(backend, run):
        cells = ((column(response) for column in columns.values()) for response in page)
        await asyncio.to_thread(
            writer.add, ([sanitise(each) if isinstance(each, str) else each for each in row] for row in cells)
        )
    with TemporaryFile() as file:
        await asyncio.to_thread(writer.save, file)
        file.seek(0)
        while piece := file.read(limits.MIB):
            yield piece


def _columns(run: RunRow, trials: TrialIndex) -> Columns:
    """New ones go last, since a program may count them."""
    design = trials.study.design
    last: Columns
    if isinstance(design, CredibilityDesign):
        last = {"coded_outcome": partial(coded_outcome, Battery(design))}
    else:
        last = {
            "key": lambda response: _key(trials.question(response.question or "")),
            "context": lambda response: response.context or trials.question(response.question or "").context,
            "claims": _claims,
            "correction_reason": lambda response: (
                response.corrections[-1].reason if response.corrections else None
            ),
        }
    return _fields("id", "model") | _LABELS[run.kind] | _OUTCOME | _TO_SCORE_AGAIN[run.kind] | last


def _key(question: Question) -> str:
    key = answer_key(question)
    return "\n".join(f"{label}: {expected}" if len(key) > 1 else expected for label, expected in key.items())


def _claims(response: StoredResponse) -> str:
    claims, text = (response.marks and response.marks.claims) or (), response.text or ""
    return "\n".join(
        f"{'supported' if each.supported else 'unsupported'}: {text[slice(*each.span)]}" for each in claims
    )


async def _pages(backend: Backend, run: RunRow) -> AsyncIterator[list[StoredResponse]]:
    """If the run is erased meanwhile, the error breaks the connection, so no part is taken for the whole."""
    async with backend.reading(run):
        async for page in responses.pages(backend.db, run):
            yield page


def _rows(rows: Iterable[Iterable[object]]) -> bytes:
    file = io.StringIO()
    # Every text is quoted, since a spreadsheet that splits at semicolons would start new cells inside it.
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return file.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = sanitise(value)
    return f"'{text}" if _FORMULA.match(text) else text


async def load_report(backend: Backend, run: RunRow) -> Report:
    """However large the run, only a few responses are loaded."""
    result: Result = msgspec.json.decode(await result_json(backend, run), type=Result)
    run = await backend.get_run(run.id)  # Scoring may have set its verdict.
    index = await backend.trial_index(run)
    questions = worst_questions(result)
    async with backend.reading(run):
        failed = await responses.find_numbers(backend.db, run, [range(run.total)], _REPORT_FAILURES, "failed")
        samples = await _read_samples(backend, run, [failed, *_samples(index, questions)])
    return Report(name=run.name, result=result, run=run.to_wire(), study=index.study, responses=samples)


def _samples(index: TrialIndex, questions: list[str]) -> list[list[int]]:
    """Trials that are spread evenly over each of these questions, or else over each model."""
    by_question = [index.spans(question=question) for question in questions] or [index.spans()]
    share = max(1, _REPORT_RESPONSES // sum(map(len, by_question)))
    return [
        [span[step * len(span) // share] for span in spans for step in range(share)] for spans in by_question
    ]


async def _read_samples(backend: Backend, run: RunRow, groups: list[list[int]]) -> list[StoredResponse]:
    """The responses of as many groups as fit in memory, the first groups first."""
    found: dict[int, StoredResponse] = {}
    shared: dict[str, str] = {}
    characters_left = _REPORT_CHARACTERS
    for group in groups:
        wanted = sorted(set(group) - found.keys())
        while characters_left > 0 and (page := await responses.read(backend.db, run, wanted)):
            for response in page:
                found[int(response.id)] = response
                characters_left -= (
                    len(response.text or "") + len(response.reasoning or "") + len(response.context or "")
                )
                for message in response.messages or ():
                    characters_left -= 0 if message.content in shared else len(message.content)
                    message.content = shared.setdefault(message.content, message.content)
                    if response.trial != 0:  # A report shows only a first history's picture.
                        message.images = []
                    characters_left -= sum(len(image.url) for image in message.images)
            wanted = [number for number in wanted if number > int(page[-1].id)]
    return [response for _, response in sorted(found.items())]
