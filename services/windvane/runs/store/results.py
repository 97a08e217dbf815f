"""Each run's latest result."""

from windvane.runs.store import Db
from windvane.runs.store.runs import RunRow
from windvane_api.analysis import GateVerdict


async def save(db: Db, run: RunRow, result: bytes, gate_verdict: GateVerdict | None) -> None:
    """Keep the result, unless the run has changed since it was read."""
    await db.execute(
        """WITH unchanged AS (
            UPDATE runs SET scored_revision = revision, gate_verdict = $4
            WHERE key = $1 AND revision = $2 RETURNING key
        )
        INSERT INTO results SELECT key, $3 FROM unchanged
        ON CONFLICT (run) DO UPDATE SET result = excluded.result""",
        *(run.key, run.revision, result, gate_verdict),
    )


async def current(db: Db, run: RunRow) -> bytes | None:
    """The result, unless something has outdated it."""
    result: bytes | None = await db.fetchval(
        "SELECT result FROM results JOIN runs ON key = run WHERE run = $1 AND scored_revision = revision",
        run.key,
    )
    return result
