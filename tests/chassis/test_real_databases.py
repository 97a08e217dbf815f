"""PostgreSQL as platforms hand it out: behind PgBouncer, with a modest role, frozen or full."""

import asyncio
import os
import signal
from contextlib import asynccontextmanager
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import asyncpg
import psutil
import pytest

from tests.support.programs import program
from tests.support.runs import CENT_A_CALL, HeldReplies, Runs, right_answer, study
from tests.support.waiting import eventually
from tests.teams.conftest import services
from windvane.chassis.database_url import connect_arguments
from windvane.chassis.server import listen
from windvane.cli.hosting import ALL_SERVICES
from windvane.local.postgres import _AS_NOBODY, EmbeddedPostgres
from windvane_api.problems import ProblemError


@pytest.fixture
def start(serve, upstream, tmp_path):
    upstream.reply = right_answer
    config = upstream.providers_file(tmp_path, models={"m": CENT_A_CALL})

    async def start(url):
        return Runs(await serve(*services(ALL_SERVICES), WINDVANE_DATABASE_URL=url, WINDVANE_CONFIG=config))

    return start


@pytest.fixture
async def sql(database_url):
    connection = await asyncpg.connect(database_url)
    yield connection
    await connection.close()


@asynccontextmanager
async def pgbouncer(database_url, folder, mode):
    """With its defaults, such as 20 connections to the server."""
    with listen("127.0.0.1", 0) as free:
        port = free.getsockname()[1]
    server = urlsplit(database_url)
    (sockets,) = parse_qs(server.query)["host"]
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\npooled = host={sockets} dbname={server.path[1:]} user=windvane\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        f"pool_mode = {mode}\n"
    )
    # It refuses to run as root, and must still reach the server's private socket.
    command = [
        *(_AS_NOBODY if os.geteuid() == 0 else ()),
        program("pgbouncer"),
        "-q",
        folder / "pgbouncer.ini",
    ]
    process = await asyncio.create_subprocess_exec(*command)
    try:
        yield f"postgresql://windvane@127.0.0.1:{port}/pooled"
    finally:
        process.kill()
        await process.wait()


async def test_a_study_finishes_behind_pgbouncer_in_session_mode(start, database_url, tmp_path):
    async with pgbouncer(database_url, tmp_path, "session") as url:
        runs = await start(f"{url}?channel_binding=require&connect_timeout=10&keepalives=1")
        started = [await runs.submit(study(40)) for _ in range(6)]
        for run_id in started:
            assert (await runs.stopped(run_id))["progress"]["answered"] == 40


async def test_transaction_mode_is_refused_with_its_cause(start, database_url, tmp_path, sql):
    async with pgbouncer(database_url, tmp_path, "transaction") as url:
        for _ in range(2):  # The second start meets the server connections that the first has left.
            with pytest.raises(ProblemError, match=r"transaction mode.*pool_mode = session"):
                await start(url)
    assert await sql.fetchval("SELECT to_regnamespace('gateway')") is None


async def test_a_role_needs_nothing_outside_its_two_schemas(start, database_url, sql):
    role = f"tenant_{uuid4().hex}"
    await sql.execute(f"CREATE ROLE {role} LOGIN; REVOKE ALL ON SCHEMA public FROM PUBLIC")
    await sql.execute(f"REVOKE TEMPORARY ON DATABASE {urlsplit(database_url).path[1:]} FROM PUBLIC")
    url = database_url.replace("//windvane@", f"//{role}@")

    with pytest.raises(ProblemError, match=f"CREATE SCHEMA gateway AUTHORIZATION {role};"):
        await start(url)
    await sql.execute(f"CREATE SCHEMA gateway AUTHORIZATION {role}; CREATE SCHEMA runs AUTHORIZATION {role}")
    runs = await start(url)

    assert await runs.accuracy((await runs.finish(study()))["id"]) == 1
    assert (await runs.http.get("/readyz")).status_code == 200


async def test_a_frozen_server_gives_a_503_and_the_run_waits(start, upstream, tmp_path):
    server = EmbeddedPostgres(tmp_path / "postgres")
    with server.in_use():
        runs = await start(server.url)
        upstream.reply = held = HeldReplies(free=2)
        run_id = await runs.submit(study(6))
        await eventually(lambda: held.waiting == 4)
        parent = (tmp_path / "postgres/data/postmaster.pid").read_text().split()[0]
        os.kill(int(parent), signal.SIGSTOP)
        children = [child.pid for child in psutil.Process(int(parent)).children()]
        try:
            for child in children:
                os.kill(int(child), signal.SIGSTOP)
            held.release.set()
            replies = await asyncio.gather(*map(runs.http.get, ["/readyz", *["/v1/runs"] * 12]))
            replies.append(await runs.http.post("/v1/runs", json=study()))
            alive = await runs.http.get("/healthz")
        finally:
            for pid in (parent, *children):
                os.kill(int(pid), signal.SIGCONT)

        assert {(each.status_code, "does not answer" in each.text) for each in replies} == {(503, True)}
        assert alive.status_code == 200

        async def is_ready():
            return all([(await runs.http.get(path)).is_success for path in ("/readyz", "/v1/runs")])

        await eventually(is_ready)
        run = await runs.stopped(run_id)
        assert (run["status"], run["progress"]["answered"], len(upstream.calls)) == ("succeeded", 6, 6)


async def test_a_full_disk_gives_a_503_and_the_run_waits(start, upstream, database_url, sql):
    runs = await start(database_url)
    upstream.reply = held = HeldReplies()
    run_id = await runs.submit(study(3))
    await eventually(lambda: held.waiting == 3)
    await sql.execute(
        """CREATE SEQUENCE public.refusals;
        CREATE FUNCTION public.no_space() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN PERFORM nextval('public.refusals'); RAISE disk_full; END $$;
        CREATE TRIGGER a BEFORE INSERT ON runs.responses EXECUTE FUNCTION public.no_space();
        CREATE TRIGGER a BEFORE INSERT ON runs.runs EXECUTE FUNCTION public.no_space();
        CREATE TRIGGER a BEFORE DELETE ON runs.migrations EXECUTE FUNCTION public.no_space()"""
    )
    held.release.set()
    await eventually(lambda: sql.fetchval("SELECT last_value > 1 FROM public.refusals"))

    for reply in [await runs.http.get("/readyz"), await runs.http.post("/v1/runs", json=study())]:
        assert (reply.status_code, reply.json()["cause"]) == (503, "The database's disk is full.")
    await sql.execute("DROP FUNCTION public.no_space CASCADE")
    assert ((await runs.stopped(run_id))["status"], len(upstream.calls)) == ("succeeded", 3)


def test_libpq_parameters_do_not_reach_the_server():
    url = "postgres://me:p%40ss@db.test/app?sslmode=require&channel_binding=require&connect_timeout=7"

    assert connect_arguments(url) == {"dsn": "postgres://me:p%40ss@db.test/app?sslmode=require", "timeout": 7}
    assert connect_arguments("postgres://db.test/app?sslrootcert=system")["ssl"].check_hostname
