import os
import signal
import stat

import asyncpg
import pytest

from tests.support.waiting import eventually
from windvane.chassis.database import CONNECTION_ERRORS
from windvane.local import postgres
from windvane.local.postgres import embedded_postgres
from windvane_api.problems import ProblemError


async def ask(url, sql):
    try:
        connection = await asyncpg.connect(url)
    except CONNECTION_ERRORS:
        return None
    try:
        return await connection.fetchval(sql)
    finally:
        await connection.close()


@pytest.mark.parametrize("name", ["h", "a long name, with a comma " * 5], ids=["short", "long"])
async def test_users_share_one_server_and_its_data_outlives_it(tmp_path_factory, name):
    private = tmp_path_factory.mktemp("p")
    async with embedded_postgres(private / name) as url:
        async with embedded_postgres(private / name) as second:
            await ask(second, "CREATE TABLE kept AS SELECT 7 AS n")
        assert await ask(url, "SELECT n FROM kept") == 7
    assert await ask(url, "SELECT 1") is None
    async with embedded_postgres(private / name) as url:
        assert await ask(url, "SELECT n FROM kept") == 7
    assert stat.S_IMODE(private.stat().st_mode) == 0o700


async def test_a_server_that_dies_is_started_again(tmp_path):
    async with embedded_postgres(tmp_path) as url:
        started = await ask(url, "SELECT pg_postmaster_start_time()")
        os.kill(int((tmp_path / "postgres/data/postmaster.pid").read_text().split()[0]), signal.SIGKILL)
        assert await eventually(lambda: ask(url, f"SELECT pg_postmaster_start_time() > '{started}'"))


async def test_the_wheel_serves_where_nothing_is_installed(tmp_path, monkeypatch):
    monkeypatch.setattr(postgres, "_USUAL_FOLDERS", ())
    monkeypatch.setattr(postgres.shutil, "which", lambda _: None)
    async with embedded_postgres(tmp_path) as url:
        assert "pixeltable" in await ask(url, "SELECT setting FROM pg_config WHERE name = 'BINDIR'")


async def test_data_of_a_missing_version_is_left_alone(tmp_path):
    (tmp_path / "postgres/data").mkdir(parents=True)
    (tmp_path / "postgres/data/PG_VERSION").write_text("99\n")
    with pytest.raises(ProblemError, match="need PostgreSQL 99"):
        async with embedded_postgres(tmp_path):
            pass
    assert (tmp_path / "postgres/data/PG_VERSION").exists()
