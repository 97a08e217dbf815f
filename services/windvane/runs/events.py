"""A run's progress as Server-Sent Events. They are read from its row, so any replica can send them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from hashlib import blake2b

import msgspec

from windvane.chassis import database
from windvane.runs.backend import Backend
from windvane.runs.store import runs
from windvane.runs.store.runs import RunRow

_LOOK_EVERY_S = 0.25
_LOOK_FOR_THE_END_S = 0.05
_QUICK_END_S = 2  # Most runs end this soon after their last answer.
_KEEP_ALIVE_S = 15


def event_id(run: RunRow) -> str:
    """Names the run's state. Each event holds the whole of it, so there is never anything to catch up on."""
    state = (run.status, run.reason, run.attempt, run.edition, run.answered, run.failed, run.cost_usd)
    return blake2b(msgspec.json.encode(state), digest_size=8).hexdigest()


async def events(backend: Backend, run: RunRow) -> AsyncIterator[bytes]:
    """`progress` at once and with each change, and `end` once the run has ended or paused."""
    sent, quiet_s = None, 0.0
    while run.active:
        if event_id(run) != sent:
            yield _event("progress", run)
            sent, quiet_s = event_id(run), 0
        elif quiet_s >= _KEEP_ALIVE_S:
            yield b": still running\n\n"
            quiet_s = 0
        wait_s = _LOOK_EVERY_S if run.unasked or quiet_s > _QUICK_END_S else _LOOK_FOR_THE_END_S
        await asyncio.sleep(wait_s)
        quiet_s += wait_s
        if backend.stopping.is_set():
            return
        with suppress(*database.CONNECTION_ERRORS):
            if (found := await runs.find(backend.db, run.id)) is None:
                return
            run = found
    yield _event("end", run)


def _event(name: str, run: RunRow) -> bytes:
    return (
        f"id: {event_id(run)}\nevent: {name}\ndata: ".encode() + msgspec.json.encode(run.public()) + b"\n\n"
    )
