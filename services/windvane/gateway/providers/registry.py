"""Every provider that the gateway may call: those built in, and the operator's."""

from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from msgspec import structs

from windvane.chassis.decoding import convert
from windvane.chassis.settings import Settings
from windvane.chassis.validation import suggestion
from windvane.formats.tree import read_typed
from windvane.gateway.protocols.application import application_fault
from windvane.gateway.protocols.base import SHORT_REPLY_TOKENS
from windvane.gateway.providers.clouds import located
from windvane.gateway.providers.provider import Provider
from windvane.gateway.providers_file import LOCAL, Limits, ModelEntry, ProviderEntry, ProvidersFile, url_fault
from windvane.gateway.store import Store
from windvane.local.models import BUILT_IN, LocalModel, LocalModels
from windvane_api.problems import errors_at, invalid

# These share one machine with their models, so a reply may take long and a second call only slows it.
_DESKTOP_SERVER = ProviderEntry(
    protocol="openai", timeout_s=15 * 60, limits=Limits(concurrency=1), one_model_at_a_time=True
)


class ProviderRegistry:
    def __init__(self, settings: Settings, store: Store) -> None:
        entries = built_in_providers(settings.env)
        for name, entry in _read_file(settings.config).items():
            entries[name] = _merged(entries.get(name), entry, settings.env)
            if fault := _entry_fault(name, entries[name]):
                raise invalid(f"The provider {name!r} {fault[0]}", fault[1], file=str(settings.config))
        self.local = LocalModels(settings.home, _local_models(entries[LOCAL], settings.config))
        entries[LOCAL] = _with_local_models(entries[LOCAL], self.local.models)
        self.providers = {
            name: Provider(name, located(entry, settings.env), store, settings.env, self.local)
            for name, entry in entries.items()
        }

    def find(self, name: str) -> tuple[Provider, str]:
        """The provider of `provider/model`, and its own name for the model."""
        prefix, _, model = name.partition("/")
        provider = self.providers.get(prefix)
        if not model.strip("."):  # Some protocols put the name in a path, where dots would climb.
            cause = f"{name!r} is not of the form provider/model."
            code = "unknown_model" if provider else "unknown_provider"
            raise invalid(cause, "Write it like local/smollm2-135m.", code=code, path=("model",))
        if provider is None:
            remedy = "Your own providers go in the file that WINDVANE_CONFIG names."
            remedy = f"{suggestion(prefix, self.providers)} {remedy}"
            raise invalid(
                f"There is no provider {prefix!r}.", remedy, code="unknown_provider", path=("model",)
            )
        if prefix == LOCAL:
            self.local.require_known(model)
        return provider, model


def _read_file(path: Path | None) -> dict[str, ProviderEntry]:
    if path is None:
        return {}
    try:
        data = path.read_bytes()
    except OSError as error:
        cause = f"The providers file {path} cannot be read ({error.strerror})."
        raise invalid(cause, "Correct WINDVANE_CONFIG.") from None
    return read_typed(data, ProvidersFile, str(path)).providers or {}


def _merged(built_in: ProviderEntry | None, entry: ProviderEntry, env: Mapping[str, str]) -> ProviderEntry:
    if built_in is None:
        return entry
    given = {name: value for name, value in structs.asdict(entry).items() if value is not None}
    if entry.limits and built_in.limits and not entry.limits.concurrency:
        given["limits"] = structs.replace(entry.limits, concurrency=built_in.limits.concurrency)
    if entry.headers and built_in.headers:
        given["headers"] = built_in.headers | entry.headers
    if entry.credentials or (entry.base_url and not entry.api_key_env and built_in.api_key_env not in env):
        given["api_key_env"] = None  # Unlike the vendor, the server at this address may need no key.
    return structs.replace(built_in, **given)


