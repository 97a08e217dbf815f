"""The kinds of answer. Each has a key that grades a parsed reply."""

import re
from collections.abc import Callable
from itertools import takewhile
from typing import TypeVar

from msgspec.structs import replace

from windvane.scoring.grading.answer_key import AnswerKey
from windvane.scoring.grading.kinds.boolean import BooleanKey, parse_boolean_key
from windvane.scoring.grading.kinds.choice import ChoiceKey, options_in, parse_choice_key
from windvane.scoring.grading.kinds.date import DateKey, parse_date_key
from windvane.scoring.grading.kinds.decline import DeclineKey, declining_answers
from windvane.scoring.grading.kinds.formula import FormulaKey, parse_formula_key
from windvane.scoring.grading.kinds.item_list import ListKey
from windvane.scoring.grading.kinds.named_values import NamedValuesKey
from windvane.scoring.grading.kinds.number import NumberKey, parse_number_key, whole_number
from windvane.scoring.grading.kinds.statement import StatementKey, is_sentence
from windvane.scoring.grading.kinds.text import TextKey
from windvane.scoring.grading.kinds.version import VersionKey, parse_version_key
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane_api.questions import Part

T = TypeVar("T")

_LETTERS = re.compile(r"[( ]*\w[) ]*(?:(?:,|,? and) ?\(?[A-Za-z]\)?)*")
_WHOLE_NUMBER = re.compile("[0-9]{1,15}")
_TIME_OF_DAY = re.compile(r"\s*(?:[01]?\d|2[0-3]):[0-5]\d\s*")


def key_for(part: Part, question: ParsedQuestion) -> AnswerKey:
    """Without a `kind`, the first that every accepted answer fits. An answer that fits none is text."""
    if _is_whole_number(part, question):  # The commonest key of all.
        return NumberKey([whole_number(part.expected[0])], part.tolerance, question)
    if part.kind == "decline":
        return DeclineKey()
    if wordings := declining_answers(part):
        others = [answer for answer in part.expected if answer not in wordings]
        other = key_for(replace(part, expected=others), question) if others else None
        return DeclineKey(TextKey(wordings, question), other)
    if part.values:
        keys = []
        for value in part.values:
            tolerance = part.tolerance if value.tolerance is None else value.tolerance
            keys.append(key_for(Part(expected=value.accepted, tolerance=tolerance), question))
        return NamedValuesKey([value.name for value in part.values], keys, question)
    versions = list(takewhile(bool, (parse_version_key(text, question) or "" for text in part.expected)))
    is_plain = part.kind in (None, "text") and part.tolerance is None and not part.options
    if is_plain and len(versions) == len(part.expected):
        return VersionKey(versions)
    if part.kind == "text":
        return _text_key(part.expected, question)
    if part.kind == "statement":
        return StatementKey(part.expected, question)
    if part.kind == "list":
        return ListKey(part.expected, question)

    def parsed(kind: str, parse: Callable[[str], T | None]) -> list[T]:
        """The accepted answers that are of a kind. To infer a kind that was not named, all must be."""
        answers = map(parse, part.expected if part.kind in (None, kind) else ())
        fitting = [answer for answer in answers if answer is not None]
        return fitting if part.kind or len(fitting) == len(part.expected) else []

    inferred, vocabulary = not part.kind, question.vocabulary
    may_be_choice = part.kind == "choice" or all(map(_LETTERS.fullmatch, part.expected))
    options = part.options or (options_in(question.text) if may_be_choice else [])
    if (options or part.kind) and (letters := parsed("choice", lambda text: parse_choice_key(text, options))):
        return ChoiceKey(letters, options, question)
    verdicts = set(parsed("boolean", lambda text: parse_boolean_key(text, vocabulary, alone=inferred)))
    if len(verdicts) == 1:
        return BooleanKey(verdicts.pop())
    alone = inferred and part.tolerance is None
    numbers = parsed("number", lambda text: parse_number_key(text, question, alone=alone))
    if numbers and not (inferred and _TIME_OF_DAY.fullmatch(part.expected[0])):
        return NumberKey(numbers, part.tolerance, question)
    dates = parsed("date", lambda text: parse_date_key(text, vocabulary, alone=inferred))
    if dates:
        return DateKey(dates)
    kind = "number" if part.kind == "number" else "formula"  # Such as the root of 5.
    if formulas := parsed(kind, lambda text: parse_formula_key(text, alone=part.kind != "formula")):
        return FormulaKey(formulas, part.tolerance, question, TextKey(part.expected, question))
    return _text_key(part.expected, question)


def _is_whole_number(part: Part, question: ParsedQuestion) -> bool:
    """A single digit may also stand for an option."""
    if part.kind not in (None, "number") or part.values or part.options or len(part.expected) != 1:
        return False
    key = part.expected[0]
    return bool(_WHOLE_NUMBER.fullmatch(key)) and (len(key) > 1 or not options_in(question.text))


def _text_key(accepted: list[str], question: ParsedQuestion) -> AnswerKey:
    key = TextKey(accepted, question)
    return StatementKey(accepted, question, key) if is_sentence(accepted[0], question) else key
