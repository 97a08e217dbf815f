"""A service's own schema in PostgreSQL: its connections, and noticing when the server stops answering."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, Self
from weakref import WeakSet

import asyncpg
from tenacity import AsyncRetrying, before_sleep_log, retry_if_exception_type, stop_after_delay, wait_fixed

from windvane.chassis.database_url import connect_arguments
from windvane.chassis.keepalive import enable_keepalive
from windvane.chassis.migrations import Connection, migrate
from windvane.chassis.settings import Settings
from windvane_api.problems import ProblemError, unavailable

CONNECTION_ERRORS = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.OperatorInterventionError,
    asyncpg.TooManyConnectionsError,
    asyncpg.IdleInTransactionSessionTimeoutError,
    asyncpg.DiskFullError,
    asyncpg.ReadOnlySQLTransactionError,
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,  # A query between the server's last words and its hanging up.
)
"""What is raised while PostgreSQL is down, starting, full or cut off. Trying again later can work."""

_KEEPALIVE_EVERY_S = 4
_IDLE_TRANSACTION_S = 15  # A process that freezes or vanishes would otherwise keep its locks for hours.
_IDLE_CONNECTION_S = 20  # Behind a pooler, each one holds a place that another process may need.
_PING_EVERY_S = 0.5
_PING_WITHIN_S = 3
_GIVE_UP_PING_S = 10
# This spills to a temporary file, so it needs free disk space and leaves nothing behind.
_WRITE_TO_DISK = "SET LOCAL work_mem = '64kB'; SELECT count(*) FROM generate_series(1, 20000)"

log = logging.getLogger(__name__)


def outage_problem(error: BaseException | None = None) -> ProblemError:
    """One of `CONNECTION_ERRORS`, as a caller is told of it."""
    match error:
        case asyncpg.DiskFullError():
            cause, remedy = "The database's disk is full.", "Free some space there, and try again."
        case asyncpg.ReadOnlySQLTransactionError():
            cause, remedy = "The database is read-only.", "Check its disk space, and that it is the primary."
        case _:
            cause, remedy = "The database is down or does not answer.", "Try again shortly."
    return unavailable("database_unavailable", cause, remedy)


class Database:
    """Entering it waits for PostgreSQL, brings the schema up to date and opens `pool`."""

    pool: "asyncpg.Pool[asyncpg.Record]"

    def __init__(self, settings: Settings, schema: str, migrations: Path, *, connections: int = 5) -> None:
        self._settings = settings
        self._schema = schema
        self._migrations = migrations
        self._connections = connections
        self._is_frozen = False
        self._pooled: WeakSet[Connection] = WeakSet()
        self._connecting: set[asyncio.Timeout] = set()
        self._pinged: Connection | None = None

    async def __aenter__(self) -> Self:
        await self._set_up()
        self.pool = await self._new_pool(self._connections)
        self._watching = asyncio.create_task(self._watch())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._watching.cancel()
        await asyncio.wait([self._watching])
        self._drop_pinged()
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
        """Raises one of `CONNECTION_ERRORS` unless something could be stored now."""
        async with self.pool.acquire() as connection, connection.transaction():
            await connection.execute(f"DELETE FROM migrations WHERE false; {_WRITE_TO_DISK}")
        return True

    async def _set_up(self) -> None:
        retrying = AsyncRetrying(
            retry=retry_if_exception_type(
                (OSError, asyncpg.CannotConnectNowError, asyncpg.ProtocolViolationError)
            ),
            stop=stop_after_delay(self._settings.database_patience_s),
            wait=wait_fixed(1),
            before_sleep=before_sleep_log(log, logging.WARNING),
            reraise=True,
        )
        async with AsyncExitStack() as stack:
            try:
                self._arguments = connect_arguments(self._settings.database_url or "")
                connection: Connection = await retrying(self._connect)
                stack.push_async_callback(connection.close)
                await self._refuse_shared_sessions(connection)
            except (*CONNECTION_ERRORS, asyncpg.PostgresError, ValueError) as error:
                cause = f"PostgreSQL cannot be used ({str(error) or type(error).__name__})."
                remedy = "Check WINDVANE_DATABASE_URL, and that it is running."
                raise ProblemError.of(503, "database_unavailable", cause, remedy) from None
            try:
                await connection.execute(self._session_settings())
                await migrate(connection, self._schema, self._migrations)
            except CONNECTION_ERRORS as error:
                raise outage_problem(error) from None

    async def _refuse_shared_sessions(self, first: Connection) -> None:
        """Behind a pooler in transaction mode, clients share the server's processes or move between them."""
        second = await self._connect()
        try:
            async with asyncio.timeout(self._arguments["timeout"]):
                seen = [await _server_process(each) for each in (first, second) * 4]
        finally:
            second.terminate()
        if len(set(seen)) != 2 or seen != seen[:2] * 4 or None in seen:
            raise ProblemError.of(
                503,
                "transaction_pooling",
                "WINDVANE_DATABASE_URL names a pooler in transaction mode. Windvane needs sessions of its "
                "own, for LISTEN, locks and prepared statements.",
                "Use PgBouncer's pool_mode = session, or the database's direct address.",
            )

    async def _connect(self) -> Connection:
        connection: Any = await asyncpg.connect(
            **self._arguments, server_settings={"application_name": f"windvane-{self._schema}"}
        )
        # A time-out on queries would cut off long ones, and asyncpg would wait for the server to confirm it.
        enable_keepalive(
            connection._transport.get_extra_info("socket"), _KEEPALIVE_EVERY_S, also_sending=True
        )
        return connection  # type: ignore[no-any-return]

    def _session_settings(self) -> str:
        """Poolers refuse these as startup parameters."""
        return (
            f'SET search_path TO "{self._schema}"; '
            f"SET idle_in_transaction_session_timeout = '{_IDLE_TRANSACTION_S}s'"
        )

    async def _new_pool(self, connections: int) -> "asyncpg.Pool[asyncpg.Record]":
        return await asyncpg.create_pool(
            min_size=0,
            max_size=connections,
            max_inactive_connection_lifetime=_IDLE_CONNECTION_S,
            connect=self._connect_for_pool,
            reset=_skip_reset,
        )

    async def _connect_for_pool(self, *_: object, **__: object) -> Connection:
        if self._is_frozen:
            raise TimeoutError("PostgreSQL does not answer")
        opened: Connection | None = None
        try:
            async with asyncio.timeout(self._arguments["timeout"]) as deadline:
                self._connecting.add(deadline)
                self._pooled.add(opened := await self._connect())
                await opened.execute(self._session_settings())
                return opened
        except BaseException:
            if opened:
                opened.terminate()
            raise
        finally:
            self._connecting.discard(deadline)

    async def _watch(self) -> None:
        """A frozen server keeps its connections open. Only a trivial query tells it from a busy one."""
        while True:
            await asyncio.sleep(_PING_EVERY_S)
            ping = asyncio.create_task(self._ping())
            try:
                for _ in range(10):  # In steps, so that a stall of this process counts as one.
                    await asyncio.wait([ping], timeout=_PING_WITHIN_S / 10)
                if not ping.done():
                    self._give_up_waiting()
                self._is_frozen = await ping
            finally:
                ping.cancel()

    async def _ping(self) -> bool:
        """Whether it went unanswered. A refusal is an answer, and reaches every query by itself."""
        try:
            async with asyncio.timeout(_GIVE_UP_PING_S):
                self._pinged = self._pinged or await self._connect()
                if await self._pinged.fetchval("SELECT pg_is_in_recovery()"):
                    self._drop_pooled()  # After a failover, the address may lead to the new primary.
                    self._drop_pinged()
        except (*CONNECTION_ERRORS, asyncpg.PostgresError) as error:
            self._drop_pinged()
            return isinstance(error, TimeoutError)
        return False

    def _give_up_waiting(self) -> None:
        """Every query that waits fails now, and so does every new one."""
        if not self._is_frozen:
            log.warning("PostgreSQL has not answered for %d s", _PING_WITHIN_S)
        self._is_frozen = True
        for deadline in self._connecting:
            with suppress(RuntimeError):  # It has just passed.
                deadline.reschedule(0)
        self._drop_pooled()

    def _drop_pooled(self) -> None:
        for connection in list(self._pooled):
            connection.terminate()

    def _drop_pinged(self) -> None:
        if self._pinged:
            self._pinged.terminate()
        self._pinged = None


async def _server_process(connection: Connection) -> int | None:
    """None where a statement that was prepared a moment ago is gone, or is another client's."""
    with suppress(asyncpg.InvalidSQLStatementNameError, asyncpg.DuplicatePreparedStatementError):
        return int(await connection.fetchval("SELECT pg_backend_pid()"))
    return None


async def _skip_reset(_: object) -> None:
    """Pooled connections keep their settings, so the usual round trip on release is saved."""


async def _close(pool: "asyncpg.Pool[asyncpg.Record]") -> None:
    try:
        await asyncio.wait_for(pool.close(), 2)
    except CONNECTION_ERRORS:
        pool.terminate()
