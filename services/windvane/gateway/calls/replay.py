"""Idempotency keys: which replica may call for one, and the generations kept under them."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import lru_cache
from hashlib import blake2b
from typing import Literal

import msgspec

from windvane.chassis import ndjson
from windvane.chassis.database import outage_problem
from windvane.gateway.store import DATABASE_ERRORS, KeyRecord, Store, TeamKey, team_key
from windvane_api.generations import (
    NOT_STORED,
    BatchCall,
    BatchOutcome,
    Generation,
    GenerationRequest,
    Message,
)
from windvane_api.problems import Problem, ProblemError

# The more rows a commit had, the longer the next waits, so that a busy replica writes many in each.
_WAIT_A_ROW_S, _MOST_WAIT_S = 0.002, 0.05
_POLL_S = 0.25
_REPLAY_ONLY_POLL_S = 0.5
_RETRY_S = 0.5
_LONG_MESSAGE = 16_384
_JSON_START = b'{"messages":['

_encode_sorted = msgspec.json.Encoder(order="deterministic").encode
_decode_generation = msgspec.json.Decoder(Generation).decode

log = logging.getLogger(__name__)


def hash_request(request: GenerationRequest) -> bytes:
    """The same for a call on its own and in a batch, and after a release that adds a field."""
    messages, opening = request.messages, 0
    for at, message in enumerate(messages[:-1]):
        if message.images:
            break
        if len(message.content) > _LONG_MESSAGE:
            opening = at + 1
            break
    digest = _hash_opening(*[(each.role, each.content) for each in messages[:opening]]).copy()
    fields = {name: getattr(request, name) for name in GenerationRequest.__struct_fields__}
    fields["messages"] = messages[opening:]
    digest.update(_encode_sorted(GenerationRequest(**fields)).removeprefix(_JSON_START))
    return digest.digest()


@lru_cache(maxsize=4)
def _hash_opening(*messages: tuple[Literal["system", "user", "assistant"], str]) -> blake2b:
    """Of a request's JSON up to the end of a document, which thousands of calls may have in common."""
    encoded = (_encode_sorted(Message(role=role, content=content)) + b"," for role, content in messages)
    return blake2b(b"".join([_JSON_START, *encoded]), digest_size=16)


def key_reused() -> ProblemError:
    cause = "This idempotency key was used before with another body."
    remedy = "Give each call a key of its own."
    return ProblemError.of(422, "idempotency_key_reused", cause, remedy, retryable=False)


class Replay:
    """One writer commits all changes in groups, and keeps what is paid for until the database has it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._claims: list[tuple[KeyRecord, asyncio.Future[KeyRecord | None]]] = []
        self._unsaved: dict[TeamKey, KeyRecord] = {}
        self._saving: list[asyncio.Future[None]] = []
        self._released: set[TeamKey] = set()
        self._changed = asyncio.Event()

    async def claim(self, key: TeamKey, request_hash: bytes) -> Generation | None:
        """The stored generation, or None once it is this replica's turn to call. Then `save` or `release`."""
        while True:
            future = asyncio.get_running_loop().create_future()
            self._claims.append((KeyRecord(key, request_hash), future))
            self._changed.set()
            record: KeyRecord | None = await future
            if record is None:
                return None
            if generation := _stored_generation(record, request_hash):
                return generation
            await asyncio.sleep(_POLL_S)  # Another replica is making the call.

    async def save(self, key: TeamKey, request_hash: bytes, generation: Generation) -> None:
        """Returns after the commit, or after one failed try: an answer does not wait for the database."""
        self._unsaved[key] = KeyRecord(key, request_hash, msgspec.json.encode(generation))
        self._saving.append(saved := asyncio.get_running_loop().create_future())
        self._changed.set()
        await saved

    def release(self, key: TeamKey) -> None:
        """Let anyone call for this key again. It changes nothing unless this replica holds the claim."""
        self._released.add(key)
        self._changed.set()

    async def write_forever(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RETRY_S if self._unsaved or self._released else None):
                    await self._changed.wait()
            self._changed.clear()
            others = len(self._claims) + len(self._unsaved) - 1
            await self.write()
            await asyncio.sleep(min(others * _WAIT_A_ROW_S, _MOST_WAIT_S))

    async def write(self) -> None:
        # Claims come last, so that each sees all that this replica did before it was asked.
        claims, self._claims = self._claims, []
        try:
            await self._write_outcomes()
            await self._resolve_claims([(wanted, future) for wanted, future in claims if not future.done()])
        except DATABASE_ERRORS as error:
            log.warning("Idempotency records cannot be written: %r", error)
            for _, future in claims:
                if not future.done():
                    future.set_exception(outage_problem(error))

    async def _write_outcomes(self) -> None:
        paid, self._unsaved = self._unsaved, {}
        released, self._released = self._released, set()
        saving, self._saving = self._saving, []
        try:
            if paid:
                await self._store.save(list(paid.values()))
            if released:
                await self._store.release(list(released))
        except BaseException:
            self._unsaved |= paid
            self._released |= released
            raise
        finally:
            for saved in saving:
                if not saved.done():
                    saved.set_result(None)

    async def _resolve_claims(self, claims: list[tuple[KeyRecord, asyncio.Future[KeyRecord | None]]]) -> None:
        if not claims:
            return
        ours = await self._store.claim([wanted for wanted, _ in claims])
        taken = [wanted.key for wanted, _ in claims if wanted.key not in ours]
        found = {record.key: record for record in await self._store.records(taken)} if taken else {}
        for wanted, future in claims:
            if not future.done():
                # A key that was released between the two statements reads as in flight, and is asked again.
                future.set_result(None if wanted.key in ours else found.get(wanted.key, wanted))


async def replay_batch(store: Store, calls: Sequence[BatchCall], *, keep_alive: bool) -> AsyncIterator[bytes]:
    """A `replay_only` batch. It joins no running call, which would keep that from being dropped."""
    while calls:
        try:
            found = await store.records(
                [team_key(call.idempotency_key) for call in calls if call.idempotency_key]
            )
        except DATABASE_ERRORS as error:
            problem = outage_problem(error).problem
            yield ndjson.encode_lines(batch_outcome(call, problem) for call in calls)
            return
        records = {record.key: record for record in found}
        outcomes = [_outcome(call, records.get(team_key(call.idempotency_key or ""))) for call in calls]
        calls = [call for call, outcome in zip(calls, outcomes, strict=True) if outcome is None]
        if any(outcomes) or keep_alive:
            yield ndjson.encode_lines(filter(None, outcomes)) or b"\n"
        if calls:
            await asyncio.sleep(_REPLAY_ONLY_POLL_S)


def batch_outcome(call: BatchCall, outcome: Generation | Problem) -> BatchOutcome:
    if isinstance(outcome, Problem):
        return BatchOutcome(id=call.id, problem=outcome)
    return BatchOutcome(id=call.id, generation=outcome)


def _outcome(call: BatchCall, record: KeyRecord | None) -> BatchOutcome | None:
    """None while the call is under way."""
    try:
        if record is None:
            cause = "No generation is stored under this call's key."
            raise ProblemError.of(404, NOT_STORED, cause, "Send it without `replay_only` to make it.")
        generation = _stored_generation(record, hash_request(call))
    except ProblemError as error:
        return batch_outcome(call, error.problem)
    return batch_outcome(call, generation) if generation else None


def _stored_generation(record: KeyRecord, request_hash: bytes) -> Generation | None:
    if record.request_hash != request_hash:
        raise key_reused()
    return None if record.generation is None else _decode_generation(record.generation)
