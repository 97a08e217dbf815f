"""The vendors' list prices for the built-in providers, from the data that genai-prices ships."""

from datetime import UTC, date, datetime, time
from functools import lru_cache
from importlib.metadata import version
from typing import TYPE_CHECKING, Any

from windvane_api.generations import Price, Rates

if TYPE_CHECKING:
    from genai_prices.data_snapshot import DataSnapshot

_VENDORS = {
    "openai": "openai",
    "anthropic": "anthropic",
    "gemini": "google",
    "vertex": "google",
    "bedrock": "aws",
    "openrouter": "openrouter",
}
_RATES = {
    "input": "input_mtok",
    "output": "output_mtok",
    "cached_input": "cache_read_mtok",
    "cache_write": "cache_write_mtok",
}


def list_price(provider: str, model: str) -> Price | None:
    return _price_on(_VENDORS[provider], model, datetime.now(UTC).date()) if provider in _VENDORS else None


def priced_models(provider: str) -> list[str]:
    vendors = _snapshot().providers if provider in _VENDORS else ()
    return [model.id for vendor in vendors if vendor.id == _VENDORS[provider] for model in vendor.models]


def price_source() -> str:
    return f"list prices for {datetime.now(UTC):%Y-%m-%d}, as genai-prices {version('genai-prices')} has them"


def _snapshot() -> "DataSnapshot":
    from genai_prices.data_snapshot import get_snapshot  # It takes a moment to load, so only on first use.

    return get_snapshot()


@lru_cache(maxsize=1_000)
def _price_on(vendor: str, model: str, day: date) -> Price | None:
    try:
        _, found = _snapshot().find_provider_model(model, None, vendor, None)
    except LookupError:
        return None
    listed = found.get_prices(datetime.combine(day, time(12), UTC))
    rates = {
        name: rate for name, field in _RATES.items() if (rate := getattr(listed, field, None)) is not None
    }
    if "input" not in rates or "output" not in rates:
        return None
    price = Price(**_usd_at(rates, 0))
    for start in sorted({tier.start for rate in rates.values() for tier in getattr(rate, "tiers", ())})[:1]:
        price.long_prompt_tokens, price.long_prompt = start, Rates(**_usd_at(rates, start))
    return price


def _usd_at(rates: dict[str, Any], tokens: int) -> dict[str, Any]:
    def rate_at(rate: Any) -> float:
        reached = [tier.price for tier in getattr(rate, "tiers", ()) if tier.start <= tokens]
        return float(reached[-1] if reached else getattr(rate, "base", rate))

    return {name: rate_at(rate) for name, rate in rates.items()}
