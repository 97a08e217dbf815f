"""Stated limits are never passed. `tests.benchmarks.gateway_limits` measures how fully they are used."""

import asyncio
import socket
import time

import pytest

from tests.support.upstream import completion
from tests.support.waiting import eventually
from windvane.chassis.keepalive import keepalive_socket
from windvane.gateway.limits import bytes_in_flight
from windvane.gateway.limits.concurrency import fair_share
from windvane.gateway.metrics import watched
from windvane.gateway.store import Share, Store


class Meter:
    """A provider's step that notes when calls arrive, and how many overlap."""

    def __init__(self, provider, latency_s=0):
        provider.script = [self]
        self.open = asyncio.Event()
        self.open.set()
        self.times = []
        self.busy = self.most_busy = 0
        self._latency_s = latency_s

    async def __call__(self, _):
        self.times.append(time.monotonic())
        self.busy += 1
        self.most_busy = max(self.most_busy, self.busy)
        await asyncio.sleep(self._latency_s)
        await self.open.wait()
        self.busy -= 1
        return completion("Hello.")


async def all_answered(replicas, count, **fields):
    batches = await asyncio.gather(*(replica.batch(count, **fields) for replica in replicas))
    return all("generation" in outcome for batch in batches for outcome in batch)


@pytest.mark.parametrize(
    "entry",
    [
        pytest.param({"limits": {"requests_per_minute": 3000}}, id="requests of a provider"),
        pytest.param({"models": {"m": {"limits": {"requests_per_minute": 3000}}}}, id="requests of a model"),
        pytest.param({"limits": {"tokens_per_minute": 3000 * 110}}, id="tokens"),
    ],
)
async def test_replicas_share_one_rate(start, provider, entry):
    meter = Meter(provider, latency_s=0.05)
    replicas = [await start(**entry) for _ in range(3)]
    began = time.monotonic()
    assert await all_answered(replicas, 40, params={"max_tokens": 110})
    assert all(count <= 50 * (1 + at - began) for count, at in enumerate(meter.times, 1))


async def test_a_pause_that_one_replica_is_told_holds_for_the_others(start, provider):
    first, second = await start(max_attempts=1), await start(max_attempts=1)
    provider.script = [(429, {}, {"retry-after": "7200"})]
    for gateway, sent in ((first, 3), (second, 4)):
        for _ in range(5):
            assert (await gateway.generate())["code"] == "upstream_rate_limited"
        assert len(provider.seen) == sent  # The second learns of it with its own first 429.


async def test_a_rate_is_learnt_alone_while_the_database_is_away(start, provider, monkeypatch):
    async def away(*_):
        raise ConnectionRefusedError

    monkeypatch.setattr(Store, "change_learnt_rate", away)
    provider.script = [(429, {})] * 3 + [completion("Hello.")]
    assert await all_answered([await start()], 5)


async def test_long_prompts_in_flight_are_bounded_by_their_bytes(start, provider, monkeypatch):
    monkeypatch.setattr(bytes_in_flight, "_MOST_BYTES", 100_000)
    meter = Meter(provider)
    meter.open.clear()
    gateway = await start(prompt_cache=False)
    long = [{"role": "user", "content": "x" * 30_000}]
    pending = asyncio.ensure_future(all_answered([gateway], 8, messages=long))
    await eventually(lambda: meter.busy == 3)
    short = asyncio.ensure_future(gateway.generate(model="lab/other"))
    await eventually(lambda: meter.busy == 4)
    await asyncio.sleep(0.1)
    assert meter.most_busy == 4
    meter.open.set()
    assert (await pending, (await short)["text"]) == (True, "Hello.")


async def test_tokens_are_reserved_before_the_call_and_settled_after(start, provider):
    meter = Meter(provider)
    meter.open.clear()
    gateway = await start(limits={"tokens_per_minute": 60_000})
    # At 1,000 tokens a second, each reservation blocks the next call for over two hours.
    pending = asyncio.ensure_future(all_answered([gateway], 4, params={"max_tokens": 10_000_000}))
    await eventually(lambda: meter.busy)
    await asyncio.sleep(0.2)
    assert meter.most_busy == 1
    meter.open.set()
    assert await pending


