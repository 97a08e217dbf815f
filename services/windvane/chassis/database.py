"""A service's own schema in PostgreSQL: its pool and its migrations."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

import asyncpg
from pogo_core.util import migrate, sql
from tenacity import AsyncRetrying, before_sleep_log, retry_if_exception_type, stop_after_delay, wait_fixed

from windvane.chassis.keepalive import enable_keepalive
from windvane.chassis.settings import Settings
from windvane_api.problems import ProblemError

CONNECTION_ERRORS = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.TooManyConnectionsError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,  # A query between the server's last words and its hanging up.
)
"""What is raised while PostgreSQL is down, starting or cut off. Trying again later can work."""

_MIGRATION_LOCK = int.from_bytes(b"windvane")
_PROBE_EVERY_S = 4
_IDLE_TRANSACTION_S = 15  # A process that freezes or vanishes would otherwise keep its locks for hours.

log = logging.getLogger(__name__)


class Database:
    """Entering it waits for PostgreSQL, brings the schema up to date and opens `pool`."""

    pool: "asyncpg.Pool[asyncpg.Record]"

    def __init__(self, settings: Settings, schema: str, migrations: Path, *, connections: int = 8) -> None:
        self._settings = settings
        self._schema = schema
        self._migrations = migrations
        self._connections = connections

    async def __aenter__(self) -> Self:
        connection = await self._first_connection()
        try:
            await self._migrate(connection)
        finally:
            await connection.close()
        self.pool = await self._new_pool(self._connections)
        return self

    async def __aexit__(self, *_: object) -> None:
        await _close(self.pool)

    @asynccontextmanager
    async def own_pool(self, connections: int) -> AsyncIterator["asyncpg.Pool[asyncpg.Record]"]:
        """A second pool, for work that must not wait behind the first."""
        pool = await self._new_pool(connections)
        try:
            yield pool
        finally:
            await _close(pool)

    async def ready(self) -> bool:
        return bool(await self.pool.fetchval("SELECT true"))

    async def _new_pool(self, connections: int) -> "asyncpg.Pool[asyncpg.Record]":
        return await asyncpg.create_pool(
            self._settings.database_url,
            min_size=0,
            max_size=connections,
            timeout=10,
            init=_enable_keepalive,
            reset=_skip_reset,
            server_settings={
                "search_path": self._schema,
                "application_name": f"windvane-{self._schema}",
                "idle_in_transaction_session_timeout": f"{_IDLE_TRANSACTION_S}s",
            },
        )

    async def _first_connection(self) -> "asyncpg.Connection[asyncpg.Record]":
        retrying = AsyncRetrying(
            retry=retry_if_exception_type((OSError, asyncpg.CannotConnectNowError)),
            stop=stop_after_delay(self._settings.database_patience_s),
            wait=wait_fixed(1),
            before_sleep=before_sleep_log(log, logging.WARNING),
            reraise=True,
        )
        try:
            return await retrying(asyncpg.connect, self._settings.database_url, timeout=5)
        except (*CONNECTION_ERRORS, asyncpg.PostgresError, ValueError) as error:
            cause = f"PostgreSQL cannot be used ({str(error) or type(error).__name__})."
            remedy = "Check WINDVANE_DATABASE_URL, and that it is running."
            raise ProblemError.of(503, "database_unavailable", cause, remedy) from None

    async def _migrate(self, connection: "asyncpg.Connection[asyncpg.Record]") -> None:
        # Replicas that start together take turns. The lock ends with the connection.
        await connection.execute("SELECT pg_advisory_lock($1)", _MIGRATION_LOCK)
        await sql.ensure_pogo_sync(connection)
        applied = await sql.get_applied_migrations(connection, schema_name=self._schema)
        if newer := sorted(applied - {file.stem for file in self._migrations.iterdir()}):
            raise ProblemError.of(
                503,
                "newer_schema",
                f"This database was upgraded by a newer Windvane (migration {newer[-1]} of {self._schema}).",
                "Upgrade Windvane, or give this version another database. Nothing was changed.",
            )
        await sql.create_schema(connection, schema_name=self._schema)
        await connection.execute(f'SET search_path TO "{self._schema}"')
        await migrate.apply(
            connection, self._migrations, schema_name=self._schema, logger=_InfoLogger("pogo")
        )


class _InfoLogger(logging.Logger):
    """Pogo names each migration in a warning, though nothing is wrong."""

    def handle(self, record: logging.LogRecord) -> None:
        log.info("%s", record.getMessage())


async def _enable_keepalive(connection: Any) -> None:
    """A time-out on queries would cut off long ones, and asyncpg would wait for the server to confirm it."""
    enable_keepalive(connection._transport.get_extra_info("socket"), _PROBE_EVERY_S, also_sending=True)


async def _skip_reset(_: object) -> None:
    """Pooled connections hold no session state, so the usual round trip on release is saved."""


async def _close(pool: "asyncpg.Pool[asyncpg.Record]") -> None:
    try:
        await asyncio.wait_for(pool.close(), 2)
    except CONNECTION_ERRORS:
        pool.terminate()
