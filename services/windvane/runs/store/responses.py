"""The response to each trial. A response's number is its trial's place among all trials of the run."""

from collections.abc import AsyncIterator, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from windvane.chassis.pagination import PAGE_BYTES
from windvane.runs.store import WINDOW, Db, first_bytes, prompts
from windvane.runs.store.marks import with_marks
from windvane.runs.store.runs import COLUMNS, OUTDATE_RESULT, RunRow
from windvane_api.responses import StoredResponse

Selection = Literal["all", "failed", "unsure"]

_SELECTIONS: dict[Selection, str] = {
    "all": "responses WHERE true",
    "failed": "responses WHERE failed",
    "unsure": "marks WHERE unsure",
}

_decode = msgspec.json.Decoder(StoredResponse).decode


class NewResponse(Struct, frozen=True):
    number: int
    prompt: bytes
    response: StoredResponse


async def add(db: Db, run: RunRow, new: Sequence[NewResponse]) -> RunRow | None:
    """Store responses and move the run's totals, all in one commit. Returns the run, if it has changed.

    A trial that has a response keeps it, unless that is a failure of an earlier attempt.
    """
    ordered = sorted(new, key=lambda each: each.number)
    responses = [each.response for each in ordered]
    record = await db.fetchrow(
        f"""WITH given AS (
            SELECT * FROM unnest(
                $3::int[], $4::bool[], $5::bytea[], $6::bytea[], $7::bigint[], $8::bigint[], $9::float8[],
                $10::bigint[], $11::bigint[]
            ) AS given (
                number, failed, prompt, response, input_tokens, output_tokens, cost_usd, cached, written
            )
        ), stored AS (
            INSERT INTO responses AS old SELECT $1, number, $2, failed, prompt, response FROM given
            ON CONFLICT (run, number) DO UPDATE
                SET (attempt, failed, prompt, response) =
                    (excluded.attempt, excluded.failed, excluded.prompt, excluded.response)
                WHERE old.failed AND old.attempt < excluded.attempt
            RETURNING number, xmax <> 0 AS replaced_failure
        ), added AS (
            SELECT
                count(*) AS trials,
                count(*) FILTER (WHERE NOT failed) AS answers,
                count(*) FILTER (WHERE failed) - count(*) FILTER (WHERE replaced_failure) AS failures,
                coalesce(sum(input_tokens), 0) AS input,
                coalesce(sum(output_tokens), 0) AS output,
                coalesce(sum(cached), 0) AS cached,
                coalesce(sum(written), 0) AS written,
                sum(cost_usd) AS cost
            FROM stored JOIN given USING (number)
        )
        UPDATE runs SET answered = answered + answers, failed = failed + failures,
            input_tokens = input_tokens + input, output_tokens = output_tokens + output,
            cached_input_tokens = cached_input_tokens + cached,
            cache_write_tokens = cache_write_tokens + written,
            cost_usd = coalesce(cost_usd + cost, cost_usd, cost),
            reason = CASE WHEN status <> 'running' THEN reason END, {OUTDATE_RESULT}
        FROM added WHERE key = $1 AND trials > 0 RETURNING {COLUMNS}""",
        run.key,
        run.attempt,
        [each.number for each in ordered],
        [each.error is not None for each in responses],
        [each.prompt for each in ordered],
        [msgspec.json.encode(each) for each in responses],
        [each.usage.input_tokens if each.usage else 0 for each in responses],
        [each.usage.output_tokens if each.usage else 0 for each in responses],
        [each.cost_usd for each in responses],
        [each.usage.cached_input_tokens if each.usage else 0 for each in responses],
        [each.usage.cache_write_tokens if each.usage else 0 for each in responses],
    )
    return None if record is None else RunRow(**record)


async def pending(db: Db, run: RunRow, span: range) -> dict[int, int]:
    """The trials that this attempt still has to ask, each with the attempt in which it failed, or 0."""
    wanted = dict.fromkeys(span, 0)
    for number, failed, attempt in await db.fetch(
        "SELECT number, failed, attempt FROM responses WHERE run = $1 AND number >= $2 AND number < $3",
        *(run.key, span.start, span.stop),
    ):
        if failed and attempt < run.attempt:
            wanted[number] = attempt
        else:
            del wanted[number]
    return wanted


