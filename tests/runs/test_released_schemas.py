"""What every released version stored can be opened by this one."""

from pathlib import Path

import pytest

import windvane
from tests.runs.dump_schema import RELEASED
from tests.support.runs import number_in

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


def test_every_migration_is_in_a_dump():
    migrations = [path.stem for path in Path(windvane.__file__).parent.rglob("migrations/*.sql")]
    dumped = "".join(dump.read_text() for dump in DUMPS)

    assert migrations
    assert [name for name in migrations if name not in dumped] == [], "Run python -m tests.runs.dump_schema"
