"""Failures of a provider, over real HTTP."""

import asyncio
import gzip
import time

import pytest
from aiohttp import web

from tests.support.processes import free_port
from tests.support.upstream import completion
from tests.support.waiting import eventually
from windvane.gateway import metrics
from windvane.gateway.calls import retry_policy
from windvane_api import limits

OK = completion("Hello.")


def error(status, headers=None, **fields):
    return status, {"error": {"message": "No.", **fields}}, headers or {}


def hang_up(request):
    request.transport.abort()
    return web.Response()


async def break_off(request):
    reply = web.StreamResponse(headers={"content-length": "1000"})
    await reply.prepare(request)
    await reply.write(b'{"choices": ')
    request.transport.close()
    return reply


def not_http(request):
    request.transport.write(b"Hello?\r\n\r\n")
    request.transport.close()
    return web.Response()


async def test_a_transient_error_is_retried(start, provider):
    gateway = await start()
    for fault in [
        *map(error, (408, 409, 424, 429, 500, 503, 529)),
        (502, b"<html>Bad gateway</html>"),
        error(400, {"x-should-retry": "true"}),
        (200, b'{"choices": [{"mess'),
        (200, b"not gzip", {"content-encoding": "gzip"}),
        {"choices": None},
        {"choices": []},
        {"choices": [{"error": {"code": 502, "message": "Backend lost"}}]},
        hang_up,
        break_off,
        not_http,
    ]:
        provider.script = [fault, OK]
        generation = await gateway.generate()
        assert (generation.get("text"), generation.get("attempts")) == ("Hello.", 2), fault


async def test_a_permanent_error_stops_at_once(start, provider):
    gateway = await start()
    too_large = b" " * (limits.REPLY_BYTES + 1)
    for fault, code in [
        (error(401), "upstream_auth"),
        (error(400, code="context_length_exceeded"), "context_overflow"),
        (error(404), "unknown_model"),
        (error(500, {"x-should-retry": "false"}), "upstream_unavailable"),
        (error(307, {"location": f"{provider.url}/elsewhere"}), "upstream_redirect"),
        ((200, too_large), "reply_too_large"),
        ((200, gzip.compress(too_large), {"content-encoding": "gzip"}), "reply_too_large"),
    ]:
        provider.script, provider.seen = [fault, OK], []
        problem = await gateway.generate()
        assert (problem["status"], problem["code"], problem["retryable"]) == (502, code, False)
        assert len(provider.seen) == 1


async def test_each_wait_follows_its_own_retry_after(start, provider):
    times = []

    def noting(step):
        return lambda _: times.append(time.monotonic()) or step

    steps = [error(429, {"retry-after-ms": "1"}), error(429, {"retry-after": "0.4"}), OK]
    provider.script = list(map(noting, steps))
    assert (await (await start()).generate())["attempts"] == 3
    assert times[2] - times[1] >= 0.4


async def test_the_last_attempt_is_the_one_reported(start, provider):
    provider.script = [error(429), error(400), OK]
    assert (await (await start()).generate())["code"] == "upstream_rejected"
    assert len(provider.seen) == 2


async def test_spent_credit_is_not_a_rate_limit(start, provider):
    provider.script = [error(429, {"retry-after": "1"}, code="insufficient_quota"), OK]
    problem = await (await start()).generate()
    assert (problem["code"], problem["retryable"], len(provider.seen)) == ("quota_exhausted", False, 1)


async def test_the_word_quota_alone_does_not_end_a_call(start, provider):
    provider.script = [error(429, message="You exceeded your current quota of requests per minute."), OK]
    assert (await (await start()).generate())["text"] == "Hello."


async def test_a_rate_limit_inside_a_200_is_no_empty_reply(start, provider):
    provider.script = [completion("") | {"error": {"code": 429, "message": "Slow down"}}]
    problem = await (await start(max_attempts=2)).generate()
    assert (problem["code"], problem["retry_after_s"], len(provider.seen)) == ("upstream_rate_limited", 1, 2)


