"""`windvane runs review` and `audit`: a person grades replies at the terminal."""

from collections.abc import AsyncIterator

from windvane.cli.hosting import connect
from windvane.cli.outputs import show_report
from windvane.cli.terminal import print_status, print_text, read_line
from windvane.report.model import Report
from windvane.report.question_details import answer_key
from windvane_api import AsyncClient, ContentDesign, ProblemError
from windvane_api.problems import invalid
from windvane_api.questions import Question
from windvane_api.responses import StoredResponse
from windvane_api.runs import CorrectedClaim, CorrectedPart, CorrectionRequest

_KEYS = "[r]ight, [w]rong, [s]kip, [u]ndo or [q]uit? "


class _LeftError(Exception):
    """A key that ends this reply."""


async def review_run(run_id: str, question: str | None, server: str | None, *, is_audit: bool) -> None:
    async with connect(server, ("runs", "scoring")) as windvane:
        client = windvane.client
        design = (await client.study(run_id)).design
        if not isinstance(design, ContentDesign):
            raise invalid(
                "A credibility study has no grades to check.", "Its report counts the uncoded replies."
            )
        questions = {each.id: each for each in design.questions}
        if question is not None and question not in questions:
            raise invalid(f"The run has no question {question!r}.", "Use an id from its report.")
        saved: list[str] = []
        async for first in _replies(client, run_id, question, is_audit):
            waiting = [first]
            while waiting:
                response = await client.response(run_id, waiting[-1])
                try:
                    correction = await _ask(
                        response, questions[response.question or ""], is_audit, question is not None
                    )
                    if correction:
                        await client.correct(run_id, response.id, correction)
                        saved.append(response.id)
                except _LeftError as leave:
                    if str(leave) == "q":
                        return await _show_figures(client, run_id)
                    if str(leave) == "u":
                        if saved:
                            waiting.append((await client.undo_correction(run_id, saved.pop())).id)
                        continue
                except ProblemError as error:
                    if error.problem.code != "already_graded":
                        raise
                    print_status(error.problem.cause or "")
                waiting.pop()
        print_status("There is no reply left to check.")
        return await _show_figures(client, run_id)


async def _replies(
    client: AsyncClient, run_id: str, question: str | None, is_audit: bool
) -> AsyncIterator[str]:
    """One at a time, since each grade may settle later ones."""
    cursor: str | None = "0"
    while cursor is not None:
        if is_audit:
            drawn = await client.audit_page(run_id, limit=1, cursor=cursor)
            found, cursor = [each.id for each in drawn.items], drawn.next_cursor
        else:
            review = await client.review_page(run_id, question=question, limit=1, cursor=cursor)
            found, cursor = [each.response.id for each in review.items], review.next_cursor
        for response_id in found:
            yield response_id


async def _ask(
    response: StoredResponse, question: Question, blind: bool, sure_too: bool
) -> CorrectionRequest | None:
    marks, text, key = response.marks, response.text or "", answer_key(question)
    print_text(f"\n{question.id}: {question.text}", "bold")
    print_text(text)
    parts, claims = [], []
    for grade, part in zip(marks.parts if marks else (), question.parts, strict=False):
        if blind or sure_too or not grade.sure:
            options = f" of {', '.join(part.options)}" if part.options else ""
            first = "" if blind else f" Graded {'right' if grade.correct else 'wrong'}."
            correct = await _verdict(f"Part {grade.label} expects {key[grade.label]}{options}.{first}")
            parts.append(CorrectedPart(label=grade.label, correct=correct))
    for position, claim in enumerate((marks and marks.claims) or ()):
        if blind or sure_too or claim.sure is False:
            first = "" if blind else f" Found {'supported' if claim.supported else 'unsupported'}."
            page = f" (see p. {claim.page})" if claim.page else ""
            supported = await _verdict(f"Claim, by the source{page}: {text[slice(*claim.span)]}{first}")
            claims.append(CorrectedClaim(position=position, supported=supported))
    if not (parts or claims):
        return None
    reason, seen = "Checked at the command line.", len(response.corrections)
    return CorrectionRequest(parts=parts, claims=claims, reason=reason, apply_to="identical", seen=seen)


async def _verdict(about: str) -> bool:
    print_text(about, "cyan")
    while (key := (await read_line(_KEYS) or "q").strip().lower()[:1]) not in ("r", "w"):
        if key in ("s", "u", "q"):
            raise _LeftError(key)
    return key == "r"


async def _show_figures(client: AsyncClient, run_id: str) -> None:
    run = await client.run(run_id)
    if not run.active:
        show_report(Report(run.name, await client.result(run_id), run), json=False)
