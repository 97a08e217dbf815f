"""Bytes to text."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import TextIOWrapper
from typing import IO

import webencodings

from windvane_api.problems import ProblemError, invalid

# Python's other codecs, such as `zlib` and `unicode_escape`, are not how a file is saved.
_FILE_ENCODING = re.compile(r"utf-(8|16|32)|ascii|cp\d|iso8859|mac-|koi8|tis|shift_jis|euc|gb|big5")
_SAVE_OR_NAME = (
    'Save it as UTF-8 (a table as "CSV UTF-8" or XLSX), or name its `encoding`, such as windows-1252: '
    "with `--encoding`, `design.encoding`, `?encoding=` or on the form."
)
_FENCE = re.compile(r"(\s*+)```\w*(?=\n)")
_COMMENTS_ABOVE_JSON = re.compile(r'(?>(?:\s*+(?://|#).*+)+)\s*+(?=(?:\[\s*+)?\{\s*+")')


def decode_text(data: bytes, encoding: str | None = None) -> str:
    """UTF-8, or UTF-16 by its byte order mark, with `\\n` for every kind of line end.

    Any other file needs its `encoding` named: no detector tells code pages apart on a short table. One
    name serves all files of a study, so it leaves those alone that are Unicode.
    """
    if encoding is None:
        return _decode(data, None)
    codec = codec_name(encoding)
    with suppress(ProblemError):
        return _decode(data, None)
    return _decode(data, codec)


@contextmanager
def unicode_lines(file: IO[bytes]) -> Iterator[Iterable[str]]:
    """The lines that `decode_text` would give, one at a time. A file that is not Unicode has none."""
    is_utf_16 = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    file.seek(0)
    text = TextIOWrapper(file, "utf-16" if is_utf_16 else "utf-8-sig")
    try:
        is_text = False
        with suppress(UnicodeDecodeError):
            is_text = not any("\0" in piece for piece in iter(partial(text.read, 2**20), ""))
        text.seek(0)
        yield text if is_text else ()
    finally:
        text.detach().seek(0)


def codec_name(encoding: str) -> str:
    """Python's name for it. Names are read as browsers read them, so `latin1` has curly quotes."""
    with suppress(LookupError, ValueError):
        known = webencodings.lookup(encoding)
        name: str = (known.codec_info if known else codecs.lookup(encoding)).name
        if _FILE_ENCODING.match(name):
            return name
    raise invalid(
        f"Unknown encoding `{encoding[:40]}`.",
        "Name one such as windows-1252, windows-1250, macintosh, shift_jis or utf-16le.",
        path=("encoding",),
    )


def strip_code_fence(text: str) -> str:
    """Data without the fence that a chat puts around it, or comments above JSON. Lines keep their numbers."""
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("\n```"):
        text = fence[1] + text.rstrip()[fence.end() : -3]
    if comments := _COMMENTS_ABOVE_JSON.match(text):
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    return text


def _decode(data: bytes, codec: str | None) -> str:
    try:
        text = data.decode(codec) if codec else webencodings.decode(data, "utf-8", errors="strict")[0]
    except UnicodeDecodeError as error:
        readable = error.object[: error.start].decode(error.encoding, "replace")
        raise _not_text(f"the file is not text in {codec or 'UTF-8'}.", readable) from None
    if "\0" in text:
        cause = "the file holds a NUL, so it is not text, or it is UTF-32 or UTF-16 with no byte order mark."
        raise _not_text(cause, text.partition("\0")[0])
    return _with_newlines(text.lstrip("\ufeff"))


def _not_text(cause: str, readable: str) -> ProblemError:
    return invalid(cause, _SAVE_OR_NAME, line=_with_newlines(readable).count("\n") + 1)


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")
