"""Who did what to which run."""

import logging

from windvane.chassis.callers import caller
from windvane.runs.store import Db
from windvane.runs.store.runs import RunRow
from windvane_api.teams import Action, AuditLogEntry

log = logging.getLogger(__name__)


async def add(db: Db, run: RunRow, action: Action, detail: str | None = None) -> None:
    """Call it in the transaction of the change, so that neither is stored alone."""
    query = "INSERT INTO audit_log (team, key, action, run_id, detail) VALUES ($1, $2, $3, $4, $5)"
    await db.execute(query, run.team, caller().name, action, run.id, detail)
    log.info("%s of the team %s: %s by %s", run.id, run.team, action, caller().name or "the operator")


async def newest(
    db: Db, *, team: str | None, run_id: str | None, before: int | None, limit: int
) -> dict[int, AuditLogEntry]:
    """Those that the caller may see, by their numbers."""
    if "\0" in f"{team}{run_id}":
        return {}
    records = await db.fetch(
        """SELECT number, time, team, key, action, run_id, detail FROM audit_log
        WHERE ($1::text IS NULL OR team = $1) AND ($2::text IS NULL OR team = $2)
            AND ($3::text IS NULL OR run_id = $3) AND ($4::bigint IS NULL OR number < $4)
        ORDER BY number DESC LIMIT $5""",
        *(caller().visible_team, team, run_id, before, limit),
    )
    return {each["number"]: AuditLogEntry(**dict(list(each.items())[1:])) for each in records}
