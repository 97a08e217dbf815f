"""Sessions of the pages, each from its sign-in to its sign-out or expiry."""

from datetime import timedelta

from windvane.runs.store import Db


async def begin(db: Db, session_id: str, lifetime: timedelta) -> None:
    query = "INSERT INTO sessions VALUES ($1, now() + $2::interval) ON CONFLICT DO NOTHING"
    await db.execute(query, session_id, lifetime)


async def is_open(db: Db, session_id: str) -> bool:
    return bool(await db.fetchval("SELECT expires_at > now() FROM sessions WHERE id = $1", session_id))


async def end(db: Db, session_id: str) -> None:
    await db.execute("DELETE FROM sessions WHERE id = $1", session_id)


async def delete_expired(db: Db) -> None:
    await db.execute("DELETE FROM sessions WHERE expires_at <= now()")
