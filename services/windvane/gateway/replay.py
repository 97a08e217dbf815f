"""Idempotency keys: which replica may call for one, and the generations kept under them."""

import asyncio
import logging
from contextlib import suppress
from hashlib import blake2b

import msgspec

from windvane.gateway.store import FAULTS, Record, Store, database_away
from windvane_api.generations import Generation, GenerationRequest
from windvane_api.problems import ProblemError

_GATHER_S = 0.004  # Between two commits, so that a busy replica writes many rows in each.
_POLL_S = 0.25
_RETRY_S = 0.5

_encode_sorted = msgspec.json.Encoder(order="deterministic").encode
_decode_generation = msgspec.json.Decoder(Generation).decode

log = logging.getLogger(__name__)


def hash_request(request: GenerationRequest) -> bytes:
    """The same for a call on its own and in a batch, and after a release that adds a field."""
    asked = GenerationRequest(
        **{name: getattr(request, name) for name in GenerationRequest.__struct_fields__}
    )
    return blake2b(_encode_sorted(asked), digest_size=16).digest()


def key_reused() -> ProblemError:
    detail = "This idempotency key was used before with another body. Give each call a key of its own."
    return ProblemError.of(422, "idempotency_key_reused", detail, retryable=False)


class Replay:
    """One writer commits all changes in groups, and keeps what is paid for until the database has it."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._claims: list[tuple[Record, asyncio.Future[Record | None]]] = []
        self._paid: dict[str, Record] = {}
        self._saving: list[asyncio.Future[None]] = []
        self._released: set[str] = set()
        self._changed = asyncio.Event()

    async def claim(self, key: str, request_hash: bytes) -> Generation | None:
        """The stored generation, or None once it is this replica's turn to call. Then `save` or `release`."""
        while True:
            answer = asyncio.get_running_loop().create_future()
            self._claims.append((Record(key, request_hash), answer))
            self._changed.set()
            record: Record | None = await answer
            if record is None:
                return None
            if record.request_hash != request_hash:
                raise key_reused()
            if record.generation is not None:
                return _decode_generation(record.generation)
            await asyncio.sleep(_POLL_S)  # Another replica is making the call.

    async def save(self, key: str, request_hash: bytes, generation: Generation) -> None:
        """Returns after the commit, or after one failed try: an answer does not wait for the database."""
        self._paid[key] = Record(key, request_hash, msgspec.json.encode(generation))
        self._saving.append(saved := asyncio.get_running_loop().create_future())
        self._changed.set()
        await saved

    def release(self, key: str) -> None:
        """Let anyone call for this key again. It changes nothing unless this replica holds the claim."""
        self._released.add(key)
        self._changed.set()

    async def write_forever(self) -> None:
        while True:
            if self._paid or self._released:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), _RETRY_S)
            else:
                await self._changed.wait()
            self._changed.clear()
            await self.write()
            await asyncio.sleep(_GATHER_S)

    async def write(self) -> None:
        # Claims come last, so that each sees all that this replica did before it was asked.
        claims, self._claims = self._claims, []
        try:
            await self._write_outcomes()
            await self._answer([(asked, answer) for asked, answer in claims if not answer.done()])
        except FAULTS as fault:
            log.warning("Idempotency records cannot be written: %r", fault)
            for _, answer in claims:
                if not answer.done():
                    answer.set_exception(database_away())

    async def _write_outcomes(self) -> None:
        paid, self._paid = self._paid, {}
        released, self._released = self._released, set()
        saving, self._saving = self._saving, []
        try:
            if paid:
                await self._store.save(list(paid.values()))
            if released:
                await self._store.release(list(released))
        except BaseException:
            self._paid |= paid
            self._released |= released
            raise
        finally:
            for saved in saving:
                if not saved.done():
                    saved.set_result(None)

    async def _answer(self, claims: list[tuple[Record, asyncio.Future[Record | None]]]) -> None:
        if not claims:
            return
        ours = await self._store.claim([asked for asked, _ in claims])
        taken = [asked.key for asked, _ in claims if asked.key not in ours]
        found = {record.key: record for record in await self._store.records(taken)} if taken else {}
        for asked, answer in claims:
            if not answer.done():
                # A key that was released between the two statements reads as in flight, and is asked again.
                answer.set_result(None if asked.key in ours else found.get(asked.key, asked))
