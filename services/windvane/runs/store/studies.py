"""Each run's study, as it stands after paraphrases and corrected answer keys."""

from binascii import hexlify
from collections.abc import AsyncIterator, Sequence

import msgspec

from windvane.runs.store import Connection, Db
from windvane.runs.store.runs import RunRow
from windvane_api import limits


async def add(db: Db, run: RunRow, study: bytes, warnings: Sequence[str]) -> None:
    """Piece by piece, since the driver would hold three more copies of a parameter."""

    async def row() -> AsyncIterator[bytes]:
        yield rb"%d,\x%b,\x" % (run.key, hexlify(msgspec.json.encode(warnings)))
        for start in range(0, len(study), limits.MIB):
            yield hexlify(study[start : start + limits.MIB])

    await db.copy_to_table("studies", source=row(), columns=["run", "warnings", "study"], format="csv")


async def read(db: Db, run: RunRow) -> bytes | None:
    study: bytes | None = await db.fetchval("SELECT study FROM studies WHERE run = $1", run.key)
    return study


async def revise(connection: Connection, run: RunRow, study: bytes) -> bool:
    """Store the next edition. False where someone else has done so since `run` was read."""
    query = "UPDATE runs SET edition = edition + 1 WHERE key = $1 AND edition = $2 RETURNING true"
    if not await connection.fetchval(query, run.key, run.edition):
        return False
    query = "UPDATE studies SET study = $2, grading_warnings = DEFAULT WHERE run = $1"
    await connection.execute(query, run.key, study)
    return True


async def paraphrase_progress(db: Db, run: RunRow) -> tuple[int, list[str]]:
    """How many questions the paraphraser has done, and the warnings about the prompts."""
    record = await db.fetchrow("SELECT paraphrased, warnings FROM studies WHERE run = $1", run.key)
    if record is None:
        return 0, []
    return record["paraphrased"], msgspec.json.decode(record["warnings"], type=list[str])


async def set_paraphrase_progress(db: Db, run: RunRow, paraphrased: int, warnings: Sequence[str]) -> None:
    await db.execute(
        "UPDATE studies SET paraphrased = $2, warnings = $3 WHERE run = $1",
        *(run.key, paraphrased, msgspec.json.encode(warnings)),
    )


async def set_grading_warnings(db: Db, run: RunRow, warnings: Sequence[str]) -> None:
    query = "UPDATE studies SET grading_warnings = $2 WHERE run = $1"
    await db.execute(query, run.key, msgspec.json.encode(warnings))


async def warnings(db: Db, run: RunRow) -> list[str]:
    record = await db.fetchrow("SELECT warnings, grading_warnings FROM studies WHERE run = $1", run.key)
    return [warning for stored in record or () for warning in msgspec.json.decode(stored, type=list[str])]
