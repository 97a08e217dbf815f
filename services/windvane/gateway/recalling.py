"""A batch that only collects what was paid for before."""

import asyncio
from collections.abc import AsyncIterator, Sequence

import msgspec

from windvane.chassis import ndjson
from windvane.gateway.replay import hash_request, key_reused
from windvane.gateway.store import FAULTS, Record, Store, database_away
from windvane_api.generations import NOT_STORED, BatchCall, BatchOutcome, Generation
from windvane_api.problems import ProblemError

_POLL_S = 0.5


async def recalled_lines(
    store: Store, calls: Sequence[BatchCall], *, keep_alive: bool
) -> AsyncIterator[bytes]:
    """It watches the records and joins no job, since that would keep a waiting call from being dropped."""
    while calls:
        try:
            found = await store.records([call.idempotency_key for call in calls if call.idempotency_key])
        except FAULTS:
            yield ndjson.encode_lines(_failed(call, database_away()) for call in calls)
            return
        records = {record.key: record for record in found}
        outcomes = [_outcome(call, records.get(call.idempotency_key or "")) for call in calls]
        calls = [call for call, outcome in zip(calls, outcomes, strict=True) if outcome is None]
        if any(outcomes) or keep_alive:
            yield ndjson.encode_lines(filter(None, outcomes)) or b"\n"
        if calls:
            await asyncio.sleep(_POLL_S)


def _outcome(call: BatchCall, record: Record | None) -> BatchOutcome | None:
    """None while the call is under way."""
    if record is None:
        detail = "No generation is stored under this call's key. Send it without `replay_only` to make it."
        return _failed(call, ProblemError.of(404, NOT_STORED, detail))
    if record.request_hash != hash_request(call):
        return _failed(call, key_reused())
    if record.generation is None:
        return None
    return BatchOutcome(id=call.id, generation=msgspec.json.decode(record.generation, type=Generation))


def _failed(call: BatchCall, error: ProblemError) -> BatchOutcome:
    return BatchOutcome(id=call.id, problem=error.problem)
