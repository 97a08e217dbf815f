"""A run's progress as Server-Sent Events. They are read from its row, so any replica can send them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from hashlib import blake2b
from typing import Annotated

import msgspec
from litestar import get
from litestar.params import HeaderParameter
from litestar.response import Stream

from windvane.chassis import database
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.runs.backend import Backend
from windvane.runs.routes import RunId
from windvane.runs.store import runs
from windvane.runs.store.runs import RunRow
from windvane_api.runs import Run

_POLL_S = 0.25
_POLL_NEAR_END_S = 0.025
_QUICK_END_S = 2  # Most runs end this soon after their last answer.
_KEEP_ALIVE_S = 15
_EVENTS = "text/event-stream"

LastEventId = Annotated[
    str | None, HeaderParameter(name="Last-Event-ID", description="What a browser sends when it reconnects.")
]


@get("/v1/runs/{id:str}/events", operation_id="followRun", opt=openapi_extras(reply={_EVENTS: Run}))
async def follow_run(id: RunId, backend: Injected[Backend], last_event_id: LastEventId = None) -> Stream:
    """Follow a run as Server-Sent Events, each of which holds the whole run.

    `progress` comes at once and with every change. `end` comes last, when the run has ended or paused.
    """
    run = await backend.get_run(id)
    headers = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
    if not run.active and last_event_id == _event_id(run):
        return Stream([], status_code=204)  # Any other answer makes a browser ask again.
    return Stream(_events(backend, run), media_type=_EVENTS, headers=headers)


def _event_id(run: RunRow) -> str:
    """Names the run's state. Each event holds the whole of it, so there is never anything to catch up on."""
    state = (run.status, run.reason, run.attempt, run.edition, run.answered, run.failed, run.cost_usd)
    return blake2b(msgspec.json.encode(state), digest_size=8).hexdigest()


async def _events(backend: Backend, run: RunRow) -> AsyncIterator[bytes]:
    sent, quiet_s = None, 0.0
    while run.active:
        if _event_id(run) != sent:
            yield _event("progress", run)
            sent, quiet_s = _event_id(run), 0
        elif quiet_s >= _KEEP_ALIVE_S:
            yield b": still running\n\n"
            quiet_s = 0
        wait_s = _POLL_S if run.unasked or quiet_s > _QUICK_END_S else _POLL_NEAR_END_S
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
        f"id: {_event_id(run)}\nevent: {name}\ndata: ".encode() + msgspec.json.encode(run.to_wire()) + b"\n\n"
    )


ROUTES = [follow_run]
