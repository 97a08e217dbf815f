"""Two runs, side by side."""

import heapq
from dataclasses import dataclass
from math import isclose

from litestar import Response, get
from litestar.params import FromQuery

from windvane.chassis.service import Injected
from windvane.report.model import Report, overall
from windvane.report.summary import summarise_change
from windvane.web.site import Site
from windvane_api import ContentResult, ProblemError, Run
from windvane_api.content_scores import QuestionScores

CHOICES = 200
_CHANGES_SHOWN = 20


@get("/ui/compare")
async def compare_runs(
    site: Injected[Site], run: FromQuery[str] = "", baseline: FromQuery[str] = ""
) -> Response[str]:
    named = {each: await site.runs.run(each) for each in (run, baseline) if each}
    recent = (await site.runs.run_page(limit=CHOICES)).items
    choices = {each.id: each for each in recent if not each.active and each.progress.answered} | named
    later = named.get(run) or next(iter(choices.values()), None)
    earlier = named.get(baseline) or _likely_baseline(later, list(choices.values()))

    result = summary = refusal = None
    moved = []
    if run and baseline:
        try:
            result = await site.runs.comparison(run, baseline)
            summary = summarise_change(Report(named[run].name, result, named[run]), named[baseline])
            if isinstance(result, ContentResult):
                before = await site.runs.result(baseline)
                moved = _largest_changes(result, before) if isinstance(before, ContentResult) else []
        except ProblemError as error:
            refusal = error
    return await site.page(
        "compare",
        refusal.problem.status if refusal else 200,
        choices=choices.values(),
        later=later,
        earlier=earlier,
        result=result,
        summary=summary,
        moved=moved,
        refusal=refusal,
    )


def _likely_baseline(run: Run | None, choices: list[Run]) -> Run | None:
    """The run before it in its series, or else the nearest thing to that."""
    if run is None:
        return None
    others = [each for each in choices if each.id != run.id and each.kind == run.kind]
    return min(
        others, key=lambda each: (each.name != run.name, each.created_at > run.created_at), default=None
    )


@dataclass(frozen=True)
class QuestionChange:
    question: str
    model: str
    before: float
    now: float


def _largest_changes(now: ContentResult, earlier: ContentResult) -> list[QuestionChange]:
    """The questions whose scores differ most, falls first.

    A model is paired with its namesake, or else with the only model.
    """
    before = {scores.model: {each.id: each for each in scores.questions} for scores in overall(earlier)}
    only = next(iter(before.values())) if len(before) == 1 else {}
    found = []
    for scores in overall(now):
        counterpart = before.get(scores.model, only)
        found += [
            QuestionChange(question.id, scores.model, *shares)
            for question in scores.questions
            if question.id in counterpart and (shares := _shares(counterpart[question.id], question))
        ]
    largest = heapq.nlargest(_CHANGES_SHOWN, found, key=lambda each: abs(each.now - each.before))
    return sorted(largest, key=lambda each: each.now - each.before)


def _shares(before: QuestionScores, now: QuestionScores) -> tuple[float, float] | None:
    """The share of parts right in the original wording, where both runs have one and they differ."""
    if before.consistency is None or now.consistency is None or isclose(before.consistency, now.consistency):
        return None
    return before.consistency, now.consistency


ROUTES = [compare_runs]
