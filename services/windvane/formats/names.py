"""Names for what a file leaves unnamed, or names in a way that an id cannot hold."""

import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

UNNAMED_MODEL = "model"  # Stands in where a file names none. It is also a response's default.

_CURLY_QUOTES = re.compile("[‘’“”]")


def normalise(text: str) -> str:
    """A wording without what editors change unasked: spaces, curly quotes and the encoding of accents."""
    line = unicodedata.normalize("NFC", " ".join(text.split()))
    return _CURLY_QUOTES.sub(lambda quote: "'" if quote[0] in "‘’" else '"', line)


def as_name(text: str, longest: int = 200) -> str:
    """One line without control characters. Texts that must be cut stay distinct."""
    line = " ".join(text.split())
    name = re.sub(r"[\x00-\x1f\x7f]", "?", line[: longest + 1])
    if name == line and len(name) <= longest:
        return name or "unnamed"
    return f"{name[: longest - 10].rstrip()}… {digest(line.encode())}"


def digest(data: bytes) -> str:
    return blake2b(data, digest_size=4).hexdigest()


def join_first(names: Sequence[str], most: int) -> str:
    """For a message: "a, b and 3 more"."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
