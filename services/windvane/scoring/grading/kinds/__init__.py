"""The kinds of answer. Each has a key that grades a reading of the reply."""

import re
from collections.abc import Sequence
from typing import TypeVar

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.finding import Key
from windvane.scoring.grading.kinds.boolean import BooleanKey, read_boolean
from windvane.scoring.grading.kinds.choice import ChoiceKey, options_in, read_choice
from windvane.scoring.grading.kinds.date import DateKey, read_date
from windvane.scoring.grading.kinds.items import ListKey
from windvane.scoring.grading.kinds.named_values import NamedValuesKey
from windvane.scoring.grading.kinds.number import NumberKey, read_number
from windvane.scoring.grading.kinds.statement import StatementKey
from windvane.scoring.grading.kinds.text import TextKey
from windvane_api.questions import Part

T = TypeVar("T")

_TIME_OF_DAY = re.compile(r"\s*(?:[01]?\d|2[0-3]):[0-5]\d\s*")


def key_for(part: Part, asking: Asking) -> Key:
    """Without a `kind`, the first that every accepted answer fits. An answer that fits none is text."""
    if part.values:
        parts = [
            Part(
                expected=value.accepted,
                tolerance=part.tolerance if value.tolerance is None else value.tolerance,
            )
            for value in part.values
        ]
        keys = [key_for(each, asking) for each in parts]
        return NamedValuesKey([value.name for value in part.values], keys, asking)
    if part.kind == "statement":
        return StatementKey(part.expected, asking)
    if part.kind == "list":
        return ListKey(part.expected, asking)
    return (
        _choice(part, asking)
        or _boolean(part, asking)
        or _number(part, asking)
        or _date(part, asking)
        or TextKey(part.expected, asking)
    )


def _choice(part: Part, asking: Asking) -> Key | None:
    if part.kind not in (None, "choice"):
        return None
    is_letter = all(len(text.strip("() ")) == 1 for text in part.expected)
    options = part.options or (options_in(asking.prose.text) if part.kind or is_letter else [])
    letters = (
        _readable(part, [read_choice(text, options) for text in part.expected])
        if options or part.kind
        else []
    )
    return ChoiceKey(letters, options, asking) if letters else None


def _boolean(part: Part, asking: Asking) -> Key | None:
    if part.kind not in (None, "boolean"):
        return None
    answers = _readable(
        part, [read_boolean(text, asking.vocabulary, alone=not part.kind) for text in part.expected]
    )
    return BooleanKey(answers[0]) if len(set(answers)) == 1 else None


def _number(part: Part, asking: Asking) -> Key | None:
    if part.kind not in (None, "number") or (not part.kind and _TIME_OF_DAY.fullmatch(part.expected[0])):
        return None
    alone = not part.kind and part.tolerance is None
    numbers = _readable(part, [read_number(text, asking, alone=alone) for text in part.expected])
    return NumberKey(numbers, part.tolerance, asking) if numbers else None


def _date(part: Part, asking: Asking) -> Key | None:
    if part.kind not in (None, "date"):
        return None
    dates = _readable(
        part, [read_date(text, asking.vocabulary, alone=not part.kind) for text in part.expected]
    )
    return DateKey(dates) if dates else None


def _readable(part: Part, answers: Sequence[T | None]) -> list[T]:
    """Those that could be read. To tell a kind that was not named, all of them must be."""
    read = [answer for answer in answers if answer is not None]
    return read if part.kind or len(read) == len(answers) else []
