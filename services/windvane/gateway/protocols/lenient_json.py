"""Reading JSON from servers that leave fields out, null them or give them another type."""

import json
import math
from collections.abc import Iterable
from typing import Any

import msgspec

from windvane.chassis.decoding import replace_lone_surrogates
from windvane_api import limits
from windvane_api.generations import TopToken

Step = str | int

_MAX_COUNT = 2**31 - 1


def parse(body: bytes) -> Any:
    """The JSON in a body, or None. NaN becomes null, and broken Unicode becomes U+FFFD."""
    try:
        return msgspec.json.decode(body)
    except (ValueError, RecursionError):
        pass
    text = replace_lone_surrogates(body.decode("utf-8-sig", errors="replace"))
    try:
        return _encodable(json.loads(text, strict=False), 0)
    except (ValueError, RecursionError):
        return None


def _encodable(value: Any, depth: int) -> Any:
    """With None in place of what could not be encoded again: NaN, infinity and too deep a nesting."""
    if depth > limits.NESTING_DEPTH:
        return None
    match value:
        case float() if not math.isfinite(value):
            return None
        case list():
            return [_encodable(item, depth + 1) for item in value]
        case dict():
            return {key: _encodable(item, depth + 1) for key, item in value.items()}
    return value


def at(value: Any, *path: Step) -> Any:
    """The value at a path, or None."""
    try:
        for step in path:
            if value is None or type(value) is str:
                return None
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def text_at(value: Any, *path: Step) -> str | None:
    found = at(value, *path)
    return found if isinstance(found, str) else None


def count_at(value: Any, *path: Step) -> int:
    found = at(value, *path)
    return int(found) if isinstance(found, (int, float)) and 0 <= found <= _MAX_COUNT else 0


def items_at(value: Any, *path: Step) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def texts_of(parts: list[Any], kind: str, field: str = "text") -> str:
    """The text of all parts with the given `type`."""
    return "".join(text_at(part, field) or "" for part in parts if at(part, "type") == kind)


def top_probabilities(pairs: Iterable[tuple[object, object]]) -> list[TopToken] | None:
    """Tokens and their log probabilities as probabilities, likeliest first."""
    tokens = [
        TopToken(token=token, probability=math.exp(min(max(log, -9999), 0)))
        for token, log in pairs
        if isinstance(token, str) and isinstance(log, int | float)
    ]
    return sorted(tokens, key=lambda token: -token.probability) or None
