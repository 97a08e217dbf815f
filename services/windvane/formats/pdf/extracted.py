"""What the process that reads a PDF tells the service."""

from typing import Literal

from msgspec import Struct

Fault = Literal["encrypted", "damaged", "too_many_pages", "too_much_text", "too_large_unpacked"]
Unread = Literal["scanned", "garbled", "blank"]


class Extracted(Struct, kw_only=True):
    pages: list[str] = []
    unread: dict[int, Unread] = {}  # The pages, from 1, that gave no usable text, and why.
    fault: Fault | None = None
