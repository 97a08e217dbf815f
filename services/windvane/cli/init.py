"""`windvane init`: a starter study, and the JSON Schema of study files for editors."""

import asyncio
import shlex
from pathlib import Path
from typing import Any

import msgspec

from windvane.cli.own_files import require_own
from windvane.cli.terminal import as_json, print_status
from windvane.examples import FOLDER, HELP_CENTRE, STARTER, help_centre_files, shipped_files
from windvane.formats.questions import COLUMNS
from windvane_api.problems import invalid
from windvane_api.studies import Study

_SCALAR = {"type": ["string", "number", "boolean"]}
_SCHEMA = "study.schema.json"


async def write_starter(path: Path, examples: bool) -> None:
    study = path if path.suffix.lower() in (".yaml", ".yml") else path / "study.yaml"
    if examples:
        files = {
            study.parent / "examples" / file.relative_to(FOLDER): file
            for file in shipped_files() + help_centre_files()
        }
        if not study.exists():
            files[study] = STARTER
    else:
        files = {study: STARTER}
    await asyncio.to_thread(_copy, files, study.with_name(_SCHEMA))
    print_status(f"Next, edit {study}, then: windvane run {shlex.quote(str(study))}")
    if examples:
        assistant = study.parent / "examples" / HELP_CENTRE.name / "study.yaml"
        print_status(f"Or test a small assistant: {assistant} says how.")


def _copy(files: dict[Path, Path], schema: Path) -> None:
    for target in files:
        if target.exists():
            raise invalid(f"{target} is there already, so nothing was written.", "Name another path.")
    require_own([schema], "Move it, or name another path.")
    contents = {target: source.read_bytes() for target, source in files.items()}
    for target, content in (contents | {schema: as_json(study_schema())}).items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
        print_status(f"Wrote {target}")


def study_schema() -> dict[str, Any]:
    """The API's `Study`, and all that a file may write more loosely."""
    (_,), types = msgspec.json.schema_components([Study])
    types = _loosened(types)
    design = types["ContentDesign"]["properties"]
    row = {
        "type": "object",
        "description": "A row of a question table.",
        "properties": {name: {} for name in (*COLUMNS.names, "text")},
        "required": ["expected"],
    }
    questions = {"type": "array", "items": {"anyOf": [{"$ref": "#/$defs/Question"}, row]}}
    design["questions"] = _or_path(questions, "The path of a question table, or the questions themselves.")
    paths = {"type": "array", "items": {"type": "string"}}
    design["document"] = _or_path(
        {"anyOf": [paths, design["document"]]},
        "A PDF, DOCX, HTML, Markdown or text file, a folder, or a list.",
    )
    del design["warnings"]
    design["encoding"] = {"type": "string", "description": "Of those files, if they are not Unicode."}
    design["columns"] = {
        "type": "object",
        "description": "The heading to take for a column, as in `expected: gold`.",
    }
    study = types.pop("Study")
    study["properties"]["$schema"] = {"type": "string"}
    study["required"].remove("models")  # Answers made elsewhere are scored without it.
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **study, "$defs": types}


def _or_path(inline: object, description: str) -> dict[str, object]:
    return {"description": description, "anyOf": [{"type": "string"}, inline]}


def _loosened(schema: Any) -> Any:
    """An editor reads `007` as a number where Windvane keeps the text, and one value may stand for a list."""
    if isinstance(schema, list):
        return [_loosened(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    loose = {key: _loosened(value) for key, value in schema.items() if key != "discriminator"}
    if loose.get("type") == "string":
        return loose | _SCALAR
    if loose.get("type") == "array" and isinstance(loose.get("items"), dict):
        described = {"description": loose["description"]} if "description" in loose else {}
        return described | {"anyOf": [loose, loose["items"]]}
    return loose
