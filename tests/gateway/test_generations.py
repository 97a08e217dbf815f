"""What a caller gets back, and what is refused before anything is paid."""

import asyncio
import json

import pytest

from tests.support.upstream import completion
from windvane.gateway.routes import generations

PRICED = {"m": {"price": {"input": 2, "output": 10}}}


def user(text):
    return [{"role": "user", "content": text}]


async def test_a_generation_has_its_usage_cost_and_model(start, provider):
    provider.script = [completion("<think>Hm.</think>\nParis.", "m-2026") | {"system_fingerprint": "fp"}]
    gateway = await start(models=PRICED)
    generation = await gateway.generate()
    assert generation.pop("latency_ms") > 0
    assert generation == {
        "text": "Paris.",
        "reasoning": "Hm.",
        "finish": "stop",
        "usage": {"input_tokens": 100, "output_tokens": 10},
        "cost_usd": pytest.approx((100 * 2 + 10 * 10) / 1e6),
        "served_by": {"model": "m-2026", "fingerprint": "fp"},
        "attempts": 1,
    }
    assert "cost_usd" not in await gateway.generate(model="lab/org/other")
    assert provider.seen[-1].body["model"] == "org/other"


async def test_a_priced_reply_without_usage_is_not_free(start, provider):
    provider.script = [completion("y" * 40) | {"usage": None}]
    generation = await (await start(models=PRICED)).generate(messages=user("x" * 400))
    assert generation["cost_estimated"]
    assert generation["cost_usd"] == pytest.approx((100 * 2 + 10 * 10) / 1e6)


async def test_a_batch_reports_each_call_as_it_ends(start, provider, monkeypatch):
    monkeypatch.setattr(generations, "_KEEP_ALIVE_S", 0.01)
    release = asyncio.Event()

    async def answer(request):
        if (await request.json())["model"] == "slow":
            await release.wait()
        return completion("Hello.")

    provider.script = [answer]
    gateway = await start()
    calls = [{"id": model, "model": model, "messages": user("Hi")} for model in ("lab/slow", "lab/m", "no/m")]
    outcomes = []
    body = {"requests": calls, "keep_alive": True}
    async with gateway.http.stream("POST", "/v1/generations/batch", json=body) as reply:
        async for line in reply.aiter_lines():
            if line:
                outcomes.append(json.loads(line))
            elif len(outcomes) == 2:
                release.set()
    assert [outcome["id"] for outcome in outcomes] == ["no/m", "lab/m", "lab/slow"]
    assert outcomes[0]["problem"]["code"] == "unknown_provider"
    assert await gateway.batch(0) == []


async def test_wrong_calls_are_refused_before_any_is_sent(start, provider):
    others = {
        "locked": {"protocol": "openai", "base_url": provider.url, "api_key_env": "LOCKED_KEY"},
        "new": {"protocol": "openai_responses", "base_url": provider.url},
    }
    gateway = await start(others=others)
    for fields, code, said in [
        ({"model": "labb/m"}, "unknown_provider", "Did you mean `lab`?"),
        ({"model": "gpt-4o"}, "unknown_provider", "provider/model"),
        ({"model": "lab/"}, "unknown_model", "provider/model"),
        ({"model": "local/smollm2-135"}, "unknown_model", "Did you mean `smollm2-135m`?"),
        ({"model": "locked/m"}, "missing_key", "LOCKED_KEY is not set"),
        ({"model": "new/m", "prefix": "It is"}, "prefix_unsupported", "guided readout"),
        ({"params": {"extra": {"stream": True}}}, "invalid_input", "`stream`"),
        ({"params": {"top_p": 1, "extra": {"top_p": 0}}}, "invalid_input", "`top_p`"),
        ({"base_url": provider.url}, "invalid_input", "Unknown field `base_url`"),
    ]:
        problem = await gateway.generate(**fields)
        assert (problem["status"], problem["code"]) == (400, code)
        assert said in problem["detail"]
    assert provider.seen == []


