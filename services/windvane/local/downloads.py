"""Getting a local model's GGUF file."""

import sys
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from windvane.local.conversion import SOURCE_FILES, can_convert, convert_to_gguf
from windvane.local.locks import exclusively
from windvane.local.models import LocalModel


class ModelFileError(Exception):
    """Says why there is no file, and what to do."""


def gguf_file(model: LocalModel, folder: Path) -> Path:
    """The network is used only for what is not here yet."""
    if model.repository is None:
        file = Path(model.gguf or "").expanduser()
        if not file.is_file():
            raise ModelFileError(f"There is no file {file}. Correct `gguf` in the providers file.")
        return file
    if model.file:
        return _download(model.repository, model.file)
    converted = folder / f"{model.repository.replace('/', '--')}.q8_0.gguf"
    with exclusively(converted.with_suffix(".lock")):
        if not converted.exists():
            _download_and_convert(model.repository, converted)
    return converted


def _download_and_convert(repository: str, target: Path) -> None:
    if not can_convert(_download(repository, "config.json"), _download(repository, "tokenizer.json")):
        raise ModelFileError(
            f"{repository} is not of the SmolLM family, the only one that Windvane converts. "
            "Name a repository of GGUF files, and one of them as `file`."
        )
    sources = {name: _download(repository, name) for name in SOURCE_FILES}
    print(f"Converting {repository}. This is needed only once.", file=sys.stderr)
    unfinished = target.with_suffix(".part")
    convert_to_gguf(sources, unfinished)
    unfinished.rename(target)


def _download(repository: str, file: str) -> Path:
    try:
        cached = try_to_load_from_cache(repository, file)
        return Path(cached if isinstance(cached, str) else hf_hub_download(repository, file))
    except Exception as error:  # The hub's client raises those of its HTTP library as well as its own.
        raise ModelFileError(
            f"{file} of {repository} could not be downloaded from Hugging Face ({type(error).__name__}). "
            "Check the name and the network, and set HF_TOKEN if the repository is gated."
        ) from error
