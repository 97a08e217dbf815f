"""A wrong reply to each of the least stable questions, for summaries that have room for only a few."""

from dataclasses import dataclass

from windvane.report.model import Report, worst_questions
from windvane.report.plain_text import one_line

SHOWN = 5
REPLY_CHARACTERS = 300


@dataclass(frozen=True)
class WrongReply:
    question: str
    model: str
    text: str


def wrong_replies(report: Report) -> list[WrongReply]:
    first: dict[str | None, WrongReply] = {}
    for response in report.responses:
        wrong = response.marks and not all(part.correct for part in response.marks.parts)
        if wrong and response.question and response.text and response.question not in first:
            text = one_line(response.text, REPLY_CHARACTERS)
            first[response.question] = WrongReply(response.question, response.model, text)
    return [first[question] for question in worst_questions(report.result) if question in first][:SHOWN]
