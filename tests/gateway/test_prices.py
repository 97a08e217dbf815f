"""List prices, cached tokens, and names that are mistyped."""

import pytest
from aiohttp import web
from genai_prices import Usage as PeerUsage
from genai_prices import calc_price

from tests.support.runs import CENT_A_CALL
from tests.support.upstream import completion
from windvane.gateway import app as gateway
from windvane.gateway.providers.list_prices import list_price
from windvane_api.generations import Usage


@pytest.mark.parametrize("prompt", [10_000, 300_000])
@pytest.mark.parametrize(
    ("provider", "vendor", "model"),
    [
        ("openai", "openai", "gpt-5.4-mini"),
        ("anthropic", "anthropic", "claude-sonnet-4-5"),
        ("gemini", "google", "gemini-2.5-pro"),
    ],
)
def test_a_call_costs_what_the_price_library_itself_says(provider, vendor, model, prompt):
    written = 1_000 if provider == "anthropic" else 0
    ours = Usage(
        input_tokens=prompt, output_tokens=500, cached_input_tokens=8_000, cache_write_tokens=written
    )
    theirs = PeerUsage(
        input_tokens=prompt, output_tokens=500, cache_read_tokens=8_000, cache_write_tokens=written
    )

    expected = calc_price(theirs, model, provider_id=vendor).total_price

    assert list_price(provider, model).cost_usd(ours) == pytest.approx(float(expected))


async def test_a_built_in_provider_is_priced_at_any_address_unless_the_file_says_otherwise(
    serve, upstream, tmp_path, database_url
):
    usage = {"prompt_tokens": 1_000, "completion_tokens": 0, "prompt_tokens_details": {"cached_tokens": 600}}
    upstream.reply = lambda body: web.json_response(completion("Hello.") | {"usage": usage})
    own = {"price": {"input": 10, "output": 0, "cached_input": 1}}
    config = tmp_path / "providers.yaml"
    config.write_text(
        str(
            {
                "providers": {
                    "openai": {"base_url": upstream.url, "models": {"gpt-5.4": own, "mine": CENT_A_CALL}}
                }
            }
        )
    )
    http = await serve(gateway.service, WINDVANE_CONFIG=config, WINDVANE_DATABASE_URL=database_url)

    async def card(model):
        return (await http.get("/v1/model-card", params={"model": f"openai/{model}"})).json()

    call = {"model": "openai/gpt-5.4", "messages": [{"role": "user", "content": "Hi."}]}
    assert (await http.post("/v1/generations", json=call)).json()["cost_usd"] == pytest.approx(
        (400 * 10 + 600) / 1e6
    )
    assert "genai-prices" in (await card("gpt-5.4-mini"))["price_source"]
    assert "price_source" not in await card("gpt-5.4")
    assert (await card("mien"))["similar_model"] == "mine"
