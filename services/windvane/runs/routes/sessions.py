"""Routes in which the pages keep their sessions, so that a sign-out holds on every replica."""

from datetime import timedelta

from litestar import Router, delete, get, put
from litestar.params import FromPath, FromQuery

from windvane.chassis.service import Injected
from windvane.runs.backend import Backend
from windvane.runs.store import sessions


@put("/{id:str}", status_code=204)
async def begin_session(id: FromPath[str], lifetime_s: FromQuery[int], backend: Injected[Backend]) -> None:
    await sessions.begin(backend.db, id, timedelta(seconds=lifetime_s))


@get("/{id:str}")
async def is_session_open(id: FromPath[str], backend: Injected[Backend]) -> bool:
    return await sessions.is_open(backend.db, id)


@delete("/{id:str}")
async def end_session(id: FromPath[str], backend: Injected[Backend]) -> None:
    await sessions.end(backend.db, id)


ROUTES = [
    Router(
        "/internal/sessions",
        route_handlers=[begin_session, is_session_open, end_session],
        opt={"internal": True},
        include_in_schema=False,
    )
]
