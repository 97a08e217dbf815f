"""Which runs of a name can serve as baselines, and what is kept of those that have expired."""

from collections.abc import AsyncIterator
from typing import NamedTuple

from windvane.runs.store import Connection, Db
from windvane.runs.store.runs import COLUMNS, RunRow


class Candidate(NamedTuple):
    """A run that passed, or that someone named the reference."""

    run: RunRow
    gated: bool
    became_reference: bool


async def candidates(db: Db, team: str, name: str, kind: str, before_key: int | None) -> list[Candidate]:
    """The newest first, where naming a run makes it the newest."""
    records = await db.fetch(
        f"""SELECT gated OR named_key IS NOT NULL, raised_reference OR named_key IS NOT NULL, {COLUMNS}
        FROM runs WHERE team = $4 AND name = $1 AND kind = $2 AND ($3::bigint IS NULL OR key < $3)
            AND (passed AND joins_series OR named_key IS NOT NULL)
        ORDER BY coalesce(named_key, key) DESC""",
        *(name, kind, before_key, team),
    )
    return [Candidate(RunRow(**dict(list(each.items())[2:])), each[0], each[1]) for each in records]


async def settle(db: Db, run: RunRow, *, passed: bool, gated: bool, raised_reference: bool) -> None:
    await db.execute(
        "UPDATE runs SET passed = $2, gated = $3, raised_reference = $4 WHERE key = $1",
        *(run.key, passed, gated, raised_reference),
    )


async def note_baseline(db: Db, run: RunRow) -> None:
    await db.execute("UPDATE runs SET had_baseline = true WHERE key = $1", run.key)


async def leave(db: Db, run: RunRow) -> None:
    await db.execute("UPDATE runs SET joins_series = false WHERE key = $1", run.key)


async def name_reference(db: Db, run: RunRow) -> None:
    query = "UPDATE runs SET named_key = nextval(pg_get_serial_sequence('runs', 'key')) WHERE key = $1"
    await db.execute(query, run.key)


async def has_gate(db: Db, run: RunRow) -> bool:
    """Whether any run of its name has rules."""
    query = """SELECT EXISTS (
        SELECT FROM runs
        WHERE team = $2 AND name = $1 AND (gated OR gate_verdict IS NOT NULL OR named_key IS NOT NULL)
    )"""
    return bool(await db.fetchval(query, run.name, run.team))


async def keep_page(connection: Connection, run: RunRow, model: int, page: int, lines: bytes) -> None:
    await connection.execute(
        "INSERT INTO baseline_responses VALUES ($1, $2, $3, $4)", run.key, model, page, lines
    )


async def erase_texts(connection: Connection, run: RunRow, outline: bytes) -> None:
    """From here on the run is found only as a baseline."""
    for table in (
        "studies",
        "responses",
        "long_messages",
        "marks",
        "regraded_marks",
        "results",
        "audit_draws",
        "audits",
    ):
        await connection.execute(f"DELETE FROM {table} WHERE run = $1", run.key)
    await connection.execute(
        """UPDATE runs SET outline = $2, reason = NULL, idempotency_key = NULL, tags = DEFAULT, about = NULL
        WHERE key = $1""",
        *(run.key, outline),
    )


async def kept_outline(db: Db, run: RunRow) -> bytes | None:
    outline: bytes | None = await db.fetchval("SELECT outline FROM runs WHERE key = $1", run.key)
    return outline


async def kept_lines(db: Db, run: RunRow, model: int) -> AsyncIterator[list[bytes]]:
    query = "SELECT lines FROM baseline_responses WHERE run = $1 AND model = $2 AND page = $3"
    page = 0
    while lines := await db.fetchval(query, run.key, model, page):
        yield lines.splitlines()
        page += 1