def _entry_fault(name: str, entry: ProviderEntry) -> tuple[str, str] | None:
    """What is wrong, as words that follow the provider's name, and the remedy."""
    if name == LOCAL:
        fault = "runs on this machine, so it takes no `base_url`.", "Choose another name."
        return fault if entry.base_url else None
    if entry.protocol is None or (entry.base_url is None and entry.protocol not in ("bedrock", "vertex")):
        cause = "needs a `protocol`, such as openai, and a `base_url`, such as http://127.0.0.1:1234/v1."
        return cause, "Add what is missing."
    if any(model.gguf or model.repository or model.file for model in (entry.models or {}).values()):
        cause = "has a model with `gguf`, `repository` or `file`."
        return cause, "List that model under the provider `local`."
    if entry.protocol == "http":
        return application_fault(entry)
    if entry.body or entry.answer_path or entry.context_path:
        return "has `body`, `answer_path` or `context_path`.", "Remove them, or set `protocol: http`."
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
        with errors_at(file=str(file), path=("providers", LOCAL, "models", name)):
            models[name] = convert(source | context, LocalModel)
    return models


def _with_local_models(entry: ProviderEntry, models: Mapping[str, LocalModel]) -> ProviderEntry:
    """The `local` provider with an entry for each of its models."""
    listed = {}
    for name, model in models.items():
        given = (entry.models or {}).get(name, ModelEntry())
        short = given.short_reply_tokens or (SHORT_REPLY_TOKENS if name in BUILT_IN else None)
        listed[name] = structs.replace(given, context_tokens=model.context_tokens, short_reply_tokens=short)
    return structs.replace(entry, models=listed)


def built_in_providers(env: Mapping[str, str]) -> dict[str, ProviderEntry]:
    def address(variable: str, default: str) -> str:
        url = env.get(variable, "").strip() or default
        url = _ollama_url(url) if variable == "OLLAMA_HOST" else url
        if fault := url_fault(url):
            raise invalid(f"{variable} {fault[0]}", fault[1])
        return url

    def first_set(*variables: str) -> str | None:
        return next((variable for variable in variables if env.get(variable, "").strip()), None)

    def address_if_set(*variables: str) -> str | None:
        return address(variable, "") if (variable := first_set(*variables)) else None

    billed_to = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}
    return {
        "openai": ProviderEntry(
            protocol="openai",
            base_url=address("OPENAI_BASE_URL", "https://api.openai.com/v1"),
            api_key_env="OPENAI_API_KEY",
            headers={header: f"${{{name}}}" for header, name in billed_to.items() if first_set(name)},
        ),
        "anthropic": ProviderEntry(
            protocol="anthropic",
            base_url=address("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
            api_key_env="ANTHROPIC_API_KEY",
        ),
        "gemini": ProviderEntry(
            protocol="gemini",
            base_url=address("GOOGLE_GEMINI_BASE_URL", "https://generativelanguage.googleapis.com"),
            api_key_env=first_set("GOOGLE_API_KEY") or "GEMINI_API_KEY",
        ),
        "openrouter": ProviderEntry(
            protocol="openai",
            base_url=address("OPENROUTER_BASE_URL", "https://openrouter.ai/api/v1"),
            api_key_env="OPENROUTER_API_KEY",
        ),
        "bedrock": ProviderEntry(
            protocol="bedrock",
            base_url=address_if_set("AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL"),
            api_key_env=first_set("AWS_BEARER_TOKEN_BEDROCK"),
        ),
        "vertex": ProviderEntry(protocol="vertex", base_url=address_if_set("GOOGLE_VERTEX_BASE_URL")),
        "huggingface": ProviderEntry(
            protocol="openai",
            base_url=address("HF_INFERENCE_ENDPOINT", "https://router.huggingface.co/v1"),
            api_key_env="HF_TOKEN",
        ),
        "ollama": structs.replace(
            _DESKTOP_SERVER,
            protocol="ollama",
            base_url=address("OLLAMA_HOST", "127.0.0.1"),
            api_key_env=first_set("OLLAMA_API_KEY"),
        ),
        "lmstudio": structs.replace(
            _DESKTOP_SERVER,
            base_url=address("LMSTUDIO_BASE_URL", "http://127.0.0.1:1234/v1"),
            api_key_env=first_set("LM_API_TOKEN", "LMSTUDIO_API_KEY"),
        ),
        LOCAL: _DESKTOP_SERVER,
    }


def _ollama_url(host: str) -> str:
    """Ollama's variable may leave out the scheme, the port or the host."""
    if "://" in host:
        return host
    url = f"http://127.0.0.1{host}" if host.startswith(":") else f"http://{host}"
    if url_fault(url):
        return url
    parts = urlsplit(url)
    return url if parts.port else parts._replace(netloc=f"{parts.netloc}:11434").geturl()
