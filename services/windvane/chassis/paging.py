"""The query parameters of every list."""

from typing import Annotated

from litestar.params import QueryParameter

from windvane_api import limits
from windvane_api.problems import invalid

DEFAULT_LIMIT = 100
PAGE_BYTES = 8 * limits.MIB  # A page ends early once it holds this much.

Limit = Annotated[int, QueryParameter(ge=1, le=limits.PAGE_ITEMS, description="The most entries to return.")]
Cursor = Annotated[str | None, QueryParameter(description="The `next_cursor` of the page before.")]


def position(cursor: str | None) -> int:
    """The number in a cursor, and 0 for the first page."""
    if not cursor:
        return 0
    if not (cursor.isascii() and cursor.isdigit() and len(cursor) <= 18):
        raise invalid("cursor: This list gave no such cursor. Send the last page's `next_cursor`, or none.")
    return int(cursor)
