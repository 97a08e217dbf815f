"""JSON and JSONL as dicts, lists and text. Numbers stay as written, so `1.10` survives."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from windvane.chassis.decoding import replace_lone_surrogates
from windvane.formats.size_limits import check_shape, check_value_count, too_deep, too_many_rows
from windvane_api import limits
from windvane_api.problems import invalid

_SPACE = re.compile(r"\s*")


class Unquoted(str):
    """A value written without quotes. The field that takes it decides whether it is text."""

    __slots__ = ()


def looks_like_json(text: str) -> bool:
    return re.match(r"\s*[{\[]", text) is not None


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value of a JSON or JSONL file, with the line on which it starts."""
    _check_size(text)
    text = replace_lone_surrogates(text)
    decoder = json.JSONDecoder(
        parse_int=Unquoted, parse_float=Unquoted, parse_constant=Unquoted, object_pairs_hook=_mapping
    )
    line, start, end = 1, 0, 0
    while (found := _SPACE.match(text, end)) and found.end() < len(text):
        line += text.count("\n", start, found.end())
        start = found.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"not valid JSON ({error.msg.removesuffix(' at')})."
            remedy = "Fix it there, or export the file again."
            raise invalid(cause, remedy, line=error.lineno, column=error.colno) from None
        except RecursionError:
            raise too_deep() from None
        check_shape(value)
        yield line, value


def _check_size(text: str) -> None:
    """Refuse a huge file at the cost of a few scans."""
    if text.count("\n{") > limits.TABLE_ROWS:
        raise too_many_rows()
    if text.count(",") < limits.TABLE_ROWS and len(text) < limits.FILE_VALUES:
        return
    check_value_count(text.replace("\\\\", "").replace('\\"', ""), ",[{")
    with suppress(msgspec.DecodeError, RecursionError):  # The parser will say what is wrong.
        top = msgspec.json.decode(text, type=list[msgspec.Raw] | dict[str, msgspec.Raw])
        if len(top) > limits.TABLE_ROWS:
            raise too_many_rows()


def _mapping(pairs: list[tuple[str, object]]) -> dict[str, object]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise invalid(f"The key {key!r} stands twice in one object.", "Keep one of them.")
    return mapping
