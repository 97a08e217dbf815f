"""OpenAI's Responses."""

from typing import Any

from windvane.chassis.messages import join_texts
from windvane.gateway.failures import broken_reply
from windvane.gateway.loose_json import at, count_at, items_at, text_at, texts_of
from windvane.gateway.protocols.openai_chat import first_tokens
from windvane.gateway.protocols.shapes import Answer, Ask, Json, Protocol, given
from windvane_api.generations import Finish


def build(ask: Ask) -> tuple[str, Json]:
    return "/responses", given(
        model=ask.model,
        input=ask.messages,
        store=False,
        max_output_tokens=ask.max_tokens,
        temperature=ask.temperature,
        top_p=ask.top_p,
        include=["message.output_text.logprobs"] if ask.top_tokens else None,
        top_logprobs=ask.top_tokens,
    )


def read(reply: Any, ask: Ask) -> Answer:
    output = at(reply, "output")
    if not isinstance(output, list) or at(reply, "status") not in (None, "completed", "incomplete"):
        raise broken_reply("it holds no finished output")
    parts = _parts(output, "message", "content")
    thoughts = _parts(output, "reasoning", "content") or _parts(output, "reasoning", "summary")
    refusal = texts_of(parts, "refusal", "refusal")
    return Answer(
        text=texts_of(parts, "output_text") or refusal,
        reasoning=join_texts(text_at(thought, "text") or "" for thought in thoughts) or None,
        finish="refusal" if refusal else _finish(reply),
        input_tokens=count_at(reply, "usage", "input_tokens"),
        output_tokens=count_at(reply, "usage", "output_tokens"),
        model=text_at(reply, "model"),
        top_tokens=first_tokens(at(parts, 0, "logprobs")) if ask.top_tokens else None,
    )


def _parts(output: list[Any], kind: str, field: str) -> list[Any]:
    return [part for item in output if at(item, "type") == kind for part in items_at(item, field)]


def _finish(reply: Any) -> Finish:
    if at(reply, "incomplete_details", "reason") == "content_filter":
        return "refusal"
    return "length" if at(reply, "status") == "incomplete" else "stop"


PROTOCOL = Protocol(build=build, read=read, vendor="openai", lacks=("seed", "stop"), continues_prefix=False)
