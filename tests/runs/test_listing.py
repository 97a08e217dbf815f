"""The list of runs, its filters, and query parameters that no route takes."""

import pytest

from tests.support.runs import study
from windvane_api import AsyncClient


async def test_runs_are_filtered_by_status_name_and_tags(runs):
    tagged = await runs.finish(study(1, name="a", tags={"commit": "abc:1", "team": "x"}))
    other = await runs.finish(study(1, name="b", tags={"team": "x"}))
    paused = await runs.finish(study(9, name="a", budget_usd=0.01))

    async with AsyncClient(str(runs.http.base_url)) as client:

        async def found(**filters):
            return [run.id async for run in client.runs(**filters)]

        assert await found(status="failed") == []
        assert await found(status="paused") == [paused["id"]]
        assert await found(status="succeeded", name="a") == [tagged["id"]]
        assert await found(tags={"team": "x"}) == [other["id"], tagged["id"]]
        assert await found(tags={"team": "x", "commit": "abc:1"}) == [tagged["id"]]
    assert tagged["tags"] == {"commit": "abc:1", "team": "x"}


@pytest.mark.parametrize(
    ("address", "said"),
    [
        ("/v1/runs?state=failed", "Use name, status, tag, team, limit, cursor"),
        ("/v1/runs?status=broken", "succeeded"),
        ("/v1/runs?status=failed&status=paused", "Give it once"),
        ("/v1/runs?tag=commit", "KEY:VALUE"),
        ("/v1/runs?backend=x", "no query parameter 'backend'"),
        ("/v1/runs/run_1?id=2", "takes none"),
        ("/v1/models?x", "no query parameter 'x'"),
    ],
)
async def test_a_query_that_would_be_ignored_is_refused(runs, address, said):
    reply = await runs.http.get(address)
    assert reply.status_code == 400
    assert said in reply.text