async def test_a_problem_gives_its_field_cause_and_remedy_apart(start):
    problem = await (await start()).generate(params={"extra": {"stream": True}})
    assert problem["path"] == ["params", "extra"]
    assert problem["cause"] == "The gateway sets `stream` itself."
    assert problem["remedy"] == "Remove it from `extra`."
    assert problem["detail"] == "params.extra: The gateway sets `stream` itself. Remove it from `extra`."


async def test_neighbours_are_joined_and_extra_fields_pass(start, provider):
    messages = [*user("The document."), *user("The question.")]
    await (await start()).generate(messages=messages, params={"extra": {"top_k": 5}})
    assert provider.seen[0].body == {
        "model": "m",
        "messages": user("The document.\n\nThe question."),
        "top_k": 5,
    }


async def test_a_short_reply_cuts_off_only_models_that_never_stop(start, provider):
    base = {"protocol": "openai_completions", "base_url": provider.url, "max_attempts": 1}
    gateway = await start(models={"bloom": {"short_reply_tokens": 12}}, others={"base": base})
    for model in ("lab/m", "lab/bloom", "base/m"):
        await gateway.generate(model=model, short_reply=True)
    await gateway.generate(model="base/m", short_reply=True, params={"max_tokens": 99})
    await gateway.generate(model="base/m", short_reply=True, prefix="It is", top_tokens=5)
    assert [seen.body.get("max_tokens") for seen in provider.seen] == [None, 12, 40, 99, 1]


async def test_a_prompt_that_was_cut_is_not_passed_off_as_answered(start, provider):
    provider.script = [completion("Hello.") | {"usage": {"prompt_tokens": 2048, "completion_tokens": 2}}]
    gateway = await start(models={"small": {"context_tokens": 1000}})
    assert (await gateway.generate(messages=user("word " * 1500 + " " * 9000)))["text"] == "Hello."
    cut = await gateway.generate(messages=user("word " * 5000))
    assert (cut["code"], "cut the prompt to 2,048 tokens" in cut["detail"]) == ("context_overflow", True)
    too_long = await gateway.generate(model="lab/small", messages=user("word " * 1001))
    assert (too_long["code"], len(provider.seen)) == ("context_overflow", 2)


def refusal(message, **error):
    return 400, {"error": {"message": message, **error}}


async def test_refused_parameters_are_reported_and_remembered(start, provider):
    provider.script = [
        refusal(
            "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.", param="max_tokens"
        ),
        refusal("`temperature` and `top_p` cannot both be specified for this model."),
        refusal("Unsupported value: 'temperature' does not support 0 with this model.", param="temperature"),
        completion("Hello."),
    ]
    gateway = await start(max_attempts=1)
    params = {"temperature": 0, "top_p": 0.9, "max_tokens": 50}
    first, second = [await gateway.generate(params=params, seed=seed, top_tokens=3) for seed in (1, 2)]
    assert first["refused_params"] == second["refused_params"] == ["temperature", "top_p", "top_tokens"]
    assert (first["attempts"], second["attempts"]) == (4, 1)
    assert provider.seen[-1].body.keys() == {
        *("model", "messages", "seed", "max_completion_tokens", "logprobs", "top_logprobs")
    }
    assert "refused_params" not in await gateway.generate(params={"temperature": 1})
    assert provider.seen[-1].body["temperature"] == 1


async def test_other_rejections_drop_nothing(start, provider):
    gateway = await start()
    for message, fields, code in [
        ("temperature: must be at most 1", {"params": {"temperature": 2}}, "upstream_rejected"),
        ("Unsupported parameter: 'top_k'", {"params": {"extra": {"top_k": 1}}}, "upstream_rejected"),
        ("This model does not support assistant message prefill.", {"prefix": "It"}, "prefix_unsupported"),
    ]:
        provider.script, provider.seen = [refusal(message)], []
        assert ((await gateway.generate(**fields))["code"], len(provider.seen)) == (code, 1)


async def test_a_filtered_prompt_is_a_refusal(start, provider):
    provider.script = [refusal("The prompt was filtered.", code="content_filter")]
    generation = await (await start()).generate()
    assert (generation["finish"], generation["text"]) == ("refusal", "")