async def test_a_long_retry_after_is_handed_to_the_caller_and_pauses_the_model(start, provider):
    provider.script = [error(429, {"retry-after": "7200"})]
    gateway = await start()
    waits = [int((await gateway.post()).headers["retry-after"]) for _ in range(4)]
    assert (waits[:3], len(provider.seen)) == ([7200] * 3, 3)
    assert 90 < waits[3] <= 600


async def test_a_retry_does_not_queue_past_the_deadline(start, provider):
    provider.script = [error(500), OK]
    problem = await (await start(deadline_s=1, limits={"requests_per_minute": 0.01})).generate()
    assert (problem["retryable"], len(provider.seen)) == (True, 1)


async def test_white_space_does_not_keep_an_attempt_alive(start, provider):
    async def trickle(request):
        reply = web.StreamResponse()
        await reply.prepare(request)
        while request.transport and not request.transport.is_closing():
            await reply.write(b" ")
            await asyncio.sleep(0.02)
        return reply

    provider.script = [trickle]
    hurried = {"protocol": "openai", "base_url": provider.url, "deadline_s": 0.1, "max_attempts": 1000}
    gateway = await start(timeout_s=0.1, max_attempts=2, others={"hurried": hurried})
    for model in ("lab/m", "hurried/m"):
        problem = await gateway.generate(model=model)
        assert (problem["status"], problem["code"], problem["retryable"]) == (504, "upstream_timeout", True)


async def test_one_prompt_that_breaks_the_server_fails_for_good(start, provider):
    provider.script = [error(500)]
    problem = await (await start()).generate()
    assert (problem["code"], "retry_after_s" in problem, len(provider.seen)) == (
        "upstream_unavailable",
        False,
        6,
    )


async def test_a_server_that_is_down_holds_up_no_other(start):
    off = {"protocol": "openai", "base_url": f"http://127.0.0.1:{free_port()}/v1"}
    gateway = await start(others={"off": off})
    down, up = await asyncio.gather(gateway.generate(model="off/m"), gateway.generate())
    assert (down["code"], down["retry_after_s"], up["text"]) == ("upstream_unavailable", 1, "Hello.")
    assert f"cannot be reached at {off['base_url'].removesuffix('/v1')}" in down["detail"]


@pytest.mark.parametrize("status", [500, 503])
async def test_a_provider_that_is_down_gets_probes_and_no_flood(start, provider, monkeypatch, status):
    monkeypatch.setattr(retry_policy, "_OUTAGE_GRACE_S", 0.2)
    provider.script = [error(status)]
    gateway = await start()
    outcomes = await gateway.batch(500)
    assert {outcome["problem"]["code"] for outcome in outcomes} == {"upstream_unavailable"}
    assert sum("retry_after_s" in outcome["problem"] for outcome in outcomes) >= 490
    assert len(provider.seen) < 250  # Out of the 3,000 attempts that these calls were allowed.

    async def works_again():
        return "text" in await gateway.generate()

    provider.script = [OK]
    await eventually(works_again)
    assert all("generation" in outcome for outcome in await gateway.batch(20))


async def test_a_call_that_waited_while_its_server_went_down_is_deferred(start):
    async def answer_and_stop_listening(_):
        listener.close()
        await eventually(lambda: sum(provider.scheduler.waiting for provider in metrics.watched))
        return web.json_response(completion("Hello."), headers={"Connection": "close"})

    listener = await asyncio.get_running_loop().create_server(
        web.Server(answer_and_stop_listening), "127.0.0.1", 0
    )
    url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}"
    gateway = await start(base_url=url, max_attempts=1, limits={"concurrency": 1})

    first, second = await gateway.batch(2)

    assert (first["generation"]["text"], second["problem"]["retry_after_s"]) == ("Hello.", 1)
