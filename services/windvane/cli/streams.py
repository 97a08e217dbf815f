"""Standard output and error whose reader may leave, as `head` does, without changing the exit status."""

import io
import os
import sys
from typing import Any, TextIO


class _Pipe(io.FileIO):
    """Drops what nobody reads any more. Left to themselves, rich exits with 1 and Python with 120."""

    is_broken = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except (BrokenPipeError, ConnectionResetError):
            self.is_broken = True
            return len(data)


def tolerate_closed_streams() -> None:
    sys.stdout, sys.stderr = _tolerant(sys.stdout), _tolerant(sys.stderr)


def reader_has_left() -> bool:
    raw = getattr(sys.stdout.buffer, "raw", None)
    return isinstance(raw, _Pipe) and raw.is_broken


def _tolerant(stream: TextIO | None) -> TextIO:
    """A stream is None where the command was started with it closed."""
    pipe = _Pipe(stream.fileno(), "w", closefd=False) if stream else _Pipe(os.devnull, "w")
    encoding, errors = (stream.encoding, stream.errors) if stream else ("utf-8", "replace")
    return io.TextIOWrapper(io.BufferedWriter(pipe), encoding, errors, line_buffering=True)
