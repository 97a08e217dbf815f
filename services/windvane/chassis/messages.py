"""A prompt's messages, measured and joined as a model is sent them."""

from collections.abc import Iterable

from windvane_api.generations import Message

IMAGE_TOKENS = 1_200
"""About what the large vendors count for a page-sized picture."""


def join_texts(texts: Iterable[str]) -> str:
    pieces: list[str] = []
    for text in filter(None, texts):
        pieces += (separator(pieces[-1], text), text) if pieces else (text,)
    return "".join(pieces)


def separator(left: str, right: str) -> str:
    """Nothing where white space already parts two texts, else a blank line."""
    return "" if left[-1].isspace() or right[0].isspace() else "\n\n"


def message_size(message: Message) -> int:
    """The characters that it takes to hold or send."""
    return len(message.content) + (sum(len(image.url) for image in message.images) if message.images else 0)


def utf8_length(text: str) -> int:
    """Other scripts take more tokens for a character, much as they take more bytes."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
