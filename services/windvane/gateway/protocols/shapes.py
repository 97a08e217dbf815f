"""What every protocol takes and gives."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from msgspec import Struct

from windvane.chassis.messages import join_texts, merge_same_role
from windvane.gateway.providers_file import ProviderEntry
from windvane_api.generations import Finish, Message, TopToken

Json = dict[str, Any]


class Ask(Struct, kw_only=True):
    """A call as one provider will get it."""

    model: str
    messages: list[Message]
    provider: ProviderEntry
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    stop: list[str] | None = None
    seed: int | None = None
    prefix: str | None = None
    top_tokens: int | None = None
    # Servers of the Chat protocol differ in these two, and say so when they get the wrong one.
    max_tokens_field: str = "max_tokens"
    continuation_flags: bool = True


class Answer(Struct, kw_only=True):
    """What a provider's reply says."""

    text: str
    finish: Finish
    reasoning: str | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    model: str | None = None
    fingerprint: str | None = None
    top_tokens: list[TopToken] | None = None
    context: str | None = None
    ignored: Sequence[str] = ()


def bearer(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"}


class Protocol(Struct, frozen=True, kw_only=True):
    """Two pure functions, and the few facts that the gateway needs around them."""

    build: Callable[[Ask], tuple[str, Json]]  # The path below the base URL, and the body.
    read: Callable[[Any, Ask], Answer]
    vendor: str  # As OpenTelemetry's GenAI conventions spell it, like the operation.
    operation: str = "chat"
    key_headers: Callable[[str], dict[str, str]] = bearer
    headers: dict[str, str] = {}
    lacks: tuple[str, ...] = ()
    continues_prefix: bool = True
    runs_on: bool = False  # Its models do not end a reply by themselves.
    free_path: str = "/models"  # A GET that costs nothing.
    own_suffixes: tuple[str, ...] = ()  # Endings of a base URL that the protocol's paths add themselves.


def given(**fields: object) -> Json:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value is not None}


def with_prefix(messages: list[Message], prefix: str | None) -> list[Message]:
    """The conversation, ending in the unfinished turn that the model is to continue."""
    return merge_same_role([*messages, Message(role="assistant", content=prefix)]) if prefix else messages


def system_apart(messages: list[Message]) -> tuple[str | None, list[Message]]:
    """The system prompt and the other turns, for protocols that keep them in separate fields."""
    system = join_texts(message.content for message in messages if message.role == "system")
    return system or None, merge_same_role(message for message in messages if message.role != "system")


def without_echo(text: str, prefix: str | None) -> str:
    """What follows the prefix. Some servers repeat it, and some trim its end and let the model redo that."""
    if not prefix:
        return text
    trimmed = prefix.rstrip()
    return text.removeprefix(trimmed).removeprefix(prefix[len(trimmed) :])


def likeliest(pairs: Iterable[tuple[object, object]]) -> list[TopToken] | None:
    """Tokens and their log probabilities as probabilities, likeliest first."""
    tokens = [
        TopToken(token=token, probability=math.exp(min(max(log, -9999), 0)))
        for token, log in pairs
        if isinstance(token, str) and isinstance(log, int | float)
    ]
    return sorted(tokens, key=lambda token: -token.probability) or None
