"""The marks of each answer, with people's corrections."""

from collections.abc import AsyncIterator, Sequence
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from windvane.chassis.pagination import PAGE_BYTES
from windvane.runs.store import WINDOW, Db, first_bytes
from windvane.runs.store.runs import RunRow
from windvane_api.responses import ContentResponse, StoredResponse

AnyResponse = TypeVar("AnyResponse", ContentResponse, StoredResponse)

_decode = msgspec.json.Decoder(ContentResponse).decode


class MarksRow(Struct, frozen=True):
    """An answer with the marks that it has, and how often those have been written."""

    number: int
    version: int
    response: ContentResponse
    provisional: bool = False


async def outdated_page(db: Db, run: RunRow, span: range, limit: int, *, provisional: bool) -> list[MarksRow]:
    """Answers with no marks or those of an earlier edition, with their texts. Long ones come in fewer.

    With `provisional`, marks that were made without the judge are good enough.
    """
    outdated = """SELECT number, coalesce(version, 0) AS version, responses.response, marks.response AS marked
        FROM responses LEFT JOIN LATERAL (
            SELECT version, edition, provisional, response FROM marks
            WHERE run = $1 AND number = responses.number LIMIT 1
        ) AS marks ON true
        WHERE run = $1 AND number >= $2 AND number < $3 AND NOT failed
            AND (version IS NULL OR edition < $4 OR (provisional AND NOT $5))
        ORDER BY number LIMIT $6"""
    records = await db.fetch(
        first_bytes(outdated, "$7"),
        run.key,
        span.start,
        span.stop,
        run.edition,
        provisional,
        limit,
        PAGE_BYTES,
    )
    return [
        MarksRow(number, version, with_marks(_decode(stored), marked))
        for number, version, stored, marked, _ in records
    ]


def with_marks(response: AnyResponse, marked: bytes | None) -> AnyResponse:
    """The response, with the marks and corrections from its row in this table."""
    if marked is not None:
        row = _decode(marked)
        response.marks, response.corrections = row.marks, row.corrections
    return response


async def save(db: Db, run: RunRow, graded: Sequence[MarksRow]) -> bool:
    """Store marks, except those that someone else has written since. Returns whether any were stored."""
    status = await db.execute(
        """INSERT INTO marks AS old
        SELECT $1, number, $2, version + 1, provisional, unsure, response, audit_weight
        FROM unnest($3::bool[], $4::int[], $5::int[], $6::bool[], $7::bytea[], $8::smallint[])
            AS given (provisional, number, version, unsure, response, audit_weight)
        ON CONFLICT (run, number) DO UPDATE
            SET (edition, version, provisional, unsure, response, audit_weight) = (
                excluded.edition, excluded.version, excluded.provisional, excluded.unsure, excluded.response,
                excluded.audit_weight
            )
            WHERE old.version + 1 = excluded.version""",
        run.key,
        run.edition,
        [each.provisional for each in graded],
        [each.number for each in graded],
        [each.version for each in graded],
        [_unsure(each.response) for each in graded],
        [msgspec.json.encode(each.response) for each in graded],
        [_audit_weight(each.response) for each in graded],
    )
    return status != "INSERT 0 0"


async def grader(db: Db, run: RunRow) -> str | None:
    """The version that made the run's marks. All marks of one edition have the same."""
    marked = await db.fetchval("SELECT response FROM marks WHERE run = $1 LIMIT 1", run.key)
    found = marked and _decode(marked).marks
    return found.grader if found else None


