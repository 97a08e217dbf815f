"""Anthropic's Messages."""

from typing import Any

from windvane.gateway.failures import broken_reply
from windvane.gateway.loose_json import at, count_at, text_at, texts_of
from windvane.gateway.protocols.shapes import (
    Answer,
    Ask,
    Json,
    Protocol,
    given,
    system_apart,
    with_prefix,
    without_echo,
)
from windvane_api.generations import Finish

# Later versions refuse `temperature` and `top_p` for every model.
API_VERSION = "2023-06-01"
DEFAULT_MAX_TOKENS = 8192  # The protocol requires one.

_FINISHES: dict[str | None, Finish] = {
    "max_tokens": "length",
    "model_context_window_exceeded": "length",
    "refusal": "refusal",
}
_INPUT_COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")


def build(ask: Ask) -> tuple[str, Json]:
    system, turns = system_apart(ask.messages)
    return "/v1/messages", given(
        model=ask.model,
        system=system,
        messages=with_prefix(turns, ask.prefix and ask.prefix.rstrip()),  # A space at its end is refused.
        max_tokens=ask.max_tokens or DEFAULT_MAX_TOKENS,
        temperature=ask.temperature,
        top_p=ask.top_p,
        stop_sequences=ask.stop,
    )


def read(reply: Any, ask: Ask) -> Answer:
    content = at(reply, "content")
    if not isinstance(content, list):
        raise broken_reply("it holds no content")
    return Answer(
        text=without_echo(texts_of(content, "text"), ask.prefix),
        reasoning=texts_of(content, "thinking", "thinking") or None,
        finish=_FINISHES.get(text_at(reply, "stop_reason"), "stop"),
        input_tokens=sum(count_at(reply, "usage", count) for count in _INPUT_COUNTS),
        output_tokens=count_at(reply, "usage", "output_tokens"),
        model=text_at(reply, "model"),
    )


PROTOCOL = Protocol(
    build=build,
    read=read,
    vendor="anthropic",
    headers={"anthropic-version": API_VERSION},
    lacks=("seed", "top_tokens"),
    free_path="/v1/models",
    own_suffixes=("/v1",),
)
