"""One provider: its settings with their defaults filled in, its queue and its connection."""

from collections.abc import Mapping
from functools import cached_property
from urllib.parse import urlsplit

from windvane.chassis.validation import suggestion
from windvane.gateway.built_in import LOCAL
from windvane.gateway.connection import Connection
from windvane.gateway.credentials import Credentials
from windvane.gateway.limits.queue import Queue
from windvane.gateway.protocols import PROTOCOLS
from windvane.gateway.providers_file import ModelEntry, ProviderEntry
from windvane.gateway.refusals import Refusals
from windvane.gateway.store import Store
from windvane.local.models import LocalModels
from windvane_api.problems import invalid

_DEFAULT_TIMEOUT_S = 600
_DEFAULT_ATTEMPTS = 6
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
        self.queue = Queue(name, entry, store, shared=name != LOCAL)
        self.refusals = Refusals()
        self._env = env
        self._local = local

    @cached_property
    def credentials(self) -> Credentials:
        """Read when first needed, so that a missing key stops only its own provider."""
        return Credentials(self.name, self.entry, self.protocol, self._env)

    @cached_property
    def connection(self) -> Connection:
        return Connection(self.credentials.headers, self._env, self.entry.base_url)

    @cached_property
    def continues_prefix(self) -> bool:
        if self.entry.continues_prefix is not None:
            return self.entry.continues_prefix
        # OpenAI's own chat models take a final assistant message as history, and start a new turn.
        hosted = urlsplit(self.entry.base_url or "").hostname or ""
        by_openai = self.entry.protocol == "openai" and hosted.endswith(
            ("api.openai.com", ".openai.azure.com")
        )
        return self.protocol.continues_prefix and not by_openai

    def listed(self, model: str) -> ModelEntry:
        return self.models.get(model, _UNLISTED)

    def require_known(self, model: str) -> None:
        """Raise what is known to be wrong without asking anyone."""
        if self.name == LOCAL and model not in self.models:
            detail = f"There is no local model {model!r}. {suggestion(model, self.models)}"
            raise invalid(detail, code="unknown_model")

    async def base_url(self, model: str) -> str:
        """For a local model, this downloads and starts it."""
        return await self._local.base_url(model) if self.name == LOCAL else self._base_url

    @cached_property
    def _base_url(self) -> str:
        """People write it with or without the part that the protocol's paths begin with."""
        base, mark, query = (self.entry.base_url or "").partition("?")
        for suffix in self.protocol.own_suffixes:
            base = base.rstrip("/").removesuffix(suffix)
        return base + mark + query

    async def aclose(self) -> None:
        if "connection" in vars(self):
            await self.connection.aclose()
