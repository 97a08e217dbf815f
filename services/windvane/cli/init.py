"""`windvane init`."""

import asyncio
import shlex
from pathlib import Path

from windvane.cli.inputs.study_schema import study_schema
from windvane.cli.terminal import as_json, print_status
from windvane.examples import STARTER, shipped_files
from windvane_api.problems import invalid

_SCHEMA = "study.schema.json"


async def write_starter(path: Path, examples: bool) -> None:
    study = path if path.suffix.lower() in (".yaml", ".yml") else path / "study.yaml"
    if examples:
        files = {study.parent / "examples" / file.name: file for file in shipped_files()}
        if not study.exists():
            files[study] = STARTER
    else:
        files = {study: STARTER}
    await asyncio.to_thread(_copy, files, study.with_name(_SCHEMA))
    print_status(f"Next, edit {study}, then: windvane run {shlex.quote(str(study))}")


def _copy(files: dict[Path, Path], schema: Path) -> None:
    for target in files:
        if target.exists():
            raise invalid(f"{target} is there already, so nothing was written.", "Name another path.")
    contents = {target: source.read_bytes() for target, source in files.items()}
    for target, content in (contents | {schema: as_json(study_schema())}).items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
        print_status(f"Wrote {target}")
