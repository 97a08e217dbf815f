"""All of the runs service's SQL, one module for each table."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from asyncpg import Pool, Record
    from asyncpg.pool import PoolConnectionProxy

SCHEMA = "runs"
MIGRATIONS = Path(__file__).with_name("migrations")

Connection: TypeAlias = "PoolConnectionProxy[Record]"
Db: TypeAlias = "Pool[Record] | PoolConnectionProxy[Record]"
