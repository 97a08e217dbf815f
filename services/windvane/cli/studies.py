"""A study file, as the commands read it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from windvane.chassis.decoding import convert
from windvane.files.study_files import StudyFile, parse_study
from windvane_api import AsyncClient, Study


def open_study(path: Path, models: Sequence[str] | None = None) -> StudyFile:
    """Checked before any service starts. `models` pick from the study's by id, or take their place."""
    file = parse_study(path, need_models=not models)
    if not models:
        return file
    own = {subject.id: subject for subject in file.study.subjects}
    fields = msgspec.to_builtins(file.study) | {
        "models": msgspec.to_builtins([own.get(model, model) for model in models])
    }
    return replace(file, study=convert(fields, Study, f"{path} with --model"))


async def load(file: StudyFile, client: AsyncClient) -> Study:
    return await file.load(client.read_document, client.read_questions)
