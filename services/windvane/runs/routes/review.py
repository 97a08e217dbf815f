"""Routes for people who check grades: the queue, the audit, corrections and their undoing."""

from typing import Annotated

from litestar import delete, get, put
from litestar.params import JSONBody, PathParameter, QueryParameter
from msgspec.structs import replace

from windvane.chassis.openapi import openapi_extras
from windvane.chassis.pagination import DEFAULT_LIMIT, Cursor, Limit, cursor_offset
from windvane.chassis.service import Injected
from windvane.runs.backend import Backend, JobContext
from windvane.runs.results import corrections
from windvane.runs.results.compute import require_result
from windvane.runs.results.grading import grade_remaining
from windvane.runs.review.audit import next_to_check
from windvane.runs.review.queue import distinct_replies
from windvane.runs.routes import RunId
from windvane.runs.store import responses
from windvane_api.responses import StoredResponse
from windvane_api.runs import CorrectionRequest, DistinctReply, Review
from windvane_api.wire import Page

_GRADES = "/v1/runs/{id:str}/responses/{response:str}/grades"
_CONFLICT = openapi_extras(errors=[409])

ResponseId = Annotated[str, PathParameter(description="The response's id.")]
QuestionId = Annotated[str | None, QueryParameter(description="Every reply to this question, sure or not.")]
Seen = Annotated[int | None, QueryParameter(description="As in a correction.")]


@get("/v1/runs/{id:str}/responses/{response:str}", operation_id="getResponse")
async def get_response(id: RunId, response: ResponseId, backend: Injected[Backend]) -> StoredResponse:
    """Read one response, with its marks and corrections."""
    return await corrections.find_response(await _context(backend, id), response)


@put(_GRADES, operation_id="correctGrades", opt=_CONFLICT)
async def correct_grades(
    id: RunId, response: ResponseId, data: JSONBody[CorrectionRequest], backend: Injected[Backend]
) -> StoredResponse:
    """Correct the grades or claims of a response. The earlier ones are kept, and the result follows."""
    return await corrections.correct_grades(await _context(backend, id), response, data)


@delete(_GRADES, operation_id="undoCorrection", status_code=200, opt=_CONFLICT)
async def undo_correction(
    id: RunId, response: ResponseId, backend: Injected[Backend], seen: Seen = None
) -> StoredResponse:
    """Undo the latest correction of a response, also for the identical replies that it reached."""
    return await corrections.undo_correction(await _context(backend, id), response, seen)


@get("/v1/runs/{id:str}/review", operation_id="listForReview")
async def list_for_review(
    id: RunId,
    backend: Injected[Backend],
    question: QuestionId = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Review:
    """List the replies with an unsure grade or claim, identical ones once."""
    context, start = await _context(backend, id), cursor_offset(cursor)
    async with backend.reading(context.run):
        groups = await distinct_replies(context, question)
        copies = {group[0]: len(group) for group in groups if group[0] >= start}
        page = await responses.read(backend.db, context.run, list(copies)[:limit])
    return Review(
        items=[DistinctReply(response=each, copies=copies[int(each.id)]) for each in page],
        next_cursor=str(list(copies)[len(page)]) if len(page) < len(copies) else None,
        total=len(groups),
    )


@get("/v1/runs/{id:str}/audit", operation_id="listForAudit", opt=_CONFLICT)
async def list_for_audit(
    id: RunId, backend: Injected[Backend], limit: Limit = DEFAULT_LIMIT, cursor: Cursor = None
) -> Page[StoredResponse]:
    """List the next replies to check, in the order of a random draw, and without their marks.

    Correct each with a grade for every part, whether or not you agree with the grader. They count toward
    the audit for as long as nine in ten of the draw are graded.
    """
    context = await _context(backend, id)
    require_result(context.run)
    async with backend.reading(context.run):
        await grade_remaining(context)
        waiting = await next_to_check(context, cursor_offset(cursor), limit + 1)
        page = await responses.read_in_order(
            backend.db, context.run, [number for _, number in waiting[:limit]]
        )
    return Page(
        items=[replace(each, marks=None, corrections=[]) for each in page],
        next_cursor=str(waiting[len(page)][0]) if len(page) < len(waiting) else None,
    )


async def _context(backend: Backend, run_id: str) -> JobContext:
    return await JobContext.load(backend, await backend.get_run(run_id))


ROUTES = [get_response, correct_grades, undo_correction, list_for_review, list_for_audit]
