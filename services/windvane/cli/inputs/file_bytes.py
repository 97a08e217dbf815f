"""A file's bytes, or why they cannot be had."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from difflib import get_close_matches
from os import SEEK_END
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO

from windvane_api import limits
from windvane_api.problems import invalid, too_large


def read_bytes(path: Path, limit: int = limits.BODY_BYTES) -> bytes:
    """A file, or a pipe, of at most the size that a service takes."""
    with open_seekable(path, limit) as file:
        return file.read()


@contextmanager
def open_seekable(path: Path, limit: int) -> Iterator[IO[bytes]]:
    """A pipe is copied to a temporary file, so that it can be read twice."""
    try:
        with (
            path.open("rb") as file,
            nullcontext(file) if path.is_file() else SpooledTemporaryFile(limits.BODY_BYTES) as copy,
        ):
            while copy is not file and copy.tell() <= limit and (chunk := file.read(limits.MIB)):
                copy.write(chunk)
            if copy.seek(0, SEEK_END) > limit:
                raise too_large("The size of a file", limit, "Split it.")
            copy.seek(0)
            yield copy
    except OSError as error:
        raise invalid(f"{error.strerror}.", remedy_for_missing(path)) from None


def remedy_for_missing(path: Path) -> str:
    with suppress(OSError, ValueError):
        others = [each.name for each in path.parent.iterdir() if each.name != path.name]
        if nearest := get_close_matches(path.name, others, n=1):
            return f"Did you mean `{nearest[0]}`?"
    return "Check the path."
