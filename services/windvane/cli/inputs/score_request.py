"""The files given to `windvane score`, and a study if there is one, as one scoring request."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from windvane.cli.inputs import openai_batch
from windvane.cli.inputs.answer_files import (
    BatchOutput,
    OwnFormat,
    ResponseLines,
    ScoreRequest,
    detect_format,
    detect_lines,
)
from windvane.cli.inputs.file_bytes import open_seekable
from windvane.cli.inputs.merge import as_marked, join_tables, questions_from_marks, under_questions
from windvane.cli.inputs.response_store import ResponseStore
from windvane.cli.inputs.study_file import is_study
from windvane.formats.text import unicode_lines
from windvane_api import AsyncClient, limits
from windvane_api.analysis import Analysis
from windvane_api.content_scores import AnswerTable, ContentScoreRequest
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.designs import ContentDesign, CredibilityDesign
from windvane_api.problems import ProblemError, errors_at, invalid, too_large
from windvane_api.questions import Question
from windvane_api.responses import ContentResponse, CredibilityResponse
from windvane_api.studies import Study, Subject

T = TypeVar("T")


@dataclass
class _Inputs:
    responses: ResponseStore[Any]
    requests: list[ScoreRequest] = field(default_factory=list)
    batch: list[openai_batch.BatchLine] = field(default_factory=list)
    tables: dict[Path, AnswerTable] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


async def gather_request(
    paths: Sequence[Path],
    given: Study | Analysis | None,
    client: AsyncClient,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> ScoreRequest:
    """With its responses in memory."""
    with ResponseStore[Any]() as responses:
        request = await gather_inputs(responses, paths, given, client, encoding, columns)
        request.responses = list(responses)
    return request


async def gather_inputs(
    responses: ResponseStore[Any],
    paths: Sequence[Path],
    given: Study | Analysis | None,
    client: AsyncClient,
    encoding: str | None = None,
    columns: Mapping[str, str] | None = None,
) -> ScoreRequest:
    """Fill `responses`, and return the rest of the request.

    The study's questions, document and rules take the place of the files' own.
    """
    study = given if isinstance(given, Study) else None
    found = _Inputs(responses)
    for path in _distinct(paths):
        with errors_at(file=str(path)):
            if (data := _read_own_format(found, path, study, encoding, len(paths) > 1)) is not None:
                found.tables[path] = await _read_table(data, study, client, encoding, columns)
    if study and found.batch:
        await _answer_batch(found, study, client)
    if not (found.responses or found.tables):
        raise invalid("there are no answers to score.", "Add them as `responses`.", file=str(paths[0]))
    identifying = type(study.design) if study else next(iter(responses.kinds), None)
    is_credibility = identifying in (CredibilityDesign, CredibilityResponse)
    request = _credibility_request(found, study) if is_credibility else _content_request(found, study)
    request.partial = any(each.partial for each in found.requests)
    request.missing_baseline = next(filter(None, (each.missing_baseline for each in found.requests)), None)
    request.look = next(filter(None, (each.look for each in found.requests)), None)
    request.analysis = _analysis(found, given.analysis if isinstance(given, Study) else given)
    return request


def _distinct(paths: Sequence[Path]) -> list[Path]:
    """A file named twice would pass for a second run that agrees with the first."""
    return list({path.resolve(): path for path in paths}.values())


def _read_own_format(
    found: _Inputs, path: Path, study: Study | None, encoding: str | None, may_be_empty: bool
) -> bytes | None:
    """Returns the bytes of a file in any other format."""
    with open_seekable(path, limits.STREAMED_BODY_BYTES) as file:
        with unicode_lines(file) as lines:
            if _take(found, detect_lines(lines), study):
                return None
        data = file.read()
    if path.suffix in (".yaml", ".yml") and is_study(data, encoding):
        raise invalid("it is a study, and holds no answers.", "Use `windvane run`, or give it as --study.")
    if may_be_empty and not data.strip():  # A batch without failures has an empty error file.
        found.warnings.append(f"{path.name} is empty.")
        return None
    return None if _take(found, detect_format(data, encoding), study) else data


def _take(found: _Inputs, read: OwnFormat | None, study: Study | None) -> bool:
    match read:
        case BatchOutput(lines) if study:
            found.batch += lines
        case ResponseLines(responses, request):
            if request:
                found.responses.extend(request.responses)
                found.requests.append(replace(request, responses=[]))
            found.responses.extend(responses)
        case _:
            return False
    return True


async def _read_table(
    data: bytes,
    study: Study | None,
    client: AsyncClient,
    encoding: str | None,
    columns: Mapping[str, str] | None,
) -> AnswerTable:
    if len(data) > limits.BODY_BYTES:
        raise too_large("The size of a log or a table", limits.BODY_BYTES, "Split it.")
    table = await client.read_responses(data, need_expected=study is None, encoding=encoding, columns=columns)
    design = study.design if study else None
    return under_questions(table, design.questions) if isinstance(design, ContentDesign) else table


async def _answer_batch(found: _Inputs, study: Study, client: AsyncClient) -> None:
    subjects = {subject.id: subject for subject in study.subjects}
    for name, lines in openai_batch.lines_by_subject(study, found.batch).items():
        subject = subjects.get(name) or Subject(id=name, model=name)  # `--model` may have named another.
        design = openai_batch.batch_design(study, subject)
        trials = [trial async for trial in client.trials(design, seed=study.seed)]
        found.responses.extend(openai_batch.batch_responses(lines, study, subject, trials))
        if missing := len(trials) - len(lines):
            found.warnings.append(
                f"The batch of {name} has no line for {missing:,} of its {len(trials):,} trials, which count "
                "as failed. If it has an error file, give that too."
            )


def _credibility_request(found: _Inputs, study: Study | None) -> CredibilityScoreRequest:
    if found.tables or ContentResponse in found.responses.kinds:
        raise _mixed_kinds()
    own = next(iter(_all_of(CredibilityScoreRequest, found.requests)), CredibilityScoreRequest())
    if study and isinstance(study.design, CredibilityDesign):
        own = replace(own, design=study.design)
    return replace(own, warnings=own.warnings + found.warnings)


def _content_request(found: _Inputs, study: Study | None) -> ContentScoreRequest:
    responses = found.responses
    if CredibilityResponse in responses.kinds:
        raise _mixed_kinds()
    requests = _all_of(ContentScoreRequest, found.requests)
    warnings = [warning for request in requests for warning in request.warnings] + found.warnings
    questions = [question for request in requests for question in request.questions]
    document = next((request.document for request in requests if request.document), None)
    design = study.design if study and isinstance(study.design, ContentDesign) else None
    if responses and not (design or questions):
        questions, responses.view = questions_from_marks(responses), as_marked
        warnings.append(
            "The stored grades are scored as they stand. Add `--study` for groups, rules and new grades."
        )
    if found.tables:
        table = join_tables(found.tables)
        questions += table.questions
        responses.extend(table.responses)
        warnings += table.warnings
    if design:
        document = design.document or document
        warnings += design.warnings + (design.document.warnings if design.document else [])
        questions = [
            replace(each, language=each.language or design.language) for each in design.questions_to_grade()
        ]
    return ContentScoreRequest(
        questions=_each_once(questions),
        document=document,
        warnings=list(dict.fromkeys(warnings)),
    )


def _analysis(found: _Inputs, of_study: Analysis | None) -> Analysis:
    """The study's, or else the one that the requests agree on."""
    if of_study and of_study != Analysis():
        return of_study
    given = [request.analysis for request in found.requests if request.analysis != Analysis()]
    if any(analysis != given[0] for analysis in given):
        raise invalid(
            "The files differ in their `analysis`.", "Put the one to use in a study, with `--study`."
        )
    return given[0] if given else Analysis()


def _each_once(questions: list[Question]) -> list[Question]:
    by_id: dict[str, Question] = {}
    for question in questions:
        if by_id.setdefault(question.id, question) != question:
            raise invalid(
                f"The files differ on the question {question.id!r}.", "Score them apart, or add `--study`."
            )
    return list(by_id.values())


def _all_of(kind: type[T], items: Sequence[object]) -> list[T]:
    own = [item for item in items if isinstance(item, kind)]
    if len(own) < len(items):
        raise _mixed_kinds()
    return own


def _mixed_kinds() -> ProblemError:
    cause = "The files and the study are not all of one kind, content or credibility."
    return invalid(cause, "Score each kind apart.")
