"""Reading JSON from servers that leave fields out, null them or give them another type."""

import json
import math
import re
from typing import Any

import msgspec

from windvane_api import limits

Step = str | int

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_TOKENS = 2**31 - 1


def parse(body: bytes) -> Any:
    """The JSON in a body, or None. NaN becomes null, and broken Unicode becomes U+FFFD."""
    try:
        return msgspec.json.decode(body)
    except (ValueError, RecursionError):
        pass
    try:
        return _mend(json.loads(body.decode("utf-8-sig", errors="replace"), strict=False), 0)
    except (ValueError, RecursionError):
        return None


def _mend(value: Any, depth: int) -> Any:
    if depth > limits.NESTING_DEPTH:
        return None
    match value:
        case str():
            return _LONE_SURROGATE.sub("\ufffd", value)
        case float() if not math.isfinite(value):
            return None
        case list():
            return [_mend(item, depth + 1) for item in value]
        case dict():
            return {_mend(key, depth): _mend(item, depth + 1) for key, item in value.items()}
    return value


def at(value: Any, *path: Step) -> Any:
    """What stands at a path, or None."""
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
    return int(found) if isinstance(found, int | float) and 0 <= found <= _MOST_TOKENS else 0


def items_at(value: Any, *path: Step) -> list[Any]:
    found = at(value, *path)
    return found if isinstance(found, list) else []


def texts_of(parts: list[Any], kind: str, field: str = "text") -> str:
    """The text of all parts with the given `type`."""
    return "".join(text_at(part, field) or "" for part in parts if at(part, "type") == kind)
