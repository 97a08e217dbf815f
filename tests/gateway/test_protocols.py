"""Errors, Retry-After and replies, read without a network."""

import json
from contextlib import suppress

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from windvane.gateway.calls.retry_policy import is_retryable
from windvane.gateway.protocols.base import ProviderRequest
from windvane.gateway.protocols.errors import ProviderError, raise_embedded_error, read_error
from windvane.gateway.protocols.lenient_json import parse
from windvane.gateway.protocols.retry_after import read_retry_after
from windvane.gateway.providers.provider import PROTOCOLS
from windvane.gateway.providers_file import ProviderEntry

NOW = 1_800_000_000  # 15 January 2027, 08:00 UTC
REQUEST = ProviderRequest(
    model="m", messages=[], top_tokens=2, provider=ProviderEntry(answer_path="text", context_path="output.*")
)


def quota(name):
    return {
        "message": "Quota exceeded",
        "details": [{"violations": [{"quotaId": name}]}, {"retryDelay": "3s"}],
    }


@pytest.mark.parametrize(
    ("status", "error", "code"),
    [
        (429, {"type": "insufficient_quota"}, "quota_exhausted"),
        (429, {"code": "project_spend_limit_exceeded"}, "quota_exhausted"),
        (429, {"details": {"error_code": "enforced_spend_limit_reached"}}, "quota_exhausted"),
        (429, quota("GenerateRequestsPerDayPerProject"), "quota_exhausted"),
        (429, quota("GenerateRequestsPerMinutePerProject"), "upstream_rate_limited"),
        (429, {"message": "Request too large for gpt-4o"}, "upstream_rejected"),
        (400, {"message": "Your credit balance is too low"}, "quota_exhausted"),
        (402, {}, "quota_exhausted"),
        (400, {"details": [{"reason": "API_KEY_INVALID"}]}, "upstream_auth"),
        (400, {"message": "This model's maximum context length is 4096 tokens"}, "context_overflow"),
        (400, {"message": "prompt is too long: 210000 tokens"}, "context_overflow"),
        (400, {"message": "input length and max_tokens exceed context limit"}, "context_overflow"),
        (400, {"message": "The count exceeds the maximum number of tokens allowed"}, "context_overflow"),
        (500, {"type": "exceed_context_size_error"}, "context_overflow"),
        (422, "`inputs` must have less than 1024 tokens", "context_overflow"),
        (400, "Trying to keep the first 5000 tokens when context overflows", "context_overflow"),
        (400, "the input length exceeds the context length", "context_overflow"),
        (400, {"code": 400, "message": None}, "upstream_rejected"),
    ],
)
def test_errors(status, error, code):
    failure = read_error(status, {}, json.dumps({"error": error}).encode())
    assert (failure.code, is_retryable(failure)) == (code, code == "upstream_rate_limited")


@pytest.mark.parametrize(
    ("status", "advice", "expected"),
    [(500, "", True), (500, "false", False), (400, "", False), (400, "true", True), (401, "true", False)],
)
def test_a_providers_advice_decides_a_retry_unless_none_could_help(status, advice, expected):
    assert is_retryable(read_error(status, {"x-should-retry": advice}, b"{}")) is expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (rb'{"a\ud83d": "b\udc00"}', {"a\ufffd": "b\ufffd"}),
        (rb'["\ud83d\ud83d\ude00", "\\ud83d"]', ["\ufffd😀", r"\ud83d"]),
        (b"[NaN, -Infinity, 1e999]", [None, None, None]),
        (b'\xef\xbb\xbf["\xff\x01\n"]', ["\ufffd\x01\n"]),
        pytest.param(b"[" * 100_000, None, id="too deep"),
    ],
)
def test_broken_json_is_repaired_where_it_can_be(body, expected):
    assert parse(body) == expected


@pytest.mark.parametrize(
    ("headers", "error", "expected_s"),
    [
        ({"retry-after-ms": "250", "retry-after": "1"}, None, 0.25),
        ({"retry-after": "1.5"}, None, 1.5),
        ({"retry-after": "Fri, 15 Jan 2027 08:00:30 GMT"}, None, 30),
        ({}, {"details": [{"retryDelay": "36s"}]}, 36),
        ({"x-ratelimit-reset-requests": "6m0s", "x-ratelimit-reset-tokens": "12ms"}, None, 360),
        ({"x-ratelimit-reset-requests": "6m0s", "x-ratelimit-remaining-requests": "9"}, None, None),
        ({"anthropic-ratelimit-tokens-reset": "2027-01-15T08:01:00Z"}, None, 60),
        ({}, {"metadata": {"headers": {"X-RateLimit-Reset": str(NOW * 1000 + 5000)}}}, 5),
        ({"retry-after": "-1", "retry-after-ms": "inf"}, None, None),
    ],
)
def test_retry_after(headers, error, expected_s):
    assert read_retry_after(headers, error, NOW) == expected_s


@pytest.mark.parametrize(
    ("protocol", "reply", "expected"),
    [
        ("openai", {"choices": [{"message": {"content": None}, "finish_reason": "length"}]}, ("", "length")),
        (
            "openai",
            {"choices": [{"message": {"refusal": "No."}, "finish_reason": "stop"}]},
            ("No.", "refusal"),
        ),
        ("openai", {"choices": [{"message": {"content": "A"}, "finish_reason": "eos_token"}]}, ("A", "stop")),
        ("openai_responses", {"status": "incomplete", "output": []}, ("", "length")),
        ("anthropic", {"content": [], "stop_reason": "refusal"}, ("", "refusal")),
        ("gemini", {"promptFeedback": {"blockReason": "SAFETY"}}, ("", "refusal")),
        ("gemini", {"candidates": [{"finishReason": "MAX_TOKENS"}]}, ("", "length")),
        ("ollama", {"message": {"content": "A"}, "done_reason": "length"}, ("A", "length")),
    ],
)
def test_how_replies_end(protocol, reply, expected):
    answer = PROTOCOLS[protocol].read_reply(reply, REQUEST)
    assert (answer.text, answer.finish) == expected


@pytest.mark.parametrize(
    ("text", "prefix", "expected"),
    [("It is sunny", "It is", " sunny"), (" sunny", "It is", " sunny"), (" sunny", "It is ", "sunny")],
)
def test_a_reply_never_repeats_its_prefix(text, prefix, expected):
    assert msgspec.structs.replace(REQUEST, prefix=prefix).strip_echo(text) == expected


KNOWN_NAMES = """error choices message content text type output candidates parts usage logprobs top_logprobs
token logprob code details finish_reason status prompt_tokens logprobsResult topCandidates finishReason"""
FIELDS = st.sampled_from(KNOWN_NAMES.split())
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | FIELDS | st.text(st.characters(), max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=4),
    max_leaves=12,
)


@settings(max_examples=200)
@given(ANY_JSON)
def test_any_json_gives_an_answer_that_can_be_stored_or_a_failure(value):
    body = json.dumps(value).encode()
    read_error(400, {}, body).message.encode()
    reply = parse(body)
    for protocol in PROTOCOLS.values():
        with suppress(ProviderError):
            raise_embedded_error(reply)
            assert isinstance(
                msgspec.json.decode(msgspec.json.encode(protocol.read_reply(reply, REQUEST)))["text"], str
            )


@given(st.text("0123456789.-:eTZ+ smhGMinf", max_size=30))
def test_any_retry_after_is_a_wait_or_nothing(text):
    retry_after_s = read_retry_after({"retry-after": text, "x-ratelimit-reset": text}, None, NOW)
    assert retry_after_s is None or 0 <= retry_after_s < float("inf")
