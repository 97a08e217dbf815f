"""A file's bytes, or why they cannot be had."""

from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from windvane_api import limits
from windvane_api.problems import invalid, too_large


def read_bytes(path: Path, limit: int = limits.BODY_BYTES) -> bytes:
    """A file, or a pipe, of at most the size that a service takes."""
    refusal = too_large("The size of a file", limit, "Split it.")
    data = bytearray()
    try:
        if path.stat().st_size > limit:
            raise refusal
        with path.open("rb") as file:
            while len(data) <= limit and (chunk := file.read(limits.MIB)):
                data += chunk
    except OSError as error:
        raise invalid(f"{error.strerror}.", remedy_for_missing(path)) from None
    if len(data) > limit:
        raise refusal
    return bytes(data)


def remedy_for_missing(path: Path) -> str:
    with suppress(OSError, ValueError):
        others = [each.name for each in path.parent.iterdir() if each.name != path.name]
        if nearest := get_close_matches(path.name, others, n=1):
            return f"Did you mean `{nearest[0]}`?"
    return "Check the path."
