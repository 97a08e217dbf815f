"""What can be known of a model without paying for a call."""

from typing import Any
from urllib.parse import quote

from windvane.chassis.validation import suggestion
from windvane.gateway.built_in import LOCAL
from windvane.gateway.connection import RawReply, endpoint
from windvane.gateway.explaining import explain
from windvane.gateway.failures import FailedAttemptError, read_failure
from windvane.gateway.limits.queue import default_concurrency
from windvane.gateway.loose_json import at, items_at, parse, text_at
from windvane.gateway.provider import Provider
from windvane.gateway.providers_file import Limits
from windvane_api.generations import ModelCard
from windvane_api.problems import ProblemError, invalid

_PROBE_TIMEOUT_S = 15
# vLLM and LM Studio. Other servers, such as llama.cpp and proxies, answer to names that they do not list.
_COMPLETE_LISTERS = ("vllm", "organization_owner")


def model_card(provider: Provider, model: str) -> ModelCard:
    listed = provider.listed(model)
    shared = provider.entry.limits or Limits()

    def tightest(limit: str) -> Any:
        return min(filter(None, (getattr(limits, limit) for limits in (shared, listed.limits))), default=None)

    return ModelCard(
        model=f"{provider.name}/{model}",
        provider=provider.name,
        price=listed.price,
        context_tokens=listed.context_tokens,
        requests_per_minute=tightest("requests_per_minute"),
        tokens_per_minute=tightest("tokens_per_minute"),
        provider_requests_per_minute=shared.requests_per_minute,
        provider_tokens_per_minute=shared.tokens_per_minute,
        concurrency=tightest("concurrency") or default_concurrency(provider.entry),
        one_model_at_a_time=bool(provider.entry.one_model_at_a_time),
        token_probabilities=provider.continues_prefix and "top_tokens" not in provider.protocol.lacks,
        missing_key=_missing_key(provider),
    )


def _missing_key(provider: Provider) -> str | None:
    try:
        _ = provider.credentials
    except ProblemError as error:
        return error.problem.detail
    return None


async def probe_model(provider: Provider, model: str) -> None:
    """Raise the problem that every call would meet. Whatever is in doubt passes."""
    connection = provider.connection
    base_url = await provider.base_url(model)
    if provider.name == LOCAL:
        return

    async def get(path: str) -> RawReply:
        return await connection.send("GET", endpoint(base_url, path), None, _PROBE_TIMEOUT_S)

    path = provider.protocol.free_path
    try:
        listing = await get(path)
    except FailedAttemptError as failure:
        if failure.away:
            raise explain(failure, provider, model) from None
        return
    if not path:  # An application promises nothing about a GET, so it is enough that it listens.
        return
    if _refuses_key(listing):
        raise explain(read_failure(*listing), provider, model)
    names, complete = _listed_names(parse(listing.body))
    if not names or model in names or f"{model}:latest" in names:
        return
    try:
        unknown = complete or _says_unknown(await get(f"{path}/{quote(model, safe='')}"))
    except FailedAttemptError:
        return
    if unknown:
        nearest = provider.credentials.clean_error(suggestion(model, names))
        raise invalid(
            f"The provider {provider.name!r} has no model {model!r}. {nearest}", code="unknown_model"
        )


def _refuses_key(reply: RawReply) -> bool:
    """A key may be allowed to call models and not to list them, so a missing permission does not count."""
    if reply.status not in (400, 401):
        return False
    failure = read_failure(*reply)
    return failure.code == "upstream_auth" and not any(
        word in failure.said.lower() for word in ("scope", "permission")
    )


def _listed_names(listing: Any) -> tuple[list[str], bool]:
    """The names in a list of models, and whether the server answers to no others."""
    entries = items_at(listing, "data") or items_at(listing, "models")
    names = [text_at(entry, "id") or text_at(entry, "name") for entry in entries]
    from_ollama = at(entries, 0, "digest") is not None
    complete = from_ollama or at(entries, 0, "owned_by") in _COMPLETE_LISTERS
    return [name.removeprefix("models/") for name in names if name], complete


def _says_unknown(reply: RawReply) -> bool:
    """In the words of OpenAI, Anthropic or Gemini. A bare 404 may only mean that there is no such route."""
    error = at(parse(reply.body), "error")
    said = (text_at(error, "message") or "").lower()
    not_found = at(error, "type") == "not_found_error" or at(error, "status") == "NOT_FOUND"
    return reply.status == 404 and (
        at(error, "code") == "model_not_found" or (not_found and said.startswith("model"))
    )
