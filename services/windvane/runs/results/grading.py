"""Sends stored answers to the scoring service to be graded, and stores their marks."""

from collections.abc import Sequence
from time import monotonic

from msgspec import UNSET
from msgspec.structs import replace

from windvane.runs.backend import JobContext
from windvane.runs.review.kept import apply_kept_grades
from windvane.runs.store import WINDOW, marks, runs, studies
from windvane.runs.store.marks import MarksRow
from windvane_api.analysis import Analysis
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import Marks

_PAGE_ANSWERS = 500
_PAGE_ANSWERS_ON_A_BUDGET = 32
_PAGE_ANSWERS_FOR_THE_MODEL = 32  # A page must end long before its job times out, and show progress.
_SLOW_PAGE_S = 3


async def grade_outdated(context: JobContext, span: range, *, with_judge: bool) -> float:
    """Grade the answers in the span that lack current marks. Returns what the judge cost.

    Without the judge, or once the budget is spent, marks that need its verdict are provisional.
    """
    cost_usd, answer_cost_usd = 0.0, None
    while context.trials.content and span:
        judge = context.trials.study.analysis.judge if with_judge and not context.run.budget_spent else None
        size = _PAGE_ANSWERS_FOR_THE_MODEL if context.trials.may_need_model else _PAGE_ANSWERS
        if judge and context.run.budget_usd is not None:
            size = context.run.affordable_trials(answer_cost_usd, 1, _PAGE_ANSWERS_ON_A_BUDGET)
        page = await marks.outdated_page(
            context.backend.db, context.run, span[:WINDOW], size, provisional=judge is None
        )
        if not page:
            span = span[WINDOW:]
            continue
        if context.trials.study.analysis.checker != "lexical" and any(row.response.context for row in page):
            page = page[:_PAGE_ANSWERS_FOR_THE_MODEL]
        began = monotonic()
        page_cost_usd = await _grade_page(context, page, with_judge=judge is not None)
        if monotonic() - began > _SLOW_PAGE_S:
            checked = await marks.count_current(context.backend.db, context.run)
            progress = f"{checked:,} of {context.run.total:,} answers checked."
            await runs.set_waiting(context.backend.db, context.run, progress)
        cost_usd, answer_cost_usd = cost_usd + page_cost_usd, page_cost_usd / len(page)
        span = range(page[-1].number + 1, span.stop)
    return cost_usd


async def grade_run(context: JobContext, *, with_judge: bool) -> None:
    """The lanes grade as they go, so a count mostly spares the search through the whole run."""
    if not await marks.are_final(context.backend.db, context.run):
        await grade_outdated(context, range(context.run.total), with_judge=with_judge)


async def grade_remaining(context: JobContext) -> None:
    """Give every answer of the run marks, at no cost. A run whose result is current has them."""
    if not context.run.scored:
        await grade_run(context, with_judge=False)


async def _grade_page(context: JobContext, page: Sequence[MarksRow], *, with_judge: bool) -> float:
    backend, trials, run = context.backend, context.trials, context.run
    analysis, document = trials.study.analysis, trials.content.document if trials.content else None
    sampled = await trials.in_judge_sample((row.number for row in page), backend.scoring)
    checked = [at for at in range(len(page)) if sampled[at] and (with_judge or analysis.checker != "judge")]
    request = GradeRequest.for_page(
        [row.response for row in page],
        trials.question,
        document,
        analysis if with_judge else Analysis(checker="lexical" if analysis.checker == "lexical" else UNSET),
        None if len(checked) == len(page) else checked,
    )
    request.judge_later = not with_judge
    if with_judge:
        request.idempotency_scope = f"{run.id}:judge:{run.edition}:{page[0].number}"
    grades = await backend.scoring.post("/v1/grades", request, Grades)
    await apply_kept_grades(
        context, [(row.response, new) for row, new in zip(page, grades.grades, strict=True)]
    )
    graded = []
    for row, new, is_sampled in zip(page, grades.grades, sampled, strict=True):
        earlier, checks_claims = row.response.marks, analysis.checker == "judge" and is_sampled
        if not analysis.checker and new.claims:
            checks_claims = not all(claim.sure for claim in new.claims)
        if checks_claims and analysis.judge and not with_judge and earlier and _has_judged_claims(earlier):
            new.claims, new.checker = earlier.claims, earlier.checker  # Their verdicts are paid for.
        needs_judge = analysis.judge is not None and (checks_claims or not all(p.sure for p in new.parts))
        provisional = needs_judge and not with_judge
        graded.append(replace(row, response=row.response.for_scoring(new), provisional=provisional))
    async with backend.lock_run(run) as (connection, _):
        if await marks.save(connection, run, graded):
            context.record_progress(await runs.record_change(connection, run, grades.judge_spend))
        if grades.warnings:
            await studies.set_grading_warnings(connection, run, grades.warnings)
    return (grades.judge_spend and grades.judge_spend.cost_usd) or 0.0


def _has_judged_claims(marks: Marks) -> bool:
    return marks.checker == "judge" or any(claim.verdict_key for claim in marks.claims or ())
