"""What every protocol takes and returns."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct, field

from windvane.chassis.messages import IMAGE_TOKENS
from windvane.gateway.protocols.turns import Text, Turn, to_turns
from windvane.gateway.providers_file import ProviderEntry
from windvane_api.generations import Finish, Message, TopToken, Usage

Json = dict[str, Any]

NO_USAGE = Usage(input_tokens=0, output_tokens=0)
_IMAGES = attrgetter("images")
_IMAGE_CHARACTERS = 4 * IMAGE_TOKENS
SHORT_REPLY_TOKENS = 40  # Cuts off a model that does not stop by itself, where a short reply is asked for.


class ProviderRequest(Struct, kw_only=True):
    """A call as one provider will get it."""

    model: str
    messages: list[Message]  # Not yet joined, so that calls which wait can share a long one.
    provider: ProviderEntry
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    stop: list[str] | None = None
    seed: int | None = None
    prefix: str | None = None
    top_tokens: int | None = None
    json_schema: Json | None = None
    cache_marks: tuple[int, ...] | None = None  # The messages that end a prefix to be cached.
    # Servers of the Chat protocol differ in these two, and say so when they get the wrong one.
    max_tokens_field: str = "max_tokens"
    continuation_flags: bool = True

    def characters(self) -> int:
        """An image counts as text of as many tokens."""
        sizes = [len(each.content) + len(each.images) * _IMAGE_CHARACTERS for each in self.messages]
        return sum(sizes) + len(self.prefix or "")

    def has_images(self) -> bool:
        return any(map(_IMAGES, self.messages))

    def turns(self) -> list[Turn]:
        """The conversation, ending in the unfinished turn that the model is to continue."""
        first, *others = self.messages
        if not (others or first.images or self.prefix or self.cache_marks):  # The usual call.
            return [Turn(first.role, [Text(first.content)])]
        return to_turns(self._marked(self.prefix))

    def split_system(self, *, rstrip: bool = False) -> tuple[Turn | None, list[Turn]]:
        """The system prompt and the other turns, for protocols that keep them in separate fields."""
        messages = self._marked(self.prefix.rstrip() if self.prefix and rstrip else self.prefix)
        system = to_turns(each for each in messages if each[0].role == "system" and each[0].content)
        return next(iter(system), None), to_turns(each for each in messages if each[0].role != "system")

    def _marked(self, prefix: str | None) -> list[tuple[Message, bool]]:
        messages = [*self.messages, Message(role="assistant", content=prefix)] if prefix else self.messages
        return [(message, index in (self.cache_marks or ())) for index, message in enumerate(messages)]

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
    unsupported: tuple[str, ...] = ()  # Parameters that it has no field for. `detail` is an image's.
    continues_prefix: bool = True
    takes_images: bool = True
    needs_cache_marks: Callable[[str], object] = lambda _model: False  # Others cache unasked, or not at all.
    never_stops: bool = False  # Its models do not end a reply by themselves.
    probe_path: str = "/models"  # A GET that costs nothing.
    path_prefixes: tuple[str, ...] = ()  # How its paths begin. A base URL may end in one, or not.


def drop_none(**fields: object) -> Json:
    """The fields that have a value."""
    return {name: value for name, value in fields.items() if value is not None}
