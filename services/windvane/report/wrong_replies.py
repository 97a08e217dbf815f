"""A wrong reply to each of the least stable questions, for summaries that have room for only a few."""

from dataclasses import dataclass

from windvane.report.model import Report, overall, worst_questions
from windvane.report.plain_text import one_line
from windvane_api import AsyncClient
from windvane_api.content_scores import ContentResult
from windvane_api.responses import StoredResponse
from windvane_api.runs import Result

SHOWN = 5
REPLY_CHARACTERS = 300


@dataclass(frozen=True)
class WrongReply:
    question: str
    model: str
    text: str


def wrong_replies(report: Report) -> list[WrongReply]:
    first: dict[str | None, WrongReply] = {}
    for response in filter(is_wrong_reply, report.responses):
        if response.question and response.question not in first:
            text = one_line(response.text or "", REPLY_CHARACTERS)
            first[response.question] = WrongReply(response.question, response.model, text)
    return [first[question] for question in worst_questions(report.result) if question in first][:SHOWN]


def is_wrong_reply(response: StoredResponse) -> bool:
    return bool(response.text and response.marks and not all(part.correct for part in response.marks.keyed))


async def fetch_wrong_replies(client: AsyncClient, run_id: str, result: Result) -> list[StoredResponse]:
    """The responses that `wrong_replies` needs, from a run of any size."""
    wrong_models: dict[str, list[str]] = {question: [] for question in worst_questions(result)}
    for scores in overall(result) if isinstance(result, ContentResult) else ():
        for question in scores.questions:
            if question.id in wrong_models and question.pattern not in (None, "stable_right"):
                wrong_models[question.id].append(scores.model)
    found: list[StoredResponse] = []
    for question_id, models in wrong_models.items():
        if len(found) < SHOWN and (response := await _first_wrong_reply(client, run_id, question_id, models)):
            found.append(response)
    return found


async def _first_wrong_reply(
    client: AsyncClient, run_id: str, question: str, models: list[str]
) -> StoredResponse | None:
    for model in models:
        async for response in client.responses(run_id, model=model, question=question):
            if is_wrong_reply(response):
                return response
    return None
