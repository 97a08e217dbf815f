"""The route that reads the audit log."""

from typing import Annotated

from litestar import get
from litestar.params import QueryParameter

from windvane.chassis.pagination import DEFAULT_LIMIT, Cursor, Limit, cursor_offset
from windvane.chassis.service import Injected
from windvane.runs.backend import Backend
from windvane.runs.store import audit_log
from windvane_api.teams import AuditLogEntry
from windvane_api.wire import Page

Team = Annotated[str | None, QueryParameter(description="Only what was done to this team's runs.")]
Run = Annotated[str | None, QueryParameter(description="Only what was done to the run with this id.")]


@get("/v1/audit-log", operation_id="listAuditLog", opt={"role": "runner"})
async def list_audit_log(
    backend: Injected[Backend],
    team: Team = None,
    run: Run = None,
    limit: Limit = DEFAULT_LIMIT,
    cursor: Cursor = None,
) -> Page[AuditLogEntry]:
    """List who did what to which run, the newest first. A runner sees its own team's runs."""
    before = cursor_offset(cursor) or None
    found = await audit_log.newest(backend.db, team=team, run_id=run, before=before, limit=limit + 1)
    next_cursor = str(list(found)[limit - 1]) if len(found) > limit else None
    return Page(items=list(found.values())[:limit], next_cursor=next_cursor)


ROUTES = [list_audit_log]
