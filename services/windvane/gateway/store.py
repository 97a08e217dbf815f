"""All of the gateway's SQL."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple, NewType
from uuid import uuid4

import asyncpg
from msgspec import Struct
from msgspec.structs import astuple

from windvane.chassis import database
from windvane.chassis.callers import caller
from windvane_api.teams import DEFAULT_TEAM, KeySpend

DATABASE_ERRORS = (*database.CONNECTION_ERRORS, asyncpg.PostgresError)
"""The gateway's statements do not depend on what callers send, so any error is worth another try."""

_TIMEOUT_S = 8
_SWEEP_ROWS = 10_000

_HEARTBEAT = """
INSERT INTO replicas VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()
RETURNING 1 + (SELECT count(*) FROM live_replicas WHERE id <> $1)
"""

# GCRA. `owed` is always booked, and `asked` only if what was taken before is nearly earned.
_TAKE_RATE = """
WITH before AS (
    SELECT greatest(paid_until + $2, moment) AS paid_until, moment
    FROM rates, CAST(extract(epoch FROM clock_timestamp()) AS double precision) AS moment
    WHERE name = $1 FOR UPDATE OF rates
), decided AS (
    SELECT paid_until, greatest(paid_until - $4 - moment, 0) AS wait_s FROM before
)
UPDATE rates SET paid_until = decided.paid_until + CASE WHEN wait_s = 0 THEN $3::float8 ELSE 0 END
FROM decided WHERE name = $1 RETURNING wait_s
"""

_LOCK_LEARNT_RATE = """
INSERT INTO rates VALUES ($1, extract(epoch FROM now()))
ON CONFLICT (name) DO UPDATE SET paid_until = excluded.paid_until
RETURNING learnt, extract(epoch FROM clock_timestamp())::float8, set_config('synchronous_commit', 'off', true)
"""

_EXPIRE_LEARNT_RATES = """
DELETE FROM rates WHERE learnt IS NOT NULL AND paid_until < extract(epoch FROM now() - interval '1 hour')
"""

# Shares are unlogged, so there is nothing for their commit to wait for.
_LOCK_SHARES = """
SELECT pg_advisory_xact_lock(hashtextextended($1, 0)), set_config('synchronous_commit', 'off', true)
"""

# Rows are locked in the order of their keys, so that replicas cannot deadlock.
_CLAIM = """
INSERT INTO generations AS old (key, request_hash, replica)
SELECT key, request_hash, $3 FROM unnest($1::text[], $2::bytea[]) AS asked (key, request_hash) ORDER BY key
ON CONFLICT (key) DO UPDATE
SET request_hash = excluded.request_hash, replica = $3, generation = NULL, created_at = now()
WHERE CASE
    WHEN old.generation IS NULL THEN old.replica = $3 OR old.replica NOT IN (SELECT id FROM live_replicas)
    ELSE old.created_at < now() - $4::interval
END
RETURNING key
"""

_RECORDS = """
SELECT key, request_hash, generation FROM generations
WHERE key = ANY ($1) AND (generation IS NOT NULL OR replica IN (SELECT id FROM live_replicas))
"""

_SAVE = """
INSERT INTO generations AS old (key, request_hash, generation, replica)
SELECT *, $4 FROM unnest($1::text[], $2::bytea[], $3::bytea[]) AS paid (key, request_hash, generation)
ORDER BY key
ON CONFLICT (key) DO UPDATE SET request_hash = excluded.request_hash, generation = excluded.generation
WHERE old.generation IS NULL
"""

_FORGET = """
DELETE FROM generations WHERE key = ANY (ARRAY(
    SELECT key FROM generations WHERE key >= $1 AND key < $1 || U&'\\+10FFFF' LIMIT $2
))
"""

_EXPIRE = """
DELETE FROM generations WHERE key = ANY (ARRAY(
    SELECT key FROM generations
    WHERE created_at < now() - $1::interval
      AND (generation IS NOT NULL OR replica NOT IN (SELECT id FROM live_replicas))
    LIMIT $2 FOR UPDATE SKIP LOCKED
))
"""

_SAVE_SPEND = """
INSERT INTO spend AS old (replica, month, team, key, model, calls, input_tokens, output_tokens, cost_usd)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT (month, team, key, model, replica)
DO UPDATE SET calls = $6, input_tokens = $7, output_tokens = $8, cost_usd = $9 WHERE old.calls < $6
"""

_SPEND = """
SELECT team, nullif(key, '') AS key, model, sum(calls)::bigint AS calls,
    sum(input_tokens)::bigint AS input_tokens, sum(output_tokens)::bigint AS output_tokens,
    round(sum(cost_usd)::numeric, 12)::float8 AS cost_usd
FROM spend WHERE month = $1 AND ($2::text IS NULL OR team = $2) GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
"""

TeamKey = NewType("TeamKey", str)
"""An idempotency key as it is stored. The store takes no other, so no team meets another's generations."""


def team_key(key: str) -> TeamKey:
    """The caller's. No team's name holds the separator, and no plain key starts with it."""
    team = caller().team
    return TeamKey(key if team == DEFAULT_TEAM and not key.startswith("\1") else f"\1{team}\1{key}")


class SpendKey(Struct, frozen=True):
    month: date
    team: str
    key: str
    model: str


class SpendTotals(Struct, frozen=True):
    calls: int
    input_tokens: int
    output_tokens: int
    cost_usd: float | None


