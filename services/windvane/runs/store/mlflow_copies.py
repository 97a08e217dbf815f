"""Where MLflow holds a copy of a run's report."""

from windvane.runs.store import Db
from windvane.runs.store.runs import RunRow


async def add(db: Db, run: RunRow, place: str) -> None:
    await db.execute(
        """INSERT INTO mlflow_copies SELECT key, $2 FROM runs WHERE key = $1
        ON CONFLICT (run) DO UPDATE SET place = $2""",
        *(run.key, place),
    )


async def take(db: Db, run: RunRow) -> str | None:
    place: str | None = await db.fetchval("DELETE FROM mlflow_copies WHERE run = $1 RETURNING place", run.key)
    return place
