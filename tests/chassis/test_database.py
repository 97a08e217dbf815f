import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

import pytest

from windvane.chassis.database import CONNECTION_ERRORS, Database
from windvane.chassis.settings import Settings
from windvane_api.problems import ProblemError


@pytest.fixture
def migrations(tmp_path):
    add_migration(tmp_path, "0001_notes", "CREATE TABLE notes (n int); INSERT INTO notes VALUES (1);")
    return tmp_path


def add_migration(folder, name, sql):
    (folder / f"{name}.sql").write_text(sql)


async def notes(url, migrations):
    settings = replace(Settings.from_env({"WINDVANE_DATABASE_URL": url}), database_patience_s=0)
    async with Database(settings, "diary", migrations) as database:
        return await database.pool.fetchval("SELECT count(*) FROM notes")


async def test_replicas_that_start_together_migrate_once(database_url, migrations):
    assert await asyncio.gather(*(notes(database_url, migrations) for _ in range(5))) == [1] * 5


async def test_an_older_program_refuses_a_newer_schema(database_url, migrations):
    add_migration(migrations, "0002_more", "INSERT INTO notes VALUES (2);")
    assert await notes(database_url, migrations) == 2
    (migrations / "0002_more.sql").unlink()
    with pytest.raises(ProblemError, match=r"newer Windvane \(migration 0002_more"):
        await notes(database_url, migrations)


@pytest.mark.parametrize("url", ["postgresql://me:secret@/none?host={folder}", "secret"])
async def test_an_unusable_database_is_explained_without_its_password(migrations, url):
    with pytest.raises(ProblemError, match="Check WINDVANE_DATABASE_URL") as refusal:
        await notes(url.format(folder=migrations), migrations)
    assert "secret" not in str(refusal.value)


async def test_a_migration_is_announced_and_not_warned_of(database_url, migrations, caplog):
    with caplog.at_level(logging.INFO, "windvane"):
        await notes(database_url, migrations)
    assert [(each.levelname, each.message) for each in caplog.records] == [("INFO", "Applying 0001_notes")]


async def test_a_process_that_freezes_in_a_transaction_loses_its_locks(database_url, migrations, monkeypatch):
    monkeypatch.setattr("windvane.chassis.database._IDLE_TRANSACTION_S", 1)
    settings = Settings.from_env({"WINDVANE_DATABASE_URL": database_url})
    async with Database(settings, "diary", migrations) as database, database.pool.acquire() as frozen:
        await frozen.execute("BEGIN; UPDATE notes SET n = 100")
        assert await database.pool.fetchval("UPDATE notes SET n = n + 1 RETURNING n", timeout=60) == 2
        with suppress(*CONNECTION_ERRORS):  # The pool may have noticed the end of it already.
            frozen.terminate()
