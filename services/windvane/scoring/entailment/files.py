"""The built-in model's files, pinned by their content."""

import hashlib
from pathlib import Path

from windvane.local.hub import download
from windvane_api.problems import ProblemError, invalid

REPOSITORY = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
_REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
_SHA256 = {
    "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    "model.safetensors": "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
}
_WITHOUT_A_HUB = (
    "Check the network. On a machine without a hub, set WINDVANE_MODELS_DIR to a copy of a folder that "
    "`windvane models fetch` has filled. `checker: lexical` asks for the rules alone."
)


def fetch(models_dir: Path | None) -> dict[str, Path]:
    """Each file by its name, in `models_dir` or else the hub's cache. Only what is missing is downloaded."""
    folder = models_dir and models_dir / REPOSITORY.replace("/", "--")
    try:
        return {name: _fetch(name, folder) for name in _SHA256}
    except ProblemError as error:
        cause = f"The built-in entailment model is needed, and cannot be had. {error.problem.cause}"
        raise invalid(cause, error.problem.remedy, code="entailment_model_unavailable") from error


def _fetch(name: str, folder: Path | None) -> Path:
    if folder and _is_pinned(folder / name, name):
        return folder / name
    file = download(REPOSITORY, name, _WITHOUT_A_HUB, revision=_REVISION, folder=folder)
    if not _is_pinned(file, name):
        raise invalid(
            f"{file.resolve()} is damaged or another version: its SHA-256 is not {_SHA256[name]}.",
            "Delete it, and run `windvane models fetch`.",
        )
    return file


def _is_pinned(file: Path, name: str) -> bool:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest() == _SHA256[name]
    except OSError:
        return False
