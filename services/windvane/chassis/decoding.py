"""JSON into wire types, strictly, with errors that say what to change."""

import re
from itertools import accumulate
from typing import TypeVar

import msgspec

from windvane.chassis.validation import explain
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid, too_many

T = TypeVar("T")

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# An escaped backslash and a whole pair are matched too, so that neither passes for a lone half.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)
_NOT_A_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^"\[\]{}]+')


def decode(data: bytes, into: type[T], place: str = "", *, within: str = "") -> T:
    """`place` names where the bytes come from, such as a file or a line, and `within` a field they fill."""
    try:
        return _decode(data, into)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if isinstance(error, RecursionError) or _opens_too_deep(data):
            raise too_many(_at(place, "Levels of nesting"), limits.NESTING_DEPTH, "Flatten it.") from None
        if isinstance(error, msgspec.ValidationError):
            raise mismatch(str(error), into, place, within) from None
        cause = "There is no JSON" if not data.strip() else str(error)
        raise invalid(_at(place, f"{cause}. Send one JSON value, in UTF-8.")) from None


def convert(value: object, into: type[T], place: str = "", *, strict: bool = True) -> T:
    """The same for what has been parsed already."""
    try:
        return msgspec.convert(value, into, strict=strict)
    except msgspec.ValidationError as error:
        raise mismatch(str(error), into, place) from None


def replace_lone_surrogates(json_text: str) -> str:
    """A reply that was cut off can end in half an emoji, which UTF-8 cannot carry."""
    if not _SURROGATE.search(json_text):
        return json_text
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], json_text)


def _decode(data: bytes, into: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=into)
    except msgspec.ValidationError:
        raise
    except msgspec.DecodeError:
        # Models write lone surrogates and Windows writes a BOM. Neither is worth a refusal.
        return msgspec.json.decode(replace_lone_surrogates(data.decode("utf-8-sig")), type=into)


def _opens_too_deep(data: bytes) -> bool:
    brackets = _NOT_A_BRACKET.sub(b"", data[:65_536])
    depths = accumulate(1 if bracket in b"[{" else -1 for bracket in brackets)
    return max(depths, default=0) > limits.NESTING_DEPTH


def mismatch(message: str, into: object, place: str = "", within: str = "") -> ProblemError:
    """One of msgspec's validation messages as a problem."""
    detail = _at(place, explain(message, into, within))
    return invalid(detail, code="limit_exceeded" if ": the limit is " in detail else "invalid_input")


def _at(place: str, message: str) -> str:
    return f"{place}: {message}" if place else message
