"""Sanitises untrusted text for a page, an XML file or a terminal."""

import re

_CONTROL_PICTURES = 0x2400
_UNSAFE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f"  # Controls, but for tab and line feed.
    r"\u202a-\u202e\u2066-\u2069"  # These reverse the text that follows them.
    r"\ud800-\udfff\ufffe\uffff]"  # UTF-8 or XML cannot hold these.
)


def sanitise(text: str) -> str:
    """The text with a visible sign in place of each control character: ␛ for an escape."""
    return _UNSAFE.sub(_sign, text.replace("\r\n", "\n"))


def shorten(text: str, length: int) -> str:
    """At most `length` characters, ending in an ellipsis where some were cut."""
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def one_line(text: str, length: int = 1_000) -> str:
    """A sanitised line of at most `length` characters."""
    return " ".join(sanitise(shorten(text, length)).split())


def _sign(match: re.Match[str]) -> str:
    code = ord(match[0])
    return chr(_CONTROL_PICTURES + code) if code < 0x20 else "\ufffd"
