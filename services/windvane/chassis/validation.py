"""msgspec's validation errors as problems. It gives only prose, so here alone a message is taken apart."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import takewhile

from msgspec import inspect

from windvane_api.problems import FieldPath, ProblemError, invalid, too_many

_MESSAGE = re.compile(r"(?P<cause>.*?)(?: - at (?:`key` in )?`\$(?P<path>[^`]*)`)?", re.DOTALL)
_PATH_STEP = re.compile(r"\[(\d+)\]|(\[\.\.\.\]|[^.\[]+)")
_LONGEST_ECHO = 300
_REMEDIES = {
    r"Expected `str[^`]*`, got `(int|float|bool)`": "Put the value in quotes.",
    r"Expected `array[^`]*`, got `(str|int|float|bool|object)`": "Make it a list, in square brackets.",
    r".*got `null`": "Give a value, or leave an optional field out.",
}


def validation_problem(message: str, root: object, own_check: BaseException | None = None) -> ProblemError:
    """`root` is the type that was asked for, and `own_check` what a `__post_init__` raised, if one did."""
    parsed = _MESSAGE.fullmatch(message)
    assert parsed is not None
    path = tuple(key or int(index) for index, key in _PATH_STEP.findall(parsed["path"] or ""))
    if isinstance(own_check, ProblemError):
        problem = own_check.problem
        cause = _shortened(problem.cause or "")
        error = invalid(cause, problem.remedy, code=problem.code, path=problem.path)
    else:
        error = _reworded(_shortened(parsed["cause"]), _types_at(path, root))
    # msgspec does not name the key of a dict, so the path ends there.
    return error.at(path=tuple(takewhile(lambda step: step != "[...]", path)))


def unknown_field(name: str, known: Iterable[str]) -> ProblemError:
    return invalid(f"Unknown field `{_shortened(name)}`.", suggestion(name[:_LONGEST_ECHO], known))


def suggestion(given: str, known: Iterable[str]) -> str:
    """The nearest known name as a question, or else all of them."""
    names = list(dict.fromkeys(known))
    if nearest := get_close_matches(given.lower(), names, n=1):
        return f"Did you mean `{nearest[0]}`?"
    return f"Use one of: {', '.join(names)}."


def _shortened(text: str) -> str:
    half = _LONGEST_ECHO // 2
    return f"{text[:half]}…{text[-half:]}" if len(text) > _LONGEST_ECHO + 1 else text


def _reworded(cause: str, types: list[inspect.Type]) -> ProblemError:
    structs = [each for each in types if isinstance(each, inspect.StructType)]
    if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        return unknown_field(unknown[1], (field.encode_name for each in structs for field in each.fields))
    if missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
        tags = " or ".join(f"`{each.tag}`" for each in structs if each.tag_field == missing[1])
        return invalid(f"The field `{missing[1]}` is missing.", f"Add it, as {tags}." if tags else "Add it.")
    choices = [str(value) for each in types if isinstance(each, inspect.LiteralType) for value in each.values]
    if choices and (wrong := re.fullmatch(r"Invalid (?:enum )?value '?(.*?)'?", cause, re.DOTALL)):
        return invalid(f"Unknown value `{wrong[1]}`.", suggestion(wrong[1], choices))
    if most := re.fullmatch(r"Expected `(\w+)` (of length )?<= (\d+)(?:\.0)?", cause):
        excess, remedy = ("long", "Shorten or split it.") if most[2] else ("large", "Lower it.")
        return too_many(f"Too {excess}", int(most[3]), remedy)
    if re.fullmatch(r"Expected `\w+` of length >= 1", cause):
        return invalid("It is empty.", "Fill it in.")
    if cause.startswith("Expected `str` matching regex"):
        return invalid("A name cannot hold line ends or other control characters.", "Remove them.")
    remedies = (remedy for pattern, remedy in _REMEDIES.items() if re.fullmatch(pattern, cause))
    return invalid(f"{cause.rstrip('.')}.", next(remedies, "Change the value to fit."))


def _types_at(path: FieldPath, root: object) -> list[inspect.Type]:
    """Every type that may stand at a path."""
    types = list(alternatives(inspect.type_info(root)))
    for step in path:
        types = [each for outer in types for inner in _inside(outer, step) for each in alternatives(inner)]
    return types


def _inside(outer: inspect.Type, step: str | int) -> list[inspect.Type]:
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
