"""The model card: what can be known of a model without paying for a call."""

import asyncio
from difflib import get_close_matches
from typing import Annotated, Any
from urllib.parse import quote

from litestar import get
from litestar.params import QueryParameter

from windvane.chassis.callers import caller
from windvane.chassis.decoding import convert
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.chassis.validation import suggestion
from windvane.gateway.calls.transform import to_problem
from windvane.gateway.limits.scheduler import default_concurrency
from windvane.gateway.limits.teams import Ledger
from windvane.gateway.protocols.application import drops_system
from windvane.gateway.protocols.errors import ProviderError, read_error
from windvane.gateway.protocols.lenient_json import at, items_at, parse, text_at
from windvane.gateway.providers.connection import HttpResponse, endpoint
from windvane.gateway.providers.list_prices import price_source, priced_models
from windvane.gateway.providers.provider import Provider
from windvane.gateway.providers.registry import ProviderRegistry
from windvane.gateway.providers_file import LOCAL, Limits
from windvane_api.generations import ModelCard
from windvane_api.problems import ProblemError, invalid
from windvane_api.wire import Name

_PROBE_TIMEOUT_S = 15
# vLLM and LM Studio. Other servers, such as llama.cpp and proxies, answer to names that they do not list.
_COMPLETE_LISTERS = ("vllm", "organization_owner")


@get("/v1/model-card", operation_id="getModelCard", opt=openapi_extras(errors=(502,)))
async def get_model_card(
    registry: Injected[ProviderRegistry],
    ledger: Injected[Ledger],
    model: Annotated[str, QueryParameter(description="`provider/model`.")],
    probe: Annotated[
        bool,
        QueryParameter(
            description="Also look for a missing key, a server that is down and an unknown model. "
            "This downloads and starts a local model."
        ),
    ] = False,
) -> ModelCard:
    """Read a model's price and limits. No call is paid for."""
    provider, name = registry.find(convert(model, Name, path=("model",)))
    ledger.require_allowed(f"{provider.name}/{name}")
    if probe:
        caller().require_role("runner")
    listed = await _probe(provider, name) if probe else []
    card = await asyncio.to_thread(_model_card, provider, name)  # The first one loads the list prices.
    ledger.account(card.model, card.price)  # So that a study is refused before it starts.
    card.probe_unanswered = listed is None
    known = [*provider.models, *(listed or priced_models(provider.name))]
    if name not in known and card.price is None:
        card.similar_model = next(iter(get_close_matches(name, known, n=1)), None)
    return card


def _model_card(provider: Provider, model: str) -> ModelCard:
    listed = provider.model_entry(model)
    shared = provider.entry.limits or Limits()

    def tightest(limit: str) -> Any:
        return min(filter(None, (getattr(limits, limit) for limits in (shared, listed.limits))), default=None)

    return ModelCard(
        model=f"{provider.name}/{model}",
        provider=provider.name,
        price=provider.price(model),
        price_source=price_source() if provider.price(model) and not listed.price else None,
        context_tokens=listed.context_tokens,
        requests_per_minute=tightest("requests_per_minute"),
        tokens_per_minute=tightest("tokens_per_minute"),
        provider_requests_per_minute=shared.requests_per_minute,
        provider_tokens_per_minute=shared.tokens_per_minute,
        concurrency=tightest("concurrency") or default_concurrency(provider.entry),
        one_model_at_a_time=bool(provider.entry.one_model_at_a_time),
        token_probabilities=provider.gives_token_probabilities(model),
        text_only=not provider.protocol.takes_images,
        application=provider.entry.protocol == "http",
        drops_system=drops_system(provider.entry),
        returns_context=provider.entry.context_path is not None,
        missing_key=_missing_key(provider),
    )


def _missing_key(provider: Provider) -> str | None:
    try:
        _ = provider.credentials
    except ProblemError as error:
        return error.problem.detail
    return None


async def _probe(provider: Provider, model: str) -> list[str] | None:
    """Raise the problem that every call would meet. Returns the names listed, or None if nothing answered."""
    connection = provider.connection
    base_url = await provider.base_url(model)
    if provider.name == LOCAL:
        return []

    async def fetch(path: str) -> HttpResponse:
        return await connection.send("GET", endpoint(base_url, path), b"", _PROBE_TIMEOUT_S)

    path = provider.protocol.probe_path
    try:
        listing = await fetch(path)
    except ProviderError as error:
        if error.server_down:
            raise to_problem(error, provider, model) from None
        return None if path else []
    if not path:  # An application promises nothing about a GET, so it is enough that it listens.
        return []
    if _rejects_key(listing):
        raise to_problem(read_error(*listing), provider, model)
    names, complete = _listed_names(parse(listing.body))
    if not names or model in names or f"{model}:latest" in names:
        return [model] if names else []
    try:
        unknown = complete or _says_unknown(await fetch(f"{path}/{quote(model, safe='')}"))
    except ProviderError:
        unknown = False
    if unknown:
        nearest = provider.credentials.redact_error(suggestion(model, names))
        raise invalid(
            f"The provider {provider.name!r} has no model {model!r}.", nearest, code="unknown_model"
        )
    return [provider.credentials.redact_error(name) for name in names]


def _rejects_key(response: HttpResponse) -> bool:
    """A key may be allowed to call models and not to list them, so a missing permission does not count."""
    if response.status not in (400, 401):
        return False
    error = read_error(*response)
    return error.code == "upstream_auth" and not any(
        word in error.message.lower() for word in ("scope", "permission")
    )


def _listed_names(listing: Any) -> tuple[list[str], bool]:
    """The names in a list of models, and whether the server answers to no others."""
    entries = items_at(listing, "data") or items_at(listing, "models")
    names = [text_at(entry, "id") or text_at(entry, "name") for entry in entries]
    from_ollama = at(entries, 0, "digest") is not None
    complete = from_ollama or at(entries, 0, "owned_by") in _COMPLETE_LISTERS
    return [name.removeprefix("models/") for name in names if name], complete


def _says_unknown(response: HttpResponse) -> bool:
    """In the words of OpenAI, Anthropic or Gemini. A bare 404 may only mean that there is no such route."""
    error = at(parse(response.body), "error")
    message = (text_at(error, "message") or "").lower()
    not_found = at(error, "type") == "not_found_error" or at(error, "status") == "NOT_FOUND"
    return response.status == 404 and (
        at(error, "code") == "model_not_found" or (not_found and message.startswith("model"))
    )


ROUTES = [get_model_card]
