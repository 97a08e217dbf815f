"""The `openai` package as a client of the gateway."""

import openai
import pytest

from tests.support.upstream import completion

ASK = {"model": "lab/m", "messages": [{"role": "user", "content": "Hi"}]}


@pytest.fixture
async def client(start):
    gateway = await start(env={"WINDVANE_API_KEYS": "ours"}, models={"m": {}}, max_attempts=2)
    async with openai.AsyncOpenAI(base_url=f"{gateway.url}/v1", api_key="ours") as client:
        yield client


async def test_a_completion_and_the_list_of_models(client, provider):
    messages = [
        {"role": "developer", "content": "Be brief."},
        {"role": "user", "name": "Ada", "content": [{"type": "text", "text": "Hi"}]},
    ]
    reply = await client.chat.completions.create(
        model="lab/m",
        messages=messages,
        max_completion_tokens=9,
        stop="END",
        n=1,
        seed=None,
        presence_penalty=1,
    )
    assert (reply.choices[0].message.content, reply.choices[0].finish_reason) == ("Hello.", "stop")
    assert reply.usage.total_tokens == 110
    assert provider.seen[0].body == {
        "model": "m",
        "messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Hi"}],
        "max_tokens": 9,
        "stop": ["END"],
        "presence_penalty": 1,
    }
    assert "authorization" not in provider.seen[0].headers
    assert {model.id async for model in client.models.list()} >= {"lab/m", "local/smollm2-135m"}


async def test_a_stream(client, provider):
    provider.script = [completion("One\n\ndata: two", finish="length")]
    stream = await client.chat.completions.create(**ASK, stream=True, stream_options={"include_usage": True})
    text, end, usage = [chunk async for chunk in stream]
    assert (text.choices[0].delta.content, end.choices[0].finish_reason) == ("One\n\ndata: two", "length")
    assert (usage.choices, usage.usage.completion_tokens) == ([], 10)
    provider.script = [completion("Whole")]
    async with client.chat.completions.stream(**ASK) as events:
        assert (await events.get_final_completion()).choices[0].message.content == "Whole"


async def test_what_is_not_supported_gets_a_clear_400(client, provider):
    image = {"type": "image_url", "image_url": {"url": "https://example.com/a.png"}}
    for fields, said in [
        ({"tools": [{"type": "function", "function": {"name": "f"}}]}, "tools: The gateway does not support"),
        ({"n": 2}, "n: The gateway does not support"),
        ({"logprobs": True}, "logprobs: The gateway does not support"),
        ({"messages": [{"role": "user", "content": [image]}]}, "must be inline data"),
        ({"messages": [{"role": "system", "content": [image]}]}, "an image from the system"),
        ({"messages": [{"role": "user", "content": [{"type": "file"}]}]}, "parts of type 'file'"),
        ({"messages": [{"role": "tool", "content": "4"}]}, "the role 'tool'"),
        ({"messages": [{"role": "assistant", "tool_calls": [{"id": "1"}]}]}, "tool calls"),
        ({"temperature": 3}, "temperature"),
        ({"model": "gpt-4o"}, "provider/model"),
    ]:
        with pytest.raises(openai.BadRequestError) as raised:
            await client.chat.completions.create(**ASK | fields)
        assert said in raised.value.body["message"]
    assert provider.seen == []


async def test_a_wrong_key_is_refused_in_openais_format(client):
    with pytest.raises(openai.AuthenticationError) as raised:
        await client.with_options(api_key="wrong").chat.completions.create(**ASK)
    assert (raised.value.code, raised.value.type) == ("unauthorized", "authentication_error")


async def test_only_one_layer_retries(client, provider):
    provider.script = [(500, {})]
    with pytest.raises(openai.InternalServerError) as raised:
        await client.with_options(max_retries=2).chat.completions.create(**ASK)
    assert (raised.value.code, len(provider.seen)) == ("upstream_unavailable", 2)
