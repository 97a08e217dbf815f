"""All of the runs service's SQL."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from asyncpg import Pool, Record
    from asyncpg.pool import PoolConnectionProxy

SCHEMA = "runs"
MIGRATIONS = Path(__file__).with_name("migrations")

WINDOW = 1_000
"""A run is read this many trials at a time. PostgreSQL's statistics know nothing of a new run, so with a
mere LIMIT it may sort all the rest of the run for every page."""

Connection: TypeAlias = "PoolConnectionProxy[Record]"
Db: TypeAlias = "Pool[Record] | PoolConnectionProxy[Record]"


def storable_text(reason: str | None) -> str | None:
    """A reason may quote a provider, and PostgreSQL's text holds no NUL."""
    return reason and reason[:2_000].replace("\0", "\ufffd")


def first_bytes(query: str, limit: str) -> str:
    """The query's rows by `number`, up to the one with which their `response` passes `limit` bytes."""
    return f"""SELECT * FROM (
        SELECT *, sum(length(response)) OVER (ORDER BY number) - length(response) AS before
        FROM ({query}) AS page
    ) AS sized WHERE before < {limit} ORDER BY number"""
