"""JSON and JSONL as dicts, lists and text. Numbers stay as written, so `1.10` survives."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from windvane.formats.size_limits import require_few_values, too_deep, too_many_rows
from windvane_api import limits
from windvane_api.problems import invalid

_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)


class Bare(str):
    """A value written without quotes. The field that takes it decides whether it is text."""

    __slots__ = ()


def looks_like_json(text: str) -> bool:
    return re.match(r"\s*[{\[]", text) is not None


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value of a JSON or JSONL file, with the line on which it starts."""
    _require_small(text)
    text = _without_lone_surrogates(text)
    decoder = json.JSONDecoder(
        parse_int=Bare, parse_float=Bare, parse_constant=Bare, object_pairs_hook=_mapping
    )
    line, start, end = 1, 0, 0
    while (found := _SPACE.match(text, end)) and found.end() < len(text):
        line += text.count("\n", start, found.end())
        start = found.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = error.msg.removesuffix(" at")
            raise invalid(
                f"Line {error.lineno}, column {error.colno}: not valid JSON ({cause}). "
                "Mend it there, or export the file again."
            ) from None
        except RecursionError:
            raise too_deep() from None
        _require_within_limits(value)
        yield line, value


def _require_small(text: str) -> None:
    """Refuse a huge file at the cost of a few scans."""
    if text.count("\n{") > limits.TABLE_ROWS:
        raise too_many_rows()
    if text.count(",") < limits.TABLE_ROWS and len(text) < limits.FILE_VALUES:
        return
    require_few_values(text.replace("\\\\", "").replace('\\"', ""), ",[{")
    with suppress(msgspec.DecodeError, RecursionError):  # The parser will say what is wrong.
        top = msgspec.json.decode(text, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
        if len(top) > limits.TABLE_ROWS:
            raise too_many_rows()


def _without_lone_surrogates(text: str) -> str:
    """Logs hold halves of emoji where a reply was cut off, and UTF-8 cannot carry those."""
    if not _SURROGATE.search(text):
        return text
    return _ESCAPE.sub(lambda escape: r"\ufffd" if escape[1] else escape[0], text)


def _mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise invalid(f"The key {key!r} stands twice in one object. Keep one of them.")
    return mapping


def _require_within_limits(value: object) -> None:
    level = [value]
    for _ in range(limits.NESTING_DEPTH + 1):
        branches = [each for each in level if isinstance(each, dict | list)]
        if not branches:
            return
        if max(map(len, branches)) > limits.TABLE_ROWS:
            raise too_many_rows()
        level = [item for each in branches for item in (each.values() if isinstance(each, dict) else each)]
    raise too_deep()
