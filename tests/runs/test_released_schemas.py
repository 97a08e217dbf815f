"""What every released version stored can be opened by this one."""

from pathlib import Path
from uuid import uuid4

import pytest

import windvane
from tests.runs.dump_schema import BACKLOG, RELEASED, WRONG_ANSWERS
from tests.support.runs import number_in
from tests.support.waiting import eventually
from windvane_api.problems import ProblemError

DUMPS = sorted(RELEASED.glob("*.sql"))


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.stem)
async def test_a_released_database_opens_and_its_runs_go_on(dump, sql, start_runs, upstream):
    await sql.execute(dump.read_text())

    runs = await start_runs()

    ids = {run["name"]: run["id"] for run in (await runs.http.get("/v1/runs")).json()["items"]}
    halfway = await runs.stopped(ids["halfway"])
    assert (halfway["progress"]["answered"], halfway["cost_usd"]) == (4, pytest.approx(0.04))
    assert len(set(map(number_in, upstream.calls))) == len(upstream.calls) == 2
    assert await runs.accuracy(ids["halfway"]) == 1

    assert await runs.accuracy(ids["corrected"]) == pytest.approx(2 / 3)
    await runs.post(ids["corrected"], "rescore")
    await runs.stopped(ids["corrected"])
    assert await runs.accuracy(ids["corrected"]) == pytest.approx(2 / 3)
    corrected = (await runs.responses(ids["corrected"]))[1]
    assert corrected["corrections"][0]["reason"] == "Near enough."
    assert "Adding a thousand" in corrected["messages"][0]["content"]

    assert (await runs.get(ids["credibility"], "result"))["results"][0]["cells"][0]["coded"] == 1
    for run_id in ids.values():
        assert (await runs.http.get(f"/v1/runs/{run_id}/report")).status_code == 200


@pytest.mark.parametrize("dump", sorted(BACKLOG.glob("*.sql")), ids=lambda dump: dump.stem)
async def test_queued_delayed_claimed_and_paused_runs_all_finish(dump, sql, start_runs, upstream):
    await sql.execute(dump.read_text())

    runs = await start_runs()

    ids = {run["name"]: run["id"] for run in (await runs.http.get("/v1/runs")).json()["items"]}
    assert (await runs.get(ids["paused"]))["status"] == "paused"
    await runs.post(ids["paused"], "resume", budget_usd=1)
    for name, trials in {"queued": 3, "delayed": 2, "claimed": 2, "paused": 6}.items():
        run = await runs.stopped(ids[name])
        assert (run["status"], run["progress"]["answered"]) == ("succeeded", trials)
        assert (run["cost_usd"], await runs.accuracy(ids[name])) == (pytest.approx(trials / 100), 1)
    assert len(upstream.calls) == 3 + 2 + 2 + (6 - 2)  # The paused run had two answers.
    await eventually(lambda: sql.fetchval("SELECT count(*) = 0 FROM runs.jobs"))


@pytest.mark.parametrize("dump", sorted(WRONG_ANSWERS.glob("*.sql")), ids=lambda dump: dump.stem)
async def test_one_wrong_answer_agrees_with_itself_across_an_upgrade(dump, sql, start_runs, upstream):
    await sql.execute(dump.read_text())
    upstream.reply = "It is Sydney."

    runs = await start_runs()

    ids = {run["name"]: run["id"] for run in (await runs.http.get("/v1/runs")).json()["items"]}
    await runs.post(ids["paused"], "resume", budget_usd=1)
    await runs.post(ids["failed call"], "resume")
    await runs.post(ids["corrected"], "rescore")
    for name, run_id in ids.items():
        assert (await runs.stopped(run_id))["progress"]["answered"] == 4
        assert (await runs.get(run_id, "result"))["results"][0]["agreement"]["value"] == 1, name


