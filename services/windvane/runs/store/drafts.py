"""Drafts of studies, each until some days after its last change. Each team has its own."""

from datetime import timedelta

from windvane.chassis.callers import caller
from windvane.runs.store import Db
from windvane_api.drafts import DRAFT_DAYS


async def save(db: Db, draft_id: str, draft: bytes) -> None:
    await db.execute(
        """INSERT INTO drafts VALUES ($1, $2, now() + $3::interval, $4)
        ON CONFLICT (id, team) DO UPDATE SET draft = excluded.draft, expires_at = excluded.expires_at""",
        *(draft_id, draft, timedelta(days=DRAFT_DAYS), caller().team),
    )


async def read(db: Db, draft_id: str) -> bytes | None:
    draft: bytes | None = await db.fetchval(
        "SELECT draft FROM drafts WHERE id = $1 AND team = $2 AND expires_at > now()", draft_id, caller().team
    )
    return draft


async def delete_expired(db: Db) -> None:
    await db.execute("DELETE FROM drafts WHERE expires_at <= now()")
