"""How much goes into one page or one request, and the query parameters of every list."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, TypeVar

from litestar.params import QueryParameter

from windvane_api import limits
from windvane_api.problems import invalid

T = TypeVar("T")

DEFAULT_LIMIT = 100
PAGE_BYTES = 8 * limits.MIB  # A page ends early once it holds this much.

Limit = Annotated[int, QueryParameter(ge=1, le=limits.PAGE_ITEMS, description="The most entries to return.")]
Cursor = Annotated[str | None, QueryParameter(description="The `next_cursor` of the page before.")]


def cursor_offset(cursor: str | None) -> int:
    """The number in a cursor, and 0 for the first page."""
    if not cursor:
        return 0
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) <= 18):
        raise invalid(
            "This list gave no such cursor.", "Send the last page's `next_cursor`, or none.", path=("cursor",)
        )
    return int(cursor)


def batches(items: Iterable[T], size_of: Callable[[T], int]) -> Iterator[list[T]]:
    """As many as one request takes, by their count and by their size."""
    piece: list[T] = []
    room = PAGE_BYTES
    for item in items:
        size = size_of(item)
        if piece and (size > room or len(piece) == limits.BATCH_CALLS):
            yield piece
            piece, room = [], PAGE_BYTES
        piece.append(item)
        room -= size
    if piece:
        yield piece
