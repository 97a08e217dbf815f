"""A key is paid for once, whoever asks and whatever dies."""

import asyncio
import json

import asyncpg
import pytest

from tests.gateway.conftest import HELLO
from tests.support.processes import Process, environment
from tests.support.upstream import completion
from tests.support.waiting import eventually


@pytest.fixture
def release(provider):
    """The provider answers once this is set."""
    released = asyncio.Event()

    async def answer(_):
        number = len(provider.seen)
        await released.wait()
        return completion(f"Answer {number}")

    provider.script = [answer]
    return released


@pytest.fixture
async def database(database_url):
    connection = await asyncpg.connect(database_url, server_settings={"search_path": "gateway"})
    yield connection
    await connection.close()


@pytest.fixture
async def process(providers_file, database_url, tmp_path):
    config = providers_file(limits={"concurrency": 1})
    gateway = Process(
        "gateway", tmp_path, environment(WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config)
    )
    yield await gateway.start()
    gateway.kill()


async def test_a_key_gives_one_call_across_replicas(start, provider, release):
    replicas = [await start(), await start()]
    pending = asyncio.gather(*(replica.generate("k") for replica in replicas * 3))
    await eventually(lambda: provider.seen)
    for replica in replicas:
        assert (await replica.generate("k", seed=1))["status"] == 422
    release.set()
    generations = await pending
    assert generations == [generations[0]] * 6
    assert await replicas[1].generate("k") == generations[0]
    assert (await replicas[0].generate("k", seed=1))["code"] == "idempotency_key_reused"
    assert len(provider.seen) == 1


async def test_a_key_means_the_same_in_a_batch_and_alone(start, provider):
    gateway = await start()
    outcomes = await gateway.batch(50, keys="run:", params={"extra": {"a": 1, "b": 2}})
    alone = await gateway.generate("run:" + outcomes[0]["id"], params={"extra": {"b": 2, "a": 1}})
    assert (alone, len(provider.seen)) == (outcomes[0]["generation"], 50)


async def test_nothing_is_kept_without_a_key_or_of_a_failure(start, provider, release, database):
    release.set()
    gateway = await start()
    assert [(await gateway.generate())["text"] for _ in range(2)] == ["Answer 1", "Answer 2"]
    assert await database.fetchval("SELECT count(*) FROM generations") == 0
    provider.script.insert(0, (400, {}))
    assert (await gateway.generate("k"))["code"] == "upstream_rejected"
    assert (await (await start()).generate("k"))["text"] == "Answer 4"


async def test_awkward_text_is_stored_and_replayed(start, provider):
    body = json.dumps(completion("a\0b \ud83d c") | {"timings": float("nan")})
    provider.script = [(200, body.encode())]
    first, second = await start(), await start()
    assert (await first.generate("k"))["text"] == (await second.generate("k"))["text"] == "a\0b \ufffd c"
    assert len(provider.seen) == 1


@pytest.mark.parametrize("in_batch", [False, True])
async def test_a_caller_that_leaves_pays_only_for_what_has_started(
    start, provider, release, database, in_batch
):
    gateway = await start(limits={"concurrency": 2})
    if in_batch:
        pending = asyncio.ensure_future(gateway.batch(6, keys="k"))
    else:
        pending = asyncio.gather(*(gateway.generate(f"k{n}") for n in range(6)))

    async def claims_are(count):
        return await database.fetchval("SELECT count(*) FROM generations") == count

    await eventually(lambda: claims_are(6))
    await eventually(lambda: len(provider.seen) == 2)
    pending.cancel()
    await asyncio.gather(pending, return_exceptions=True)
    await eventually(lambda: claims_are(2))
    release.set()
    outcomes = await gateway.batch(6, keys="k")
    assert (len(provider.seen), sum("generation" in outcome for outcome in outcomes)) == (6, 6)


async def test_records_expire_and_can_be_erased(start, provider, database):
    gateway = await start()
    for key in ("old", "swept", "run_1:a", "run_1:b", "run_10:a", "run%1:a"):
        await gateway.generate(key)
    await database.execute("UPDATE generations SET created_at = now() - interval '8 days' WHERE key !~ 'run'")
    assert (await gateway.generate("old", seed=1))["text"] == "Hello."
    assert (await gateway.http.delete("/v1/idempotency-keys", params={"prefix": "run_1:"})).status_code == 204
    await start()

    async def only_the_rest_is_left():
        return {row[0] for row in await database.fetch("SELECT key FROM generations")} == {
            "old",
            "run_10:a",
            "run%1:a",
        }

    await eventually(only_the_rest_is_left)


async def test_an_answer_outlasts_a_database_that_is_down(start, provider, release, database):
    gateway = await start()
    pending = asyncio.ensure_future(gateway.generate("k"))
    await eventually(lambda: provider.seen)
    await database.execute("ALTER TABLE generations RENAME TO hidden")
    release.set()
    generation = await pending
    assert (await gateway.generate("other"))["code"] == "database_unavailable"
    await database.execute("ALTER TABLE hidden RENAME TO generations")
    assert (await (await start()).generate("k"), len(provider.seen)) == (generation, 1)


async def test_a_killed_replica_gives_up_its_claim_and_its_share(process, start, provider, release, database):
    gateway = await start(limits={"concurrency": 1})
    doomed = asyncio.ensure_future(gateway.post("k", url=process.url))
    await eventually(lambda: provider.seen)
    process.kill()
    await asyncio.gather(doomed, return_exceptions=True)
    release.set()
    # Ten seconds pass. The living replica's next heartbeat renews its own row.
    await database.execute("UPDATE replicas SET seen_at = seen_at - interval '10 seconds'")
    assert (await gateway.generate("k"))["text"] == "Answer 2"


async def test_a_stopping_replica_finishes_and_hands_back(process, start, provider, release, database):
    gateway = await start(limits={"concurrency": 1})
    first = asyncio.ensure_future(gateway.generate("sent", url=process.url))
    await eventually(lambda: provider.seen)
    second = asyncio.ensure_future(gateway.generate("waiting", url=process.url))
    await eventually(lambda: database.fetchval("SELECT count(*) = 2 FROM generations"))
    stopping = asyncio.ensure_future(process.terminate())
    assert ((await second)["status"], (await second)["retry_after_s"]) == (503, 1)
    release.set()
    assert await stopping == 0
    assert await gateway.generate("sent") == await first
    assert (await gateway.generate("waiting"))["text"] == "Answer 2"


async def test_a_batch_can_collect_what_was_paid_for_and_call_nothing(start, provider, release):
    gateway, other = await start(), await start()
    paying = asyncio.ensure_future(gateway.batch(1, keys="k"))
    await eventually(lambda: provider.seen)

    calls = [{"id": n, "idempotency_key": f"k{n}", "model": "lab/m", "messages": HELLO} for n in "01"]
    body = {"requests": calls, "replay_only": True}
    async with other.http.stream("POST", "/v1/generations/batch", json=body) as reply:
        lines = reply.aiter_lines()
        absent = json.loads(await anext(lines))
        release.set()
        collected = [json.loads(line) async for line in lines]

    assert (absent["id"], absent["problem"]["code"]) == ("1", "not_stored")
    assert (collected, len(provider.seen)) == (await paying, 1)


async def test_a_batch_with_one_id_twice_is_refused(start, provider):
    (problem,) = await (await start()).batch(2, id="same")
    assert (problem["status"], provider.seen) == (400, [])
    assert "'same' is used 2 times" in problem["detail"]
