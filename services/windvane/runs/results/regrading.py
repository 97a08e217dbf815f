"""Brings the runs of a comparison to one grader, since a harsher old one would hide any regression."""

from collections.abc import Sequence

from msgspec import UNSET
from msgspec.structs import replace

from windvane.runs.backend import JobContext
from windvane.runs.store import WINDOW, marks
from windvane.runs.store.marks import MarksRow
from windvane_api.analysis import Analysis, ChosenChecker
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import grader_version

_PAGE_ANSWERS = 100


async def regrade(context: JobContext, checker: ChosenChecker, job: JobContext) -> None:
    """Store marks by today's grader beside the run's own, at no cost. Each page is progress for the `job`."""
    db, run, grader = context.backend.db, context.run, grader_version(checker)
    span = range(run.total)
    while span:
        page = await marks.page_to_regrade(db, run, span[:WINDOW], grader, _PAGE_ANSWERS)
        if page:
            await marks.save_regraded(db, run, grader, await _graded(context, page, checker))
            job.progressed = True
        span = range(page[-1].number + 1, span.stop) if page else span[WINDOW:]


async def _graded(context: JobContext, page: Sequence[MarksRow], checker: ChosenChecker) -> list[MarksRow]:
    """People's grades and the judge's verdicts stand."""
    trials, scoring = context.trials, context.backend.scoring
    old = [row.response.marks for row in page]
    judged = [each is not None and each.checker == checker == "judge" for each in old]
    request = GradeRequest.for_page(
        [row.response for row in page],
        trials.question,
        trials.content.document if trials.content else None,
        Analysis(checker=UNSET if checker == "judge" else checker),
        [at for at, each in enumerate(old) if each and each.claims is not None and not judged[at]],
    )
    request.judge_later = True
    grades = (await scoring.post("/v1/grades", request, Grades)).grades
    for new, earlier, is_judged in zip(grades, old, judged, strict=True):
        if earlier and is_judged:
            new.claims, new.checker = earlier.claims, earlier.checker
    return [
        replace(row, response=row.response.for_scoring(new)) for row, new in zip(page, grades, strict=True)
    ]
