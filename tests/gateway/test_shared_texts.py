"""A long message travels once in a batch, and the provider gets what it would have got without that."""

import json
from hashlib import blake2b

import msgspec
import pytest

from windvane.chassis.shared_texts import put_back, sharing_texts
from windvane.gateway.calls.replay import hash_request
from windvane_api.generations import BatchCall, BatchRequest, GenerationRequest, Message

DOCUMENT = 'Das "Dokument" für alle. ' * 1000


def call(number, *texts):
    messages = [Message(role="user", content=text) for text in texts]
    return BatchCall(id=str(number), model="lab/m", messages=messages, idempotency_key=f"key {number}")


async def post(gateway, batch):
    return await gateway.http.post("/v1/generations/batch", content=msgspec.json.encode(batch))


async def test_a_shared_text_is_put_back_and_its_call_is_the_same_call(start, provider):
    gateway = await start()
    calls = [call(number, DOCUMENT, f"Question {number}?") for number in range(3)]
    ((stripped, shared),) = sharing_texts(calls)
    batch = BatchRequest(requests=stripped, shared_texts=shared)
    assert msgspec.json.encode(batch).count(b"Dokument") == 1000
    await post(gateway, batch)
    sent = sorted(each.body["messages"][0]["content"] for each in provider.seen)
    assert sent == [f"{DOCUMENT}Question {number}?" for number in range(3)]

    again = await post(gateway, BatchRequest(requests=calls))
    assert all("generation" in json.loads(line) for line in again.content.splitlines())
    assert len(provider.seen) == 3


@pytest.mark.parametrize(
    ("places", "text", "cause"),
    [
        ([[1, 0]], "x", "call 1 has no empty message 0"),
        ([[0, 601]], "x", "call 0 has no empty message 601"),
        ([[0, 600]], "x", "call 0 has no empty message 600"),
        ([[0, 0], [0, 0]], "x", "call 0 has no empty message 0"),
        ([[0, turn] for turn in range(600)], "x" * 200_000, "the limit is 67,108,864 in a call"),
    ],
    ids=["no call", "no message", "not empty", "twice", "too long"],
)
async def test_places_that_do_not_fit_are_refused(start, provider, places, text, cause):
    calls = [call(0, *[""] * 600, "Why?")]
    reply = await post(await start(), {"requests": calls, "shared_texts": [{"text": text, "places": places}]})
    assert (reply.status_code, provider.seen) == (400, [])
    assert cause in reply.json()["detail"]


def test_every_piece_is_a_batch_that_the_gateway_takes():
    document = "x" * 3_000_000
    calls = [call(number, document, f"{number} " * 1000) for number in range(400)]
    received = []
    for stripped, shared in sharing_texts(calls):
        body = msgspec.json.encode(BatchRequest(requests=stripped, shared_texts=shared))
        assert len(body) < 4_000_000
        batch = msgspec.json.decode(body, type=BatchRequest)
        put_back(batch.requests, batch.shared_texts)
        received += batch.requests
    assert len({id(each.messages[0].content) for each in received}) == 1
    assert received[0] == calls[0]
    assert [each.messages[1] for each in received] == [each.messages[1] for each in calls]


@pytest.mark.parametrize(
    "texts", [["Why?"], [DOCUMENT], [DOCUMENT, "Why?"], ["Read.", DOCUMENT, DOCUMENT, "?"]]
)
def test_a_request_s_hash_is_that_of_its_json_as_stored_keys_have_it(texts):
    request = GenerationRequest(model="lab/m", messages=call(0, *texts).messages, seed=1)
    assert hash_request(request) == blake2b(msgspec.json.encode(request), digest_size=16).digest()
