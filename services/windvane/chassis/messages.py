"""A prompt's messages, measured and joined as a model is sent them."""

from collections.abc import Iterable

from windvane_api.generations import Message


def merge_same_role(messages: Iterable[Message]) -> list[Message]:
    """Make one turn of neighbours with the same role, which some chat templates refuse."""
    turns: list[tuple[Message, list[str]]] = []
    for message in messages:
        if turns and turns[-1][0].role == message.role:
            turns[-1][1].append(message.content)
        else:
            turns.append((message, [message.content]))
    return [
        first if len(texts) == 1 else Message(role=first.role, content=join_texts(texts))
        for first, texts in turns
    ]


def join_texts(texts: Iterable[str]) -> str:
    """Join directly where white space already separates two texts, else with a blank line."""
    pieces: list[str] = []
    for text in filter(None, texts):
        if pieces and not (pieces[-1][-1].isspace() or text[0].isspace()):
            pieces.append("\n\n")
        pieces.append(text)
    return "".join(pieces)


def utf8_length(text: str) -> int:
    """Other scripts take more tokens for a character, much as they take more bytes."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))
