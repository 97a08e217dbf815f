"""Having stored answers graded by the scoring service, and keeping their marks."""

from collections.abc import Sequence

from windvane.runs.budget import affordable
from windvane.runs.layout import Layout
from windvane.runs.store import WINDOW, marks, runs, studies
from windvane.runs.store.marks import Marked
from windvane.runs.turn import Turn
from windvane_api.grading import GradeRequest, Grades
from windvane_api.marks import Marks
from windvane_api.responses import ContentResponse

_PAGE_ANSWERS = 500
_PAGE_ANSWERS_ON_A_BUDGET = 32


async def grade_outdated(turn: Turn, span: range, *, with_judge: bool) -> float:
    """Grade the answers in the span that lack current marks. Returns what the judge cost.

    Without the judge, or once the budget is spent, marks that need its word are provisional.
    """
    cost_usd, answer_cost_usd = 0.0, None
    while turn.layout.content and span:
        judge = turn.layout.study.analysis.judge if with_judge and not turn.run.budget_spent else None
        size = _PAGE_ANSWERS
        if judge and turn.run.budget_usd is not None:
            size = affordable(turn.run, answer_cost_usd, 1, _PAGE_ANSWERS_ON_A_BUDGET)
        page = await marks.first_outdated(
            turn.backend.db, turn.run, span[:WINDOW], size, provisional=judge is None
        )
        if not page:
            span = span[WINDOW:]
            continue
        page_cost_usd = await _grade(turn, page, judge)
        cost_usd, answer_cost_usd = cost_usd + page_cost_usd, page_cost_usd / len(page)
        span = range(page[-1].number + 1, span.stop)
    return cost_usd


async def _grade(turn: Turn, page: Sequence[Marked], judge: str | None) -> float:
    layout, run = turn.layout, turn.run
    checker = layout.study.analysis.checker
    can_check = judge is not None or checker == "lexical"
    checked = [at for at, each in enumerate(page) if can_check and layout.claims_are_checked(each.number)]
    request = GradeRequest(
        questions=list({each.response.question: layout.question_at(each.number) for each in page}.values()),
        responses=[_to_grade(each.response) for each in page],
        judge=judge,
        document=layout.content.document if layout.content else None,
        checker=checker if judge else "lexical",
        check_claims_of=None if len(checked) == len(page) else checked,
        idempotency_scope=f"{run.id}:judge:{run.edition}:{page[0].number}" if judge else None,
    )
    grades = await turn.backend.scoring.post("/v1/grades", request, Grades)
    graded = [
        Marked(
            each.number,
            each.version,
            _to_score(each.response, new),
            provisional=judge is None and _needs_judge(layout, each.number, new),
        )
        for each, new in zip(page, grades.grades, strict=True)
    ]
    async with turn.backend.locked(run) as (connection, _):
        if await marks.save(connection, run, graded):
            turn.stored(await runs.record_change(connection, run, grades.judge_spend))
        if grades.warnings:
            await studies.set_grading_warnings(connection, run, grades.warnings)
    return (grades.judge_spend and grades.judge_spend.cost_usd) or 0.0


def _needs_judge(layout: Layout, number: int, made: Marks) -> bool:
    analysis = layout.study.analysis
    checks_claims = analysis.checker == "judge" and layout.claims_are_checked(number)
    return analysis.judge is not None and (checks_claims or not all(part.sure for part in made.parts))


def _to_grade(response: ContentResponse) -> ContentResponse:
    """Its earlier marks go along, since they hold people's grades and the verdicts that were paid for."""
    return ContentResponse(
        model=response.model,
        question=response.question,
        variant=response.variant,
        repeat=response.repeat,
        text=response.text,
        finish=response.finish,
        context=response.context,
        marks=response.marks,
    )


def _to_score(response: ContentResponse, made: Marks) -> ContentResponse:
    return ContentResponse(
        model=response.model,
        question=response.question,
        variant=response.variant,
        repeat=response.repeat,
        variant_kind=response.variant_kind,
        finish=response.finish,
        params=response.params,
        refused_params=response.refused_params,
        served_by=response.served_by,
        marks=made,
        corrections=response.corrections,
    )
