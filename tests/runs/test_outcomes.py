"""How a provider's outcomes reach a run's figures."""

import pytest
from aiohttp import web

from tests.support.runs import error, number_in, right_answer, study
from tests.support.upstream import completion


async def test_a_refusal_is_wrong_and_a_failure_is_left_out_but_paid_for(start_runs, upstream):
    def reply(body):
        attempt = sum(each == body for each in upstream.calls)
        if number_in(body) == 0:
            return error(400, "No.", "cyber_policy")
        if number_in(body) == 1 or attempt == 1:
            return web.json_response(completion("The answer", finish="abort"))
        return right_answer(body)

    runs = await start_runs(lab={"max_attempts": 2})
    upstream.reply = reply
    run = await runs.finish(study(3))
    assert (run["progress"]["failed"], await runs.accuracy(run["id"])) == (1, 0.5)
    assert run["cost_usd"] == pytest.approx(0.04)  # Two attempts each for two questions, at a cent.
