"""llama.cpp's real server, with the real 135M model."""

import pytest

from tests.support.upstream import PIXEL_URL
from windvane.local.models import LocalModels

QUESTION = [{"role": "user", "content": "What is the capital of France?"}]
START = "The capital of France is"
GREEDY = {"temperature": 0, "max_tokens": 2}


@pytest.fixture(autouse=True)
def _models(local_models, tmp_path, monkeypatch):
    (tmp_path / "models").symlink_to(local_models)
    monkeypatch.setenv("WINDVANE_LOCAL_THREADS", "1")


def assert_says_paris(generation):
    assert generation["text"].startswith(" Paris")
    assert (generation["finish"], generation["usage"]["output_tokens"]) == ("length", 2)


async def test_as_an_upstream_for_chat_and_completions(start, tmp_path):
    async with LocalModels(tmp_path, {}) as models:
        url = await models.base_url("smollm2-135m")
        gateway = await start(
            base_url=url, others={"base": {"protocol": "openai_completions", "base_url": url}}
        )
        for model in ("lab/any", "base/any"):
            generation = await gateway.generate(
                model=model, messages=QUESTION, prefix=START, params=GREEDY, top_tokens=3
            )
            assert_says_paris(generation)
            assert [top["token"] for top in generation["top_tokens"]][:1] == [" Paris"]
            assert sum(top["probability"] for top in generation["top_tokens"]) <= 1
        assert (await gateway.http.get("/v1/model-card?model=lab/any&probe=true")).is_success


async def test_the_local_provider_with_the_operators_own_file(start, tmp_path):
    async with LocalModels(tmp_path, {}) as models:
        await models.base_url("smollm2-135m")
    own = {"gguf": "models/HuggingFaceTB--SmolLM2-135M-Instruct.q8_0.gguf", "context_tokens": 256}
    gateway = await start(others={"local": {"models": {"own": own, "lost": {"gguf": "lost.gguf"}}}})
    card = (await gateway.http.get("/v1/model-card?model=local/own&probe=true")).json()
    assert (card["concurrency"], card["context_tokens"], card["token_probabilities"]) == (1, 256, True)
    assert_says_paris(
        await gateway.generate(model="local/own", messages=QUESTION, prefix=START, params=GREEDY)
    )
    too_long = await gateway.generate(model="local/own", messages=[{"role": "user", "content": "1" * 400}])
    assert too_long["code"] == "context_overflow"
    shown = [QUESTION[0] | {"images": [{"url": PIXEL_URL}]}]
    assert (await gateway.generate(model="local/own", messages=shown))["code"] == "images_unsupported"
    assert (await gateway.generate(model="local/lost"))["code"] == "local_model_unavailable"
