"""The replies that an audit has drawn, and what earlier audits showed."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import msgspec

from windvane.runs.store import Connection, Db
from windvane.runs.store.runs import COLUMNS, RunRow
from windvane_api.audits import Audit
from windvane_api.responses import ContentResponse

_decode = msgspec.json.Decoder(ContentResponse).decode


class Draw(NamedTuple):
    number: int
    marked: ContentResponse
    judge_grades: list[bool | None] | None


async def draw_more(db: Db, run: RunRow, span: range, count: int, seed: int | None = None) -> None:
    """Exponential waiting times from a hash draw without replacement, in proportion to the weights.

    New draws come after those that a person has graded. In a run that has grown since, they would come
    before, and the audit so far would no longer count.
    """
    await db.execute(
        """WITH graded AS (
            SELECT coalesce(max(place), 0) AS since FROM audit_draws JOIN marks USING (run, number)
            WHERE run = $1 AND position('"by":"person"'::bytea IN response) > 0
        )
        INSERT INTO audit_draws
        SELECT run, number,
            since - ln(((hashint8extended(number, coalesce($5, run)) & 2147483647) + 1) / 2 ^ 31) / weight
        FROM graded, marks, coalesce(audit_weight, CASE WHEN unsure THEN 3 ELSE 1 END) AS weight
        WHERE run = $1 AND number >= $2 AND number < $3 AND weight > 0
            AND (audit_weight IS NOT NULL OR position('"by":"person"'::bytea IN response) = 0)
            AND number NOT IN (SELECT number FROM audit_draws WHERE run = $1)
        ORDER BY 3 LIMIT $4 ON CONFLICT DO NOTHING""",
        *(run.key, span.start, span.stop, count, seed),
    )


async def draws(db: Db, run: RunRow) -> list[Draw]:
    """In the order of the draw."""
    query = """SELECT number, response, judge_grades FROM audit_draws JOIN marks USING (run, number)
        WHERE run = $1 ORDER BY place, number"""
    return [
        Draw(number, _decode(marked), grades) for number, marked, grades in await db.fetch(query, run.key)
    ]


async def save_judge_grades(db: Db, run: RunRow, grades: Iterable[tuple[int, list[bool | None]]]) -> None:
    query = "UPDATE audit_draws SET judge_grades = $3 WHERE run = $1 AND number = $2"
    await db.executemany(query, [(run.key, *each) for each in grades])


async def forget_draws(db: Db, run: RunRow) -> None:
    await db.execute("DELETE FROM audit_draws WHERE run = $1", run.key)


async def save(connection: Connection, run: RunRow, audits: Sequence[tuple[str, Audit]]) -> None:
    await connection.execute("DELETE FROM audits WHERE run = $1", run.key)
    rows = [(run.key, setup, msgspec.json.encode(audit)) for setup, audit in audits]
    await connection.executemany("INSERT INTO audits VALUES ($1, $2, $3)", rows)


async def earlier(db: Db, run: RunRow, series: str, setup: str) -> list[tuple[RunRow, Audit]]:
    query = f"""SELECT audit, {COLUMNS} FROM audits JOIN runs ON key = run
        WHERE setup = $1 AND name = $2 AND key < $3 AND team = $4 ORDER BY key"""
    return [
        (RunRow(**dict(list(each.items())[1:])), msgspec.json.decode(each["audit"], type=Audit))
        for each in await db.fetch(query, setup, series, run.key, run.team)
    ]
