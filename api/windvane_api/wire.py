"""What every wire type is built from."""

from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from typing import Annotated, Generic, TypeVar

from msgspec import Meta, Struct

from windvane_api import limits
from windvane_api.problems import invalid_value

Item = TypeVar("Item")

# Names reach PostgreSQL, headers and terminals, so they hold no control characters.
Name = Annotated[str, Meta(min_length=1, max_length=300, pattern=r"^[^\x00-\x1f\x7f]+$(?!\n)")]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]
Share = Annotated[float, Meta(ge=0, le=1)]
Seed = Annotated[int, Meta(ge=-(2**53), le=2**53)]
Span = tuple[Count, Count]

Warnings = Annotated[list[str], Meta(description="What a reader should know before trusting this.")]


class Strict(Struct, forbid_unknown_fields=True, omit_defaults=True):
    """Input. An unknown field is an error, since it is most often a typo."""


class Reply(Struct, omit_defaults=True):
    """Output. Unknown fields are skipped, so an older client can read a newer server."""


class Estimate(Reply, kw_only=True):
    """A figure with its 95% interval."""

    value: Annotated[float, Meta(description="The figure itself.")]
    low: Annotated[float, Meta(description="The lower end of the interval.")]
    high: Annotated[float, Meta(description="The upper end of the interval.")]


class Page(Reply, Generic[Item], kw_only=True):
    """One page of a list."""

    items: Annotated[list[Item], Meta(description="The entries of this page.")]
    next_cursor: Annotated[
        str | None, Meta(description="Send it as `cursor` for the next page. Null on the last one.")
    ]


async def all_items(page_at: Callable[[str | None], Awaitable[Page[Item]]]) -> AsyncIterator[Item]:
    """The entries of every page, from the first, whose cursor is None."""
    cursor = None
    while True:
        page = await page_at(cursor)
        for item in page.items:
            yield item
        if (cursor := page.next_cursor) is None:
            return


def require_distinct(what: str, names: Iterable[str]) -> None:
    """Refuse a name that stands twice."""
    for name, times in Counter(names).items():
        if times > 1:
            raise invalid_value(f"The {what} {name!r} is used {times} times.", "Give each its own.")


def require_shallow(value: object, depth: int = 1) -> None:
    """Refuse free-form JSON that is nested past the limit."""
    if isinstance(value, dict | list):
        if depth > limits.NESTING_DEPTH:
            cause = f"The nesting is too deep: the limit is {limits.NESTING_DEPTH}."
            raise invalid_value(cause, "Flatten it.", code="limit_exceeded")
        for inner in value.values() if isinstance(value, dict) else value:
            require_shallow(inner, depth + 1)
