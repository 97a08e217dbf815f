"""OpenAI's Completions, for base models: the prompt is plain text, and the model writes on."""

from typing import Any

from windvane.chassis.messages import join_texts
from windvane.gateway.failures import broken_reply
from windvane.gateway.loose_json import at, count_at, text_at
from windvane.gateway.protocols.openai_chat import FINISHES, first_choice, first_tokens
from windvane.gateway.protocols.shapes import Answer, Ask, Json, Protocol, given, likeliest
from windvane_api.generations import TopToken

DEFAULT_MAX_TOKENS = 512  # Servers stop after 16 tokens, or never.


def build(ask: Ask) -> tuple[str, Json]:
    return "/completions", given(
        model=ask.model,
        prompt=join_texts(message.content for message in ask.messages) + (ask.prefix or ""),
        max_tokens=ask.max_tokens or DEFAULT_MAX_TOKENS,
        temperature=ask.temperature,
        top_p=ask.top_p,
        stop=ask.stop,
        seed=ask.seed,
        logprobs=ask.top_tokens,
    )


def read(reply: Any, ask: Ask) -> Answer:
    choice = first_choice(reply)
    if "text" not in choice:
        raise broken_reply("its choice holds no text")
    return Answer(
        text=text_at(choice, "text") or "",
        finish=FINISHES.get(text_at(choice, "finish_reason"), "stop"),
        input_tokens=count_at(reply, "usage", "prompt_tokens"),
        output_tokens=count_at(reply, "usage", "completion_tokens"),
        model=text_at(reply, "model"),
        fingerprint=text_at(reply, "system_fingerprint"),
        top_tokens=_top_tokens(choice.get("logprobs")) if ask.top_tokens else None,
    )


def _top_tokens(logprobs: Any) -> list[TopToken] | None:
    by_token = at(logprobs, "top_logprobs", 0)
    # llama.cpp answers in the Chat protocol's shape here too.
    return (
        likeliest(by_token.items()) if isinstance(by_token, dict) else first_tokens(at(logprobs, "content"))
    )


PROTOCOL = Protocol(build=build, read=read, vendor="openai", operation="text_completion", runs_on=True)
