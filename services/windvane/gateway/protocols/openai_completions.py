"""OpenAI's Completions, for base models: the prompt is plain text, and the model writes on."""

from typing import Any

from windvane.chassis.messages import join_texts
from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest, drop_none
from windvane.gateway.protocols.errors import malformed_reply
from windvane.gateway.protocols.lenient_json import at, text_at, top_probabilities
from windvane.gateway.protocols.openai_chat import choice_finish, first_choice, first_tokens, read_usage
from windvane_api.generations import TopToken

DEFAULT_MAX_TOKENS = 512  # Servers stop after 16 tokens, or never.


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    return "/completions", drop_none(
        model=request.model,
        prompt=join_texts(message.content for message in request.messages) + (request.prefix or ""),
        max_tokens=request.max_tokens or DEFAULT_MAX_TOKENS,
        temperature=request.temperature,
        top_p=request.top_p,
        stop=request.stop,
        seed=request.seed,
        logprobs=request.top_tokens,
    )


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    choice = first_choice(body)
    if "text" not in choice:
        raise malformed_reply("its choice holds no text")
    text = text_at(choice, "text") or ""
    return ProviderReply(
        text=text,
        finish=choice_finish(choice, text),
        model=text_at(body, "model"),
        fingerprint=text_at(body, "system_fingerprint"),
        top_tokens=_top_tokens(choice.get("logprobs")) if request.top_tokens else None,
    )


def _top_tokens(logprobs: Any) -> list[TopToken] | None:
    by_token = at(logprobs, "top_logprobs", 0)
    if isinstance(by_token, dict):
        return top_probabilities(by_token.items())
    return first_tokens(at(logprobs, "content"))  # llama.cpp answers in the Chat protocol's shape here too.


PROTOCOL = Protocol(
    build_request,
    read_reply,
    read_usage,
    vendor="openai",
    operation="text_completion",
    takes_images=False,
    never_stops=True,
)
