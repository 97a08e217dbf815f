"""A prefix that calls share is marked where the model needs that, and written to the cache only once."""

import asyncio
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.gateway.test_images import ANY_REPLY
from tests.support.upstream import completion
from windvane.chassis.messages import join_texts
from windvane.gateway.protocols.turns import to_turns
from windvane.gateway.providers import prompt_cache
from windvane_api.generations import Message

DOCUMENT = "A long document. " * 400 + "The end."
EPHEMERAL = {"cache_control": {"type": "ephemeral"}}
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
PRICE = {"input": 3, "output": 15, "cached_input": 0.3, "cache_write": 3.75}


async def ask(gateway, documents, model="m", role="user"):
    """One question about each, in one batch."""
    calls = [
        {
            "id": str(number),
            "model": f"lab/{model}",
            "messages": [{"role": role, "content": document}, {"role": "user", "content": f"Q{number}?"}],
        }
        for number, document in enumerate(documents)
    ]
    reply = await gateway.http.post("/v1/generations/batch", json={"requests": calls})
    return [json.loads(line) for line in reply.content.splitlines()]


class Claude:
    """A marked prefix of 1,000 tokens can be read only once the call that wrote it has ended."""

    def __init__(self):
        self.cached, self.in_flight, self.most_in_flight = set(), 0, 0

    async def __call__(self, request):
        content = (await request.json())["messages"][0]["content"]
        prefix = content[0]["text"] if "cache_control" in content[0] else None
        use = "cache_read_input_tokens" if prefix in self.cached else "cache_creation_input_tokens"
        usage = {"input_tokens": 1500, use: 1000} if prefix else {"input_tokens": 2500}
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        await asyncio.sleep(0.1)
        self.in_flight -= 1
        self.cached.add(prefix)
        return ANY_REPLY | {"usage": usage | {"output_tokens": 10}}


async def test_each_shared_document_is_written_once_and_a_lone_one_never(start, provider):
    provider.script = [claude := Claude()]
    gateway = await start(protocol="anthropic", models={"m": {"price": PRICE}})
    outcomes = await ask(gateway, [DOCUMENT, f"Other. {DOCUMENT}"] * 10 + [f"Lone. {DOCUMENT}"])
    usages = [each["generation"]["usage"] for each in outcomes]
    counts = [
        sum(each.get(name, 0) for each in usages) for name in ("cache_write_tokens", "cached_input_tokens")
    ]
    assert (counts, claude.most_in_flight > 3) == ([2_000, 18_000], True)
    usd = (2_000 * 3.75 + 18_000 * 0.3 + (20 * 1_500 + 2_500) * 3 + 21 * 10 * 15) / 1e6
    assert sum(each["generation"]["cost_usd"] for each in outcomes) == pytest.approx(usd)


@pytest.mark.parametrize(
    ("protocol", "model", "mark"),
    [
        ("anthropic", "m", EPHEMERAL),
        ("openai", "anthropic/claude-sonnet-4.5", EPHEMERAL),
        ("openai", "gpt-5.6-sol", BREAKPOINT),
        ("openai_responses", "gpt-6", BREAKPOINT),
        ("bedrock", "amazon.nova-pro-v1:0", {"cachePoint": {"type": "default"}}),
        ("bedrock", "meta.llama3", None),
        ("openai", "gpt-5.5", None),
        ("azure", "gpt-35-turbo", None),
    ],
)
async def test_the_mark_cuts_the_text_and_leaves_it_the_same(start, provider, protocol, model, mark):
    provider.script = [(400, {})]
    await ask(await start(protocol=protocol, api_key_env="KEY", env={"KEY": "k"}), [DOCUMENT] * 2, model)
    body = provider.seen[0].body
    (turn,) = body.get("messages") or body["input"]
    parts = [{"text": turn["content"]}] if isinstance(turn["content"], str) else turn["content"]
    assert "".join(part.get("text", "") for part in parts) == f"{DOCUMENT}\n\nQ0?"
    if mark:
        assert (parts[0]["text"], mark.items() <= parts[-2].items()) == (DOCUMENT, True)
    else:
        assert len(parts) == 1


async def test_a_long_system_prompt_is_marked_unless_that_is_turned_off(start, provider):
    provider.script = [ANY_REPLY]
    await ask(await start(protocol="anthropic"), [DOCUMENT] * 2, role="system")
    await ask(await start(protocol="anthropic", prompt_cache=False), [DOCUMENT] * 2, role="system")
    marked = [{"type": "text", "text": DOCUMENT} | EPHEMERAL]
    assert [each.body["system"] for each in provider.seen] == [marked, marked, DOCUMENT, DOCUMENT]


@pytest.mark.parametrize("refusal", [(400, "content: not a string"), (403, "did not allow prompt caching")])
async def test_a_server_that_refuses_the_mark_is_asked_without_it(start, provider, refusal):
    provider.script = [(refusal[0], {"message": refusal[1]}), completion("Yes")]
    outcomes = await ask(await start(), [DOCUMENT] * 4, "claude")
    assert all("generation" in each for each in outcomes)
    assert ["cache_control" in str(each.body) for each in provider.seen] == [True] + [False] * 4


async def test_neither_failures_nor_a_slow_first_call_hold_the_rest_back(start, provider, monkeypatch):
    gateway, all_here = await start(), asyncio.Barrier(4)

    async def together(_):
        async with asyncio.timeout(20):
            await all_here.wait()
        return completion("Yes")

    provider.script = [(400, {}), (400, {}), together]
    assert sum("generation" in each for each in await ask(gateway, [DOCUMENT] * 6)) == 4
    monkeypatch.setattr(prompt_cache, "_MAX_WAIT_S", 0.05)
    assert all(each["generation"]["attempts"] == 1 for each in await ask(gateway, [f"2 {DOCUMENT}"] * 4))


async def test_openais_counts_are_priced_and_passed_on(start, provider):
    details = {"cached_tokens": 60, "cache_write_tokens": 30}
    provider.script = [reply := completion("Yes")]
    reply["usage"]["prompt_tokens_details"] = details
    gateway = await start(models={"m": {"price": PRICE}})
    body = {"model": "lab/m", "messages": [{"role": "user", "content": "Hi"}]}
    answer = (await gateway.http.post("/v1/chat/completions", json=body)).json()
    assert answer["usage"]["prompt_tokens_details"] == details
    assert answer["cost_usd"] == pytest.approx((10 * 3 + 60 * 0.3 + 30 * 3.75 + 10 * 15) / 1e6)


@given(st.lists(st.tuples(st.text("a \n", max_size=3), st.booleans()), min_size=1))
def test_marks_never_change_the_text(messages):
    (turn,) = to_turns((Message(role="user", content=text), marked) for text, marked in messages)
    assert "".join(block.text for block in turn.blocks) == join_texts(text for text, _ in messages)
    assert all(block.text.strip() for block in turn.blocks[1:])
