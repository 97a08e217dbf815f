"""Two runs, side by side: their figures, their studies, and the replies to one question."""

from litestar import Response, get
from litestar.params import FromQuery

from windvane.chassis.pagination import cursor_offset
from windvane.chassis.service import Injected
from windvane.report.grouping import group_by
from windvane.report.model import Report
from windvane.report.summary import summarise_change
from windvane.web.site import Site
from windvane.web.study_changes import study_changes
from windvane_api import ContentDesign, ContentResult, ProblemError, Run
from windvane_api.analysis import LOWER_IS_BETTER
from windvane_api.content_scores import QuestionChange
from windvane_api.problems import not_found
from windvane_api.questions import Question
from windvane_api.responses import StoredResponse
from windvane_api.studies import Study

CHOICES = 200
QUESTIONS_A_PAGE = 20
_REPLIES_A_SIDE = 200


@get("/ui/compare")
async def compare_runs(
    site: Injected[Site],
    run: FromQuery[str] = "",
    baseline: FromQuery[str] = "",
    cursor: FromQuery[str | None] = None,
) -> Response[str]:
    named = {each: await site.runs.run(each) for each in (run, baseline) if each}
    recent = (await site.runs.run_page(limit=CHOICES)).items
    choices = {each.id: each for each in recent if not each.active and each.progress.answered} | named
    later = named.get(run) or next(iter(choices.values()), None)
    earlier = named.get(baseline) or _likely_baseline(later, list(choices.values()))
    if later and earlier and earlier.created_at > later.created_at:  # Or a regression would read as a gain.
        later, earlier = earlier, later

    shown: dict[str, object] = {"result": None, "refusal": None}
    status = 200
    if run and baseline and later and earlier:
        try:
            shown |= await _comparison(site, later, earlier, cursor_offset(cursor))
        except ProblemError as error:
            shown["refusal"], status = error, error.problem.status
    return await site.page("compare", status, choices=choices.values(), later=later, earlier=earlier, **shown)


@get("/ui/compare/question")
async def compare_replies(
    site: Injected[Site],
    run: FromQuery[str],
    baseline: FromQuery[str],
    question: FromQuery[str],
    model: FromQuery[str],
) -> Response[str]:
    asked = _questions(await site.runs.study(run)).get(question)
    if asked is None:
        raise not_found(f"The run has no question {question[:100]!r}.", "Open one from the comparison.")
    sides = []
    for each in [await site.runs.run(run_id) for run_id in (baseline, run)]:
        own = model if len(each.models) > 1 else None
        page = await site.runs.response_page(each.id, model=own, question=question, limit=_REPLIES_A_SIDE)
        sides.append((each, _distinct(page.items), page.next_cursor is not None))
    return await site.page("compare_replies", question=asked, model=model, sides=sides)


async def _comparison(site: Site, later: Run, earlier: Run, start: int) -> dict[str, object]:
    result = await site.runs.comparison(later.id, earlier.id)
    before, now = await site.runs.study(earlier.id), await site.runs.study(later.id)
    changes = result.question_changes if isinstance(result, ContentResult) else []
    moved = sorted(group_by(changes, "question", "model").values(), key=_worst_first)
    return {
        "result": result,
        "summary": summarise_change(Report(later.name, result, later), earlier),
        "settings": study_changes(before, now),
        "questions": _questions(now),
        "moved": moved[start : start + QUESTIONS_A_PAGE],
        "start": start,
        "total": len(moved),
        "falls": sum(_worst_first(each)[0] < 0 for each in moved),
    }


def _worst_first(changes: list[QuestionChange]) -> tuple[float, float]:
    """Falls by their size, and then gains by theirs. A question can agree less by being right more often."""
    gains = [(each.now - each.earlier) * (-1 if each.metric in LOWER_IS_BETTER else 1) for each in changes]
    gains = [gain for gain, each in zip(gains, changes, strict=True) if each.metric != "agreement"] or gains
    return min(*gains, 0), -max(gains)


def _likely_baseline(run: Run | None, choices: list[Run]) -> Run | None:
    """The run before it in its series, or else the nearest thing to that."""
    if run is None:
        return None
    others = [
        each for each in choices if each.id != run.id and each.kind == run.kind and not each.stopped_early
    ]
    return min(
        others,
        key=lambda each: (
            each.name != run.name,
            each.created_at > run.created_at,
            abs(each.created_at - run.created_at),
        ),
        default=None,
    )


def _questions(study: Study) -> dict[str, Question]:
    return (
        {each.id: each for each in study.design.questions} if isinstance(study.design, ContentDesign) else {}
    )


def _distinct(responses: list[StoredResponse]) -> list[list[StoredResponse]]:
    return list(group_by(responses, "variant", "text", "error").values())


ROUTES = [compare_runs, compare_replies]
