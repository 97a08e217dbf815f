"""Study files: a `Study` in YAML or JSON that may name its document and its questions by path.

The files are read in this process, so a server need offer only the routes of runs.
"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from windvane.chassis.decoding import convert
from windvane.cli.inputs.document_files import read_documents
from windvane.cli.inputs.file_bytes import read_bytes, remedy_for_missing
from windvane.formats.columns import read_choices
from windvane.formats.names import UNNAMED_MODEL
from windvane.formats.questions import COLUMNS, questions_from_tree, read_question_table
from windvane.formats.text import codec_name, decode_text, strip_code_fence
from windvane.formats.tree import Tree, is_null
from windvane_api import Analysis, Study
from windvane_api.problems import FieldPath, ProblemError, errors_at, invalid
from windvane_api.questions import QuestionTable


async def read_study(
    path: Path,
    models: Sequence[str] | None = None,
    encoding: str | None = None,
    *,
    columns: Sequence[str] | None = None,
    need_models: bool = True,
) -> Study:
    """`models` take the place of the study's. An error names the file that holds the fault."""
    with errors_at(file=str(path)):
        tree, fields = _parse(read_bytes(path), encoding)
        if not fields.get("models") and (models or not need_models):
            fields["models"] = _models_named_in(_analysis(tree, fields)) or [UNNAMED_MODEL]
    if isinstance(design := fields.get("design"), dict) and design.get("kind") == "content":
        fields["design"] = await _with_files_read(dict(design), tree, path, encoding, read_choices(columns))
    with errors_at(file=str(path)):
        study = tree.convert(fields, Study)
    return _with_models(study, models, path) if models else study


async def read_study_or_rules(path: Path, encoding: str | None = None) -> Study | Analysis:
    """For answers that exist already, a file needs no models, and may hold `analysis` alone."""
    with errors_at(file=str(path)):
        tree, fields = _parse(read_bytes(path), encoding)
        if fields.keys() - {"name", "tags"} == {"analysis"}:
            return _analysis(tree, fields)
    return await read_study(path, None, encoding, need_models=False)


def read_name_and_tags(path: Path, encoding: str | None) -> tuple[str | None, dict[str, str]]:
    """Of a study, or of a file that holds rules alone."""
    with errors_at(file=str(path)):
        tree, fields = _parse(read_bytes(path), encoding)
        name = fields.get("name")
        tags = tree.convert(fields.get("tags") or {}, dict[str, str], ("tags",))
        return tree.convert(name, str, ("name",)) if name and not is_null(name) else None, tags


def is_study(data: bytes, encoding: str | None) -> bool:
    with suppress(ProblemError):
        _, fields = _parse(data, encoding)
        return "design" in fields and "responses" not in fields
    return False


def _parse(data: bytes, encoding: str | None) -> tuple[Tree, dict[str, Any]]:
    tree = Tree.parse(strip_code_fence(decode_text(data, encoding)))
    if not isinstance(tree.root, dict):
        raise invalid("This is no study: it needs `models` and `design`.", "`windvane init` writes one.")
    return tree, {key: value for key, value in tree.root.items() if key != "$schema"}


async def _with_files_read(
    design: dict[str, Any], tree: Tree, study: Path, encoding: str | None, chosen: dict[str, str]
) -> object:
    with errors_at(file=str(study)):
        encoding = _own_encoding(design.pop("encoding", None), tree) or encoding
        chosen = (
            tree.convert(design.pop("columns", None) or {}, dict[str, str], ("design", "columns")) | chosen
        )
        named = design.get("questions")
        table = _named_path(named, ("questions",), tree, study.parent) if _is_path(named) else None
        documents = _document_paths(design.get("document"), tree, study.parent)
        if isinstance(design.get("questions"), list):
            inline = questions_from_tree(
                tree, design["questions"], ("design", "questions"), COLUMNS.choosing(chosen)
            )
            design |= _question_fields(inline, study)
    if table:
        with errors_at(file=str(table)):
            design |= _question_fields(read_question_table(read_bytes(table), encoding, chosen), table)
    if documents:
        design["document"] = await read_documents(documents, encoding)
    return design


def _question_fields(table: QuestionTable, file: Path) -> dict[str, object]:
    warnings = [f"{file.name}: {warning}" for warning in table.warnings]
    return {"questions": table.questions} | ({"warnings": warnings} if warnings else {})


def _own_encoding(named: object, tree: Tree) -> str | None:
    if named is None or is_null(named):
        return None
    try:
        return codec_name(str(named))
    except ProblemError as error:
        raise error.at(line=tree.place(("design", "encoding"))["line"], path=("design",)) from None


def _is_path(named: object) -> bool:
    return isinstance(named, str) and not is_null(named)


def _document_paths(named: Any, tree: Tree, folder: Path) -> list[Path]:
    if isinstance(named, list) and all(map(_is_path, named)):
        return [_named_path(each, ("document", at), tree, folder) for at, each in enumerate(named)]
    return [_named_path(named, ("document",), tree, folder)] if _is_path(named) else []


def _named_path(named: Any, field: FieldPath, tree: Tree, folder: Path) -> Path:
    path = Path(named.strip().replace("\\", "/"))  # A study written on Windows must run on Linux.
    with suppress(OSError, RuntimeError):  # Text that is no path at all.
        found = folder / path.expanduser()
        if found.is_file() or (field[0] == "document" and named.strip() and found.is_dir()):
            return found
    remedy = f"A path starts from the folder of the study file. {remedy_for_missing(folder / path)}"
    raise invalid(f"there is no file {named[:200]!r}.", remedy, **tree.place(("design", *field)))


def _analysis(tree: Tree, fields: dict[str, Any]) -> Analysis:
    return tree.convert(fields.get("analysis") or {}, Analysis, ("analysis",))


def _models_named_in(analysis: Analysis) -> list[str]:
    names = [analysis.baseline_model, *(rule.model for rule in analysis.rules)]
    return list(dict.fromkeys(filter(None, names)))


def _with_models(study: Study, models: Sequence[str], path: Path) -> Study:
    """A name that is one of the study's own ids keeps that subject's settings."""
    own = {subject.id: subject for subject in study.subjects}
    chosen = msgspec.to_builtins([own.get(model, model) for model in models])
    return convert(msgspec.to_builtins(study) | {"models": chosen}, Study, file=f"{path} with --model")
