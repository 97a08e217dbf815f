"""A person's corrections of grades and claims, for one reply or all identical ones, and their undoing."""

from datetime import UTC, datetime

from windvane.chassis.callers import caller
from windvane.runs.backend import JobContext
from windvane.runs.job_types import RefreshJob
from windvane.runs.results.grading import grade_outdated
from windvane.runs.review.grades import Item, item_hashes, set_grade, take_back
from windvane.runs.store import Connection, audit_log, kept_grades, marks, queue, responses, runs
from windvane.runs.store.runs import RunRow
from windvane_api.marks import Marks
from windvane_api.problems import ProblemError, invalid, not_found
from windvane_api.responses import ContentResponse, StoredResponse
from windvane_api.runs import CorrectionRequest


async def correct_grades(context: JobContext, response_id: str, request: CorrectionRequest) -> StoredResponse:
    response = await find_response(context, response_id)
    number, everywhere = int(response.id), request.apply_to == "identical"
    spans = context.trials.spans(question=response.question) if everywhere else [range(number, number + 1)]
    for span in spans:
        await grade_outdated(context, span, with_judge=False)
    by = caller().name if context.backend.settings.keys_path else None
    async with context.backend.lock_run(context.run) as (connection, run):
        rows = await marks.with_contexts(connection, run, spans)
        target, found = _marked(rows, number, request.seen)
        grades, now = _grades_by_item(request, found), datetime.now(UTC)
        own = item_hashes(context.trials, target, found)
        wanted = {own[item]: correct for item, correct in grades.items() if everywhere and item in own}
        for at, row in rows.items():
            if row.marks and row.marks.text_hash == found.text_hash:
                hashes = item_hashes(context.trials, row, row.marks)
                alike = {item: wanted[hashed] for item, hashed in hashes.items() if hashed in wanted}
                for item, correct in (grades if at == number else alike).items():
                    set_grade(row, row.marks, item, correct, request.reason, now, by)
                await marks.correct(connection, run, at, row)
        await kept_grades.add(connection, run, context.series, wanted, now, by)
        await audit_log.add(connection, run, "corrected", response.id)
        await _outdate_result(connection, run)
    return await find_response(context, response_id)


async def undo_correction(context: JobContext, response_id: str, seen: int | None) -> StoredResponse:
    """Take back the response's latest correction, wherever in the run it was applied, and for later runs."""
    response = await find_response(context, response_id)
    async with context.backend.lock_run(context.run) as (connection, run):
        rows = await marks.with_contexts(connection, run, context.trials.spans(question=response.question))
        target, _ = _marked(rows, int(response.id), seen)
        if not target.corrections:
            raise invalid(
                f"The response {response_id} has no correction to undo.", "Its grades are the grader's."
            )
        made_at = target.corrections[-1].created_at
        for at, row in rows.items():
            if row.marks and row.corrections and row.corrections[-1].created_at == made_at:
                take_back(row, row.marks, made_at)
                # The key may have changed since the grade that comes back was given.
                await marks.correct(connection, run, at, row, regrade=row.marks.grader == context.grader)
        await kept_grades.remove(connection, run, context.series, made_at)
        await audit_log.add(connection, run, "undid_correction", response.id)
        await _outdate_result(connection, run)
    return await find_response(context, response_id)


async def find_response(context: JobContext, response_id: str) -> StoredResponse:
    is_number = response_id.isascii() and response_id.isdigit() and len(response_id) < 10
    async with context.backend.reading(context.run):
        for response in await responses.read(
            context.backend.db, context.run, [int(response_id)] if is_number else []
        ):
            return response
    raise not_found(
        f"The run has no response {response_id[:100]!r}.", "Use an `id` from its list of responses."
    )


def _marked(rows: dict[int, ContentResponse], number: int, seen: int | None) -> tuple[ContentResponse, Marks]:
    row = rows.get(number)
    if row is None or row.marks is None:
        raise invalid(
            f"The response {number} has no grades.", "Only an answer to a question can be corrected."
        )
    if seen is not None and seen != len(row.corrections):
        cause = "Someone else has graded this reply since you loaded it, so nothing was changed."
        raise ProblemError.of(409, "already_graded", cause, "Look at their grade first.")
    return row, row.marks


async def _outdate_result(connection: Connection, run: RunRow) -> None:
    await runs.record_change(connection, run)
    if not run.active and not await queue.has_job(connection, run.id, RefreshJob, or_running=False):
        await queue.enqueue(connection, run.id, [RefreshJob()])


def _grades_by_item(request: CorrectionRequest, found: Marks) -> dict[Item, bool]:
    labels, claims = [part.label for part in found.parts], len(found.claims or ())
    if request.grades and len(request.grades) != len(labels):
        cause = f"it holds {len(request.grades)}, but the question has {len(labels)} parts."
        raise invalid(cause, "Give one each.", path=("grades",))
    grades = {Item(False, at): correct for at, correct in enumerate(request.grades)}
    for position, part in enumerate(request.parts):
        if part.label not in labels:
            cause, path = f"the question has no part {part.label!r}.", ("parts", position, "label")
            raise invalid(cause, f"Use one of {labels}.", path=path)
        grades[Item(False, labels.index(part.label))] = part.correct
    for position, claim in enumerate(request.claims):
        if claim.position >= claims:
            cause, path = f"the reply has {claims} claims.", ("claims", position, "position")
            raise invalid(cause, "Count its `marks.claims` from 0.", path=path)
        grades[Item(True, claim.position)] = claim.supported
    return grades
