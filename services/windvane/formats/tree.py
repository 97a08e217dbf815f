"""YAML or JSON into a msgspec type. The type, not the spelling, decides what is a number or a boolean."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, reduce
from operator import getitem
from typing import Any, Self, TypeVar

import msgspec
from msgspec import inspect
from msgspec.structs import replace

from windvane.chassis.decoding import convert
from windvane.chassis.validation import alternatives, unknown_field
from windvane.formats.json_parser import Unquoted, json_values, looks_like_json
from windvane.formats.text import decode_text
from windvane.formats.yaml_parser import YamlSyntaxError, line_of, parse_yaml
from windvane_api import limits
from windvane_api.problems import FieldPath, Place, ProblemError, errors_at

T = TypeVar("T")

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NULLS = {"null", "Null", "NULL", "~"}

_type_info: Callable[[type], inspect.Type] = cache(inspect.type_info)


def read_typed(data: bytes, into: type[T], name: str) -> T:
    """Read a file's bytes. An error gives `name`, the line and the field."""
    with errors_at(file=name):
        tree = Tree.parse(decode_text(data))
        return tree.convert({} if tree.root is None else tree.root, into)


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
                is_json = '"' in text[:100] and isinstance(as_yaml, YamlSyntaxError)
                raise (as_json if is_json else as_yaml) from None
        return cls(values[0], text) if len(values) == 1 else cls(list(values), text, lines)

    def place(self, path: FieldPath) -> Place:
        if self.lines and path:
            return Place(line=self.lines[int(path[0])], path=path[1:])
        return Place(line=line_of(self.text, path), path=path)

    def records(self, path: FieldPath = ()) -> Iterator[tuple[FieldPath, Any]]:
        """The items of the list at a path, each with its own. JSONL of one line has no list around it."""
        value = reduce(getitem, path, self.root)
        if isinstance(value, list):
            yield from (((*path, index), item) for index, item in enumerate(value))
        else:
            yield path, value

    def convert(self, value: object, into: type[T], path: FieldPath = ()) -> T:
        """`path` leads from the root to the value."""
        coerced = self._coerce(value, _type_info(into), path)
        return coerced if type(coerced) is into else self.validate(coerced, into, path)

    def _coerce(self, value: object, wanted: inspect.Type, path: FieldPath) -> Any:
        if isinstance(value, msgspec.Struct):
            return value
        options = list(alternatives(wanted))
        if any(isinstance(option, inspect.AnyType) for option in options):
            return untyped(value)
        if isinstance(value, dict):
            return self._coerce_mapping(value, options, path)
        collection = next((each for each in options if isinstance(each, inspect.CollectionType)), None)
        if isinstance(value, list):
            return untyped(value) if collection is None else self._coerce_items(value, collection, path)
        if value is None or (is_null(value) and any(isinstance(each, inspect.NoneType) for each in options)):
            return None
        if collection and not any(isinstance(each, inspect.StrType) for each in options):
            return self._coerce_items([value], collection, path)  # One value stands for a list of one.
        return _scalar(as_text(value), options)

    def _coerce_items(self, items: list[object], wanted: inspect.CollectionType, path: FieldPath) -> object:
        return [self._coerce(item, wanted.item_type, (*path, index)) for index, item in enumerate(items)]

    def _coerce_mapping(
        self, mapping: dict[str, object], options: list[inspect.Type], path: FieldPath
    ) -> object:
        for option in options:
            match option:
                case inspect.DictType(value_type=inner):
                    return {key: self._coerce(each, inner, (*path, key)) for key, each in mapping.items()}
                case inspect.StructType() if (
                    not option.tag_field or mapping.get(option.tag_field) == option.tag
                ):
                    return self._coerce_struct(mapping, option, path)
                case inspect.CollectionType():
                    return self._coerce_items([mapping], option, path)
        return untyped(mapping)

    def _coerce_struct(
        self, mapping: dict[str, object], struct: inspect.StructType, path: FieldPath
    ) -> object:
        """Structs are validated from the inside out, so that an error knows every key that leads to it."""
        fields = {field.encode_name: field.type for field in struct.fields}
        coerced = {}
        for key, value in mapping.items():
            if key not in fields and key != struct.tag_field and struct.forbid_unknown_fields:
                raise unknown_field(key, fields).at(**self.place((*path, key)))
            if key in fields and value is not None:  # A key left empty keeps its default.
                coerced[key] = self._coerce(value, fields[key], (*path, key))
        return self.validate(coerced, struct.cls, path)

    def validate(self, value: object, into: type[T], path: FieldPath = (), *, strict: bool = True) -> T:
        """Without `strict`, it suits JSON that a program wrote, of which a type names only some fields."""
        try:
            return convert(value, into, strict=strict)
        except ProblemError as error:
            place = self.place(path + error.problem.path)
            raise ProblemError(replace(error.problem, path=())).at(**place) from None


def as_text(scalar: object) -> str:
    """A scalar as it was written."""
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def is_null(value: object) -> bool:
    return isinstance(value, Unquoted) and value in _NULLS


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
    if not isinstance(value, Unquoted):
        return value
    if is_null(value):
        return None
    try:
        return msgspec.json.decode(value.lower(), type=bool | int | float)
    except msgspec.DecodeError:
        return str(value)