@pytest.mark.parametrize("limit", [1, 7])
async def test_replicas_share_one_concurrency(start, provider, limit):
    meter = Meter(provider, latency_s=0.02)
    meter.open.clear()
    replicas = [await start(limits={"concurrency": limit}) for _ in range(3)]
    pending = asyncio.ensure_future(all_answered(replicas, 10 * limit))
    await eventually(lambda: meter.busy == limit)
    meter.open.set()
    assert await pending
    assert meter.most_busy == limit


@pytest.mark.parametrize(
    ("limit", "others_want", "turn", "expected"),
    [
        (64, [], 0, 64),
        (64, [64], 1, 32),
        (64, [4, 0], 0, 60),
        (64, [4, 64], 0, 30),
        (1, [1], 0, 1),
        (1, [1], 1, 0),
    ],
)
def test_slots_are_divided_evenly(limit, others_want, turn, expected):
    assert fair_share(limit, [Share(wanted, 0) for wanted in others_want], turn) == expected


async def test_a_call_that_waits_for_one_limit_takes_none_of_the_others(start, provider):
    gateway = await start(
        limits={"concurrency": 1, "requests_per_minute": 6000},
        models={"slow": {"limits": {"requests_per_minute": 0.01}}},
    )
    await gateway.generate(model="lab/slow")
    stuck = asyncio.ensure_future(gateway.batch(1000, model="lab/slow"))
    assert await all_answered([gateway], 10)
    assert len(provider.seen) == 11
    stuck.cancel()


async def test_small_calls_do_not_starve_a_large_one_of_tokens(start, provider):
    gateway = await start(limits={"tokens_per_minute": 60 * 2000})
    small = asyncio.ensure_future(gateway.batch(1000, params={"max_tokens": 100}))
    await eventually(lambda: provider.seen)
    assert "text" in await gateway.generate(model="lab/large", params={"max_tokens": 3_000})
    assert len(provider.seen) < 500
    small.cancel()


async def test_a_full_queue_says_when_to_come_back(start, provider):
    meter = Meter(provider)
    meter.open.clear()
    gateway = await start(limits={"concurrency": 1}, max_waiting=2)
    first = asyncio.ensure_future(gateway.post())
    await eventually(lambda: meter.busy)
    others = [asyncio.ensure_future(gateway.post()) for _ in range(3)]
    refused = await next(asyncio.as_completed(others))
    assert (refused.status_code, refused.headers["retry-after"], refused.json()["code"]) == (
        429,
        "1",
        "queue_full",
    )
    meter.open.set()
    assert sorted(reply.status_code for reply in await asyncio.gather(first, *others)) == [200, 200, 200, 429]


@pytest.mark.parametrize("small_model", ["lab/m", "lab/other"])
async def test_a_small_batch_is_not_left_behind_a_large_one(start, provider, small_model):
    Meter(provider, latency_s=0.05)
    gateway = await start(limits={"concurrency": 1})
    large = asyncio.ensure_future(gateway.batch(1000))
    await eventually(lambda: provider.seen)
    assert await all_answered([gateway], 3, model=small_model)
    assert len(provider.seen) < 500
    large.cancel()


async def test_batches_of_one_group_go_in_order_and_share_one_turn(start, provider):
    (meter := Meter(provider)).open.clear()
    gateway = await start(limits={"concurrency": 1})
    sent = []
    for name, group in [("a", "run"), ("b", "run"), ("c", None)]:
        call = {"model": "lab/m", "messages": [{"role": "user", "content": name}]}
        batch = {"requests": [call | {"id": str(n)} for n in range(4)], "group": group}
        sent.append(asyncio.ensure_future(gateway.http.post("/v1/generations/batch", json=batch)))
        await eventually(lambda: sum(each.scheduler.waiting for each in watched) == 4 * len(sent) - 1)
        await eventually(lambda: provider.seen)
    meter.open.set()
    await asyncio.gather(*sent)
    assert "".join(each.body["messages"][0]["content"] for each in provider.seen) == "aacacacbcbbb"


async def test_calls_queue_outside_the_pool_of_connections(start, provider):
    meter = Meter(provider)
    meter.open.clear()
    gateway = await start(limits={"concurrency": 150})
    pending = asyncio.ensure_future(all_answered([gateway], 300))
    await eventually(lambda: meter.busy == 150)
    meter.open.set()
    assert (await pending, meter.most_busy) == (True, 150)


def test_silent_connections_are_kept_alive():
    with keepalive_socket((socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.0.1", 0)), 15) as probing:
        assert probing.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)
