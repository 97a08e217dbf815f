"""A study from its JSON. A large one takes a third less memory than a plain decoding of it would."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Raw

from windvane.chassis.decoding import decode
from windvane_api import limits
from windvane_api.questions import Question
from windvane_api.studies import Study

_LARGE_BYTES = 4 * limits.MIB
_EMPTY: list[Any] = []  # Nothing in this service changes a question's lists.

_decode_fields = msgspec.json.Decoder(dict[str, Raw]).decode
_decode_question = msgspec.json.Decoder(Question).decode


def decode_study(data: bytes) -> Study:
    if len(data) > _LARGE_BYTES:
        with suppress(ValueError, KeyError, RecursionError, msgspec.DecodeError):  # It is worded below.
            return _with_shared_lists(data)
    return decode(data, Study)


def _with_shared_lists(data: bytes) -> Study:
    study = _decode_fields(data)
    design = _decode_fields(study.pop("design"))
    questions = list(map(_question, msgspec.json.decode(design.pop("questions"), type=list[Raw])))
    return msgspec.convert(_values(study) | {"design": _values(design) | {"questions": questions}}, Study)


def _values(fields: dict[str, Raw]) -> dict[str, Any]:
    return {name: msgspec.json.decode(value) for name, value in fields.items()}


def _question(data: Raw) -> Question:
    """Each list that is left out would otherwise be an object of its own."""
    question = _decode_question(data)
    question.rewordings, question.paraphrases = question.rewordings or _EMPTY, question.paraphrases or _EMPTY
    question.history, question.evidence = question.history or _EMPTY, question.evidence or _EMPTY
    for part in question.parts:
        part.values, part.options = part.values or _EMPTY, part.options or _EMPTY
    return question
