"""OpenAI's Chat Completions, which Azure, LM Studio, vLLM, llama.cpp, TGI and Hugging Face also speak."""

import re
from functools import partial
from typing import Any
from urllib.parse import quote

from windvane.formats.outcomes import finish_of_reason
from windvane.gateway.protocols import anthropic
from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest, drop_none
from windvane.gateway.protocols.errors import malformed_reply, raise_embedded_error, read_finish
from windvane.gateway.protocols.lenient_json import (
    at,
    count_at,
    items_at,
    text_at,
    texts_of,
    top_probabilities,
)
from windvane.gateway.protocols.turns import Block
from windvane_api.generations import Finish, Image, TopToken, Usage

_GPT_VERSION = re.compile(r"gpt-(\d)(?:\.(\d{1,2}))?\b")


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    body = drop_none(
        model=request.model,
        messages=chat_messages(request),
        temperature=request.temperature,
        top_p=request.top_p,
        stop=request.stop,
        seed=request.seed,
    )
    if request.max_tokens:
        body[request.max_tokens_field] = request.max_tokens
    if request.top_tokens:
        body |= {"logprobs": True, "top_logprobs": request.top_tokens}
    if request.json_schema:
        body["response_format"] = {"type": "json_schema", "json_schema": strict_schema(request.json_schema)}
    if request.prefix and request.continuation_flags:
        # Without these, vLLM closes the assistant's turn and starts another.
        body |= {"continue_final_message": True, "add_generation_prompt": False}
    return "/chat/completions", body


def chat_messages(request: ProviderRequest) -> list[Json]:
    return [turn.message(partial(_part, request.model)) for turn in request.turns()]


def _part(model: str, block: Block) -> Json:
    if isinstance(block, Image):
        return {"type": "image_url", "image_url": block}
    return {"type": "text", "text": block.text, **(cache_mark(model) if block.marked else {})}


def cache_mark(model: str) -> Json:
    """GPT takes one from 5.6 on. Routers, such as OpenRouter, pass Anthropic's on to Claude."""
    if "claude" in model:
        return anthropic.CACHE_MARK
    version = _GPT_VERSION.search(model)
    if version and (int(version[1]), int(version[2] or 0)) >= (5, 6):
        return {"prompt_cache_breakpoint": {"mode": "explicit"}}
    return {}


def read_usage(body: Any) -> Usage:
    usage = at(body, "usage")
    details = at(usage, "prompt_tokens_details")
    return Usage(
        input_tokens=count_at(usage, "prompt_tokens"),
        output_tokens=count_at(usage, "completion_tokens"),
        cached_input_tokens=count_at(details, "cached_tokens") if details else 0,
        cache_write_tokens=count_at(details, "cache_write_tokens") if details else 0,
    )


def strict_schema(schema: Json) -> Json:
    return {"name": "reply", "schema": schema, "strict": True}


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    choice = first_choice(body)
    message = choice.get("message")
    if not isinstance(message, dict):
        raise malformed_reply("its choice holds no message")
    text = text_at(message, "content") or texts_of(items_at(message, "content"), "text")
    refusal = text_at(message, "refusal")
    return ProviderReply(
        text=request.strip_echo(text) or refusal or "",
        reasoning=text_at(message, "reasoning_content") or text_at(message, "reasoning"),
        finish="refusal" if refusal else choice_finish(choice, text),
        model=text_at(body, "model"),
        fingerprint=text_at(body, "system_fingerprint"),
        top_tokens=first_tokens(at(choice, "logprobs", "content")) if request.top_tokens else None,
    )


def first_choice(body: Any) -> Json:
    choice = at(body, "choices", 0)
    if not isinstance(choice, dict):
        raise malformed_reply("it holds no choices")
    raise_embedded_error(choice)
    return choice


def choice_finish(choice: Json, text: str) -> Finish:
    """OpenRouter's `stop` or `error` may stand for a reason of the provider's that says more."""
    native = text_at(choice, "native_finish_reason")
    if native and (finish := finish_of_reason(native, "")) in ("refusal", "length"):
        return finish
    reason = choice.get("finish_reason")
    return read_finish(native if native and reason == "stop" and not text.strip() else reason, text)


def first_tokens(positions: Any) -> list[TopToken] | None:
    """The likeliest tokens at the first position, in the shape that several protocols share."""
    return top_probabilities(
        (at(top, "token"), at(top, "logprob")) for top in items_at(positions, 0, "top_logprobs")
    )


def _build_azure_request(request: ProviderRequest) -> tuple[str, Json]:
    """Azure has the same protocol at another path, where the model's name is that of its deployment."""
    path, body = build_request(request)
    if version := request.provider.api_version:
        return f"/openai/deployments/{quote(request.model, safe='')}{path}?api-version={quote(version)}", body
    return f"/openai/v1{path}", body


PROTOCOL = Protocol(build_request, read_reply, read_usage, vendor="openai", needs_cache_marks=cache_mark)
AZURE_PROTOCOL = Protocol(
    _build_azure_request,
    read_reply,
    read_usage,
    vendor="azure.ai.openai",
    key_headers=lambda key: {"api-key": key},
    continues_prefix=False,
    needs_cache_marks=cache_mark,
    probe_path="/openai/v1/models",
    path_prefixes=("/openai/v1", "/openai"),
)
