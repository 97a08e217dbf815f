"""Each protocol sends what its vendor's own SDK sends, and reads the reply as that SDK does."""

import anthropic
import ollama
import openai
import pytest
from google import genai

from tests.support.upstream import completion

KEY = "sk-test-0123456789"
SYSTEM = {"role": "system", "content": "Be brief."}
USER = {"role": "user", "content": "Größe?"}
SAMPLING = {"temperature": 0.5, "top_p": 0.9}
PARAMS = SAMPLING | {"max_tokens": 50, "stop": ["END"]}
SCHEMA = {"type": "object", "properties": {"a": {"type": "string"}}}
NAMED_SCHEMA = {"name": "reply", "schema": SCHEMA, "strict": True}
HEADERS = ("authorization", "api-key", "x-api-key", "x-goog-api-key", "anthropic-version", "content-type")

FIRST = {"token": "Yes", "logprob": -0.6931471805599453}
SECOND = {"token": "No", "logprob": -1.3862943611198906}
LOGPROBS = [FIRST | {"top_logprobs": [SECOND, FIRST]}]
TOP_TOKENS = [{"token": "Yes", "probability": 0.5}, {"token": "No", "probability": 0.25}]


@pytest.fixture
def compare(start, provider):
    """Send the same call through the gateway, check it against the SDK's, and give the generation."""

    async def through_gateway(protocol, path, **entry):
        entry |= {"protocol": protocol, "base_url": provider.url + path, "api_key_env": "KEY"}
        gateway = await start(env={"KEY": KEY}, **entry)
        generation = await gateway.generate(
            messages=[SYSTEM, USER], params=PARAMS, seed=7, top_tokens=2, json_schema=SCHEMA
        )
        theirs, ours = provider.seen
        assert (ours.method, ours.path) == (theirs.method, theirs.path)
        assert [ours.headers.get(name) for name in HEADERS] == [theirs.headers.get(name) for name in HEADERS]
        return generation, ours.body, theirs.body

    return through_gateway


def tokens(generation):
    return generation["usage"]["input_tokens"], generation["usage"]["output_tokens"]


@pytest.mark.parametrize("protocol", ["openai", "azure"])
async def test_chat(compare, provider, protocol):
    reply = completion("Yes", "m-1", "length")
    reply["choices"][0]["logprobs"] = {"content": LOGPROBS}
    reply["choices"][0]["message"]["reasoning_content"] = "Hm."
    provider.script = [reply]
    if protocol == "azure":
        path, entry = "", {"api_version": "2024-10-21"}
        client = openai.AsyncAzureOpenAI(azure_endpoint=provider.url, api_key=KEY, **entry)
    else:
        path, entry = "/v1", {}
        client = openai.AsyncOpenAI(base_url=provider.url + path, api_key=KEY)
    async with client:
        read = await client.chat.completions.create(
            model="m",
            messages=[SYSTEM, USER],
            seed=7,
            logprobs=True,
            top_logprobs=2,
            response_format={"type": "json_schema", "json_schema": NAMED_SCHEMA},
            **PARAMS,
        )
    generation, ours, theirs = await compare(protocol, path, **entry)
    assert ours == theirs
    assert (generation["text"], generation["reasoning"]) == (read.choices[0].message.content, "Hm.")
    assert tokens(generation) == (read.usage.prompt_tokens, read.usage.completion_tokens)
    assert (generation["finish"], generation["top_tokens"]) == ("length", TOP_TOKENS)


async def test_azure_without_a_version_takes_the_undated_path(start, provider):
    await (await start(protocol="azure", base_url=f"{provider.url}/openai/v1/")).generate()
    assert (provider.seen[0].path, provider.seen[0].body["model"]) == ("/openai/v1/chat/completions", "m")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
async def test_completions(compare, provider):
    logprobs = {
        "tokens": ["Yes"],
        "top_logprobs": [{top["token"]: top["logprob"] for top in (SECOND, FIRST)}],
    }
    choice = {"index": 0, "text": " Yes", "finish_reason": "stop", "logprobs": logprobs}
    provider.script = [completion("") | {"choices": [choice]}]
    async with openai.AsyncOpenAI(base_url=f"{provider.url}/v1", api_key=KEY) as client:
        read = await client.completions.create(
            model="m", prompt="Be brief.\n\nGröße?", seed=7, logprobs=2, **PARAMS
        )
    generation, ours, theirs = await compare("openai_completions", "/v1")
    assert ours == theirs
    assert (generation["text"], generation["top_tokens"]) == (read.choices[0].text, TOP_TOKENS)


