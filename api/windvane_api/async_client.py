"""The client, for asyncio."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Iterable, Mapping, Sequence
from functools import partial
from io import BytesIO
from itertools import islice
from time import monotonic
from typing import Any, Literal, Self, cast
from urllib.parse import quote
from uuid import uuid4
from warnings import warn
from zipfile import ZIP_DEFLATED, ZipFile

import httpx
import msgspec

from windvane_api import limits
from windvane_api.analysis import Analysis
from windvane_api.audits import JudgeAudits
from windvane_api.connection import Connection, Headers
from windvane_api.content_scores import AnswerTable, ContentResult, ContentScoreRequest
from windvane_api.credibility_scores import CredibilityResult, CredibilityScoreRequest
from windvane_api.designs import Design
from windvane_api.drafts import Draft
from windvane_api.generations import Generation, GenerationRequest
from windvane_api.grading import (
    FaithfulnessRequest,
    FaithfulnessResult,
    GradeRequest,
    Grades,
    JudgeSample,
    JudgeSampleRequest,
    ModelNeed,
    ModelNeedRequest,
)
from windvane_api.imports import ImportRequest
from windvane_api.openai_format import ModelList
from windvane_api.plans import Plan
from windvane_api.problems import not_found
from windvane_api.questions import Document, Question, QuestionTable
from windvane_api.responses import Response, StoredResponse
from windvane_api.runs import CorrectionRequest, Outcome, Rescore, Result, Resume, Review, Run, Series, Status
from windvane_api.studies import Study
from windvane_api.teams import AuditLogEntry, MonthlyUsage
from windvane_api.trials import Trial, TrialPage, TrialsRequest
from windvane_api.wire import Page, all_items
from windvane_api.writing import WriteRequest, WrittenQuestions

DEFAULT_URL = "http://127.0.0.1:8000"

ExportFormat = Literal["xlsx", "csv", "jsonl", "junit"]

_STEP_S = 15
_MOST_DRAFTS = 32
_RESULT = cast(type[Result], Result)


class AsyncClient:
    """Calls a Windvane server. Every failure is raised as a `ProblemError`.

    The key defaults to `WINDVANE_API_KEY`. A server that goes down, as in a restart, is waited for
    up to `patience_s`. `headers` is asked for further headers at each request.
    """

    def __init__(
        self,
        url: str = DEFAULT_URL,
        api_key: str | None = None,
        *,
        patience_s: float = 120,
        headers: Headers = dict,
    ) -> None:
        self._server = Connection(url, api_key, patience_s, headers)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def aclose(self) -> None:
        await self._server.aclose()

    # Starting and following runs

    async def estimate(self, study: Study | Mapping[str, Any], *, probe: bool = False) -> Plan:
        """What a study would take. `probe` also checks that each model is there, and pays for no call."""
        return await self._server.call("POST", "/v1/estimates", Plan, body=study, query={"probe": probe})

    async def submit(self, study: Study | Mapping[str, Any], *, idempotency_key: str | None = None) -> Run:
        """Start a run. A key that was used before gives that run again."""
        return await self._server.call(
            "POST", "/v1/runs", Run, body=study, key=idempotency_key or uuid4().hex
        )

    async def import_run(
        self, request: ImportRequest, more: Iterable[Response] = (), *, wait: bool = True
    ) -> Run:
        """Keep answers that were made elsewhere as a run. `more` are streamed after the request's own."""
        body, query = _ndjson(request, more), {"wait": wait}
        return await self._server.call(
            "POST", "/v1/runs/import", Run, body=body, query=query, repeatable=False
        )

    async def run(self, run_id: str) -> Run:
        return await self._server.call("GET", _path(run_id), Run)

    async def watch(self, run_id: str, *, every_s: float = 0.5) -> AsyncGenerator[Run]:
        """The run as it moves on, until it ends or pauses."""
        while (run := await self.run(run_id)).active:
            yield run
            await asyncio.sleep(every_s)
        yield run

    async def wait(self, run_id: str, on_progress: Callable[[Run], object] | None = None) -> Run:
        """The run once it has ended or paused."""
        async for run in self.watch(run_id):
            if on_progress:
                on_progress(run)
        return run

    async def run_page(
        self,
        *,
        name: str | None = None,
        status: Status | None = None,
        tags: Mapping[str, str] | None = None,
        limit: int = 100,
        cursor: str | None = None,
    ) -> Page[Run]:
        tag = [f"{key}:{value}" for key, value in (tags or {}).items()]
        query = {"name": name, "status": status, "tag": tag, "limit": limit, "cursor": cursor}
        return await self._server.call("GET", "/v1/runs", Page[Run], query=query)

    async def runs(
        self, *, name: str | None = None, status: Status | None = None, tags: Mapping[str, str] | None = None
    ) -> AsyncGenerator[Run]:
        """Every run, or those that match, the newest first."""
        async for run in all_items(lambda at: self.run_page(name=name, status=status, tags=tags, cursor=at)):
            yield run

    async def usage(self, month: str | None = None) -> MonthlyUsage:
        """The spend by team, key and model in a month, as YYYY-MM, or else in this one."""
        return await self._server.call("GET", "/v1/usage", MonthlyUsage, query={"month": month})

    async def audit_log(
        self, *, team: str | None = None, run_id: str | None = None
    ) -> AsyncGenerator[AuditLogEntry]:
        """Who did what to which run, the newest first."""

        async def page_at(cursor: str | None) -> Page[AuditLogEntry]:
            query = {"team": team, "run": run_id, "cursor": cursor}
            return await self._server.call("GET", "/v1/audit-log", Page[AuditLogEntry], query=query)

        async for entry in all_items(page_at):
            yield entry

    # Changing them

    async def cancel(self, run_id: str) -> Run:
        return await self._server.call("POST", _path(run_id, "cancel"), Run)

    async def resume(self, run_id: str, *, budget_usd: float | None = None, no_budget: bool = False) -> Run:
        """Ask for what is missing or failed."""
        return await self._server.call(
            "POST", _path(run_id, "resume"), Run, body=Resume(budget_usd=budget_usd, no_budget=no_budget)
        )

    async def rescore(
        self,
        run_id: str,
        *,
        questions: Sequence[Question] | None = None,
        analysis: Analysis | None = None,
        rubrics: dict[str, str] | None = None,
    ) -> Run:
        """Score again, with corrected answer keys or a new analysis. No model under test is called."""
        body = Rescore(questions=list(questions) if questions else None, analysis=analysis, rubrics=rubrics)
        return await self._server.call("POST", _path(run_id, "rescore"), Run, body=body)

    async def name_reference(self, run_id: str) -> Run:
        """Make the run both the reference and the last pass of its series, whatever its verdict."""
        return await self._server.call("POST", _path(run_id, "reference"), Run)

    async def correct(self, run_id: str, response_id: str, correction: CorrectionRequest) -> StoredResponse:
        path = _path(run_id, "responses", response_id, "grades")
        return await self._server.call("PUT", path, StoredResponse, body=correction)

    async def undo_correction(
        self, run_id: str, response_id: str, *, seen: int | None = None
    ) -> StoredResponse:
        path = _path(run_id, "responses", response_id, "grades")
        return await self._server.call("DELETE", path, StoredResponse, query={"seen": seen}, repeatable=False)

    async def delete(self, run_id: str) -> None:
        await self._server.fetch("DELETE", _path(run_id), repeatable=False)

    # Reading them

    async def study(self, run_id: str) -> Study:
        return await self._server.call("GET", _path(run_id, "study"), Study)

    async def result(self, run_id: str) -> Result:
        return await self._server.call("GET", _path(run_id, "result"), _RESULT)

    async def series(self, run_id: str) -> Series:
        return await self._server.call("GET", _path(run_id, "series"), Series)

    async def comparison(self, run_id: str, baseline_run: str) -> Result:
        """The run's result, with paired verdicts against an earlier run."""
        query = {"baseline_run": baseline_run}
        return await self._server.call("GET", _path(run_id, "comparison"), _RESULT, query=query)

    async def report(self, run_id: str) -> str:
        """One HTML page."""
        return (await self._server.fetch("GET", _path(run_id, "report"))).decode()

    async def export(self, run_id: str, format: ExportFormat = "jsonl") -> AsyncGenerator[bytes]:
        """A file, piece by piece."""
        async with self._server.stream("GET", _path(run_id, "export"), query={"format": format}) as reply:
            try:
                async for piece in reply.aiter_bytes():
                    yield piece
            except httpx.TransportError:
                await self.run(run_id)  # The server breaks off the export of a run that is erased.
                raise

    async def response_page(
        self,
        run_id: str,
        *,
        model: str | None = None,
        question: str | None = None,
        unsure: bool = False,
        outcome: Outcome | None = None,
        search: str | None = None,
        limit: int = 100,
        cursor: str | None = None,
    ) -> Page[StoredResponse]:
        query = {
            "model": model,
            "question": question,
            "unsure": unsure,
            "outcome": outcome,
            "search": search,
            "limit": limit,
            "cursor": cursor,
        }
        return await self._server.call("GET", _path(run_id, "responses"), Page[StoredResponse], query=query)

    async def responses(
        self, run_id: str, *, model: str | None = None, question: str | None = None, unsure: bool = False
    ) -> AsyncGenerator[StoredResponse]:
        """Every response, or those of one model or question, or those with an `unsure` grade."""
        page = partial(self.response_page, run_id, model=model, question=question, unsure=unsure)
        async for response in all_items(lambda cursor: page(limit=limits.PAGE_ITEMS, cursor=cursor)):
            yield response

    async def response(self, run_id: str, response_id: str) -> StoredResponse:
        return await self._server.call("GET", _path(run_id, "responses", response_id), StoredResponse)

    async def review_page(
        self, run_id: str, *, question: str | None = None, limit: int = 100, cursor: str | None = None
    ) -> Review:
        """Distinct replies with an unsure grade or claim, or all of those to one question."""
        query = {"question": question, "limit": limit, "cursor": cursor}
        return await self._server.call("GET", _path(run_id, "review"), Review, query=query)

    async def audit_page(
        self, run_id: str, *, limit: int = 100, cursor: str | None = None
    ) -> Page[StoredResponse]:
        """The next replies of a random draw. Give each to `correct`, with a grade for every part."""
        query = {"limit": limit, "cursor": cursor}
        return await self._server.call("GET", _path(run_id, "audit"), Page[StoredResponse], query=query)

    async def draft(self, draft_id: str) -> Draft:
        return await self._server.call("GET", _path(draft_id, under="drafts"), Draft)

    async def save_draft(self, draft_id: str, draft: Draft) -> None:
        await self._server.fetch("PUT", _path(draft_id, under="drafts"), body=draft)

    # The other services, each on its own

    async def read_document(self, data: bytes, *, encoding: str | None = None) -> Document:
        """The pages of a PDF, DOCX, HTML, Markdown or text file. Text that is not Unicode needs its
        `encoding`."""
        query = {"encoding": encoding}
        return await self._server.call("POST", "/v1/documents/read", Document, body=data, query=query)

    async def read_corpus(self, files: Mapping[str, bytes], *, encoding: str | None = None) -> Document:
        """Several such files, by name, as one document. Its `warnings` name those that cannot be read."""
        return await self.read_document(await asyncio.to_thread(_zipped, files), encoding=encoding)

    async def read_questions(self, data: bytes, *, encoding: str | None = None) -> list[Question]:
        """The questions of a question table. What it holds beside them is named in a Python warning."""
        table = await self.read_question_table(data, encoding=encoding)
        for warning in table.warnings:
            warn(warning, stacklevel=2)
        return table.questions

    async def read_question_table(
        self, data: bytes, *, encoding: str | None = None, columns: Mapping[str, str] | None = None
    ) -> QuestionTable:
        """The same, with its `warnings` as a list. `columns` names the heading to take for a column."""
        query = {"encoding": encoding, "column": _choices(columns)}
        return await self._server.call("POST", "/v1/questions/read", QuestionTable, body=data, query=query)

    async def write_questions(self, request: WriteRequest) -> WrittenQuestions:
        """Have a model write questions about a document. Asking again pays for nothing twice."""
        return await self._server.call("POST", "/v1/questions/write", WrittenQuestions, body=request)

    async def watch_writing(self, request: WriteRequest) -> AsyncGenerator[WrittenQuestions]:
        """The same, step by step. Each step is as large as the model gets through in some seconds."""
        step = msgspec.structs.replace(request, max_drafts=2)
        while True:
            began = monotonic()
            yield (written := await self.write_questions(step))
            if written.status != "unfinished":
                return
            last = step.max_drafts or 1
            drafts = min(2 * last, _MOST_DRAFTS) if monotonic() - began < _STEP_S else max(last // 2, 2)
            step = msgspec.structs.replace(step, max_drafts=drafts, so_far=written)

    async def read_responses(
        self,
        data: bytes,
        *,
        need_expected: bool = True,
        encoding: str | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> AnswerTable:
        """The questions and answers of another tool's log, or of a table of answers."""
        query = {"need_expected": need_expected, "encoding": encoding, "column": _choices(columns)}
        return await self._server.call("POST", "/v1/responses/read", AnswerTable, body=data, query=query)

    async def trials(self, design: Design, *, seed: int = 0) -> AsyncGenerator[Trial]:
        """Every trial of a design, for your own inference."""
        body = TrialsRequest(design=design, seed=seed)
        page = partial(self._server.call, "POST", "/v1/prompts", TrialPage, body=body)
        async for trial in all_items(lambda at: page(query={"limit": limits.PAGE_ITEMS, "cursor": at})):
            yield trial

    async def models(self) -> list[str]:
        """The local models and those in the providers file. Other names may work too."""
        return [model.id for model in (await self._server.call("GET", "/v1/models", ModelList)).data]

    async def generate(self, request: GenerationRequest, *, idempotency_key: str | None = None) -> Generation:
        return await self._server.call(
            "POST", "/v1/generations", Generation, body=request, key=idempotency_key, repeatable=False
        )

    async def grade(self, request: GradeRequest) -> Grades:
        return await self._server.call("POST", "/v1/grades", Grades, body=request, repeatable=False)

    async def audit_by_judge(self, request: GradeRequest) -> JudgeAudits:
        """The judge's own grades of replies that you drew at random, for their `audit`."""
        return await self._server.call(
            "POST", "/v1/grades/audit", JudgeAudits, body=request, repeatable=False
        )

    async def prepare_entailment_model(self, request: ModelNeedRequest) -> ModelNeed:
        return await self._server.call("POST", "/v1/entailment-model", ModelNeed, body=request)

    async def judge_sample(self, request: JudgeSampleRequest) -> JudgeSample:
        """For grading in pages: the answers to name in `check_claims_of`."""
        body = _ndjson(request, ())
        return await self._server.call("POST", "/v1/judge-samples", JudgeSample, body=body, repeatable=False)

    async def check_faithfulness(self, request: FaithfulnessRequest) -> FaithfulnessResult:
        path = "/v1/scores/faithfulness"
        return await self._server.call("POST", path, FaithfulnessResult, body=request, repeatable=False)

    async def score_content(
        self, request: ContentScoreRequest, more: Iterable[Response] = ()
    ) -> ContentResult:
        """`more` responses are streamed after the request's own, so they need not fit in memory."""
        body = _ndjson(request, more)
        return await self._server.call(
            "POST", "/v1/scores/content", ContentResult, body=body, repeatable=False
        )

    async def score_credibility(
        self, request: CredibilityScoreRequest, more: Iterable[Response] = ()
    ) -> CredibilityResult:
        """`more` responses are streamed after the request's own, so they need not fit in memory."""
        body, path = _ndjson(request, more), "/v1/scores/credibility"
        return await self._server.call("POST", path, CredibilityResult, body=body, repeatable=False)


def _zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def _choices(columns: Mapping[str, str] | None) -> list[str]:
    return [f"{name}={heading}" for name, heading in (columns or {}).items()]


def _path(*segments: str, under: str = "runs") -> str:
    for segment in segments:
        if segment in ("", ".", "..") or "/" in segment:  # These would name another route.
            raise not_found(f"Nothing has the id {segment!r}.", "Copy the id from the list that holds it.")
    return f"/v1/{under}/" + "/".join(quote(segment, errors="replace") for segment in segments)


async def _ndjson(
    request: ContentScoreRequest | CredibilityScoreRequest | JudgeSampleRequest | ImportRequest,
    more: Iterable[Response],
) -> AsyncIterator[bytes]:
    encoder = msgspec.json.Encoder()
    yield encoder.encode_lines([msgspec.structs.replace(request, responses=[])])
    for responses in (iter(request.responses), iter(more)):
        while page := list(islice(responses, 200)):
            yield encoder.encode_lines(page)
