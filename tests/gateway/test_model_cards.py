"""What is known of a model, and what a probe finds, without a paid call."""

from tests.support.processes import free_port


async def card(gateway, model, **query):
    return (await gateway.http.get("/v1/model-card", params={"model": model, **query})).json()


async def test_a_model_card_gives_the_tightest_limits(start, provider):
    listed = {"price": {"input": 1, "output": 2}, "limits": {"requests_per_minute": 60, "concurrency": 9}}
    gateway = await start(limits={"requests_per_minute": 600, "concurrency": 4}, models={"m": listed})
    assert await card(gateway, "lab/m") == {
        "model": "lab/m",
        "provider": "lab",
        "price": {"input": 1, "output": 2},
        "requests_per_minute": 60,
        "provider_requests_per_minute": 600,
        "concurrency": 4,
        "one_model_at_a_time": False,
        "token_probabilities": True,
    }
    assert (await card(gateway, "lab/a\0"))["code"] == "invalid_input"
    assert provider.seen == []


async def test_a_probe_finds_what_is_sure_to_fail_and_nothing_else(start, provider):
    others = {
        "off": {"protocol": "openai", "base_url": f"http://127.0.0.1:{free_port()}"},
        "locked": {"protocol": "openai", "base_url": provider.url, "api_key_env": "UNSET"},
    }
    gateway = await start(others=others)
    assert (await card(gateway, "off/m", probe=True))["code"] == "upstream_unavailable"
    assert (await card(gateway, "locked/m", probe=True))["code"] == "missing_key"
    assert "UNSET is not set" in (await card(gateway, "locked/m"))["missing_key"]
    listing = {"data": [{"id": "phi-4", "owned_by": "someone"}]}
    for script, code in [
        ([(401, {"error": {"message": "Incorrect API key"}})], "upstream_auth"),
        ([(401, {"error": {"message": "Missing scopes: api.model.read"}})], None),
        ([(404, b"No such route")], None),
        ([{"data": [{"id": "phi4", "owned_by": "vllm"}]}], None),
        ([{"data": [{"id": "phi-4", "owned_by": "vllm"}]}], "unknown_model"),
        ([{"models": [{"name": "phi4:latest", "digest": "ab"}]}], None),
        ([{"models": [{"name": "phi4:14b", "digest": "ab"}]}], "unknown_model"),
        ([listing, (404, {"error": {"code": "model_not_found"}})], "unknown_model"),
        ([listing, (404, {"error": {"type": "not_found_error", "message": "model: phi4"}})], "unknown_model"),
        ([listing, (404, {"error": {"type": "not_found_error", "message": "File Not Found"}})], None),
    ]:
        provider.script = list(script)
        assert (await card(gateway, "lab/phi4", probe=True)).get("code") == code, script
    assert {seen.method for seen in provider.seen} == {"GET"}


async def test_built_in_providers_follow_their_vendors_variables(start, provider):
    addresses = ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "HF_INFERENCE_ENDPOINT")
    env = dict.fromkeys((*addresses, "LMSTUDIO_BASE_URL"), provider.url)
    env |= {"OLLAMA_HOST": provider.url.removeprefix("http://")}
    env |= {"OPENAI_API_KEY": "o", "ANTHROPIC_API_KEY": "a", "GEMINI_API_KEY": "g", "HF_TOKEN": "h"}
    gateway = await start(env=env)
    provider.script = [(400, {})]
    for name, path, header, key in [
        ("openai", "/chat/completions", "authorization", "Bearer o"),
        ("anthropic", "/v1/messages", "authorization", "Bearer a"),
        ("gemini", "/v1beta/models/m:generateContent", "x-goog-api-key", "g"),
        ("huggingface", "/chat/completions", "authorization", "Bearer h"),
        ("ollama", "/api/chat", "authorization", None),
        ("lmstudio", "/chat/completions", "authorization", None),
    ]:
        await gateway.generate(model=f"{name}/m")
        assert (provider.seen[-1].path, provider.seen[-1].headers.get(header)) == (path, key)
    assert (await card(gateway, "lmstudio/m"))["concurrency"] == 1
