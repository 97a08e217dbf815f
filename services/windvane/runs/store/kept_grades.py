"""People's grades that also hold for identical replies in later runs of a series."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple

from windvane.runs.store import Db
from windvane.runs.store.runs import RunRow


class KeptGrade(NamedTuple):
    correct: bool
    run_id: str
    created_at: datetime
    by: str | None


async def add(
    db: Db, run: RunRow, series: str, grades: Mapping[str, bool], now: datetime, by: str | None
) -> None:
    rows = [(series, item, correct, run.key, run.id, now, run.team, by) for item, correct in grades.items()]
    await db.executemany("INSERT INTO kept_grades VALUES ($1, $2, $3, $4, $5, $6, $7, $8)", rows)


async def remove(db: Db, run: RunRow, series: str, created_at: datetime) -> None:
    query = "DELETE FROM kept_grades WHERE team = $1 AND series = $2 AND created_at = $3"
    await db.execute(query, run.team, series, created_at)


async def any_for(db: Db, run: RunRow, series: str) -> bool:
    query = "SELECT EXISTS (SELECT FROM kept_grades WHERE team = $3 AND series = $1 AND run_key <= $2)"
    return bool(await db.fetchval(query, series, run.key, run.team))


async def find(db: Db, run: RunRow, series: str, items: Collection[str]) -> dict[str, KeptGrade]:
    """Those that were given in this run or an earlier one."""
    records = await db.fetch(
        """SELECT item, correct, run_id, created_at, corrected_by FROM kept_grades
        WHERE team = $4 AND series = $1 AND item = ANY($2) AND run_key <= $3 ORDER BY created_at""",
        *(series, list(items), run.key, run.team),
    )
    return {item: KeptGrade(*rest) for item, *rest in records}
