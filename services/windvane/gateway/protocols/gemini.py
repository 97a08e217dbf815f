"""Gemini's generateContent."""

import re
from typing import Any
from urllib.parse import quote

from windvane.gateway.failures import broken_reply
from windvane.gateway.loose_json import at, count_at, items_at, text_at
from windvane.gateway.protocols.shapes import (
    Answer,
    Ask,
    Json,
    Protocol,
    given,
    likeliest,
    system_apart,
    with_prefix,
    without_echo,
)
from windvane_api.generations import Finish

_CUT_OFF = ("MAX_TOKENS", "CONTINUATION")
_BLOCKED = ("SAFETY", "RECITATION", "PROHIBITED_CONTENT", "BLOCKLIST", "SPII")
_VERSION = re.compile(r"gemini-(\d{1,3}(?:\.\d{1,3})?)-(flash-lite)?")


def build(ask: Ask) -> tuple[str, Json]:
    system, turns = system_apart(ask.messages)
    config = given(
        maxOutputTokens=ask.max_tokens,
        temperature=ask.temperature,
        topP=ask.top_p,
        seed=ask.seed,
        stopSequences=ask.stop,
        responseLogprobs=True if ask.top_tokens else None,
        logprobs=ask.top_tokens,
    )
    version = quote(ask.provider.api_version or "v1beta")
    return f"/{version}/models/{quote(ask.model.removeprefix('models/'), safe='')}:generateContent", given(
        contents=[_content(turn.role, turn.content) for turn in with_prefix(turns, ask.prefix)],
        systemInstruction=_content("user", system) if system else None,
        generationConfig=config,
    )


def _content(role: str, text: str) -> Json:
    return {"role": "model" if role == "assistant" else "user", "parts": [{"text": text}]}


def read(reply: Any, ask: Ask) -> Answer:
    candidate = at(reply, "candidates", 0)
    prompt_blocked = bool(at(reply, "promptFeedback", "blockReason"))
    if not isinstance(candidate, dict) and not prompt_blocked:
        raise broken_reply("it holds no candidates")
    parts = items_at(candidate, "content", "parts")
    usage = at(reply, "usageMetadata")
    tops = items_at(candidate, "logprobsResult", "topCandidates", 0, "candidates")
    return Answer(
        text=without_echo(_text(parts, thought=False), ask.prefix),
        reasoning=_text(parts, thought=True) or None,
        finish="refusal" if prompt_blocked else _finish(at(candidate, "finishReason")),
        input_tokens=count_at(usage, "promptTokenCount"),
        output_tokens=count_at(usage, "candidatesTokenCount") + count_at(usage, "thoughtsTokenCount"),
        model=text_at(reply, "modelVersion"),
        # Google's JSON leaves out a zero, which here means a certain token.
        top_tokens=likeliest(
            (top.get("token"), top.get("logProbability", 0)) for top in tops if at(top, "token")
        ),
        ignored=("temperature", "top_p") if _ignores_sampling(ask.model) else (),
    )


def _text(parts: list[Any], *, thought: bool) -> str:
    return "".join(text_at(part, "text") or "" for part in parts if bool(at(part, "thought")) == thought)


def _finish(reason: object) -> Finish:
    return "length" if reason in _CUT_OFF else "refusal" if reason in _BLOCKED else "stop"


def _ignores_sampling(model: str) -> bool:
    """From 3.6, and from 3.5 Flash-Lite, these fields are accepted and have no effect."""
    named = _VERSION.search(model)
    return named is not None and float(named[1]) >= (3.5 if named[2] else 3.6)


PROTOCOL = Protocol(
    build=build,
    read=read,
    vendor="gcp.gemini",
    operation="generate_content",
    key_headers=lambda key: {"x-goog-api-key": key},
    free_path="/v1beta/models",
    own_suffixes=("/v1beta", "/v1"),
)
