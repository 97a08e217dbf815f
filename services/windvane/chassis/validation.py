"""msgspec's validation messages, reworded to give the field, the cause and the remedy."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from msgspec import inspect

_MESSAGE = re.compile(r"(?P<cause>.*?)(?: - at (?:`key` in )?`\$\.?(?P<path>[^`]*)`)?", re.DOTALL)
_PATH_STEP = re.compile(r"\[[^\]]*\]|[^.\[]+")
_LONGEST_ECHO = 300


def explain(message: str, root: object, within: str = "") -> str:
    """For example: "design: unknown field `repeat`. Did you mean `repeats`?" """
    parsed = _MESSAGE.fullmatch(message)
    assert parsed is not None
    cause, path = parsed["cause"], parsed["path"] or ""
    if len(cause) > _LONGEST_ECHO:
        cause = f"{cause[: _LONGEST_ECHO // 2]}…{cause[-_LONGEST_ECHO // 2 :]}"
    sentence = _with_remedy(cause, _types_at(path, root))
    field = ".".join(filter(None, [within, path]))
    return f"{field}: {sentence}" if field else sentence


def suggestion(given: str, known: Iterable[str]) -> str:
    """The nearest known name as a question, or else all of them."""
    names = list(dict.fromkeys(known))
    if nearest := get_close_matches(given.lower(), names, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Use one of: {', '.join(names)}."


def _with_remedy(cause: str, types: list[inspect.Type]) -> str:
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        names = (field.encode_name for each in _structs(types) for field in each.fields)
        return f"Unknown field `{unknown[1]}`. {suggestion(unknown[1], names)}"
    if missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
        tags = [f"`{each.tag}`" for each in _structs(types) if each.tag_field == missing[1]]
        return f"The field `{missing[1]}` is missing. Add it{', as ' if tags else ''}{' or '.join(tags)}."
    choices = [str(value) for each in types if isinstance(each, inspect.LiteralType) for value in each.values]
    if choices and (wrong := re.fullmatch(r"Invalid (?:enum )?value '?(.*?)'?", cause, re.DOTALL)):
        return f"Unknown value `{wrong[1]}`. {suggestion(wrong[1], choices)}"
    if most := re.fullmatch(r"Expected `(\w+)` (of length )?<= (\d+)(?:\.0)?", cause):
        excess, remedy = ("long", "Shorten or split it") if most[2] else ("large", "Lower it")
        return f"Too {excess}: the limit is {int(most[3]):,}. {remedy}."
    if re.fullmatch(r"Expected `\w+` of length >= 1", cause):
        return "It is empty. Fill it in."
    if cause.startswith("Expected `str` matching regex"):
        return "A name cannot hold line ends or other control characters. Remove them."
    if re.fullmatch(r"Expected `str[^`]*`, got `(int|float|bool)`", cause):
        return f"{cause}. Put the value in quotes."
    if re.fullmatch(r"Expected `array[^`]*`, got `(str|int|float|bool|object)`", cause):
        return f"{cause}. Make it a list, in square brackets."
    if cause.endswith("got `null`"):
        return f"{cause}. Give a value, or leave an optional field out."
    if cause.startswith(("Expected", "Invalid", "Number out of range")):
        return f"{cause}. Change the value to fit."
    return f"{cause.rstrip('.')}."  # A type's own check, which gives its own remedy.


def _types_at(path: str, root: object) -> list[inspect.Type]:
    """Every type that may stand at a path such as `design.questions[0]`."""
    types = list(alternatives(inspect.type_info(root)))
    for step in _PATH_STEP.findall(path):
        types = [each for outer in types for inner in _inside(outer, step) for each in alternatives(inner)]
    return types


def _inside(outer: inspect.Type, step: str) -> list[inspect.Type]:
    match outer:
        case inspect.StructType(tag_field=tag_field, tag=str(tag)) if step == tag_field:
            return [inspect.LiteralType((tag,))]
        case inspect.StructType(fields=fields):
            return [field.type for field in fields if field.encode_name == step]
        case inspect.CollectionType(item_type=inner) | inspect.DictType(value_type=inner):
            return [inner]
    return []


def alternatives(of: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(of, inspect.Metadata):
        yield from alternatives(of.type)
    elif isinstance(of, inspect.UnionType):
        for each in of.types:
            yield from alternatives(each)
    else:
        yield of


def _structs(types: list[inspect.Type]) -> list[inspect.StructType]:
    return [each for each in types if isinstance(each, inspect.StructType)]
