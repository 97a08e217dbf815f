"""What every protocol takes and returns."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct, field

from windvane.chassis.messages import join_texts, merge_same_role
from windvane.gateway.providers_file import ProviderEntry
from windvane_api.generations import Finish, Message, TopToken, Usage

Json = dict[str, Any]

NO_USAGE = Usage(input_tokens=0, output_tokens=0)
SHORT_REPLY_TOKENS = 40  # Cuts off a model that does not stop by itself, where a short reply is asked for.


class ProviderRequest(Struct, kw_only=True):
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
    json_schema: Json | None = None
    # Servers of the Chat protocol differ in these two, and say so when they get the wrong one.
    max_tokens_field: str = "max_tokens"
    continuation_flags: bool = True

    def characters(self) -> int:
        return sum(len(message.content) for message in self.messages) + len(self.prefix or "")

    def split_system(self) -> tuple[str | None, list[Message]]:
        """The system prompt and the other turns, for protocols that keep them in separate fields."""
        system = join_texts(message.content for message in self.messages if message.role == "system")
        return system or None, merge_same_role(each for each in self.messages if each.role != "system")

    def with_prefix(self, turns: list[Message], *, rstrip: bool = False) -> list[Message]:
        """The conversation, ending in the unfinished turn that the model is to continue."""
        prefix = self.prefix.rstrip() if self.prefix and rstrip else self.prefix
        return merge_same_role([*turns, Message(role="assistant", content=prefix)]) if prefix else turns

    def strip_echo(self, text: str) -> str:
        """What follows the prefix. Some servers repeat it, and some trim its end for the model to redo."""
        if not self.prefix:
            return text
        trimmed = self.prefix.rstrip()
        return text.removeprefix(trimmed).removeprefix(self.prefix[len(trimmed) :])


class ProviderReply(Struct, kw_only=True):
    """What a provider's reply says."""

    text: str
    finish: Finish
    reasoning: str | None = None
    usage: Usage = field(default_factory=lambda: NO_USAGE)
    model: str | None = None
    fingerprint: str | None = None
    top_tokens: list[TopToken] | None = None
    context: str | None = None
    fields: Sequence[str] = ()  # The paths in an application's reply.
    lacks_context_path: bool = False
    ignored: Sequence[str] = ()


def bearer(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"}


class Protocol(Struct, frozen=True):
    """Three pure functions, and the few facts that the gateway needs around them."""

    build_request: Callable[[ProviderRequest], tuple[str, Json]]  # The path below the base URL, and the body.
    read_reply: Callable[[Any, ProviderRequest], ProviderReply]
    read_usage: Callable[[Any], Usage]  # Apart, since a reply that fails is paid for too.
    vendor: str  # As OpenTelemetry's GenAI conventions spell it, like the operation.
    operation: str = "chat"
    key_headers: Callable[[str], dict[str, str]] = bearer
    headers: dict[str, str] = {}
    unsupported: tuple[str, ...] = ()  # Parameters that it has no field for.
    continues_prefix: bool = True
    never_stops: bool = False  # Its models do not end a reply by themselves.
    probe_path: str = "/models"  # A GET that costs nothing.
    path_prefixes: tuple[str, ...] = ()  # How its paths begin. A base URL may end in one, or not.


def drop_none(**fields: object) -> Json:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value is not None}
