"""Errors, as RFC 9457 problem details."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from typing import Annotated, Self, TypedDict, Unpack

from msgspec import DecodeError, Meta, Struct, json
from msgspec.structs import replace

FieldPath = tuple[str | int, ...]  # The keys and list positions that lead to a value.


class Place(TypedDict, total=False):
    """Where in the input a fault is. `Problem` describes each field."""

    file: str | None
    sheet: str | None
    row: int | None
    line: int | None
    path: FieldPath
    column: int | str | None


class Problem(Struct, kw_only=True, omit_defaults=True):
    """Why a request failed."""

    type: Annotated[
        str,
        Meta(description="A URI for this kind of problem.", examples=["urn:windvane:problem:invalid_input"]),
    ]
    title: Annotated[str, Meta(description="The HTTP status in words.", examples=["Bad Request"])]
    status: Annotated[int, Meta(description="The HTTP status.", examples=[400])]
    detail: Annotated[
        str,
        Meta(
            description="The place, the cause and the remedy, for a person.",
            examples=["Unknown field `modles`. Did you mean `models`?"],
        ),
    ]
    code: Annotated[
        str, Meta(description="A stable name for the cause, for a program.", examples=["invalid_input"])
    ]
    retryable: Annotated[bool | None, Meta(description="Whether the same request may work later.")] = None
    retry_after_s: Annotated[float | None, Meta(description="How long to wait before trying again.")] = None
    cost_usd: Annotated[float | None, Meta(description="What a failed call to a model cost.")] = None
    cause: Annotated[str | None, Meta(description="What is wrong, without its place.")] = None
    remedy: Annotated[str | None, Meta(description="What to do about it.")] = None
    file: Annotated[str | None, Meta(description="The file that holds the fault.")] = None
    sheet: Annotated[str | None, Meta(description="Its sheet, in a workbook.")] = None
    row: Annotated[int | None, Meta(description="Its row in a table, as a spreadsheet counts.")] = None
    line: Annotated[int | None, Meta(description="Its line, from 1.")] = None
    path: Annotated[
        FieldPath,
        Meta(description="The keys and list positions that lead to the field.", examples=[["models", 0]]),
    ] = ()
    column: Annotated[
        int | str | None, Meta(description="A table's column by its name, or a position in the line.")
    ] = None
    others: Annotated[list[str], Meta(description="The `detail` of further faults in that table.")] = []


class ProblemError(Exception):
    """A problem as an exception. Services raise it to answer with one, and clients on receiving one."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return self.problem.detail

    @classmethod
    def of(
        cls,
        status: int,
        code: str,
        cause: str,
        remedy: str | None = None,
        *,
        retryable: bool | None = None,
        retry_after_s: float | None = None,
        **place: Unpack[Place],
    ) -> Self:
        problem = Problem(
            type=f"urn:windvane:problem:{code}",
            title=HTTPStatus(status).phrase,
            status=status,
            detail="",
            code=code,
            retryable=retryable,
            retry_after_s=retry_after_s,
            cause=cause,
            remedy=remedy,
            **place,
        )
        return cls(_with_detail(problem))

    def at(self, **outer: Unpack[Place]) -> Self:
        """The same problem, inside something that holds it: a file, a line or an outer field."""
        inner, file = self.problem, outer.get("file")
        inner = replace(
            inner, others=[f"{file}, {each[:1].lower()}{each[1:]}" if file else each for each in inner.others]
        )
        outer["path"] = outer.get("path", ()) + inner.path
        if inner.file and (archive := outer.get("file")):
            outer["file"] = f"{archive}: {inner.file}"
        return type(self)(_with_detail(replace(inner, cause=inner.cause or inner.detail, **outer)))


class InvalidValueError(ProblemError, ValueError):
    """From a wire type's own checks. As a `ValueError`, it makes msgspec say where the value stands."""


@contextmanager
def errors_at(**place: Unpack[Place]) -> Iterator[None]:
    """Add a place to any problem that the block raises."""
    try:
        yield
    except ProblemError as error:
        raise error.at(**place) from None


def describe_place(**place: Unpack[Place]) -> str:
    """For example "study.yaml, line 7: design.questions[0], column `id`"."""
    sheet, row, line, column = map(place.get, ("sheet", "row", "line", "column"))
    position = _join(", ", sheet and f"sheet {sheet!r}", row and f"row {row}", line and f"line {line}")
    steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in place.get("path", ()))
    words = _join(": ", _join(", ", place.get("file"), position), "".join(steps).removeprefix("."))
    return _join(
        ", ", words, f"column `{column}`" if isinstance(column, str) else column and f"column {column}"
    )


def _with_detail(problem: Problem) -> Problem:
    """The one place where an error's fields become a message."""
    place = describe_place(**{name: getattr(problem, name) for name in Place.__annotations__})
    if not problem.file and (problem.sheet or problem.row or problem.line):
        place = place[0].upper() + place[1:]
    return replace(problem, detail=_join(": ", place, _join(" ", problem.cause, problem.remedy)))


def _join(separator: str, *pieces: object) -> str:
    return separator.join(str(piece) for piece in pieces if piece)


def parse_problem(body: bytes) -> Problem | None:
    """The problem in an error reply. There is none when a proxy or another program answered."""
    try:
        return json.decode(body, type=Problem)
    except (DecodeError, UnicodeDecodeError):
        return None


def invalid(
    cause: str, remedy: str | None = None, *, code: str = "invalid_input", **place: Unpack[Place]
) -> ProblemError:
    """Input that cannot be used."""
    return ProblemError.of(400, code, cause, remedy, **place)


def invalid_value(
    cause: str, remedy: str, *, code: str = "invalid_input", path: FieldPath = ()
) -> InvalidValueError:
    return InvalidValueError.of(400, code, cause, remedy, path=path)


def too_many(what: str, limit: int, remedy: str, **place: Unpack[Place]) -> ProblemError:
    """A count above its stated limit."""
    return ProblemError.of(400, "limit_exceeded", f"{what}: the limit is {limit:,}.", remedy, **place)


def too_large(what: str, limit_bytes: int, remedy: str) -> ProblemError:
    """A size above its stated limit."""
    return ProblemError.of(413, "limit_exceeded", f"{what}: the limit is {limit_bytes:,} bytes.", remedy)


def not_found(cause: str, remedy: str | None = None) -> ProblemError:
    return ProblemError.of(404, "not_found", cause, remedy)


def unavailable(code: str, cause: str, remedy: str = "Try again shortly.") -> ProblemError:
    """A service or its database is down, starting or stopping."""
    return ProblemError.of(503, code, cause, remedy, retryable=True, retry_after_s=1)
