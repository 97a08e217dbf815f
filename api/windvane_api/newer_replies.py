"""Reads a newer server's replies: unknown fields are skipped, and unknown enum values kept as they are."""

from contextlib import suppress
from datetime import datetime
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

T = TypeVar("T")


def decode_reply(body: bytes, reply: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=reply)
    except msgspec.ValidationError:
        return cast(T, _convert(msgspec.json.decode(body), inspect.type_info(reply)))


def _convert(value: Any, wanted: inspect.Type) -> Any:
    """Types that are also sent refuse what they do not know, so they are built field by field."""
    match wanted, value:
        case inspect.Metadata(), _:
            return _convert(value, wanted.type)
        case inspect.UnionType(), _:
            for each in wanted.types:
                with suppress(msgspec.ValidationError):
                    return _convert(value, each)
        case inspect.StructType(), dict() if value.get(wanted.tag_field) == wanted.tag:
            given = [field for field in wanted.fields if field.required or field.encode_name in value]
            if all(field.encode_name in value for field in given):
                return wanted.cls(
                    **{each.name: _convert(value[each.encode_name], each.type) for each in given}
                )
        case inspect.ListType(), list():
            return [_convert(item, wanted.item_type) for item in value]
        case inspect.TupleType(), list():
            return tuple(value)
        case inspect.DictType(), dict():
            return {key: _convert(item, wanted.value_type) for key, item in value.items()}
        case inspect.DateTimeType(), str():
            return msgspec.convert(value, datetime)
        case (
            (inspect.AnyType(), _)
            | (inspect.NoneType(), None)
            | (inspect.StrType() | inspect.LiteralType(), str())
            | (inspect.BoolType() | inspect.IntType() | inspect.FloatType(), int() | float())
        ):
            return value
    raise msgspec.ValidationError(f"Expected {type(wanted).__name__}, got {type(value).__name__}")
