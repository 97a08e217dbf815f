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


async def add(db: Db, run: RunRow, series: str, grades: Mapping[str, bool], now: datetime) -> None:
    rows = [(series, item, correct, run.key, run.id, now) for item, correct in grades.items()]
    await db.executemany("INSERT INTO kept_grades VALUES ($1, $2, $3, $4, $5, $6)", rows)


async def remove(db: Db, series: str, created_at: datetime) -> None:
    await db.execute("DELETE FROM kept_grades WHERE series = $1 AND created_at = $2", series, created_at)


async def any_for(db: Db, run: RunRow, series: str) -> bool:
    query = "SELECT EXISTS (SELECT FROM kept_grades WHERE series = $1 AND run_key <= $2)"
    return bool(await db.fetchval(query, series, run.key))


async def find(db: Db, run: RunRow, series: str, items: Collection[str]) -> dict[str, KeptGrade]:
    """Those that were given in this run or an earlier one."""
    records = await db.fetch(
        """SELECT item, correct, run_id, created_at FROM kept_grades
        WHERE series = $1 AND item = ANY($2) AND run_key <= $3 ORDER BY created_at""",
        *(series, list(items), run.key),
    )
    return {item: KeptGrade(*rest) for item, *rest in records}
