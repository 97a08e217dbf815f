"""One provider: its settings with their defaults filled in, its scheduler and its connection."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from urllib.parse import urlsplit

from windvane.gateway.limits.scheduler import Scheduler
from windvane.gateway.protocols import (
    anthropic,
    application,
    bedrock,
    gemini,
    ollama,
    openai_chat,
    openai_completions,
    openai_responses,
    vertex,
)
from windvane.gateway.protocols.base import Protocol
from windvane.gateway.providers.connection import Connection
from windvane.gateway.providers.context_fields import ContextFields
from windvane.gateway.providers.credentials import Credentials
from windvane.gateway.providers.list_prices import list_price
from windvane.gateway.providers.prompt_cache import PromptCache
from windvane.gateway.providers.truncation import TokenCounts
from windvane.gateway.providers.unsupported_params import UnsupportedParams
from windvane.gateway.providers_file import LOCAL, ModelEntry, ProtocolName, ProviderEntry
from windvane.gateway.store import Store
from windvane.local.models import LocalModels
from windvane_api.generations import Price

PROTOCOLS: dict[ProtocolName, Protocol] = {
    "openai": openai_chat.PROTOCOL,
    "openai_completions": openai_completions.PROTOCOL,
    "openai_responses": openai_responses.PROTOCOL,
    "azure": openai_chat.AZURE_PROTOCOL,
    "anthropic": anthropic.PROTOCOL,
    "gemini": gemini.PROTOCOL,
    "bedrock": bedrock.PROTOCOL,
    "vertex": vertex.PROTOCOL,
    "ollama": ollama.PROTOCOL,
    "http": application.PROTOCOL,
}

_DEFAULT_TIMEOUT_S = 600
_DEFAULT_ATTEMPTS = 6
_OPENAI_HOSTS = ("api.openai.com", ".openai.azure.com")
_MAX_MODELS = 100
_UNLISTED = ModelEntry()


class Provider:
    def __init__(
        self, name: str, entry: ProviderEntry, store: Store, env: Mapping[str, str], local: LocalModels
    ) -> None:
        self.name = name
        self.entry = entry
        self.protocol = PROTOCOLS[entry.protocol or "openai"]
        self.models = entry.models or {}
        self.timeout_s = entry.timeout_s or _DEFAULT_TIMEOUT_S
        self.deadline_s = entry.deadline_s or max(2 * self.timeout_s, _DEFAULT_TIMEOUT_S)
        self.max_attempts = entry.max_attempts or _DEFAULT_ATTEMPTS
        self.scheduler = Scheduler(name, entry, store, shared=name != LOCAL)
        self.unsupported_params = UnsupportedParams()
        self.token_counts = lru_cache(_MAX_MODELS)(lambda _model: TokenCounts())
        self.context_fields = ContextFields(entry.context_path)
        # What an application sends to its own model is not known.
        caches = entry.protocol != "http" if entry.prompt_cache is None else entry.prompt_cache
        self.prompt_cache = PromptCache() if caches else None
        self._env = env
        self._local = local

    @cached_property
    def credentials(self) -> Credentials:
        """Read when first needed, so that a missing key stops only its own provider."""
        return Credentials(self.name, self.entry, self.protocol, self._env)

    @cached_property
    def connection(self) -> Connection:
        return Connection(self.credentials, self._env, self.entry.base_url)

    def continues_prefix(self, model: str) -> bool:
        if self.entry.continues_prefix is not None:
            return self.entry.continues_prefix
        # OpenAI's own chat models take a final assistant message as history, and start a new turn.
        by_openai = (urlsplit(self.entry.base_url or "").hostname or "").endswith(_OPENAI_HOSTS)
        by_openai |= self.name == "openrouter" and model.startswith("openai/")
        return self.protocol.continues_prefix and not (self.entry.protocol == "openai" and by_openai)

    def gives_token_probabilities(self, model: str) -> bool:
        """False where `top_tokens` after a `prefix` is known not to work."""
        is_claude = self.entry.protocol == "vertex" and vertex.is_claude(model)
        return self.continues_prefix(model) and not (is_claude or "top_tokens" in self.protocol.unsupported)

    def model_entry(self, model: str) -> ModelEntry:
        return self.models.get(model, _UNLISTED)

    def price(self, model: str) -> Price | None:
        return self.model_entry(model).price or list_price(self.name, model)

    async def base_url(self, model: str) -> str:
        """For a local model, this downloads and starts it."""
        return await self._local.base_url(model) if self.name == LOCAL else self._base_url

    @cached_property
    def _base_url(self) -> str:
        """People write it with or without the part that the protocol's paths begin with."""
        base, mark, query = (self.entry.base_url or "").partition("?")
        for prefix in self.protocol.path_prefixes:
            base = base.rstrip("/").removesuffix(prefix)
        return base + mark + query

    async def aclose(self) -> None:
        if "connection" in vars(self):
            await self.connection.aclose()
