"""Brings a schema up to date. Its migrations are SQL files, applied in the order of their names."""

import logging
from pathlib import Path
from typing import TypeAlias

import asyncpg

from windvane_api.problems import ProblemError

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"

_LOCK = int.from_bytes(b"windvane")

log = logging.getLogger(__name__)


async def migrate(connection: Connection, schema: str, folder: Path) -> None:
    """Replicas that start together take turns. The lock ends with the connection."""
    files = sorted(folder.glob("*.sql"))  # noqa: ASYNC240 (a few files, at the start)
    await connection.execute("SELECT pg_advisory_lock($1)", _LOCK)
    try:
        applied = await _applied(connection, schema)
        if newer := sorted(applied - {file.stem for file in files}):
            raise ProblemError.of(
                503,
                "newer_schema",
                f"This database was upgraded by a newer Windvane (migration {newer[-1]} of {schema}).",
                "Upgrade Windvane, or give this version another database. Nothing was changed.",
            )
        for file in files:
            if file.stem not in applied:
                log.info("Applying %s", file.stem)
                async with connection.transaction():
                    await connection.execute(file.read_text())
                    await connection.execute("INSERT INTO migrations VALUES ($1)", file.stem)
    except asyncpg.InsufficientPrivilegeError as error:
        role = await connection.fetchval("SELECT quote_ident(current_user)")
        raise ProblemError.of(
            503,
            "database_privileges",
            f"The database role {role} cannot set up the schema {schema} ({error.message}).",
            "It needs the CREATE privilege on the database, or else to own that schema and all in it: "
            f"CREATE SCHEMA {schema} AUTHORIZATION {role};",
        ) from None


async def _applied(connection: Connection, schema: str) -> set[str]:
    # IF NOT EXISTS asks for the privilege even where there is nothing to create.
    if not await connection.fetchval("SELECT to_regnamespace($1)::text", schema):
        await connection.execute(f'CREATE SCHEMA "{schema}"')
    if not await connection.fetchval("SELECT to_regclass($1)::text", f"{schema}.migrations"):
        has_tables = await connection.fetchval("SELECT true FROM pg_tables WHERE schemaname = $1", schema)
        async with connection.transaction():
            await connection.execute(
                f'CREATE TABLE "{schema}".migrations (name text PRIMARY KEY, at timestamptz DEFAULT now())'
            )
            if has_tables:
                await _take_over_first_record(connection, schema)
    return {name for (name,) in await connection.fetch("SELECT name FROM migrations")}


async def _take_over_first_record(connection: Connection, schema: str) -> None:
    """Version 0.1.0 listed its migrations in `public`. One more row there makes it refuse this schema."""
    try:
        taken = await connection.fetch(
            """INSERT INTO migrations SELECT migration_id, applied FROM public._pogo_migration
            WHERE schema_name = $1 AND migration_hash <> 'moved' RETURNING name""",
            schema,
        )
        await connection.execute(
            """INSERT INTO public._pogo_migration (migration_hash, migration_id, schema_name, applied)
            VALUES ('moved', 'own_record', $1, now()) ON CONFLICT DO NOTHING""",
            schema,
        )
    except (asyncpg.InsufficientPrivilegeError, asyncpg.UndefinedTableError):
        taken = []
    if not taken:
        raise ProblemError.of(
            503,
            "unknown_schema",
            f"The schema {schema} holds tables, and no record of their migrations can be read.",
            "If Windvane 0.1.0 made them, grant this role SELECT and INSERT on public._pogo_migration for "
            "one start. If not, give Windvane another database. Nothing was changed.",
        )
