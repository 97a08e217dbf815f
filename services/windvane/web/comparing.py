"""Two runs, side by side."""

from litestar import Response, get
from litestar.params import FromQuery

from windvane.chassis.service import Injected
from windvane.report.model import Report
from windvane.report.summary import summarise_change
from windvane.web.movers import movers
from windvane.web.site import Site
from windvane_api import ContentResult, ProblemError, Run

CHOICES = 200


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
                moved = movers(result, before) if isinstance(before, ContentResult) else []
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


ROUTES = [compare_runs]
