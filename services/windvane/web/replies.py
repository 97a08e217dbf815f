"""All replies of a run, to browse, filter and search."""

from litestar import Response, get
from litestar.params import FromPath, FromQuery

from windvane.chassis.decoding import convert
from windvane.chassis.service import Injected
from windvane.web.site import Site
from windvane_api import ContentDesign
from windvane_api.runs import Outcome

REPLIES_A_PAGE = 50


@get("/ui/runs/{run_id:str}/replies")
async def show_replies(
    site: Injected[Site],
    run_id: FromPath[str],
    model: FromQuery[str] = "",
    question: FromQuery[str] = "",
    outcome: FromQuery[str] = "",
    search: FromQuery[str] = "",
    cursor: FromQuery[str] = "",
) -> Response[str]:
    run, study = await site.runs.run(run_id), await site.runs.study(run_id)
    found = await site.runs.response_page(
        run_id,
        model=model or None,
        question=question.strip() or None,
        outcome=convert(outcome, Outcome) if outcome else None,  # type: ignore[arg-type]
        search=search.strip() or None,
        limit=REPLIES_A_PAGE,
        cursor=cursor or None,
    )
    questions = study.design.questions if isinstance(study.design, ContentDesign) else []
    filters = {"model": model, "question": question, "outcome": outcome, "search": search}
    return await site.page(
        "replies",
        run=run,
        found=found,
        filters=filters,
        cursor=cursor,
        questions={each.id: each for each in questions},
    )


ROUTES = [show_replies]
