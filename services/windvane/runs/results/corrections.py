"""What a person may correct afterwards: a response's grades, and a study's answer keys or analysis."""

from datetime import UTC, datetime

from msgspec.structs import replace

from windvane.runs.backend import Backend, JobContext
from windvane.runs.job_types import RefreshJob
from windvane.runs.results.grading import grade_outdated
from windvane.runs.store import marks, queue, responses, runs
from windvane.runs.store.runs import RunRow
from windvane_api.designs import ContentDesign, Design
from windvane_api.marks import PartGrade
from windvane_api.problems import invalid, not_found
from windvane_api.questions import Question, require_usable_groups
from windvane_api.responses import Correction, StoredResponse
from windvane_api.runs import CorrectionRequest, Rescore
from windvane_api.studies import Study


async def correct_grades(
    backend: Backend, run: RunRow, response_id: str, request: CorrectionRequest
) -> StoredResponse:
    number = int((await _find_response(backend, run, response_id)).id)
    await grade_outdated(await JobContext.load(backend, run), range(number, number + 1), with_judge=False)
    async with backend.lock_run(run) as (connection, run):
        marked = await marks.read(connection, run, number)
        if marked is None or marked.marks is None:
            raise invalid(
                f"The response {response_id} has no grades.", "Only an answer to a question can be corrected."
            )
        now, parts = datetime.now(UTC), marked.marks.parts
        for position, correct in _grades_by_position(request, parts).items():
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
        if not run.active and not await queue.has_job(connection, run.id, RefreshJob, or_running=False):
            await queue.enqueue(connection, run.id, [RefreshJob()])
    return await _find_response(backend, run, response_id)


async def _find_response(backend: Backend, run: RunRow, response_id: str) -> StoredResponse:
    is_number = response_id.isascii() and response_id.isdigit() and len(response_id) < 10
    for response in await responses.read(backend.db, run, [int(response_id)] if is_number else []):
        return response
    raise not_found(
        f"The run has no response {response_id[:100]!r}.", "Use an `id` from its list of responses."
    )


def _grades_by_position(request: CorrectionRequest, parts: list[PartGrade]) -> dict[int, bool]:
    """The person's grade for each position that it names."""
    labels = [part.label for part in parts]
    if request.grades and len(request.grades) != len(parts):
        raise invalid(
            f"it holds {len(request.grades)}, but the question has {len(parts)} parts.",
            "Give one each.",
            path=("grades",),
        )
    for position, part in enumerate(request.parts):
        if part.label not in labels:
            raise invalid(
                f"the question has no part {part.label!r}.",
                f"Use one of {labels}.",
                path=("parts", position, "label"),
            )
    return dict(enumerate(request.grades)) | {
        labels.index(part.label): part.correct for part in request.parts
    }


def revised_study(study: Study, changes: Rescore) -> Study:
    """What the models were asked cannot change."""
    design = _with_keys(study.design, changes.questions) if changes.questions else study.design
    if changes.questions and isinstance(design, ContentDesign):
        require_usable_groups(design.questions)
    return replace(study, design=design, analysis=changes.analysis or study.analysis)


def _with_keys(design: Design, corrected: list[Question]) -> ContentDesign:
    if not isinstance(design, ContentDesign):
        raise invalid(
            "a credibility study has none.", "Send only `analysis`, or nothing.", path=("questions",)
        )
    questions = {question.id: question for question in design.questions}
    for position, new in enumerate(corrected):
        path = ("questions", position)
        asked = questions.get(new.id)
        if asked is None:
            raise invalid(
                f"the run has no question {new.id!r}.", "Use the id of one that it asked.", path=path
            )
        if changed := _changed_prompt(asked, new):
            raise invalid(
                f"the `{changed}` of {new.id!r} is not what the models were shown.",
                "Only expected answers and groups can be corrected. To ask something else, start a new run.",
                path=path,
            )
        questions[new.id] = replace(
            asked, parts=new.parts, group=new.group or asked.group, evidence=new.evidence or asked.evidence
        )
    return replace(design, questions=list(questions.values()))


def _changed_prompt(asked: Question, new: Question) -> str | None:
    if new.text != asked.text:
        return "text"
    if new.history not in ([], asked.history):
        return "history"
    if new.context not in (None, asked.context):
        return "context"
    return None if _options(new) == _options(asked) else "options"


def _options(question: Question) -> list[list[str]]:
    return [part.options for part in question.parts if part.options]
