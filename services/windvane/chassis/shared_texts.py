"""A long message that many prompts hold travels once in a request or a page, and is held once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from windvane.chassis.messages import message_size, utf8_length
from windvane.chassis.pagination import PAGE_BYTES
from windvane_api import limits
from windvane_api.generations import BatchCall, SharedText
from windvane_api.trials import Trial

Prompted = TypeVar("Prompted", BatchCall, Trial)

_LONG_CHARACTERS = 1_024
_REPEATS_A_BYTE = limits.SHARED_TEXT_BYTES // PAGE_BYTES // 2  # So that a page stays within that limit too.


def sharing_texts(items: Iterable[Prompted]) -> Iterator[tuple[list[Prompted], list[SharedText]]]:
    """As many as one request takes, each time with the texts that were taken out of them."""
    piece: list[Prompted] = []
    seen: dict[str, str] = {}
    room = PAGE_BYTES
    for item in items:
        size = _size(item, seen)
        if piece and (size > room or len(piece) == limits.BATCH_CALLS):
            yield _take_out(piece)
            piece, seen, room, size = [], {}, PAGE_BYTES, _size(item, {})
        room -= size
        for message in item.messages:
            if len(message.content) >= _LONG_CHARACTERS:
                message.content = seen.setdefault(message.content, message.content)
        piece.append(item)
    if piece:
        yield _take_out(piece) if seen else (piece, [])


def put_back(items: Sequence[BatchCall] | Sequence[Trial], texts: list[SharedText]) -> None:
    """Move each text to its places. Requests that are under way together get the same copy."""
    while texts:
        shared = texts.pop()
        text = _one_copy(shared.text)
        for item, message in shared.places:
            items[item].messages[message].content = text


@lru_cache(maxsize=4)
def _one_copy(text: str) -> str:
    return text


def _size(item: Prompted, seen: dict[str, str]) -> int:
    size = utf8_length(getattr(item, "prefix", None) or "")
    for message in item.messages:
        length = len(message.content)
        is_repeat = length >= _LONG_CHARACTERS and message.content in seen
        size += length // _REPEATS_A_BYTE if is_repeat else utf8_length(message.content)
        size += message_size(message) - length if message.images else 0
    return size


def _take_out(items: list[Prompted]) -> tuple[list[Prompted], list[SharedText]]:
    places = defaultdict(list)
    for position, item in enumerate(items):
        for turn, message in enumerate(item.messages):
            if len(message.content) >= _LONG_CHARACTERS:
                places[message.content].append((position, turn))
    shared = [SharedText(text=text, places=own) for text, own in places.items() if len(own) > 1]
    for position, turn in (place for each in shared for place in each.places):
        messages = list(items[position].messages)
        messages[turn] = replace(messages[turn], content="")
        items[position] = replace(items[position], messages=messages)
    return items, shared
