import httpx
import pytest

from windvane.local.model_files import gguf_file
from windvane.local.models import BUILT_IN, LocalModel, LocalModels
from windvane_api import ProblemError


async def test_a_listed_gguf_file_answers_and_is_stopped_afterwards(tmp_path, local_models):
    file = gguf_file(BUILT_IN["smollm2-135m"], local_models)
    question = {"role": "user", "content": "What is the capital of France?"}
    async with httpx.AsyncClient(timeout=120, trust_env=False) as http:
        async with LocalModels(tmp_path, {"mine": LocalModel(gguf=str(file))}) as models:
            url = await models.base_url("mine")
            body = {"messages": [question], "temperature": 0, "max_tokens": 12}
            reply = (await http.post(f"{url}/chat/completions", json=body)).json()
            assert "Paris" in reply["choices"][0]["message"]["content"]
            assert await models.base_url("mine") == url
        with pytest.raises(httpx.ConnectError):
            await http.get(f"{url}/models")


@pytest.mark.parametrize(("content", "expected"), [(None, "There is no file"), (b"text", "cannot load")])
async def test_a_file_that_is_no_model_is_named(tmp_path, content, expected):
    file = tmp_path / "model.gguf"
    if content:
        file.write_bytes(content)
    async with LocalModels(tmp_path, {"mine": LocalModel(gguf=str(file))}) as models:
        with pytest.raises(ProblemError, match=f"local/mine cannot run.*{expected}"):
            await models.base_url("mine")
