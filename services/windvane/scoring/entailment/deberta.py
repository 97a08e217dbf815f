"""DeBERTa-v3-base (He and others, 2021) for a pair of texts, run by ONNX Runtime from its published weights.

It computes in float32: with 8-bit products, probabilities move by up to 0.2 and depend on the processor.
"""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from scipy.special import erf, softmax
from tokenizers import Tokenizer, Truncation

from windvane.local.hub import read_safetensors

Tensor = NDArray[np.float32]

_MOST_TOKENS = 384  # Memory grows with their square.
_POSITIONS = 512
_LAYERS, _HEADS = 12, 12
_BUCKETS = 256  # Of distances between two tokens, in each direction.
_LONGEST_TEXT = 8 * _MOST_TOKENS  # Code points. What follows would be cut off after tokenising anyway.

# Compiled from layer.onnxtxt beforehand, since importing the compiler takes as long as loading the model.
_LAYER = Path(__file__).with_name("layer.onnx")
_MODULES = {
    "query": "attention.self.query_proj",
    "key": "attention.self.key_proj",
    "value": "attention.self.value_proj",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


class Deberta:
    """Safe to call from several threads. Each call keeps to one core."""

    def __init__(self, weights: Path, tokenizer: Path) -> None:
        self._weights = _Weights(weights)
        positions = self._weights.normalise(
            "deberta.encoder.LayerNorm", self._weights["deberta.encoder.rel_embeddings.weight"]
        )
        # A session for each layer, so that loading holds copies of only one layer's weights at a time.
        self._layers = [_load_layer(_Weights(weights), number, positions) for number in range(_LAYERS)]
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()

    def probabilities(self, premise: str, hypothesis: str) -> list[float]:
        return [float(each) for each in softmax(self.logits(premise, hypothesis))]

    def logits(self, premise: str, hypothesis: str) -> Tensor:
        """For entailment, neutral and contradiction. Past 384 tokens, the longer text loses its end."""
        texts = [text[:_LONGEST_TEXT].encode(errors="replace").decode() for text in (premise, hypothesis)]
        # A "[SEP]" in a reply is text, and must not end the premise.
        encoded = self._tokenizer.encode(
            texts, truncation=Truncation(_MOST_TOKENS), encode_special_tokens=True
        )
        weights = self._weights
        embedded = weights.tensors["deberta.embeddings.word_embeddings.weight"][list(encoded.ids)]
        tokens = weights.normalise("deberta.embeddings.LayerNorm", embedded.astype(np.float32))
        bucket = _distance_buckets(len(tokens))
        buckets = np.arange(bucket.min(), bucket.max() + 1)
        distance = np.tile((bucket - buckets[0]).astype(np.int32), (_HEADS, 1, 1))
        for layer in self._layers:
            count = 1 if layer is self._layers[-1] else len(tokens)  # The classifier reads the first token.
            inputs = {"wanted": tokens[:count], "buckets": buckets, "distance": distance[:, :count]}
            (tokens,) = layer.run(None, {"tokens": tokens} | inputs)
        pooled = weights.linear("pooler.dense", tokens[0])
        return weights.linear("classifier", pooled * (1 + erf(pooled / 2**0.5)) / 2)


class _Weights:
    """The file is mapped while this lives, and the pages that were read count as the process's memory."""

    def __init__(self, file: Path) -> None:
        self.tensors = read_safetensors(file)

    def __getitem__(self, name: str) -> Tensor:
        return self.tensors[name].astype(np.float32)

    def linear(self, module: str, values: Tensor) -> Tensor:
        return values @ self[f"{module}.weight"].T + self[f"{module}.bias"]

    def normalise(self, module: str, values: Tensor) -> Tensor:
        mean, variance = values.mean(axis=1, keepdims=True), values.var(axis=1, keepdims=True)
        standard: Tensor = (values - mean) / np.sqrt(variance + 1e-7)
        return standard * self[f"{module}.weight"] + self[f"{module}.bias"]


def _load_layer(weights: _Weights, number: int, positions: Tensor) -> onnxruntime.InferenceSession:
    given = {"positions": positions} | {
        f"stored_{name}_{kind}": weights.tensors[f"deberta.encoder.layer.{number}.{module}.{kind}"]
        for name, module in _MODULES.items()
        for kind in ("weight", "bias")
    }
    values = [onnxruntime.OrtValue.ortvalue_from_numpy(each) for each in given.values()]
    options = onnxruntime.SessionOptions()
    options.add_external_initializers(list(given), values)
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # Each layer's would keep what the longest text ever took.
    return onnxruntime.InferenceSession(_LAYER.read_bytes(), options, ["CPUExecutionProvider"])


def _distance_buckets(count: int) -> NDArray[np.int64]:
    """For each pair of tokens. Near distances have a bucket each, and far ones share them by logarithm."""
    distance = np.subtract.outer(np.arange(count), np.arange(count))
    near = _BUCKETS // 2
    growth = np.log(np.maximum(abs(distance), near) / near) / np.log((_POSITIONS - 1) / near)
    size = np.minimum(abs(distance), near) + np.ceil(growth * (near - 1))
    buckets: NDArray[np.int64] = (_BUCKETS + np.sign(distance) * size).astype(np.int64)
    return buckets
