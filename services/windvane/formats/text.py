"""Bytes to text, however an editor or a spreadsheet saved them."""

import codecs
import re

from windvane_api.problems import ProblemError, invalid

# UTF-32's little-endian mark starts with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_SAMPLE_BYTES = 65_536
_FENCE = re.compile(r"(\s*+)```\w*(?=\n)")
_COMMENTS_ABOVE_JSON = re.compile(r'(?:\s*+(?://|#).*+)++\s*+(?=(?:\[\s*+)?\{\s*+")')
_WORD_OF_ANOTHER_SCRIPT = re.compile(rb"[\xa1-\xff]{4,}")


def decode_text(data: bytes) -> str:
    """Read UTF-8, UTF-16, UTF-32 or Windows-1252, with `\\n` for every kind of line end.

    Other code pages are refused, not guessed: on a short file, detectors take `niño` for Chinese.
    """
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8" or not _is_western(data[error.start :][:_SAMPLE_BYTES], data[: error.start]):
            raise _unreadable(error) from None
        text = _decode_western(data)
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise invalid(f"Line {line}: the file is not text, since it holds a NUL. Save it as UTF-8 text.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def unwrapped(text: str) -> str:
    """Data without the fence that a chat puts around it, or comments above JSON. Lines keep their numbers."""
    if (fence := _FENCE.match(text)) and text.rstrip().endswith("\n```"):
        text = fence[1] + text.rstrip()[fence.end() : -3]
    if comments := _COMMENTS_ABOVE_JSON.match(text):
        text = "\n" * comments[0].count("\n") + text[comments.end() :]
    return text


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # UTF-16 without a mark shows in the zero half of each Latin letter, digit and space.
    sample = data[:_SAMPLE_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) / 8:
        return "utf-16-be" if even > odd else "utf-16-le"
    return "utf-8"


def _is_western(sample: bytes, before: bytes) -> bool:
    """Whether bytes that are not UTF-8 read as Windows-1252: neither damaged UTF-8 nor another script."""
    as_utf8 = (before[-_SAMPLE_BYTES:] + sample).decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    sound = sum(not character.isascii() for character in as_utf8) - broken
    in_foreign_words = sum(map(len, _WORD_OF_ANOTHER_SCRIPT.findall(sample)))
    mostly_foreign = in_foreign_words > max(12, sum(byte > 0x7F for byte in sample) / 2)
    return sound <= broken and not mostly_foreign and not before.startswith(codecs.BOM_UTF8)


def _decode_western(data: bytes) -> str:
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError as error:
        raise _unreadable(error) from None


def _unreadable(error: UnicodeDecodeError) -> ProblemError:
    line = error.object.count(b"\n", 0, error.start) + 1
    return invalid(
        f"Line {line}: the file is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8 text."
    )
