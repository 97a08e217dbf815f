import asyncio
import json
import subprocess
from pathlib import Path

import pytest
from scipy.special import softmax

from tests.support.processes import WINDVANE, environment
from windvane.scoring.entailment.deberta import Deberta
from windvane.scoring.entailment.files import fetch
from windvane.scoring.entailment.model import EntailmentModel, shared_model

RECORDED = json.loads(Path(__file__).with_name("logits.json").read_text())


def fetch_command(**variables):
    command = [WINDVANE, "models", "fetch"]
    return subprocess.run(command, env=environment(**variables), capture_output=True, text=True, check=False)


async def test_it_gives_what_transformers_gives():
    pairs = [(premise * times, hypothesis) for premise, times, hypothesis, _ in RECORDED]
    found = await shared_model(None).predict(pairs)
    for probabilities, (*_, logits) in zip(found, RECORDED, strict=True):
        assert probabilities == pytest.approx(softmax(logits), rel=0.002)


def test_the_shipped_graph_is_compiled_from_its_text():
    from tests.scoring.entailment import compile_layer  # Slow to import, and every test process collects.

    assert (compile_layer.FOLDER / "layer.onnx").read_bytes() == compile_layer.compiled()


async def test_a_pair_is_computed_once(monkeypatch):
    asked = []
    monkeypatch.setattr(Deberta, "logits", lambda _, *pair: asked.append(pair) or [0, 0, 0])
    first, second = ("asked", "once"), ("asked once", "")
    assert len(await shared_model(None).predict([first, second, first])) == 3
    await shared_model(None).predict([second])
    assert sorted(asked) == [first, second]


async def test_any_text_can_be_read():
    for probabilities in await shared_model(None).predict([("", ""), ("\0\ud800 [SEP]", "[CLS]")]):
        assert sum(probabilities) == pytest.approx(1)


async def test_no_pairs_need_no_model(tmp_path):
    assert await EntailmentModel(tmp_path).predict([]) == []
    assert not await asyncio.to_thread(lambda: [*tmp_path.iterdir()])


def test_a_fetched_folder_serves_a_machine_without_a_hub(tmp_path):
    fetch(None)  # The folder is then filled from the hub's cache.
    assert fetch_command(WINDVANE_MODELS_DIR=tmp_path / "models").returncode == 0
    without_a_hub = {"HF_HUB_OFFLINE": 1, "HF_HOME": tmp_path / "empty"}
    assert fetch_command(WINDVANE_MODELS_DIR=tmp_path / "models", **without_a_hub).returncode == 0

    (weights,) = tmp_path.glob("models/*/model.safetensors")
    weights.write_bytes(b"other weights")
    damaged = fetch_command(WINDVANE_MODELS_DIR=tmp_path / "models", **without_a_hub)
    assert damaged.returncode == 2
    assert f"{weights} is damaged or another version" in damaged.stderr


def test_without_a_hub_or_a_folder_it_says_what_to_do(tmp_path):
    failed = fetch_command(HF_HUB_OFFLINE=1, HF_HOME=tmp_path)
    assert failed.returncode == 2
    assert "set WINDVANE_MODELS_DIR" in failed.stderr
