"""Every provider that the gateway may call: those built in, and the operator's."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec import structs

from windvane.chassis.settings import Settings
from windvane.chassis.validation import suggestion
from windvane.formats.tree import read_typed
from windvane.gateway.asking import SHORT_REPLY_TOKENS
from windvane.gateway.built_in import LOCAL, built_in_providers
from windvane.gateway.protocols.application import entry_fault
from windvane.gateway.provider import Provider
from windvane.gateway.providers_file import ModelEntry, ProviderEntry, ProvidersFile
from windvane.gateway.store import Store
from windvane.local.models import BUILT_IN, LocalModel, LocalModels
from windvane_api.problems import invalid


class Catalogue:
    def __init__(self, settings: Settings, store: Store) -> None:
        entries = built_in_providers(settings.env)
        for name, entry in _read_file(settings.config).items():
            entries[name] = _over(entries.get(name), entry, settings.env)
            if fault := _fault(name, entries[name]):
                raise invalid(f"{settings.config}: The provider {name!r} {fault}.")
        self.local = LocalModels(settings.home, _local_models(entries[LOCAL], settings.config))
        entries[LOCAL] = _listing(entries[LOCAL], self.local.models)
        self.providers = {
            name: Provider(name, entry, store, settings.env, self.local) for name, entry in entries.items()
        }

    def find(self, name: str) -> tuple[Provider, str]:
        """The provider of `provider/model`, and its own name for the model."""
        provider_name, _, model = name.partition("/")
        provider = self.providers.get(provider_name)
        if not model.strip("."):  # Some protocols put the name in a path, where dots would climb.
            detail = f"model: {name!r} is not of the form provider/model. Write it like local/smollm2-135m."
            raise invalid(detail, code="unknown_model" if provider else "unknown_provider")
        if provider is None:
            raise invalid(
                f"model: There is no provider {provider_name!r}. {suggestion(provider_name, self.providers)} "
                "Your own providers go in the file that WINDVANE_CONFIG names.",
                code="unknown_provider",
            )
        provider.require_known(model)
        return provider, model


def _read_file(path: Path | None) -> dict[str, ProviderEntry]:
    if path is None:
        return {}
    try:
        data = path.read_bytes()
    except OSError as error:
        detail = f"The providers file {path} cannot be read ({error.strerror}). Correct WINDVANE_CONFIG."
        raise invalid(detail) from None
    return read_typed(data, ProvidersFile, str(path)).providers or {}


def _over(built_in: ProviderEntry | None, entry: ProviderEntry, env: Mapping[str, str]) -> ProviderEntry:
    if built_in is None:
        return entry
    given = {name: value for name, value in structs.asdict(entry).items() if value is not None}
    if entry.limits and built_in.limits and not entry.limits.concurrency:
        given["limits"] = structs.replace(entry.limits, concurrency=built_in.limits.concurrency)
    if entry.base_url and not entry.api_key_env and built_in.api_key_env not in env:
        given["api_key_env"] = None  # Unlike the vendor, the server at this address may need no key.
    return structs.replace(built_in, **given)


def _fault(name: str, entry: ProviderEntry) -> str | None:
    if name == LOCAL:
        return (
            "runs on this machine, so it takes no `base_url`. Choose another name" if entry.base_url else None
        )
    if entry.protocol is None or entry.base_url is None:
        return "needs a `protocol`, such as openai, and a `base_url`, such as http://127.0.0.1:1234/v1"
    if any(model.gguf or model.repository or model.file for model in (entry.models or {}).values()):
        return "has a model with `gguf`, `repository` or `file`. List that model under the provider `local`"
    if entry.protocol == "http":
        return entry_fault(entry)
    if entry.body or entry.answer_path or entry.context_path:
        return "has `body`, `answer_path` or `context_path`. Remove them, or set `protocol: http`"
    return None


def _local_models(entry: ProviderEntry, file: Path | None) -> dict[str, LocalModel]:
    models = {}
    for name, listed in (entry.models or {}).items():
        source = {"gguf": listed.gguf, "repository": listed.repository, "file": listed.file}
        if file and listed.gguf:
            source["gguf"] = str(file.parent / Path(listed.gguf).expanduser())
        if name in BUILT_IN and not any(source.values()):
            source["repository"] = BUILT_IN[name].repository
        context = {"context_tokens": listed.context_tokens} if listed.context_tokens else {}
        try:
            models[name] = msgspec.convert(source | context, LocalModel)
        except msgspec.ValidationError as error:
            raise invalid(f"{file}: local/{name}: {error}.") from None
    return models


def _listing(entry: ProviderEntry, models: Mapping[str, LocalModel]) -> ProviderEntry:
    """The `local` provider with an entry for each of its models."""
    listed = {}
    for name, model in models.items():
        given = (entry.models or {}).get(name, ModelEntry())
        short = given.short_reply_tokens or (SHORT_REPLY_TOKENS if name in BUILT_IN else None)
        listed[name] = structs.replace(given, context_tokens=model.context_tokens, short_reply_tokens=short)
    return structs.replace(entry, models=listed)
