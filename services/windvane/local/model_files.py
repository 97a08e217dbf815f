"""Gets a local model's GGUF file: downloads it, or converts a SmolLM to 8 bits without torch."""

import json
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from windvane.local.hub import download, read_safetensors
from windvane.local.locks import file_lock
from windvane.local.models import LocalModel
from windvane_api.problems import invalid

_SOURCE_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")

Json = dict[str, Any]
Tensor = NDArray[np.float32]


def gguf_file(model: LocalModel, folder: Path) -> Path:
    """The network is used only for what is not here yet."""
    if model.repository is None:
        file = Path(model.gguf or "").expanduser()
        if not file.is_file():
            raise invalid(f"There is no file {file}.", "Correct `gguf` in the providers file.")
        return file
    if model.file:
        return _download(model.repository, model.file)
    converted = folder / f"{model.repository.replace('/', '--')}.q8_0.gguf"
    with file_lock(converted.with_suffix(".lock")):
        if not converted.exists():
            _download_and_convert(model.repository, converted)
    return converted


def _download_and_convert(repository: str, target: Path) -> None:
    if not _can_convert(_download(repository, "config.json"), _download(repository, "tokenizer.json")):
        raise invalid(
            f"{repository} is not of the SmolLM family, the only one that Windvane converts.",
            "Name a repository of GGUF files, and one of them as `file`.",
        )
    sources = {name: _download(repository, name) for name in _SOURCE_FILES}
    print(f"Converting {repository}. This is needed only once.", file=sys.stderr)
    unfinished = target.with_suffix(".part")
    _convert_to_gguf(sources, unfinished)
    unfinished.rename(target)


def _download(repository: str, file: str) -> Path:
    remedy = "Check the name and the network, and set HF_TOKEN if the repository is gated."
    return download(repository, file, remedy)


def _can_convert(config_file: Path, tokenizer_file: Path) -> bool:
    """Only what is known to come out right: a wrong tokenizer would still answer, but worse."""
    config, splitter = _read(config_file), _read(tokenizer_file).get("pre_tokenizer") or {}
    return (
        config.get("model_type") == "llama"
        and config.get("torch_dtype", config.get("dtype")) == "bfloat16"
        and not config.get("rope_scaling")
        and [step["type"] for step in splitter.get("pretokenizers", [])] == ["Digits", "ByteLevel"]
    )


def _convert_to_gguf(sources: Mapping[str, Path], target: Path) -> None:
    config = _read(sources["config.json"])
    writer = gguf.GGUFWriter(target, "llama")
    _add_hyperparameters(writer, config)
    _add_tokenizer(writer, config, _read(sources["tokenizer.json"]), _read(sources["tokenizer_config.json"]))
    _add_weights(writer, config, sources["model.safetensors"])
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _add_hyperparameters(writer: gguf.GGUFWriter, config: Json) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])


def _add_tokenizer(writer: gguf.GGUFWriter, config: Json, tokenizer: Json, chat: Json) -> None:
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    special = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    tokens = sorted(ids, key=ids.get)
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    if template := chat.get("chat_template"):
        writer.add_chat_template(template)


def _add_weights(writer: gguf.GGUFWriter, config: Json, file: Path) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    rotated_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for source_name, tensor in _tensors(file):
        name = str(names.get_name(source_name, try_suffixes=(".weight",)))
        if heads := rotated_heads.get(source_name.split(".")[-2]):
            tensor = _interleave_halves(tensor, heads)
        if tensor.ndim == 1:
            writer.add_tensor(name, tensor)
        else:
            eight_bit = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(name, gguf.quantize(tensor, eight_bit), raw_dtype=eight_bit)


def _interleave_halves(tensor: Tensor, heads: int) -> Tensor:
    """Hugging Face rotates a head's first half against its second, and llama.cpp rotates neighbours."""
    return tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)


def _tensors(file: Path) -> Iterator[tuple[str, Tensor]]:
    """A bfloat16 is the upper half of a float32."""
    for name, halves in read_safetensors(file).items():
        yield name, (halves.astype(np.uint32) << 16).view(np.float32)


def _read(file: Path) -> Json:
    content: Json = json.loads(file.read_bytes())
    return content
