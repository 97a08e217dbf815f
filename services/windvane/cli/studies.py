"""A study file, as the commands read it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from windvane.chassis.decoding import convert
from windvane.cli.hosting import reach
from windvane.cli.inputs.study_file import parse_rules, parse_study
from windvane_api import Analysis, Study


async def read_study(path: Path, models: Sequence[str] | None = None, *, need_models: bool = True) -> Study:
    """Its files are read on this machine, so that a server need offer only the routes of runs."""
    file = parse_study(path, need_models=need_models and not models)
    if models:
        file = replace(file, study=_with_models(file.study, models, f"{path} with --model"))
    if not (file.document_path or file.questions_path):
        return file.study
    async with reach(None, ["prompts"]) as own:
        return await file.load(own.client.read_document, own.client.read_questions)


async def read_study_or_rules(path: Path) -> Study | Analysis:
    """For answers that exist already, a file needs no models, and may hold `analysis` alone."""
    return parse_rules(path) or await read_study(path, need_models=False)


def _with_models(study: Study, models: Sequence[str], place: str) -> Study:
    """A name that is one of the study's own ids keeps that subject's settings."""
    own = {subject.id: subject for subject in study.subjects}
    chosen = msgspec.to_builtins([own.get(model, model) for model in models])
    return convert(msgspec.to_builtins(study) | {"models": chosen}, Study, place)
