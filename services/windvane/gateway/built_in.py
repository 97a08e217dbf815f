"""The providers that need no file. Each follows its vendor's usual variables."""

from collections.abc import Mapping
from urllib.parse import urlsplit

from msgspec import structs

from windvane.gateway.providers_file import Limits, ProviderEntry, address_fault
from windvane_api.problems import invalid

LOCAL = "local"

# These share one machine with their models, so a reply may take long and a second call only slows it.
_ON_A_DESK = ProviderEntry(
    protocol="openai", timeout_s=15 * 60, limits=Limits(concurrency=1), one_model_at_a_time=True
)


def built_in_providers(env: Mapping[str, str]) -> dict[str, ProviderEntry]:
    def address(variable: str, default: str) -> str:
        url = env.get(variable, "").strip() or default
        url = _ollama_url(url) if variable == "OLLAMA_HOST" else url
        if fault := address_fault(url):
            raise invalid(f"{variable} {fault}.")
        return url

    def first_set(*variables: str) -> str | None:
        return next((variable for variable in variables if env.get(variable, "").strip()), None)

    return {
        "openai": ProviderEntry(
            protocol="openai",
            base_url=address("OPENAI_BASE_URL", "https://api.openai.com/v1"),
            api_key_env="OPENAI_API_KEY",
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
        "huggingface": ProviderEntry(
            protocol="openai",
            base_url=address("HF_INFERENCE_ENDPOINT", "https://router.huggingface.co/v1"),
            api_key_env="HF_TOKEN",
        ),
        "ollama": structs.replace(
            _ON_A_DESK,
            protocol="ollama",
            base_url=address("OLLAMA_HOST", "127.0.0.1"),
            api_key_env=first_set("OLLAMA_API_KEY"),
        ),
        "lmstudio": structs.replace(
            _ON_A_DESK,
            base_url=address("LMSTUDIO_BASE_URL", "http://127.0.0.1:1234/v1"),
            api_key_env=first_set("LM_API_TOKEN", "LMSTUDIO_API_KEY"),
        ),
        LOCAL: _ON_A_DESK,
    }


def _ollama_url(host: str) -> str:
    """Ollama's variable may leave out the scheme, the port or the host."""
    if "://" in host:
        return host
    url = f"http://127.0.0.1{host}" if host.startswith(":") else f"http://{host}"
    if address_fault(url):
        return url
    parts = urlsplit(url)
    return url if parts.port else parts._replace(netloc=f"{parts.netloc}:11434").geturl()
