"""Anthropic's Messages."""

from typing import Any

from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest, drop_none
from windvane.gateway.protocols.errors import malformed_reply, read_finish
from windvane.gateway.protocols.lenient_json import at, count_at, text_at, texts_of
from windvane.gateway.protocols.turns import Block
from windvane_api.generations import Image, Usage

# Later versions refuse `temperature` and `top_p` for every model.
API_VERSION = "2023-06-01"
DEFAULT_MAX_TOKENS = 8192  # The protocol requires one.
CACHE_MARK = {"cache_control": {"type": "ephemeral"}}

_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    system, turns = request.split_system(rstrip=True)  # A space at the end of a prefix is refused.
    return "/v1/messages", drop_none(
        model=request.model,
        system=system and system.content(_block),
        messages=[turn.message(_block) for turn in turns],
        max_tokens=request.max_tokens or DEFAULT_MAX_TOKENS,
        temperature=request.temperature,
        top_p=request.top_p,
        stop_sequences=request.stop,
        output_config=request.json_schema
        and {"format": {"type": "json_schema", "schema": request.json_schema}},
    )


def _block(block: Block) -> Json:
    if isinstance(block, Image):
        source = {"type": "base64", "media_type": block.media_type, "data": block.base64}
        return {"type": "image", "source": source}
    return {"type": "text", "text": block.text, **(CACHE_MARK if block.marked else {})}


def read_usage(body: Any) -> Usage:
    return Usage(
        input_tokens=sum(count_at(body, "usage", count) for count in _INPUT_COUNTS),
        output_tokens=count_at(body, "usage", "output_tokens"),
        cached_input_tokens=count_at(body, "usage", "cache_read_input_tokens"),
        cache_write_tokens=count_at(body, "usage", "cache_creation_input_tokens"),
    )


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    content = at(body, "content")
    if not isinstance(content, list):
        raise malformed_reply("it holds no content")
    text = texts_of(content, "text")
    return ProviderReply(
        text=request.strip_echo(text),
        reasoning=texts_of(content, "thinking", "thinking") or None,
        finish=read_finish(at(body, "stop_reason"), text),
        model=text_at(body, "model"),
    )


PROTOCOL = Protocol(
    build_request,
    read_reply,
    read_usage,
    vendor="anthropic",
    headers={"anthropic-version": API_VERSION},
    unsupported=("seed", "top_tokens", "detail"),
    needs_cache_marks=lambda _model: True,
    probe_path="/v1/models",
    path_prefixes=("/v1",),
)