async def page_to_regrade(db: Db, run: RunRow, span: range, grader: str, limit: int) -> list[MarksRow]:
    """Answers that this grader has not marked since their own marks were written, with their texts."""
    lacking = """SELECT number, version, responses.response, marks.response AS marked
        FROM marks JOIN responses USING (run, number)
        WHERE run = $1 AND number >= $2 AND number < $3 AND NOT EXISTS (
            SELECT FROM regraded_marks AS again
            WHERE again.run = $1 AND again.number = marks.number AND grader = $4
                AND again.version = marks.version
        )
        ORDER BY number LIMIT $5"""
    records = await db.fetch(
        first_bytes(lacking, "$6"), run.key, span.start, span.stop, grader, limit, PAGE_BYTES
    )
    return [
        MarksRow(number, version, with_marks(_decode(stored), marked))
        for number, version, stored, marked, _ in records
    ]


async def save_regraded(db: Db, run: RunRow, grader: str, graded: Sequence[MarksRow]) -> None:
    await db.execute(
        """INSERT INTO regraded_marks
        SELECT $1, number, $2, version, response
        FROM unnest($3::int[], $4::int[], $5::bytea[]) AS given (number, version, response)
        ON CONFLICT (run, number, grader) DO UPDATE
            SET version = excluded.version, response = excluded.response""",
        run.key,
        grader,
        [each.number for each in graded],
        [each.version for each in graded],
        [msgspec.json.encode(each.response) for each in graded],
    )


async def rows(
    db: Db, run: RunRow, span: range, *, holding: bytes
) -> AsyncIterator[tuple[int, ContentResponse]]:
    """Each by its number. Only those whose JSON holds these bytes, which is a first sieve."""
    query = """SELECT number, response FROM marks WHERE run = $1 AND number >= $2 AND number < $3
        AND position($4::bytea IN response) > 0 ORDER BY number"""
    for start in span[::WINDOW]:
        for number, marked in await db.fetch(query, run.key, start, min(start + WINDOW, span.stop), holding):
            yield number, _decode(marked)


async def with_contexts(db: Db, run: RunRow, spans: Sequence[range]) -> dict[int, ContentResponse]:
    """The rows in a few short spans, each with what was retrieved for its answer."""
    found = {}
    query = """SELECT number, marks.response, responses.response FROM marks JOIN responses USING (run, number)
        WHERE run = $1 AND number >= $2 AND number < $3"""
    for span in spans:
        for number, marked, stored in await db.fetch(query, run.key, span.start, span.stop):
            found[number] = replace(_decode(marked), context=_decode(stored).context)
    return found


async def correct(
    db: Db, run: RunRow, number: int, corrected: ContentResponse, *, regrade: bool = False
) -> None:
    await db.execute(
        """UPDATE marks SET version = version + 1, unsure = $3, response = $4,
            -- Once an audit has begun, a corrected reply stays among those that it draws from.
            audit_weight = CASE WHEN $5 = 0 AND EXISTS (SELECT FROM audit_draws WHERE run = $1)
                THEN audit_weight ELSE $5 END,
            edition = CASE WHEN $6 THEN 0 ELSE edition END
        WHERE run = $1 AND number = $2""",
        *(run.key, number, _unsure(corrected), msgspec.json.encode(replace(corrected, context=None))),
        *(_audit_weight(corrected), regrade),
    )


async def count_current(db: Db, run: RunRow) -> int:
    query = "SELECT count(*) FROM marks WHERE run = $1 AND edition = $2"
    return int(await db.fetchval(query, run.key, run.edition))


async def are_final(db: Db, run: RunRow) -> bool:
    """Whether every answer has current marks that need no judge."""
    final = "SELECT count(*) FROM marks WHERE run = $1 AND edition = $2 AND NOT provisional"
    query = f"SELECT answered = ({final}) FROM runs WHERE key = $1"
    return bool(await db.fetchval(query, run.key, run.edition))


async def count_provisional(db: Db, run: RunRow) -> int:
    return int(await db.fetchval("SELECT count(*) FROM marks WHERE run = $1 AND provisional", run.key))


def _unsure(response: ContentResponse) -> bool:
    return response.marks is not None and False in [part.sure for part in response.marks.parts]


def _audit_weight(response: ContentResponse) -> int:
    return response.marks.audit_weight if response.marks else 0
