"""A model's files: downloads them from Hugging Face, and reads their weights."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray

from windvane_api.network import certificate_fault
from windvane_api.problems import invalid

# numpy has no bfloat16, and so neither has safetensors' own reader. It comes as its bits.
_TYPES = {"F16": "<f2", "BF16": "<u2", "I64": "<i8"}


def download(
    repository: str, file: str, remedy: str, *, revision: str | None = None, folder: Path | None = None
) -> Path:
    """Into the folder, or else the hub's cache. The client locks against other processes and shows a bar."""
    try:
        cached = None if folder else try_to_load_from_cache(repository, file, revision=revision)
        if isinstance(cached, str):
            return Path(cached)
        return Path(hf_hub_download(repository, file, revision=revision, local_dir=folder))
    except Exception as error:  # The hub's client raises those of its HTTP library as well as its own.
        why = type(error).__name__
        if fault := certificate_fault(error):
            why = f"its certificate is not trusted: {fault}"
            remedy = f"Add its authority to the system's certificates, or to SSL_CERT_FILE. {remedy}"
        cause = f"{file} of {repository} could not be downloaded from Hugging Face ({why})."
        raise invalid(cause, remedy) from error


def read_safetensors(file: Path) -> dict[str, NDArray[Any]]:
    """Views of the file, which take memory only as they are read."""
    data = np.memmap(file, np.uint8, "r")
    body = 8 + int.from_bytes(data[:8].tobytes(), "little")
    tensors = {}
    for name, entry in json.loads(data[8:body].tobytes()).items():
        if name != "__metadata__":
            start, end = entry["data_offsets"]
            values = np.asarray(data[body + start : body + end]).view(_TYPES[entry["dtype"]])
            tensors[name] = values.reshape(entry["shape"])
    return tensors
