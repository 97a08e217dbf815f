"""Amazon Bedrock's Converse."""

import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest, drop_none
from windvane.gateway.protocols.errors import malformed_reply, read_finish
from windvane.gateway.protocols.lenient_json import at, count_at, text_at
from windvane.gateway.protocols.turns import Turn
from windvane_api.generations import Image, Usage

_INPUT_COUNTS = ("inputTokens", "cacheReadInputTokens", "cacheWriteInputTokens")
_CACHING_MODELS = re.compile(r"anthropic\.claude|amazon\.nova|application-inference-profile")


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    system, turns = request.split_system(rstrip=True)  # Claude refuses a space at the end of a prefix.
    config = drop_none(
        maxTokens=request.max_tokens,
        temperature=request.temperature,
        topP=request.top_p,
        stopSequences=request.stop,
    )
    return f"/model/{quote(request.model, safe='')}/converse", drop_none(
        system=system and list(_blocks(system)),
        messages=[{"role": turn.role, "content": list(_blocks(turn))} for turn in turns],
        inferenceConfig=config or None,
        outputConfig=request.json_schema and _output_config(request.json_schema),
    )


def _blocks(turn: Turn) -> Iterator[Json]:
    for block in turn.blocks:
        if isinstance(block, Image):
            kind = block.media_type.removeprefix("image/")
            yield {"image": {"format": kind, "source": {"bytes": block.base64}}}
            continue
        yield {"text": block.text}
        if block.marked:
            yield {"cachePoint": {"type": "default"}}


def _output_config(schema: Json) -> Json:
    structure = {"jsonSchema": {"name": "reply", "schema": json.dumps(schema)}}
    return {"textFormat": {"type": "json_schema", "structure": structure}}


def read_usage(body: Any) -> Usage:
    return Usage(
        input_tokens=sum(count_at(body, "usage", count) for count in _INPUT_COUNTS),
        output_tokens=count_at(body, "usage", "outputTokens"),
        cached_input_tokens=count_at(body, "usage", "cacheReadInputTokens"),
        cache_write_tokens=count_at(body, "usage", "cacheWriteInputTokens"),
    )


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    content = at(body, "output", "message", "content")
    if not isinstance(content, list):
        raise malformed_reply("it holds no message")
    text = "".join(text_at(block, "text") or "" for block in content)
    thoughts = (text_at(block, "reasoningContent", "reasoningText", "text") or "" for block in content)
    return ProviderReply(
        text=request.strip_echo(text),
        reasoning="".join(thoughts) or None,
        finish=read_finish(at(body, "stopReason"), text),
    )


PROTOCOL = Protocol(
    build_request,
    read_reply,
    read_usage,
    vendor="aws.bedrock",
    unsupported=("seed", "top_tokens", "detail"),
    needs_cache_marks=_CACHING_MODELS.search,
    probe_path="",
)