async def test_responses(compare, provider):
    thought = {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]}
    message = {"type": "message", "content": [{"type": "output_text", "text": "Yes", "logprobs": LOGPROBS}]}
    usage = {"input_tokens": 9, "output_tokens": 30}
    provider.script = [{"status": "completed", "error": None, "output": [thought, message], "usage": usage}]
    async with openai.AsyncOpenAI(base_url=f"{provider.url}/v1", api_key=KEY) as client:
        read = await client.responses.create(
            model="m",
            input=[SYSTEM, USER],
            store=False,
            text={"format": {"type": "json_schema", **NAMED_SCHEMA}},
            max_output_tokens=50,
            include=["message.output_text.logprobs"],
            top_logprobs=2,
            **SAMPLING,
        )
    generation, ours, theirs = await compare("openai_responses", "/v1")
    assert ours == theirs
    assert (generation["text"], generation["reasoning"], tokens(generation)) == (
        read.output_text,
        "Hm.",
        (9, 30),
    )
    assert (generation["top_tokens"], generation["refused_params"]) == (TOP_TOKENS, ["stop", "seed"])


async def test_anthropic(compare, provider):
    content = [{"type": "thinking", "thinking": "Hm.", "signature": "s"}, {"type": "text", "text": "Yes"}]
    usage = {"input_tokens": 9, "cache_read_input_tokens": 100, "output_tokens": 30}
    provider.script = [
        {"type": "message", "model": "m-1", "content": content, "stop_reason": "max_tokens", "usage": usage}
    ]
    # The newest version of the protocol has no sampling parameters, so the SDK is held to the one before.
    version = {"anthropic-version": "2023-06-01"}
    async with anthropic.AsyncAnthropic(
        base_url=provider.url, api_key=KEY, default_headers=version
    ) as client:
        read = await client.messages.create(
            model="m",
            system="Be brief.",
            messages=[USER],
            max_tokens=50,
            stop_sequences=["END"],
            output_config={"format": {"type": "json_schema", "schema": SCHEMA}},
            extra_body=SAMPLING,
        )
    generation, ours, theirs = await compare("anthropic", "/v1")
    assert ours == theirs
    assert (generation["text"], generation["reasoning"]) == (read.content[1].text, read.content[0].thinking)
    assert (generation["finish"], tokens(generation)) == ("length", (109, 30))
    assert generation["refused_params"] == ["seed", "top_tokens"]


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
async def test_gemini(compare, provider):
    tops = [{"token": top["token"], "logProbability": top["logprob"]} for top in (FIRST, SECOND)]
    candidate = {
        "content": {"role": "model", "parts": [{"text": "Hm.", "thought": True}, {"text": "Yes"}]},
        "finishReason": "STOP",
        "logprobsResult": {"topCandidates": [{"candidates": tops}]},
    }
    usage = {"promptTokenCount": 9, "candidatesTokenCount": 1, "thoughtsTokenCount": 29}
    provider.script = [{"candidates": [candidate], "usageMetadata": usage, "modelVersion": "m-1"}]
    config = {
        "system_instruction": "Be brief.",
        "max_output_tokens": 50,
        "stop_sequences": ["END"],
        "seed": 7,
    }
    config |= SAMPLING | {"response_logprobs": True, "logprobs": 2}
    config |= {"response_mime_type": "application/json", "response_json_schema": SCHEMA}
    async with genai.Client(
        api_key=KEY, vertexai=False, http_options={"base_url": provider.url}
    ).aio as client:
        read = await client.models.generate_content(model="m", contents="Größe?", config=config)
    generation, ours, theirs = await compare("gemini", "", api_version="v1")
    assert ours == theirs
    assert (generation["text"], generation["reasoning"], tokens(generation)) == (read.text, "Hm.", (9, 30))
    assert (generation["served_by"]["model"], generation["top_tokens"]) == (read.model_version, TOP_TOKENS)


async def test_ollama(compare, provider):
    message = {"role": "assistant", "content": "Yes", "thinking": "Hm."}
    counts = {"prompt_eval_count": 9, "eval_count": 30}
    provider.script = [
        {"message": message, "done": True, "done_reason": "stop", "logprobs": LOGPROBS} | counts
    ]
    options = SAMPLING | {"num_predict": 50, "stop": ["END"], "seed": 7, "num_ctx": 32768}
    async with ollama.AsyncClient(host=provider.url, headers={"authorization": f"Bearer {KEY}"}) as client:
        read = await client.chat(
            "m", [SYSTEM, USER], options=options, format=SCHEMA, logprobs=True, top_logprobs=2
        )
    generation, ours, theirs = await compare("ollama", "/v1", models={"m": {"context_tokens": 32768}})
    assert theirs.pop("tools") == []
    assert ours == theirs | {"truncate": False, "shift": False}  # The SDK has no way to send these two.
    assert (generation["text"], generation["reasoning"]) == (read.message.content, read.message.thinking)
    assert (tokens(generation), generation["top_tokens"]) == ((9, 30), TOP_TOKENS)
