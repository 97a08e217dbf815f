"""Ollama's own API. Its OpenAI routes cut a long prompt without saying so. This one can be told not to."""

from typing import Any

from windvane.gateway.failures import broken_reply
from windvane.gateway.loose_json import at, count_at, text_at
from windvane.gateway.protocols.openai_chat import first_tokens
from windvane.gateway.protocols.shapes import Answer, Ask, Json, Protocol, given, with_prefix, without_echo


def build(ask: Ask) -> tuple[str, Json]:
    listed = (ask.provider.models or {}).get(ask.model)
    return "/api/chat", given(
        model=ask.model,
        messages=with_prefix(ask.messages, ask.prefix),
        stream=False,
        truncate=False,
        shift=False,
        logprobs=True if ask.top_tokens else None,
        top_logprobs=ask.top_tokens,
        options=given(
            num_ctx=listed.context_tokens if listed else None,
            num_predict=ask.max_tokens,
            temperature=ask.temperature,
            top_p=ask.top_p,
            seed=ask.seed,
            stop=ask.stop,
        ),
    )


def read(reply: Any, ask: Ask) -> Answer:
    message = at(reply, "message")
    if not isinstance(message, dict) or at(reply, "done") is False:
        raise broken_reply("it holds no finished message")
    return Answer(
        text=without_echo(text_at(message, "content") or "", ask.prefix),
        reasoning=text_at(message, "thinking") or None,
        finish="length" if at(reply, "done_reason") == "length" else "stop",
        input_tokens=count_at(reply, "prompt_eval_count"),
        output_tokens=count_at(reply, "eval_count"),
        model=text_at(reply, "model"),
        top_tokens=first_tokens(at(reply, "logprobs")),
    )


PROTOCOL = Protocol(
    build=build, read=read, vendor="ollama", free_path="/api/tags", own_suffixes=("/v1", "/api")
)
