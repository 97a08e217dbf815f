"""Messages as the turns that a provider is sent: one for each change of role, as chat templates demand."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any

from msgspec import Struct

from windvane.chassis.messages import join_texts, separator
from windvane_api.generations import Image, Message


class Text(Struct, frozen=True):
    text: str
    marked: bool = False  # The prompt up to here is to be cached.


Block = Text | Image


class Turn(Struct, frozen=True):
    role: str
    blocks: list[Block]

    @property
    def text(self) -> str:
        return join_texts(block.text for block in self.blocks if isinstance(block, Text))

    def content(self, write: Callable[[Block], dict[str, Any]]) -> str | list[dict[str, Any]]:
        """Plain text where that says it all, since many servers take nothing else."""
        first = self.blocks[0]
        if len(self.blocks) == 1 and isinstance(first, Text) and not first.marked:
            return first.text
        return [write(block) for block in self.blocks]

    def message(self, write: Callable[[Block], dict[str, Any]]) -> dict[str, Any]:
        return {"role": self.role, "content": self.content(write)}


def to_turns(messages: Iterable[tuple[Message, bool]]) -> list[Turn]:
    """Each message comes with whether a prefix to be cached ends with it."""
    return [Turn(role, _blocks(group)) for role, group in groupby(messages, lambda each: each[0].role)]


def _blocks(messages: Iterable[tuple[Message, bool]]) -> list[Block]:
    """A mark cuts the text and leaves it the same. It cuts off nothing blank, which Anthropic refuses."""
    blocks: list[Block] = []
    pieces: list[str] = []
    is_marked = False
    for message, marked in messages:
        text = message.content
        gap = separator(pieces[-1], text) if pieces and text and not message.images else ""
        if pieces and (message.images or (is_marked and text and not text.isspace())):
            blocks.append(Text("".join(pieces), is_marked))
            pieces, is_marked = [], False
        blocks += message.images
        pieces += filter(None, (gap, text))
        is_marked |= marked
    return [*blocks, Text("".join(pieces), is_marked)] if pieces or not blocks else blocks
