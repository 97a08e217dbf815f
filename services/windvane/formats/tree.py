"""YAML or JSON into a msgspec type. The type, not the spelling, decides what is a number or a boolean."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any, Self, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from windvane.chassis.decoding import convert
from windvane.chassis.validation import alternatives
from windvane.formats.json_parser import Bare, json_values, looks_like_json
from windvane.formats.text import decode_text
from windvane.formats.yaml_parser import Steps, line_of, parse_yaml
from windvane_api import limits
from windvane_api.problems import ProblemError

T = TypeVar("T")

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = {"null", "Null", "NULL", "~"}
_FIELD_AND_MESSAGE = re.compile(r"(?:(\w+(?:\.\w+|\[[\d.]+\])*): )?(.*)", re.DOTALL)

_type_info: Callable[[type], inspect.Type] = cache(inspect.type_info)


def read_typed(data: bytes, into: type[T], name: str) -> T:
    """Read a file's bytes. An error gives `name`, the line and the field."""
    with naming(name):
        tree = Tree.parse(decode_text(data))
        return tree.convert({} if tree.root is None else tree.root, into)


def loosely(value: object, into: type[T]) -> T:
    """Parsed JSON that a program wrote, into a type that names only the fields of use."""
    return convert(value, into, strict=False)


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put a file's name before any problem raised inside."""
    try:
        yield
    except ProblemError as error:
        detail = error.problem.detail
        placed = re.match(r"(Line|Row|Sheet) [\d']", detail)
        joined = f"{file}, {detail[0].lower()}{detail[1:]}" if placed else f"{file}: {detail}"
        raise ProblemError(replace(error.problem, detail=joined)) from None


@dataclass(frozen=True)
class Tree:
    """A parsed file, with the text in which to find the line of an error."""

    root: Any
    text: str
    lines: tuple[int, ...] = ()  # For JSONL, whose root is a list: where each item starts.

    @classmethod
    def parse(cls, text: str) -> Self:
        if not looks_like_json(text):
            return cls(parse_yaml(text), text)
        try:
            lines, values = zip(*json_values(text), strict=True)
        except ProblemError as as_json:
            # YAML may start with a bracket too, and it forgives JSON a trailing comma.
            if as_json.problem.code == "limit_exceeded" or len(text) > limits.MIB:
                raise
            try:
                return cls(parse_yaml(text), text)
            except ProblemError as as_yaml:
                is_json = '"' in text[:100] and "not valid YAML" in as_yaml.problem.detail
                raise (as_json if is_json else as_yaml) from None
        return cls(values[0], text) if len(values) == 1 else cls(list(values), text, lines)

    def place(self, steps: Steps) -> str:
        """For example "Line 7: design.questions[0]"."""
        line = self.lines[int(steps[0])] if self.lines and steps else line_of(self.text, steps)
        inside = steps[1:] if self.lines else steps
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in inside)
        return ": ".join(filter(None, [f"Line {line}" if line else "", path.removeprefix(".")]))

    def convert(self, value: object, into: type[T], steps: Steps = ()) -> T:
        """`steps` lead from the root to the value."""
        fitted = self._fit(value, _type_info(into), steps)
        return fitted if type(fitted) is into else self._validate(fitted, into, steps)

    def _fit(self, value: object, wanted: inspect.Type, steps: Steps) -> Any:
        if isinstance(value, msgspec.Struct):
            return value
        options = list(alternatives(wanted))
        if any(isinstance(option, inspect.AnyType) for option in options):
            return untyped(value)
        if isinstance(value, dict):
            return self._fit_mapping(value, options, steps)
        collection = next((each for each in options if isinstance(each, inspect.CollectionType)), None)
        if isinstance(value, list):
            return untyped(value) if collection is None else self._fit_items(value, collection, steps)
        if value is None or (is_null(value) and any(isinstance(each, inspect.NoneType) for each in options)):
            return None
        if collection and not any(isinstance(each, inspect.StrType) for each in options):
            return self._fit_items([value], collection, steps)  # One value stands for a list of one.
        return _scalar(as_text(value), options)

    def _fit_items(self, items: list[object], wanted: inspect.CollectionType, steps: Steps) -> list[object]:
        return [self._fit(item, wanted.item_type, (*steps, index)) for index, item in enumerate(items)]

    def _fit_mapping(self, mapping: dict[str, object], options: list[inspect.Type], steps: Steps) -> object:
        for option in options:
            match option:
                case inspect.DictType(value_type=inner):
                    return {key: self._fit(each, inner, (*steps, key)) for key, each in mapping.items()}
                case inspect.StructType() if (
                    not option.tag_field or mapping.get(option.tag_field) == option.tag
                ):
                    return self._fit_struct(mapping, option, steps)
                case inspect.CollectionType():
                    return self._fit_items([mapping], option, steps)
        return untyped(mapping)

    def _fit_struct(self, mapping: dict[str, object], struct: inspect.StructType, steps: Steps) -> object:
        """Structs are validated from the inside out, so that an error knows every key that leads to it."""
        fields = {field.encode_name: field.type for field in struct.fields}
        fitted = {
            key: self._fit(value, fields[key], (*steps, key)) if key in fields else untyped(value)
            for key, value in mapping.items()
            if value is not None or key not in fields  # A key left empty keeps its default.
        }
        return self._validate(fitted, struct.cls, steps)

    def _validate(self, value: object, into: type[T], steps: Steps) -> T:
        try:
            return convert(value, into)
        except ProblemError as error:
            parsed = _FIELD_AND_MESSAGE.fullmatch(error.problem.detail)
            assert parsed is not None
            field, message = parsed[1] or "", parsed[2]
            unknown = re.findall(r"^Unknown field `(.*?)`", message)
            inner = [int(step) if step.isdecimal() else step for step in re.findall(r"\w+", field)]
            place = self.place((*steps, *inner, *unknown))
            raise ProblemError(
                replace(error.problem, detail=f"{place}: {message}".removeprefix(": "))
            ) from None


def as_text(scalar: object) -> str:
    """A scalar as it was written."""
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def is_null(value: object) -> bool:
    return isinstance(value, Bare) and value in _NULLS


def _scalar(text: str, options: list[inspect.Type]) -> object:
    kinds = set(map(type, options))
    if inspect.StrType in kinds:
        return text
    if inspect.BoolType in kinds and text.lower() in _BOOLEANS:
        return _BOOLEANS[text.lower()]
    if kinds & {inspect.IntType, inspect.FloatType}:
        return _number(text)
    return text


def _number(text: str) -> int | float | str:
    """What is no finite number stays text, for validation to refuse."""
    try:
        number = float(text)
    except ValueError:
        return text
    if not math.isfinite(number):
        return text
    if re.fullmatch(r"[-+]?[\d_]{1,30}", text):
        return int(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def untyped(value: object) -> object:
    """Where no type guides, only what JSON would read as a number, a boolean or null is one."""
    if isinstance(value, dict):
        return {key: untyped(each) for key, each in value.items()}
    if isinstance(value, list):
        return [untyped(each) for each in value]
    if not isinstance(value, Bare):
        return value
    if is_null(value):
        return None
    try:
        return msgspec.json.decode(value.lower(), type=bool | int | float)
    except msgspec.DecodeError:
        return str(value)
