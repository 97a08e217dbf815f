"""`windvane prompts`."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Literal

import msgspec

from windvane.cli.batch_files import write_batch
from windvane.cli.hosting import connect
from windvane.cli.inputs.openai_batch import batch_design, batch_line
from windvane.cli.inputs.study_file import read_study
from windvane.cli.outputs import write_stream
from windvane.cli.terminal import print_status
from windvane_api import AsyncClient, ContentDesign, Study, Subject
from windvane_api.problems import invalid

Format = Literal["jsonl", "openai-batch"]


async def write_prompts(
    path: Path,
    format: Format,
    out: Path | None,
    model: str | None,
    columns: list[str] | None,
    encoding: str | None,
) -> None:
    study = await read_study(
        path, [model] if model else None, encoding, columns=columns, need_models=format == "openai-batch"
    )
    subject = _only_subject(study, format)
    for warning in study.design.warnings if isinstance(study.design, ContentDesign) else ():
        print_status(f"! {warning}")
    async with connect(None, ["prompts"]) as own:
        write = write_stream if format == "jsonl" else write_batch
        await write(_lines(study, subject, format, own.client), out)


def _only_subject(study: Study, format: Format) -> Subject:
    """Any subject will do for JSONL, as long as all are asked the same."""
    first, *others = study.subjects
    if others and (
        format != "jsonl" or any(study.design_for(each) != study.design_for(first) for each in others)
    ):
        ids = ", ".join(subject.id for subject in study.subjects)
        raise invalid("One file holds one model's prompts.", f"Choose one with --model: {ids}.")
    return first


async def _lines(study: Study, subject: Subject, format: Format, client: AsyncClient) -> AsyncIterator[bytes]:
    count = 0
    async for trial in client.trials(batch_design(study, subject), seed=study.seed):
        count += 1
        yield msgspec.json.encode(trial if format == "jsonl" else batch_line(study, subject, trial)) + b"\n"
    print_status(
        f"Wrote {count:,} prompts. `windvane score` takes their answers, with this study as --study."
    )
