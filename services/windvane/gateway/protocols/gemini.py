"""Gemini's generateContent."""

import re
from typing import Any
from urllib.parse import quote

from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest, drop_none
from windvane.gateway.protocols.errors import malformed_reply, read_finish
from windvane.gateway.protocols.lenient_json import at, count_at, items_at, text_at, top_probabilities
from windvane.gateway.protocols.turns import Block, Turn
from windvane_api.generations import Image, Usage

_VERSION = re.compile(r"gemini-(\d{1,3})(?:\.(\d{1,3}))?(-flash-lite)?")


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    system, turns = request.split_system()
    config = drop_none(
        maxOutputTokens=request.max_tokens,
        temperature=request.temperature,
        topP=request.top_p,
        seed=request.seed,
        stopSequences=request.stop,
        responseLogprobs=True if request.top_tokens else None,
        logprobs=request.top_tokens,
        responseMimeType=request.json_schema and "application/json",
        responseJsonSchema=request.json_schema,
    )
    version = quote(request.provider.api_version or "v1beta")
    return (
        f"/{version}/models/{quote(request.model.removeprefix('models/'), safe='')}:generateContent",
        drop_none(
            contents=[_content(turn) for turn in turns],
            systemInstruction=system and _content(system),
            generationConfig=config,
        ),
    )


def _content(turn: Turn) -> Json:
    return {"role": "model" if turn.role == "assistant" else "user", "parts": list(map(_part, turn.blocks))}


def _part(block: Block) -> Json:
    if isinstance(block, Image):
        return {"inlineData": {"mimeType": block.media_type, "data": block.base64}}
    return {"text": block.text}


def read_usage(body: Any) -> Usage:
    usage = at(body, "usageMetadata")
    return Usage(
        input_tokens=count_at(usage, "promptTokenCount"),
        output_tokens=count_at(usage, "candidatesTokenCount") + count_at(usage, "thoughtsTokenCount"),
        cached_input_tokens=count_at(usage, "cachedContentTokenCount"),
    )


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    candidate = at(body, "candidates", 0)
    prompt_blocked = bool(at(body, "promptFeedback", "blockReason"))
    if not isinstance(candidate, dict) and not prompt_blocked:
        raise malformed_reply("it holds no candidates")
    parts = items_at(candidate, "content", "parts")
    tops = items_at(candidate, "logprobsResult", "topCandidates", 0, "candidates")
    text = _text(parts, thought=False)
    return ProviderReply(
        text=request.strip_echo(text),
        reasoning=_text(parts, thought=True) or None,
        finish="refusal" if prompt_blocked else read_finish(at(candidate, "finishReason"), text),
        model=text_at(body, "modelVersion"),
        # Google's JSON leaves out a zero, which here means a certain token.
        top_tokens=top_probabilities(
            (top.get("token"), top.get("logProbability", 0)) for top in tops if at(top, "token")
        ),
    )


def _text(parts: list[Any], *, thought: bool) -> str:
    return "".join(text_at(part, "text") or "" for part in parts if bool(at(part, "thought")) == thought)


def ignored_params(served: str | None, requested: str) -> tuple[str, ...]:
    """From 3.6, and from 3.5 Flash-Lite, these are accepted and have no effect, through any protocol.

    The requested name may be an alias, so it counts only where the reply names no version.
    """
    named = _VERSION.search(served or "") or _VERSION.search(requested)
    ignores = named and (int(named[1]), int(named[2] or 0)) >= (3, 5 if named[3] else 6)
    return ("temperature", "top_p") if ignores else ()


PROTOCOL = Protocol(
    build_request,
    read_reply,
    read_usage,
    vendor="gcp.gemini",
    operation="generate_content",
    key_headers=lambda key: {"x-goog-api-key": key},
    unsupported=("detail",),
    probe_path="/v1beta/models",
    path_prefixes=("/v1beta", "/v1"),
)