@pytest.mark.parametrize(
    ("stored", "analysis"),
    [
        ("{}", {"checker": "lexical"}),
        ('{"margin":0.1}', {"checker": "lexical", "margin": 0.1}),
        ('{"judge":"lab/judge","checker":"judge"}', {"judge": "lab/judge", "checker": "judge"}),
    ],
)
async def test_a_stored_study_keeps_its_checker(stored, analysis, sql, start_runs):
    await sql.execute((RELEASED / "0.1.0.sql").read_text())
    key, run_id = await sql.fetchrow("SELECT key, id FROM runs.runs WHERE name = 'corrected'")
    study = await sql.fetchval("SELECT study FROM runs.studies WHERE run = $1", key)
    study = study.replace(b'"analysis":{}', f'"analysis":{stored}'.encode())
    study = study.replace(b"Adding", r"\u0000 é \\ \"analysis\":{".encode(), 1)
    await sql.execute("UPDATE runs.studies SET study = $2 WHERE run = $1", key, study)

    migrated = await (await start_runs(workers=0)).get(run_id, "study")

    assert migrated["analysis"] == analysis
    assert migrated["design"]["document"]["pages"][0].startswith('\0 é \\ "analysis":{ a thousand')


async def test_jobs_keep_their_state_as_they_leave_pgqueuer(sql, start_runs):
    await sql.execute((BACKLOG / "0.1.0.sql").read_text())
    await sql.execute(
        """UPDATE runs.pgqueuer SET execute_after = now() + interval '1 hour'
        WHERE entrypoint LIKE '% deliver %';
        UPDATE runs.pgqueuer SET status = 'failed', attempts = 5, headers = '{"reason": "It kept failing."}'
        WHERE entrypoint LIKE '% start';
        GRANT SELECT ON runs.queue_depth TO PUBLIC"""
    )
    before = await sql.fetch(
        "SELECT entrypoint, payload, execute_after, attempts FROM runs.pgqueuer ORDER BY id"
    )

    await start_runs(workers=0)

    carried = (
        "SELECT trim(concat_ws(' ', run_id, kind, topic)), payload, due_at, starts FROM runs.jobs ORDER BY id"
    )
    assert list(map(tuple, await sql.fetch(carried))) == list(map(tuple, before))
    assert list(map(tuple, await sql.fetch("SELECT kind, status, reason FROM runs.jobs ORDER BY id"))) == [
        ("deliver", "queued", None),
        ("ask", "running", None),
        ("ask", "queued", None),
        ("start", "set_aside", "It kept failing."),
    ]
    depth = await sql.fetchrow("SELECT * FROM runs.queue_depth")
    assert dict(depth) == {"waiting": 1, "running": 1, "deferred": 1, "set_aside": 1}
    assert await sql.fetchval("SELECT has_table_privilege('public', 'runs.queue_depth', 'SELECT')")
    for catalog, name in [("pg_class", "relname"), ("pg_type", "typname"), ("pg_proc", "proname")]:
        assert await sql.fetch(f"SELECT {name} FROM {catalog} WHERE {name} LIKE '%pgqueuer%'") == []


async def test_the_first_release_refuses_the_upgraded_database(sql, start_runs):
    """It does so on finding a migration in its own record that it does not know."""
    await sql.execute((RELEASED / "0.1.0.sql").read_text())

    await start_runs(workers=0)

    unknown = "SELECT schema_name FROM public._pogo_migration WHERE migration_id NOT LIKE '%0001%' ORDER BY 1"
    assert [name for (name,) in await sql.fetch(unknown)] == ["gateway", "runs"]


async def test_an_upgrade_by_a_role_that_cannot_read_the_old_record_changes_nothing(
    sql, start_runs, database_url
):
    await sql.execute((RELEASED / "0.1.0.sql").read_text())
    role = f"tenant_{uuid4().hex}"
    await sql.execute(f"CREATE ROLE {role} LOGIN; ALTER SCHEMA gateway OWNER TO {role}")

    with pytest.raises(ProblemError, match="grant this role SELECT and INSERT"):
        await start_runs(
            variables={"WINDVANE_DATABASE_URL": database_url.replace("//windvane@", f"//{role}@")}
        )

    assert len((await (await start_runs(workers=0)).http.get("/v1/runs")).json()["items"]) == 3


def test_every_migration_is_in_a_dump():
    migrations = [path.stem for path in Path(windvane.__file__).parent.rglob("migrations/*.sql")]
    dumped = "".join(dump.read_text() for dump in DUMPS)

    assert migrations
    assert [name for name in migrations if name not in dumped] == [], (
        "Run python -m tests.runs.dump_schema NAME"
    )
