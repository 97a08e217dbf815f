"""A person has the last word on a grade."""

from datetime import UTC, datetime

from msgspec.structs import replace

from windvane.runs.backend import Backend
from windvane.runs.grading import grade_outdated
from windvane.runs.jobs import Refresh
from windvane.runs.store import marks, queue, responses, runs
from windvane.runs.store.runs import RunRow
from windvane.runs.turn import Turn
from windvane_api.marks import PartGrade
from windvane_api.problems import invalid, not_found
from windvane_api.responses import Correction, StoredResponse
from windvane_api.runs import CorrectionRequest


async def correct(
    backend: Backend, run: RunRow, response_id: str, request: CorrectionRequest
) -> StoredResponse:
    number = int((await _response(backend, run, response_id)).id)
    await grade_outdated(await Turn.of(backend, run), range(number, number + 1), with_judge=False)
    async with backend.locked(run) as (connection, run):
        marked = await marks.read(connection, run, number)
        if marked is None or marked.marks is None:
            raise invalid(
                f"The response {response_id} has no grades. Only an answer to a question can be corrected."
            )
        now, parts = datetime.now(UTC), marked.marks.parts
        for position, correct in _wanted(request, parts).items():
            earlier = parts[position]
            marked.corrections.append(
                Correction(
                    label=earlier.label,
                    correct=correct,
                    reason=request.reason,
                    earlier=earlier,
                    created_at=now,
                )
            )
            parts[position] = replace(earlier, correct=correct, sure=True, by="person", judge_failed=False)
        await marks.correct(connection, run, number, marked)
        await runs.record_change(connection, run)
        if not run.active and not await queue.has_job(connection, run.id, Refresh, or_running=False):
            await queue.enqueue(connection, run.id, [Refresh()])
    return await _response(backend, run, response_id)


async def _response(backend: Backend, run: RunRow, response_id: str) -> StoredResponse:
    is_number = response_id.isascii() and response_id.isdigit() and len(response_id) < 10
    for response in await responses.read(backend.db, run, [int(response_id)] if is_number else []):
        return response
    raise not_found(f"The run has no response {response_id[:100]!r}. Use an `id` from its list of responses.")


def _wanted(request: CorrectionRequest, parts: list[PartGrade]) -> dict[int, bool]:
    """The person's grade for each position that it names."""
    labels = [part.label for part in parts]
    if request.grades and len(request.grades) != len(parts):
        raise invalid(
            f"`grades` holds {len(request.grades)}, but the question has {len(parts)} parts. Give one each."
        )
    for position, part in enumerate(request.parts):
        if part.label not in labels:
            raise invalid(
                f"`parts[{position}].label`: the question has no part {part.label!r}. Use one of {labels}."
            )
    return dict(enumerate(request.grades)) | {
        labels.index(part.label): part.correct for part in request.parts
    }
