"""Each way in which a call can end. The reasons and errors are those of the vendors' SDKs and manuals."""

import json
from typing import get_args

import pytest
from anthropic.types import StopReason
from google.genai.types import FinishReason

from tests.support.upstream import completion

GEMINI = {
    "stop": ["STOP"],
    "length": ["MAX_TOKENS", "CONTINUATION"],
    "refusal": [
        "SAFETY",
        "RECITATION",
        "BLOCKLIST",
        "PROHIBITED_CONTENT",
        "SPII",
        "MODEL_ARMOR",
        "ESCALATION",
        "IMAGE_SAFETY",
        "IMAGE_PROHIBITED_CONTENT",
        "IMAGE_RECITATION",
    ],
}
ANTHROPIC = {
    "stop": ["end_turn", "stop_sequence"],
    "length": ["max_tokens", "model_context_window_exceeded"],
    "refusal": ["refusal"],
}
CHAT = {"stop": ["stop", "eos", None], "length": ["length", "repetition"], "refusal": ["content_filter"]}


def gemini(reason, *parts, **fields):
    content = {"parts": list(parts) or [{"text": "A"}]}
    return {"candidates": [{"content": content, "finishReason": reason}], **fields}


def message(text, **fields):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **fields}


def error(status, message="No.", **fields):
    return status, {"error": {"message": message, **fields}}


def relayed(status, raw):
    return error(status, "Provider returned error", code=status, metadata={"raw": raw})


@pytest.mark.parametrize(
    ("protocol", "reply", "known", "reasons"),
    [
        ("gemini", gemini, GEMINI, [each.value for each in FinishReason]),
        (
            "anthropic",
            lambda reason: {"content": [{"type": "text", "text": "A"}], "stop_reason": reason},
            ANTHROPIC,
            get_args(StopReason),
        ),
        ("openai", lambda reason: completion("A", finish=reason), CHAT, ["abort", "error", "tool_calls"]),
        (
            "openai_completions",
            lambda why: {"choices": [{"text": "A", "finish_reason": why}]},
            CHAT,
            ["abort"],
        ),
        ("ollama", lambda reason: {"message": {"content": "A"}, "done_reason": reason}, CHAT, ["unload"]),
        (
            "openai_responses",
            lambda why: {"status": "incomplete", "incomplete_details": {"reason": why}, "output": []},
            {"length": ["max_output_tokens"], "refusal": ["content_filter"]},
            ["steered"],
        ),
    ],
)
async def test_any_other_finish_reason_is_retried_and_then_fails(
    start, provider, protocol, reply, known, reasons
):
    gateway = await start(protocol=protocol, max_attempts=2)
    finishes = {reason: finish for finish, listed in known.items() for reason in listed}
    for reason in {*finishes, *reasons, "NOT_YET_INVENTED"}:
        provider.script, provider.seen = [reply(reason)], []
        outcome = await gateway.generate()
        assert outcome.get("finish") == finishes.get(reason), reason
        assert len(provider.seen) == (1 if reason in finishes else 2)
        assert reason in finishes or reason in outcome["detail"]


async def test_replies_that_end_badly_do_not_count_as_an_outage(start, provider):
    provider.script = [completion("", finish="abort")]
    outcomes = await (await start(max_attempts=1, limits={"concurrency": 1})).batch(40)
    assert [each["problem"].get("retry_after_s") for each in outcomes] == [None] * 40


async def test_an_error_may_be_a_refusal_or_a_cut_off_reply(start, provider):
    moderated = {"reasons": ["violence"], "flagged_input": "credit balance"}
    limit = "Could not finish the message because max_tokens or model output limit was reached."
    expected = [
        ("refusal", error(400, code="cyber_policy")),
        ("refusal", error(403, code="misalignment_policy_violation")),
        ("refusal", {"status": "failed", "output": [], "error": {"code": "bio_policy", "message": "No."}}),
        ("refusal", error(400, "Output blocked by content filtering policy", type="invalid_request_error")),
        ("refusal", error(403, code=403, metadata=moderated)),
        ("refusal", error(200, code=403, metadata=moderated)),
        ("refusal", relayed(403, "Your input was flagged for violence")),
        ("refusal", relayed(400, json.dumps({"error": {"code": "invalid_prompt"}}))),
        ("refusal", {"choices": [{"message": {}, "finish_reason": "stop", "native_finish_reason": "SPII"}]}),
        ("length", error(400, limit)),
        ("context_overflow", relayed(400, json.dumps({"error": {"message": "prompt is too long"}}))),
        ("upstream_auth", error(403, "Your resource has been blocked, as it may violate our content policy")),
        ("upstream_auth", error(403, "Key limit exceeded", code=403)),
        ("upstream_rejected", error(400, "Unrecognized request argument: content_filter")),
    ]
    gateway = await start()
    for outcome, reply in expected:
        provider.script, provider.seen = [reply], []
        found = await gateway.generate()
        assert (found.get("finish") or found["code"], len(provider.seen)) == (outcome, 1), reply
    provider.script = [relayed(400, json.dumps({"error": {"message": "Roles must alternate"}}))]
    assert "Provider returned error: Roles must alternate" in (await gateway.generate())["detail"]


async def test_commentary_is_not_part_of_the_answer(start, provider):
    output = [message("Maybe Sydney.", phase="commentary"), message("Canberra.", phase="final_answer")]
    provider.script = [{"status": "completed", "output": output}]
    generation = await (await start(protocol="openai_responses")).generate()
    assert (generation["text"], generation["reasoning"]) == ("Canberra.", "Maybe Sydney.")


@pytest.mark.parametrize(
    ("protocol", "reply"),
    [
        ("openai", {"choices": [{"message": {"reasoning_content": "It is 4."}, "finish_reason": "stop"}]}),
        ("openai", completion("<think>It is 4.</think>\n")),
        ("openai_responses", {"status": "completed", "output": [message("It is 4.", phase="commentary")]}),
        ("gemini", gemini("STOP", {"text": "It is 4.", "thought": True})),
    ],
)
async def test_reasoning_without_an_answer_is_a_failure_that_says_so(start, provider, protocol, reply):
    provider.script = [reply]
    assert "sent reasoning and no answer" in (await (await start(protocol=protocol)).generate())["detail"]


async def test_a_refused_prefix_suggests_the_guided_readout(start, provider):
    gateway = await start(protocol="gemini")
    for words in ("Requests ending with a model turn are not supported.", "Expected last role User or Tool"):
        provider.script = [error(400, words)]
        problem = await gateway.generate(prefix="It is", top_tokens=5)
        assert (problem["code"], "guided" in problem["remedy"]) == ("prefix_unsupported", True)


async def test_the_served_version_decides_whether_temperature_is_ignored(start, provider):
    gateway = await start(protocol="gemini")
    for asked, served, refused in [
        ("gemini-flash-latest", "gemini-3.6-flash", ["temperature"]),
        ("gemini-flash-latest", "gemini-3.10-flash", ["temperature"]),
        ("gemini-3.6-flash", "gemini-3.5-flash", []),
        ("gemini-3.5-flash-lite", None, ["temperature"]),
    ]:
        provider.script = [gemini("STOP", modelVersion=served)]
        generation = await gateway.generate(model=f"lab/{asked}", params={"temperature": 0})
        assert generation.get("refused_params", []) == refused
