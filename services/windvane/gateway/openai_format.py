"""Between OpenAI's format, as the gateway's callers use it, and the gateway's own."""

import random
import time
from typing import Any, Literal

import msgspec

from windvane.chassis.decoding import convert
from windvane_api.generations import Generation, GenerationRequest, Message, Params
from windvane_api.openai_format import (
    ChatChoice,
    ChatCompletion,
    ChatMessage,
    ChatReply,
    ChatRequest,
    ChatUsage,
)
from windvane_api.problems import ProblemError, invalid

_ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}
# Fields whose answers a generation cannot hold, with the values that ask for nothing.
_UNSUPPORTED: dict[str, tuple[object, ...]] = {
    "tools": ([],),
    "functions": ([],),
    "tool_choice": ("none", "auto"),
    "function_call": ("none", "auto"),
    "parallel_tool_calls": (False, True),
    "n": (1,),
    "logprobs": (False,),
    "top_logprobs": (0,),
    "modalities": (["text"],),
    "audio": (),
}
_OWN_FIELDS = frozenset(ChatRequest.__struct_fields__)


def as_request(fields: dict[str, Any]) -> tuple[ChatRequest, GenerationRequest]:
    chat = convert(fields, ChatRequest)
    others = {name: value for name, value in fields.items() if name not in _OWN_FIELDS and value is not None}
    for name, value in others.items():
        if name in _UNSUPPORTED and value not in _UNSUPPORTED[name]:
            raise _unsupported(name, "this field")
    try:
        params = Params(
            temperature=chat.temperature,
            top_p=chat.top_p,
            max_tokens=chat.max_completion_tokens or chat.max_tokens,
            stop=[chat.stop] if isinstance(chat.stop, str) else chat.stop,
            extra={name: value for name, value in others.items() if name not in _UNSUPPORTED} or None,
        )
    except ValueError as error:
        raise invalid(f"{error}.", code="limit_exceeded") from None
    if any(turn.get("tool_calls") for turn in fields["messages"]):
        raise _unsupported("messages", "tool calls")
    messages = [_message(message, f"messages[{place}]") for place, message in enumerate(chat.messages)]
    return chat, GenerationRequest(model=chat.model, messages=messages, params=params, seed=chat.seed)


def _message(message: ChatMessage, place: str) -> Message:
    if message.role not in _ROLES:
        raise _unsupported(f"{place}.role", f"the role {message.role!r}")
    content = message.content or ""
    if isinstance(content, list):
        if other := next((part for part in content if part.type != "text"), None):
            raise _unsupported(f"{place}.content", f"parts of type {other.type!r}")
        content = "\n".join(part.text for part in content)
    return Message(role=_ROLES[message.role], content=content)


def _unsupported(place: str, what: str) -> ProblemError:
    detail = f"{place}: The gateway does not support {what}."
    return invalid(f"{detail} Ask for one text reply to a text prompt.", code="unsupported")


def as_completion(generation: Generation, chat: ChatRequest) -> ChatCompletion:
    usage = generation.usage
    choice = ChatChoice(
        index=0,
        message=ChatReply(role="assistant", content=generation.text, reasoning_content=generation.reasoning),
        finish_reason="content_filter" if generation.finish == "refusal" else generation.finish,
    )
    return ChatCompletion(
        id=f"chatcmpl-{random.getrandbits(96):024x}",
        object="chat.completion",
        created=int(time.time()),
        model=generation.served_by.model or chat.model,
        choices=[choice],
        usage=ChatUsage(
            prompt_tokens=usage.input_tokens,
            completion_tokens=usage.output_tokens,
            total_tokens=usage.input_tokens + usage.output_tokens,
        ),
        system_fingerprint=generation.served_by.fingerprint,
        cost_usd=generation.cost_usd,
        refused_params=generation.refused_params,
    )


def as_events(completion: ChatCompletion, chat: ChatRequest) -> bytes:
    head = msgspec.to_builtins(completion) | {"object": "chat.completion.chunk", "usage": None}
    (choice,) = completion.choices
    chunks = [
        head | {"choices": [{"index": 0, "delta": choice.message, "finish_reason": None}]},
        head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice.finish_reason}]},
    ]
    if chat.stream_options and chat.stream_options.include_usage:
        chunks.append(head | {"choices": [], "usage": completion.usage})
    return b"".join(b"data: %s\n\n" % data for data in (*map(msgspec.json.encode, chunks), b"[DONE]"))
