"""DeBERTa-v3-base (He and others, 2021) for a pair of texts, run by ONNX Runtime from its published weights.

It computes in float32: with 8-bit products, probabilities move by up to 0.2 and depend on the processor.
"""

from pathlib import Path

import numpy as np
import onnx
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

# `wanted` holds the tokens whose output is needed. A score is the sum of three: content to content, content
# to position and position to content. `distance` points into the buckets that occur, which are `buckets`.
_LAYER = """
<ir_version: 9, opset_import: ["" : 20]>
layer (float[n, 768] tokens, float[m, 768] wanted, int64[b] buckets, int32[12, m, n] distance)
    => (float[m, 768] out)
<int64[3] by_head = {-1, 12, 64}, int64[2] by_token = {-1, 768}, float scale = {0.07216878}>
{
    q0 = Gemm <transB = 1> (wanted, query_weight, query_bias)
    k0 = Gemm <transB = 1> (tokens, key_weight, key_bias)
    v0 = Gemm <transB = 1> (tokens, value_weight, value_bias)
    q1 = Reshape(q0, by_head)
    k1 = Reshape(k0, by_head)
    v1 = Reshape(v0, by_head)
    q = Transpose <perm = [1, 0, 2]> (q1)
    k = Transpose <perm = [1, 2, 0]> (k1)
    v = Transpose <perm = [1, 0, 2]> (v1)
    c2c = MatMul(q, k)

    pk0 = Gather <axis = 1> (position_keys, buckets)
    pk = Transpose <perm = [0, 2, 1]> (pk0)
    c2p0 = MatMul(q, pk)
    c2p = GatherElements <axis = 2> (c2p0, distance)
    pq = Gather <axis = 1> (position_queries, buckets)
    p2c0 = MatMul(pq, k)
    p2c = GatherElements <axis = 1> (p2c0, distance)

    scores = Sum(c2c, c2p, p2c)
    scaled = Mul(scores, scale)
    attention = Softmax(scaled)
    a0 = MatMul(attention, v)
    a1 = Transpose <perm = [1, 0, 2]> (a0)
    a2 = Reshape(a1, by_token)
    a3 = Gemm <transB = 1> (a2, mix_weight, mix_bias)
    a4 = Add(a3, wanted)
    attended = LayerNormalization <epsilon = 1e-7> (a4, mix_norm_weight, mix_norm_bias)

    f0 = Gemm <transB = 1> (attended, up_weight, up_bias)
    f1 = Gelu(f0)
    f2 = Gemm <transB = 1> (f1, down_weight, down_bias)
    f3 = Add(f2, attended)
    out = LayerNormalization <epsilon = 1e-7> (f3, down_norm_weight, down_norm_bias)
}
"""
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
        # A session for each layer, so that loading holds copies of only one layer's weights at a time.
        self._layers = [_load_layer(_Weights(weights), number) for number in range(_LAYERS)]
        self._weights = _Weights(weights)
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


def _load_layer(weights: _Weights, number: int) -> onnxruntime.InferenceSession:
    modules = {name: f"deberta.encoder.layer.{number}.{module}" for name, module in _MODULES.items()}
    constants = {
        f"{name}_{kind}": weights[f"{module}.{kind}"]
        for name, module in modules.items()
        for kind in ("weight", "bias")
    }
    positions = weights.normalise(
        "deberta.encoder.LayerNorm", weights["deberta.encoder.rel_embeddings.weight"]
    )
    for name, module in (("position_keys", "key"), ("position_queries", "query")):
        projected = weights.linear(modules[module], positions)
        constants[name] = projected.reshape(2 * _BUCKETS, _HEADS, -1).swapaxes(0, 1)
    model = onnx.parser.parse_model(_LAYER)
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(each, name) for name, each in constants.items()
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # Each layer's would keep what the longest text ever took.
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    session._model_bytes = None  # Kept for a change of provider, it would double the memory.
    return session


def _distance_buckets(count: int) -> NDArray[np.int64]:
    """For each pair of tokens. Near distances have a bucket each, and far ones share them by logarithm."""
    distance = np.subtract.outer(np.arange(count), np.arange(count))
    near = _BUCKETS // 2
    growth = np.log(np.maximum(abs(distance), near) / near) / np.log((_POSITIONS - 1) / near)
    size = np.minimum(abs(distance), near) + np.ceil(growth * (near - 1))
    buckets: NDArray[np.int64] = (_BUCKETS + np.sign(distance) * size).astype(np.int64)
    return buckets
