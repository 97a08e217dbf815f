"""Prompts as they were sent, with each long message and each image stored once for its run."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import Literal

import msgspec

from windvane.runs.store import Db
from windvane.runs.store.runs import RunRow
from windvane_api.generations import Image, ImageDetail, Message

_LONG_CHARACTERS = 512


class _StoredMessage(msgspec.Struct, array_like=True, omit_defaults=True):
    role: Literal["system", "user", "assistant"]
    content: str | None
    hash: str | None = None
    images: list[tuple[str, ImageDetail]] = []  # The hash of each one's data.

    def hashes(self) -> list[str]:
        return [*filter(None, [self.hash]), *(digest for digest, _ in self.images)]


_decode = msgspec.json.Decoder(list[_StoredMessage]).decode


async def pack(db: Db, run: RunRow, prompts: Sequence[list[Message]]) -> list[bytes]:
    """Store the long messages, and give each prompt in the form that refers to them."""
    long = {each.content for prompt in prompts for each in prompt if len(each.content) > _LONG_CHARACTERS}
    long.update(image.url for prompt in prompts for each in prompt for image in each.images)
    hashes = {content: blake2b(content.encode(), digest_size=16).hexdigest() for content in long}
    if hashes:
        await _add_long_messages(db, run, {digest: content for content, digest in hashes.items()})

    def stored(message: Message) -> tuple[object, ...]:
        """Text alone has three fields. Its bytes are part of a call's idempotency key."""
        digest = hashes.get(message.content)
        images = [(hashes[image.url], image.detail) for image in message.images]
        text = message.role, None if digest else message.content, digest
        return (*text, images) if images else text

    return [msgspec.json.encode([stored(message) for message in prompt]) for prompt in prompts]


async def unpack(db: Db, run: RunRow, packed: Iterable[bytes], max_bytes: int) -> list[list[Message]]:
    """The first of these prompts, up to the one that passes `max_bytes`."""
    stored = [_decode(each) for each in packed]
    sizes = await _sizes(db, run, _hashes(stored))
    for position, prompt in enumerate(stored):
        max_bytes -= sum(sizes.get(digest, 0) for message in prompt for digest in message.hashes())
        if max_bytes < 0:
            del stored[position + 1 :]
            break
    long = await _contents(db, run, _hashes(stored))

    def whole(message: _StoredMessage) -> Message:
        content = long.get(message.hash or "", message.content or "")
        images = [Image(url=long[digest], detail=detail) for digest, detail in message.images]
        return Message(role=message.role, content=content, images=images)

    return [[whole(message) for message in prompt] for prompt in stored]


def _hashes(prompts: list[list[_StoredMessage]]) -> list[str]:
    return list({digest for prompt in prompts for message in prompt for digest in message.hashes()})


async def _add_long_messages(db: Db, run: RunRow, contents: dict[str, str]) -> None:
    # Sorted, so that two jobs with the same messages cannot wait for each other.
    new = sorted(contents.keys() - await _sizes(db, run, list(contents)))
    if new:
        await db.execute(
            """INSERT INTO long_messages SELECT $1, * FROM unnest($2::text[], $3::bytea[])
            ON CONFLICT DO NOTHING""",
            *(run.key, new, [contents[digest].encode() for digest in new]),
        )


async def _sizes(db: Db, run: RunRow, hashes: list[str]) -> dict[str, int]:
    query = "SELECT hash, length(content) AS size FROM long_messages WHERE run = $1 AND hash = ANY($2)"
    records = await db.fetch(query, run.key, hashes) if hashes else []
    return {record["hash"]: record["size"] for record in records}


async def _contents(db: Db, run: RunRow, hashes: list[str]) -> dict[str, str]:
    query = "SELECT hash, content FROM long_messages WHERE run = $1 AND hash = ANY($2)"
    records = await db.fetch(query, run.key, hashes) if hashes else []
    return {digest: content.decode() for digest, content in records}
