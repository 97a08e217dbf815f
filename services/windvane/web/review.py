"""The grades that the grader is unsure of, for a person to settle."""

from collections import defaultdict
from urllib.parse import urlencode

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery

from windvane.chassis.service import Injected
from windvane.web.forms import AnyRequest, Form
from windvane.web.site import Site, see_other
from windvane_api import ContentDesign
from windvane_api.problems import invalid
from windvane_api.responses import StoredResponse
from windvane_api.runs import CorrectedPart, CorrectionRequest

REPLIES_A_PAGE = 30
DEFAULT_REASON = "Checked in the queue of unsure grades."


@get("/ui/runs/{run_id:str}/grades")
async def show_queue(
    site: Injected[Site], run_id: FromPath[str], cursor: FromQuery[str] = "", saved: FromQuery[bool] = False
) -> Response[str]:
    run = await site.runs.run(run_id)
    design = (await site.runs.study(run.id)).design
    if not isinstance(design, ContentDesign):
        raise invalid("A credibility study has no grades to check.", "Its report counts the uncoded replies.")
    queue = await site.runs.response_page(run.id, unsure=True, limit=REPLIES_A_PAGE, cursor=cursor or None)
    asked = {response.question for response in queue.items}
    questions = {question.id: question for question in design.questions if question.id in asked}
    return await site.page(
        "grades",
        run=run,
        queue=queue,
        distinct=_alike(queue.items),
        questions=questions,
        cursor=cursor,
        saved=saved,
    )


@post("/ui/runs/{run_id:str}/grades")
async def correct_grades(site: Injected[Site], run_id: FromPath[str], request: AnyRequest) -> Response[str]:
    fields = (await Form.of(request)).fields
    run = await site.runs.run(run_id)
    correction, responses = _correction(fields), fields.get("responses", "").split()
    if not 0 < len(responses) <= REPLIES_A_PAGE:
        raise invalid(
            "The form names no replies, or too many.", "Load the queue again, and send it from there."
        )
    for response_id in responses:
        await site.runs.correct(run.id, response_id, correction)
    place = urlencode({"saved": "true", "cursor": fields.get("cursor", "")})
    return see_other(f"/ui/runs/{run.id}/grades?{place}")


def _alike(responses: list[StoredResponse]) -> list[list[StoredResponse]]:
    """The same words in answer to the same question need only one look."""
    groups = defaultdict(list)
    for response in responses:
        grades = [(part.correct, part.sure) for part in response.marks.parts] if response.marks else []
        groups[response.question, response.text, *grades].append(response)
    return list(groups.values())


def _correction(fields: dict[str, str]) -> CorrectionRequest:
    """Each choice is sent as `part-N=right:LABEL:`. The closing colon keeps a label's own spaces."""
    parts = []
    for name, choice in fields.items():
        grade, _, label = choice.removesuffix(":").partition(":")
        if name.startswith("part-") and grade in ("right", "wrong"):
            parts.append(CorrectedPart(label=label, correct=grade == "right"))
    if not parts:
        raise invalid("No grade was chosen.", "Go back, and mark a part as right or wrong.")
    return CorrectionRequest(parts=parts, reason=fields.get("reason", DEFAULT_REASON))


ROUTES = [show_queue, correct_grades]
