"""JSON into wire types, strictly, with errors that say what to change."""

import re
from itertools import accumulate
from typing import TypeVar, Unpack

import msgspec

from windvane.chassis.validation import validation_problem
from windvane_api import limits
from windvane_api.problems import Place, ProblemError, invalid, too_many

T = TypeVar("T")

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# An escaped backslash and a whole pair are matched too, so that neither passes for a lone half.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f][0-9a-f]{2})", re.IGNORECASE)
_NOT_A_BRACKET = re.compile(rb'"(?>(?:[^"\\]++|\\.)*)"?|[^"\[\]{}]+')


def decode(data: bytes, into: type[T], **place: Unpack[Place]) -> T:
    """`place` says where the bytes come from, such as a line of a stream or a field of a request."""
    try:
        return _decode(data, into)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        if isinstance(error, RecursionError) or _opens_too_deep(data):
            raise too_many("Levels of nesting", limits.NESTING_DEPTH, "Flatten it.", **place) from None
        if isinstance(error, msgspec.ValidationError):
            raise validation_problem(str(error), into, error.__cause__).at(**place) from None
        cause = f"{error}." if data.strip() else "There is no JSON."
        raise invalid(cause, "Send one JSON value, in UTF-8.", **place) from None


def no_body() -> ProblemError:
    return invalid("The request has no body.", "Send one JSON value: /docs says what this route takes.")


def convert(value: object, into: type[T], *, strict: bool = True, **place: Unpack[Place]) -> T:
    """The same for what has been parsed already."""
    try:
        return msgspec.convert(value, into, strict=strict)
    except msgspec.ValidationError as error:
        raise validation_problem(str(error), into, error.__cause__).at(**place) from None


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
