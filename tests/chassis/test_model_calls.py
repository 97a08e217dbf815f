import socket

import pytest

from windvane.chassis import callers
from windvane.chassis.model_calls import add_spend, ask_model
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane_api.generations import Call, Message, Params, Spend, Usage
from windvane_api.problems import ProblemError

CALL = Call(messages=[Message(role="user", content="Hello?")])


@pytest.fixture
async def absent_gateway(tmp_path):
    """At a port that we hold, and do not listen on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        settings = Settings(home=tmp_path, gateway_url=f"http://127.0.0.1:{held.getsockname()[1]}")
        async with ServiceClient(settings, "gateway") as gateway:
            yield gateway


async def test_a_gateway_that_is_away_is_counted_as_failed_calls(absent_gateway):
    callers.current.set(callers.OPERATOR)
    asked = await ask_model(absent_gateway, "lab/m", [CALL, CALL], str, params=Params(), scope=None)
    assert (asked.answers, asked.spend.calls, asked.spend.failed) == ([None, None], 1, 1)
    assert "gateway" in asked.first_failure


async def test_within_a_scope_it_is_raised_for_the_caller_to_try_again(absent_gateway):
    callers.current.set(callers.OPERATOR)
    with pytest.raises(ProblemError) as raised:
        await ask_model(absent_gateway, "lab/m", [CALL], str, params=Params(), scope="run-1")
    assert raised.value.problem.retryable


def test_spends_add_up():
    priced = Spend(calls=2, failed=1, usage=Usage(input_tokens=10, output_tokens=3), cost_usd=0.5)
    free = Spend(calls=1, failed=0, usage=Usage(input_tokens=5, output_tokens=1))
    assert add_spend(None, free) == free
    assert add_spend(priced, free) == Spend(
        calls=3, failed=1, usage=Usage(input_tokens=15, output_tokens=4), cost_usd=0.5
    )