async def has_pending(db: Db, run: RunRow, due: int) -> bool:
    """`due` is how many of its trials come before its next look."""
    query = "SELECT EXISTS (SELECT FROM responses WHERE run = $1 AND failed AND attempt < $2)"
    return run.unasked > run.total - due or bool(await db.fetchval(query, run.key, run.attempt))


async def find_numbers(
    db: Db, run: RunRow, spans: Iterable[range], limit: int, selection: Selection = "all"
) -> list[int]:
    """The numbers of the first responses of one selection in these spans."""
    found: list[int] = []
    for span in filter(None, spans):
        records = await db.fetch(
            f"""SELECT number FROM {_SELECTIONS[selection]} AND run = $1 AND number >= $2 AND number < $3
            ORDER BY number LIMIT $4""",
            *(run.key, span.start, span.stop, limit - len(found)),
        )
        found += [number for (number,) in records]
        if len(found) == limit:
            break
    return found


async def _read_whole(db: Db, run: RunRow, wanted: Sequence[int]) -> list[StoredResponse]:
    """Whole responses in the order of their numbers. Where they are long, only the first few."""
    chosen = """SELECT number, prompt, response,
            (SELECT response FROM marks WHERE run = $1 AND number = responses.number) AS marked
        FROM responses WHERE run = $1 AND number = ANY($2)"""
    records = await db.fetch(first_bytes(chosen, "$3"), run.key, wanted, PAGE_BYTES)
    messages = await prompts.unpack(db, run, (record["prompt"] for record in records), PAGE_BYTES)
    found = [
        replace(with_marks(_decode(record["response"]), record["marked"]), messages=prompt)
        for record, prompt in zip(records, messages, strict=False)
    ]
    for response in found:
        response.wrong_because = response.marks.wrong_because if response.marks else None
    return found


async def read(db: Db, run: RunRow, wanted: Sequence[int]) -> list[StoredResponse]:
    """Without what only scoring needs: the client of 0.1.0 refuses marks with an unknown field."""
    found = await _read_whole(db, run, wanted)
    for marks in filter(None, (response.marks for response in found)):
        marks.retrieval, marks.grader, marks.source_hash, marks.long = None, None, None, False
        marks.exact_keys = []
        for each in (*marks.parts, *(marks.claims or ())):
            each.verbatim = False
    return found


async def read_in_order(db: Db, run: RunRow, wanted: Sequence[int]) -> list[StoredResponse]:
    """In the order given. Where they are long, only the first few."""
    found = {int(each.id): each for each in await read(db, run, wanted)}
    page = [found[number] for number in takewhile(found.__contains__, wanted)]
    return page or await read(db, run, wanted[:1])


async def pages(db: Db, run: RunRow) -> AsyncIterator[list[StoredResponse]]:
    """Every response of the run. No connection is held while the reader takes its time."""
    span = range(run.total)
    while span:
        page = await _read_whole(db, run, list(span[:WINDOW]))
        if page:
            yield page
        span = range(int(page[-1].id) + 1, span.stop) if page else span[WINDOW:]


async def lines_to_score(
    db: Db,
    run: RunRow,
    span: range,
    regraded_by: str | None = None,
    instead: Mapping[int, bytes] | None = None,
) -> AsyncIterator[list[bytes]]:
    """Each response as scoring takes it. An answer to a question goes as its marks, or else not at all."""
    in_window = "run = $1 AND number >= $2 AND number < $3"
    marked = "marks WHERE $6::text IS NULL" if regraded_by is None else "regraded_marks WHERE grader = $6"
    lines = f"""SELECT number, response FROM responses WHERE {in_window} AND (failed OR $4)
        UNION ALL SELECT number, response FROM {marked} AND {in_window}"""
    while span:
        arguments = (run.key, span.start, span[:WINDOW].stop, run.kind != "content", PAGE_BYTES, regraded_by)
        records = await db.fetch(first_bytes(lines, "$5"), *arguments)
        if records:
            yield [(instead or {}).get(number, line) for number, line, _ in records]
        span = range(records[-1]["number"] + 1, span.stop) if records else span[WINDOW:]
