"""OpenAI's Responses."""

from functools import partial
from typing import Any

from windvane.chassis.messages import join_texts
from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest, drop_none
from windvane.gateway.protocols.errors import malformed_reply, read_finish
from windvane.gateway.protocols.lenient_json import at, count_at, items_at, text_at, texts_of
from windvane.gateway.protocols.openai_chat import cache_mark, first_tokens, strict_schema
from windvane.gateway.protocols.turns import Block, Turn
from windvane_api.generations import Image, Usage


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    return "/responses", drop_none(
        model=request.model,
        input=[_message(request.model, turn) for turn in request.turns()],
        store=False,
        max_output_tokens=request.max_tokens,
        temperature=request.temperature,
        top_p=request.top_p,
        include=["message.output_text.logprobs"] if request.top_tokens else None,
        top_logprobs=request.top_tokens,
        text=request.json_schema
        and {"format": {"type": "json_schema", **strict_schema(request.json_schema)}},
    )


def _message(model: str, turn: Turn) -> Json:
    if turn.role == "assistant":  # Its parts are of another type, which takes no mark.
        return {"role": turn.role, "content": turn.text}
    return turn.message(partial(_part, model))


def _part(model: str, block: Block) -> Json:
    if isinstance(block, Image):
        return {"type": "input_image", "image_url": block.url, "detail": block.detail or "auto"}
    return {"type": "input_text", "text": block.text, **(cache_mark(model) if block.marked else {})}


def read_usage(body: Any) -> Usage:
    return Usage(
        input_tokens=count_at(body, "usage", "input_tokens"),
        output_tokens=count_at(body, "usage", "output_tokens"),
        cached_input_tokens=count_at(body, "usage", "input_tokens_details", "cached_tokens"),
        cache_write_tokens=count_at(body, "usage", "input_tokens_details", "cache_write_tokens"),
    )


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    output = at(body, "output")
    if not isinstance(output, list) or at(body, "status") not in (None, "completed", "incomplete"):
        raise malformed_reply("it holds no finished output")
    # Commentary is what the model says on its way to the answer.
    commentary = [item for item in output if at(item, "phase") == "commentary"]
    parts = _parts([item for item in output if item not in commentary], "message", "content")
    thoughts = _parts(output, "reasoning", "content") or _parts(output, "reasoning", "summary")
    thoughts += _parts(commentary, "message", "content")
    text = texts_of(parts, "output_text")
    refusal = texts_of(_parts(output, "message", "content"), "refusal", "refusal")
    return ProviderReply(
        text=text or refusal,
        reasoning=join_texts(text_at(thought, "text") or "" for thought in thoughts) or None,
        finish="refusal" if refusal else read_finish(_reason(body), text),
        model=text_at(body, "model"),
        top_tokens=first_tokens(at(parts, 0, "logprobs")) if request.top_tokens else None,
    )


def _parts(output: list[Any], kind: str, field: str) -> list[Any]:
    return [part for item in output if at(item, "type") == kind for part in items_at(item, field)]


def _reason(body: Any) -> object:
    if reason := at(body, "incomplete_details", "reason"):
        return reason
    if at(body, "status") == "incomplete":
        return "max_output_tokens"
    last = text_at(body, "output", -1, "type") or ""
    if last.endswith("_call"):  # It waits for a tool's result.
        return last
    return "stop" if last else None


PROTOCOL = Protocol(
    build_request,
    read_reply,
    read_usage,
    vendor="openai",
    unsupported=("seed", "stop"),
    continues_prefix=False,
    needs_cache_marks=cache_mark,
)
