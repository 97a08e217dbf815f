"""OpenAI's Chat Completions, which LM Studio, vLLM, llama.cpp, TGI and the Hugging Face router also speak."""

from typing import Any

from windvane.gateway.failures import broken_reply, raise_embedded_error
from windvane.gateway.loose_json import at, count_at, items_at, text_at, texts_of
from windvane.gateway.protocols.shapes import (
    Answer,
    Ask,
    Json,
    Protocol,
    given,
    likeliest,
    with_prefix,
    without_echo,
)
from windvane_api.generations import Finish, TopToken

FINISHES: dict[str | None, Finish] = {
    "length": "length",
    "model_length": "length",
    "content_filter": "refusal",
}


def build(ask: Ask) -> tuple[str, Json]:
    body = given(
        model=ask.model,
        messages=with_prefix(ask.messages, ask.prefix),
        temperature=ask.temperature,
        top_p=ask.top_p,
        stop=ask.stop,
        seed=ask.seed,
    )
    if ask.max_tokens:
        body[ask.max_tokens_field] = ask.max_tokens
    if ask.top_tokens:
        body |= {"logprobs": True, "top_logprobs": ask.top_tokens}
    if ask.prefix and ask.continuation_flags:
        # Without these, vLLM closes the assistant's turn and starts another.
        body |= {"continue_final_message": True, "add_generation_prompt": False}
    return "/chat/completions", body


def read(reply: Any, ask: Ask) -> Answer:
    choice = first_choice(reply)
    message = choice.get("message")
    if not isinstance(message, dict):
        raise broken_reply("its choice holds no message")
    text = text_at(message, "content") or texts_of(items_at(message, "content"), "text")
    refusal = text_at(message, "refusal")
    return Answer(
        text=without_echo(text, ask.prefix) or refusal or "",
        reasoning=text_at(message, "reasoning_content") or text_at(message, "reasoning"),
        finish="refusal" if refusal else FINISHES.get(text_at(choice, "finish_reason"), "stop"),
        input_tokens=count_at(reply, "usage", "prompt_tokens"),
        output_tokens=count_at(reply, "usage", "completion_tokens"),
        model=text_at(reply, "model"),
        fingerprint=text_at(reply, "system_fingerprint"),
        top_tokens=first_tokens(at(choice, "logprobs", "content")) if ask.top_tokens else None,
    )


def first_choice(reply: Any) -> Json:
    choice = at(reply, "choices", 0)
    if not isinstance(choice, dict):
        raise broken_reply("it holds no choices")
    raise_embedded_error(choice)
    if choice.get("finish_reason") == "error":
        raise broken_reply("it ended in an error")
    return choice


def first_tokens(positions: Any) -> list[TopToken] | None:
    """The likeliest tokens at the first position, in the shape that several protocols share."""
    return likeliest((at(top, "token"), at(top, "logprob")) for top in items_at(positions, 0, "top_logprobs"))


PROTOCOL = Protocol(build=build, read=read, vendor="openai")
