"""The kinds of answer. Each has a key that grades a reading of the reply."""

import re
from collections.abc import Sequence
from typing import TypeVar

from windvane.scoring.grading.answer_key import AnswerKey
from windvane.scoring.grading.kinds.boolean import BooleanKey, parse_boolean_key
from windvane.scoring.grading.kinds.choice import ChoiceKey, options_in, parse_choice_key
from windvane.scoring.grading.kinds.date import DateKey, parse_date_key
from windvane.scoring.grading.kinds.item_list import ListKey
from windvane.scoring.grading.kinds.named_values import NamedValuesKey
from windvane.scoring.grading.kinds.number import NumberKey, parse_number_key
from windvane.scoring.grading.kinds.statement import StatementKey
from windvane.scoring.grading.kinds.text import TextKey
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane_api.questions import Part

T = TypeVar("T")

_TIME_OF_DAY = re.compile(r"\s*(?:[01]?\d|2[0-3]):[0-5]\d\s*")


def key_for(part: Part, question: ParsedQuestion) -> AnswerKey:
    """Without a `kind`, the first that every accepted answer fits. An answer that fits none is text."""
    if part.values:
        parts = [
            Part(
                expected=value.accepted,
                tolerance=part.tolerance if value.tolerance is None else value.tolerance,
            )
            for value in part.values
        ]
        keys = [key_for(each, question) for each in parts]
        return NamedValuesKey([value.name for value in part.values], keys, question)
    if part.kind == "statement":
        return StatementKey(part.expected, question)
    if part.kind == "list":
        return ListKey(part.expected, question)
    return (
        _choice(part, question)
        or _boolean(part, question)
        or _number(part, question)
        or _date(part, question)
        or TextKey(part.expected, question)
    )


def _choice(part: Part, question: ParsedQuestion) -> AnswerKey | None:
    if part.kind not in (None, "choice"):
        return None
    is_letter = all(len(text.strip("() ")) == 1 for text in part.expected)
    options = part.options or (options_in(question.tokens.text) if part.kind or is_letter else [])
    letters = (
        _readable(part, [parse_choice_key(text, options) for text in part.expected])
        if options or part.kind
        else []
    )
    return ChoiceKey(letters, options, question) if letters else None


def _boolean(part: Part, question: ParsedQuestion) -> AnswerKey | None:
    if part.kind not in (None, "boolean"):
        return None
    answers = _readable(
        part, [parse_boolean_key(text, question.vocabulary, alone=not part.kind) for text in part.expected]
    )
    return BooleanKey(answers[0]) if len(set(answers)) == 1 else None


def _number(part: Part, question: ParsedQuestion) -> AnswerKey | None:
    if part.kind not in (None, "number") or (not part.kind and _TIME_OF_DAY.fullmatch(part.expected[0])):
        return None
    alone = not part.kind and part.tolerance is None
    numbers = _readable(part, [parse_number_key(text, question, alone=alone) for text in part.expected])
    return NumberKey(numbers, part.tolerance, question) if numbers else None


def _date(part: Part, question: ParsedQuestion) -> AnswerKey | None:
    if part.kind not in (None, "date"):
        return None
    dates = _readable(
        part, [parse_date_key(text, question.vocabulary, alone=not part.kind) for text in part.expected]
    )
    return DateKey(dates) if dates else None


def _readable(part: Part, answers: Sequence[T | None]) -> list[T]:
    """Those that could be read. To tell a kind that was not named, all of them must be."""
    read = [answer for answer in answers if answer is not None]
    return read if part.kind or len(read) == len(answers) else []
