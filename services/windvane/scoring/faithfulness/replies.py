"""Replies on their way through the rules, each with the document or context that it is held against."""

from collections.abc import Iterator
from typing import NamedTuple

from windvane.formats.contexts import join_context
from windvane_api.grading import FaithfulnessRequest, GradeRequest
from windvane_api.problems import invalid
from windvane_api.questions import Document, Question, require_within_limit


class Reply(NamedTuple):
    said: str | list[str]  # A text to be split into claims, or the claims.
    question: str
    context: str | None  # None stands for the document. An empty one supports nothing.
    key: str = ""


def stated_replies(request: FaithfulnessRequest) -> Iterator[Reply]:
    for response in request.responses:
        context = join_context(response.context) if isinstance(response.context, list) else response.context
        if context is not None:
            require_within_limit(Document(pages=[context]))
        said = response.claims or [] if response.text is None else response.text
        yield Reply(said, response.question, context)


def graded_replies(request: GradeRequest) -> list[tuple[Reply, list[int]]]:
    """Each with the positions of the responses that say it. Those with one source come together."""
    questions = {question.id: question for question in request.questions}
    by_context: dict[str | None, dict[tuple[str, str], list[int]]] = {}
    for position in _positions_to_check(request):
        response = request.responses[position]
        question = questions[response.question]
        context = question.context if response.context is None else response.context
        is_closed_book = response.context is None and question.context == ""
        if response.text is not None and not is_closed_book and (context is not None or request.document):
            by_context.setdefault(context, {}).setdefault((question.id, response.text), []).append(position)
    return [
        (Reply(text, questions[id].text, context, _answer_key(questions[id])), positions)
        for context, answers in by_context.items()
        for (id, text), positions in answers.items()
    ]


def _answer_key(question: Question) -> str:
    answers = [answer for part in question.parts if part.kind != "rubric" for answer in part.expected]
    answers += [answer for part in question.parts for value in part.values for answer in value.accepted]
    return "; ".join(answers)


def _positions_to_check(request: GradeRequest) -> list[int]:
    count = len(request.responses)
    if request.check_claims_of is None:
        return list(range(count))
    if (last := max(request.check_claims_of, default=-1)) >= count:
        raise invalid(
            f"there is no response {last} among {count}.", "Count them from 0.", path=("check_claims_of",)
        )
    return request.check_claims_of
