"""The providers file, in which the operator says where the gateway may connect."""

from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from msgspec import Meta, field

from windvane_api.connection import is_http_address
from windvane_api.generations import Price
from windvane_api.problems import invalid_value
from windvane_api.wire import Name, Strict

LOCAL = "local"  # The provider whose models the gateway runs itself.
REGION = r"[a-z0-9]+(-[a-z0-9]+)*"  # It becomes part of a host's name.

ProtocolName = Literal[
    "openai",
    "openai_completions",
    "openai_responses",
    "azure",
    "anthropic",
    "gemini",
    "bedrock",
    "vertex",
    "ollama",
    "http",
]
Cloud = Literal["aws", "google", "entra_id"]
Positive = Annotated[float, Meta(gt=0, le=1e12)]
AtLeastOne = Annotated[int, Meta(ge=1, le=10**9)]
HeaderName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+$")]


class Limits(Strict, kw_only=True):
    """What all replicas together may send."""

    requests_per_minute: Positive | None = None
    tokens_per_minute: Positive | None = None
    concurrency: AtLeastOne | None = None


class ModelEntry(Strict, kw_only=True):
    """What the operator knows of one model."""

    price: Price | None = None
    context_tokens: AtLeastOne | None = None
    limits: Limits = field(default_factory=Limits)
    short_reply_tokens: AtLeastOne | None = None
    # Where a model of the `local` provider comes from.
    gguf: str | None = None
    repository: str | None = None
    file: str | None = None


class ProviderEntry(Strict, kw_only=True):
    """One provider. Under a built-in provider's name, it changes only the fields that it gives."""

    protocol: ProtocolName | None = None
    base_url: str | None = None
    api_key_env: str | None = None
    credentials: Cloud | None = None
    headers: dict[HeaderName, str] | None = None
    timeout_s: Positive | None = None
    deadline_s: Positive | None = None
    max_attempts: AtLeastOne | None = None
    max_waiting: AtLeastOne | None = None
    limits: Limits | None = None
    models: dict[Name, ModelEntry] | None = None
    continues_prefix: bool | None = None
    one_model_at_a_time: bool | None = None
    prompt_cache: bool | None = None
    # For `azure`, `gemini` and `vertex`.
    api_version: str | None = None
    # For `bedrock` and `vertex`.
    region: Annotated[str, Meta(pattern=f"^{REGION}$")] | None = None
    project: Name | None = None
    # For `http`.
    body: dict[str, Any] | None = None
    answer_path: str | None = None
    context_path: str | None = None

    def __post_init__(self) -> None:
        if self.base_url is not None and (fault := url_fault(self.base_url)):
            raise invalid_value(f"`base_url` {fault[0]}", fault[1])
        if self.api_key_env and self.credentials:
            raise invalid_value("It has both `api_key_env` and `credentials`.", "Remove one of them.")
        if self.api_key_env is not None and not self.api_key_env.isidentifier():
            raise invalid_value(
                "`api_key_env` takes the name of a variable, not the key.", "Write one like LAB_KEY."
            )


class ProvidersFile(Strict, kw_only=True):
    providers: dict[Name, ProviderEntry] | None = None

    def __post_init__(self) -> None:
        for name in self.providers or {}:
            if "/" in name:
                cause = f"The provider name {name!r} holds a slash, which ends a provider's name."
                raise invalid_value(cause, "Remove the slash.")


def url_fault(url: str) -> tuple[str, str] | None:
    """What is wrong with a provider's address, in words that do not repeat it, and the remedy."""
    if not is_http_address(url) or not url.isprintable() or " " in url:
        return "is not an address.", "Write it like http://127.0.0.1:1234/v1."
    if "@" in urlsplit(url).netloc:
        return "holds a user name or password.", "Use `api_key_env` or `headers` for those."
    return None