class KeyRecord(Struct, frozen=True):
    key: TeamKey
    request_hash: bytes
    generation: bytes | None = None


class Share(NamedTuple):
    """One replica's part of a concurrency limit."""

    wanted: int
    held: int


class Store:
    """The database as one replica sees it."""

    def __init__(self, db: database.Database, ttl: timedelta) -> None:
        self._database = db
        self._ttl = ttl
        self._replica = uuid4()
        self.live_replicas = 1  # As of the last heartbeat.

    async def heartbeat(self) -> None:
        ((self.live_replicas,),) = await self._fetch(_HEARTBEAT, self._replica)

    async def deregister(self) -> None:
        """Give up this replica's claims and shares at once."""
        await self._execute("DELETE FROM replicas WHERE id = $1", self._replica)

    async def sweep(self) -> None:
        await self._execute("DELETE FROM replicas WHERE seen_at < now() - interval '1 hour'")
        await self._execute(_EXPIRE_LEARNT_RATES)
        await self._delete_in_steps(_EXPIRE, self._ttl)

    async def forget(self, key_prefix: TeamKey) -> None:
        await self._delete_in_steps(_FORGET, key_prefix)

    async def take_rate(self, name: str, *, owed_s: float, asked_s: float, burst_s: float) -> float:
        """Amounts are in seconds of the rate. Returns 0 if `asked_s` was granted, else how long to wait."""
        while not (rows := await self._fetch(_TAKE_RATE, name, owed_s, asked_s, burst_s)):
            await self._execute("INSERT INTO rates VALUES ($1, 0) ON CONFLICT DO NOTHING", name)
        return float(rows[0]["wait_s"])

    async def change_learnt_rate(self, name: str, change: Callable[[bytes | None, float], bytes]) -> None:
        """`change` gets what is stored and the database's time, while no other replica can."""
        async with self._database.pool.acquire() as connection, connection.transaction():
            ((stored, now, _),) = await connection.fetch(_LOCK_LEARNT_RATE, name)
            await connection.execute(
                "UPDATE rates SET learnt = $2 WHERE name = $1", name, change(stored, now)
            )

    async def change_share(self, name: str, decide: Callable[[list[Share], int], Share]) -> None:
        """`decide` gets the other replicas' shares, and how many of those that want some come before ours."""
        async with self._database.pool.acquire(timeout=_TIMEOUT_S) as connection, connection.transaction():
            await connection.execute(_LOCK_SHARES, name, timeout=_TIMEOUT_S)
            others = await connection.fetch(
                "SELECT wanted, held, replica < $2 AS earlier FROM shares "
                "WHERE name = $1 AND replica <> $2 AND replica IN (SELECT id FROM live_replicas)",
                name,
                self._replica,
            )
            rank = sum(row["earlier"] and row["wanted"] > 0 for row in others)
            await connection.execute(
                "INSERT INTO shares VALUES ($1, $2, $3, $4) "
                "ON CONFLICT (name, replica) DO UPDATE SET wanted = $3, held = $4",
                name,
                self._replica,
                *decide([Share(row["wanted"], row["held"]) for row in others], rank),
            )

    async def claim(self, asked: Sequence[KeyRecord]) -> set[str]:
        """The keys that this replica may now call for: new, expired, or left by a replica that died."""
        keys, hashes, _ = zip(*map(astuple, asked), strict=True)
        return {row[0] for row in await self._fetch(_CLAIM, keys, hashes, self._replica, self._ttl)}

    async def records(self, keys: Sequence[TeamKey]) -> list[KeyRecord]:
        """The generations stored under these keys, and the claims of live replicas."""
        return [KeyRecord(*row) for row in await self._fetch(_RECORDS, keys)]

    async def save(self, paid: Sequence[KeyRecord]) -> None:
        await self._execute(_SAVE, *zip(*map(astuple, paid), strict=True), self._replica)

    async def release(self, keys: Sequence[TeamKey]) -> None:
        query = "DELETE FROM generations WHERE key = ANY ($1) AND replica = $2 AND generation IS NULL"
        await self._execute(query, keys, self._replica)

    async def save_spend(self, totals: Mapping[SpendKey, SpendTotals]) -> None:
        rows = [(self._replica, *astuple(key), *astuple(each)) for key, each in totals.items()]
        await self._database.pool.executemany(_SAVE_SPEND, rows, timeout=_TIMEOUT_S)

    async def team_costs(self, month: date, teams: Collection[str]) -> dict[str, float]:
        query = "SELECT team, sum(cost_usd) FROM spend WHERE month = $1 AND team = ANY($2) GROUP BY team"
        return {team: cost_usd or 0 for team, cost_usd in await self._fetch(query, month, list(teams))}

    async def spend(self, month: date) -> list[KeySpend]:
        """That of the teams which the caller may see."""
        return [KeySpend(**row) for row in await self._fetch(_SPEND, month, caller().visible_team)]

    async def _delete_in_steps(self, query: str, value: object) -> None:
        while await self._execute(query, value, _SWEEP_ROWS) == f"DELETE {_SWEEP_ROWS}":
            pass

    async def _execute(self, query: str, *values: object) -> str:
        return await self._database.pool.execute(query, *values, timeout=_TIMEOUT_S)

    async def _fetch(self, query: str, *values: object) -> list[asyncpg.Record]:
        return await self._database.pool.fetch(query, *values, timeout=_TIMEOUT_S)
