"""A run that is deleted while it is being read."""

import pytest

from tests.support.runs import number_in, right_answer, study
from windvane.runs.store import responses
from windvane_api import AsyncClient, ProblemError


@pytest.fixture
def delete_midway(runs, monkeypatch):
    """Deletes the run once the store has given the first small page of it."""

    def arrange(run_id, reader):
        read = getattr(responses, reader)

        async def pages(db, run, *arguments):
            async for page in read(db, run, *arguments):
                yield page
                if run.id == run_id:
                    await runs.http.delete(f"/v1/runs/{run_id}")

        monkeypatch.setattr(responses, "WINDOW", 4)
        monkeypatch.setattr(responses, reader, pages)

    return arrange


@pytest.mark.parametrize("format", ["jsonl", "csv"])
async def test_an_export_is_whole_or_fails(runs, delete_midway, format):
    run = await runs.finish(study(20))
    delete_midway(run["id"], "pages")

    async with AsyncClient(str(runs.http.base_url)) as client:
        with pytest.raises(ProblemError, match="There is no run"):
            [piece async for piece in client.export(run["id"], format)]


@pytest.mark.parametrize("path", ["result", "report", "export?format=junit", "comparison?baseline_run={}"])
async def test_a_result_of_part_of_a_run_is_never_given(runs, delete_midway, sql, path):
    earlier, run = await runs.finish(study(20)), await runs.finish(study(20))
    await sql.execute("UPDATE runs SET revision = revision + 1")
    delete_midway(run["id"], "lines_to_score")

    assert (await runs.http.get(f"/v1/runs/{run['id']}/{path.format(earlier['id'])}")).status_code == 404


async def test_a_gate_does_not_pass_on_part_of_its_baseline(runs, delete_midway, upstream):
    earlier = await runs.finish(study(20))
    upstream.reply = lambda body: right_answer(body) if number_in(body) < 4 else "7"
    delete_midway(earlier["id"], "lines_to_score")
    rules = [{"metric": "accuracy", "max_regression": 0.1, "decide_by": "value"}]

    run = await runs.finish(study(20, analysis={"baseline_run": earlier["id"], "rules": rules}))

    assert run["gate_verdict"] == "inconclusive"
