"""The review: people check the unsure grades, a random audit, or any one reply."""

import asyncio
from typing import Annotated, Literal
from urllib.parse import urlencode

from litestar import Response, get, post
from litestar.params import FromPath, FromQuery, QueryParameter
from msgspec.structs import replace

from windvane.chassis.service import Injected
from windvane.formats.question_writer import write_xlsx
from windvane.formats.xlsx_writer import XLSX
from windvane.web.forms import AnyRequest, Form
from windvane.web.review_cards import Card, card_for
from windvane.web.run_pages import result_if_any
from windvane.web.site import PRIVATE, Site, see_other
from windvane_api import ContentDesign, ProblemError
from windvane_api.problems import invalid
from windvane_api.responses import StoredResponse
from windvane_api.runs import CorrectedClaim, CorrectedPart, CorrectionRequest

REPLIES_A_PAGE = 20
DEFAULT_REASON = "Checked in the review."

Optional = FromQuery[str | None]
Outcome = Annotated[Literal["saved", "undone", "stale", "key"] | None, QueryParameter()]


@get(["/ui/runs/{run_id:str}/grades", "/ui/runs/{run_id:str}/audit"])
async def show_review(
    site: Injected[Site],
    run_id: FromPath[str],
    request: AnyRequest,
    question: Optional = None,
    response: Optional = None,
    cursor: Optional = None,
    outcome: Outcome = None,
    only: FromQuery[bool] = False,
) -> Response[str]:
    """`response` is shown first, with the `outcome` of what was just done to it, or else `only` it."""
    is_audit = request.scope["path"].endswith("/audit")
    design = await _design(site, run_id)
    shown = [(await site.runs.response(run_id, response), 1)] if response else []
    left, next_cursor = None, None
    if not is_audit:
        review = await site.runs.review_page(run_id, question=question, limit=REPLIES_A_PAGE, cursor=cursor)
        left, next_cursor = review.total, review.next_cursor
        shown += [(each.response, each.copies) for each in review.items if not only]
    elif not only:
        drawn = await site.runs.audit_page(run_id, limit=REPLIES_A_PAGE, cursor=cursor)
        next_cursor = drawn.next_cursor
        shown += [(await site.runs.response(run_id, each.id), 1) for each in drawn.items]
    run = await site.runs.run(run_id)
    return await site.page(
        "review",
        run=run,
        result=None if run.active else await result_if_any(site, run),
        cards=await asyncio.to_thread(_cards, shown, design),
        is_audit=is_audit,
        left=left,
        place={name: value for name, value in {"question": question, "cursor": cursor}.items() if value},
        next_cursor=None if only else next_cursor,
        response=response,
        outcome=outcome,
    )


@post(["/ui/runs/{run_id:str}/grades", "/ui/runs/{run_id:str}/audit"])
async def save_card(site: Injected[Site], run_id: FromPath[str], request: AnyRequest) -> Response[str]:
    fields = (await Form.of(request)).fields
    response, seen = fields.get("response"), fields.get("seen", "")
    if response is None or not seen.isdecimal() or len(seen) > 9:
        raise invalid("The form names no reply.", "Load the page again, and send it from there.")
    outcome = "undone" if "undo" in fields else "key" if "add_to" in fields else "saved"
    try:
        if outcome == "undone":
            await site.runs.undo_correction(run_id, response, seen=int(seen))
        elif outcome == "key":
            await _add_to_key(site, run_id, response, fields)
        else:
            await site.runs.correct(run_id, response, _correction(fields, int(seen)))
    except ProblemError as error:
        if error.problem.code != "already_graded":
            raise
        outcome = "stale"
    place = {name: fields[name] for name in ("question", "cursor", "only") if name in fields}
    page = request.scope["path"].rpartition("/")[2]
    run = await site.runs.run(run_id)
    return see_other(
        f"/ui/runs/{run.id}/{page}?{urlencode(place | {'response': response, 'outcome': outcome})}"
    )


@get("/ui/runs/{run_id:str}/questions.xlsx")
async def save_questions(site: Injected[Site], run_id: FromPath[str]) -> Response[bytes]:
    table = await asyncio.to_thread(write_xlsx, (await _design(site, run_id)).questions)
    headers = PRIVATE | {"Content-Disposition": 'attachment; filename="questions.xlsx"'}
    return Response(table, media_type=XLSX, headers=headers)


async def _design(site: Site, run_id: str) -> ContentDesign:
    design = (await site.runs.study(run_id)).design
    if not isinstance(design, ContentDesign):
        raise invalid("A credibility study has no grades to check.", "Its report counts the uncoded replies.")
    return design


def _cards(shown: list[tuple[StoredResponse, int]], design: ContentDesign) -> list[Card]:
    questions, cards = {question.id: question for question in design.questions}, {}
    for response, copies in shown:
        if response.question and (response.question, response.text) not in cards:
            cards[response.question, response.text] = card_for(
                response, questions[response.question], design, copies
            )
    return list(cards.values())


def _correction(fields: dict[str, str], seen: int) -> CorrectionRequest:
    """A choice is sent as `part-N=right:LABEL:` or `claim-N=right`. The last colon keeps a label's spaces."""
    parts, claims = [], []
    for name, choice in fields.items():
        kind, _, position = name.partition("-")
        grade, _, label = choice.removesuffix(":").partition(":")
        if kind == "part" and grade in ("right", "wrong"):
            parts.append(CorrectedPart(label=label, correct=grade == "right"))
        elif kind == "claim" and grade in ("right", "wrong") and position.isdecimal() and len(position) < 9:
            claims.append(CorrectedClaim(position=int(position), supported=grade == "right"))
    if not (parts or claims):
        raise invalid("No grade was chosen.", "Go back, and mark a part or a claim.")
    reason = fields.get("reason", DEFAULT_REASON)
    return CorrectionRequest(parts=parts, claims=claims, reason=reason, apply_to="identical", seen=seen)


async def _add_to_key(site: Site, run_id: str, response_id: str, fields: dict[str, str]) -> None:
    asked = (await site.runs.response(run_id, response_id)).question
    answer = fields.get(f"answer-{fields['add_to']}")
    for question in (await _design(site, run_id)).questions:
        if question.id == asked and answer:
            parts = [
                replace(part, expected=list(dict.fromkeys([*part.expected, answer])))
                if str(at) == fields["add_to"]
                else part
                for at, part in enumerate(question.parts)
            ]
            await site.runs.rescore(run_id, questions=[replace(question, parts=parts)])
            return
    raise invalid("There are no words to add to the key.", "Go back, and write the answer to accept.")


ROUTES = [show_review, save_card, save_questions]
