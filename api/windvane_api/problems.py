"""Errors, as RFC 9457 problem details."""

from http import HTTPStatus
from typing import Annotated, Self

from msgspec import DecodeError, Meta, json

from windvane_api.wire import Reply


class Problem(Reply, kw_only=True):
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
        detail: str,
        *,
        retryable: bool | None = None,
        retry_after_s: float | None = None,
    ) -> Self:
        return cls(
            Problem(
                type=f"urn:windvane:problem:{code}",
                title=HTTPStatus(status).phrase,
                status=status,
                detail=detail,
                code=code,
                retryable=retryable,
                retry_after_s=retry_after_s,
            )
        )


def problem_in(body: bytes) -> Problem | None:
    """The problem in an error reply. There is none when a proxy or another program answered."""
    try:
        return json.decode(body, type=Problem)
    except (DecodeError, UnicodeDecodeError):
        return None


def invalid(detail: str, code: str = "invalid_input") -> ProblemError:
    """Input that cannot be used. The detail gives the place, the cause and the remedy."""
    return ProblemError.of(400, code, detail)


def too_many(what: str, limit: int, remedy: str) -> ProblemError:
    """A count above its stated limit."""
    return ProblemError.of(400, "limit_exceeded", f"{what}: the limit is {limit:,}. {remedy}")


def too_large(what: str, limit_bytes: int, remedy: str) -> ProblemError:
    """A size above its stated limit."""
    return ProblemError.of(413, "limit_exceeded", f"{what}: the limit is {limit_bytes:,} bytes. {remedy}")


def not_found(detail: str) -> ProblemError:
    return ProblemError.of(404, "not_found", detail)
