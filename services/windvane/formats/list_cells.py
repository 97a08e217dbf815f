"""Lists that were saved into one cell: as JSON, or as Python and NumPy print them."""

import ast
import re
import warnings
from contextlib import suppress
from typing import Any

import msgspec

_STRING = re.compile(r"""'(?>(?:[^'\\]++|\\.)*)'|"(?>(?:[^"\\]++|\\.)*)\"""", re.DOTALL)
_STRINGS = re.compile(rf"\[\s*+(?>(?:(?:{_STRING.pattern})\s*+,?\s*+)*)\]", re.DOTALL)
_TEXT_FIELDS = ("text", "content", "page_content")


def parse_list(cell: str) -> list[Any] | None:
    """None for any other text, such as "[1] See the manual."."""
    if not (cell.startswith("[") and cell.endswith("]")):
        return None
    with suppress(msgspec.MsgspecError, RecursionError):
        return msgspec.json.decode(cell, type=list)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Of an escape that Python does not know, and keeps.
        if _STRINGS.fullmatch(cell):  # NumPy prints no commas, so Python would make one string of them all.
            items = [ast.literal_eval(each.replace("\n", "\\n")) for each in _STRING.findall(cell)]
        else:
            items = ast.literal_eval(cell)
        return msgspec.json.decode(msgspec.json.encode(items), type=list)
    return None


def parse_texts(cell: str) -> list[str] | None:
    """A list of texts, or of records that each hold one, as retrievers give them."""
    items = parse_list(cell)
    texts = [_text_of(item) for item in items or ()]
    return texts if items is not None and all(isinstance(text, str) for text in texts) else None


def _text_of(item: Any) -> Any:
    if isinstance(item, dict):
        return next((item[name] for name in _TEXT_FIELDS if name in item), None)
    return item
