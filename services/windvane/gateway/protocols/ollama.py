"""Ollama's own API. Its OpenAI routes cut a long prompt without saying so. This one can be told not to."""

from typing import Any

from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest, drop_none
from windvane.gateway.protocols.errors import malformed_reply, read_finish
from windvane.gateway.protocols.lenient_json import at, count_at, text_at
from windvane.gateway.protocols.openai_chat import first_tokens
from windvane.gateway.protocols.turns import Turn
from windvane_api.generations import Image, Usage


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    listed = (request.provider.models or {}).get(request.model)
    return "/api/chat", drop_none(
        model=request.model,
        messages=[_message(turn) for turn in request.turns()],
        stream=False,
        format=request.json_schema,
        truncate=False,
        shift=False,
        logprobs=True if request.top_tokens else None,
        top_logprobs=request.top_tokens,
        options=drop_none(
            num_ctx=listed.context_tokens if listed else None,
            num_predict=request.max_tokens,
            temperature=request.temperature,
            top_p=request.top_p,
            seed=request.seed,
            stop=request.stop,
        ),
    )


def _message(turn: Turn) -> Json:
    images = [block.base64 for block in turn.blocks if isinstance(block, Image)]
    return drop_none(role=turn.role, content=turn.text, images=images or None)


def read_usage(body: Any) -> Usage:
    return Usage(input_tokens=count_at(body, "prompt_eval_count"), output_tokens=count_at(body, "eval_count"))


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    message = at(body, "message")
    if not isinstance(message, dict) or at(body, "done") is False:
        raise malformed_reply("it holds no finished message")
    text = text_at(message, "content") or ""
    return ProviderReply(
        text=request.strip_echo(text),
        reasoning=text_at(message, "thinking") or None,
        finish=read_finish(at(body, "done_reason"), text),
        model=text_at(body, "model"),
        top_tokens=first_tokens(at(body, "logprobs")),
    )


PROTOCOL = Protocol(
    build_request,
    read_reply,
    read_usage,
    vendor="ollama",
    unsupported=("detail",),
    probe_path="/api/tags",
    path_prefixes=("/v1", "/api"),
)
