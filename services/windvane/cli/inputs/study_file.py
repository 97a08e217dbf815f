"""Study files: a `Study` in YAML or JSON that may name its document and its questions by path.

The files are read in this process, so a server need offer only the routes of runs.
"""

from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import msgspec

from windvane.chassis.decoding import convert
from windvane.formats.columns import read_choices
from windvane.formats.documents import read_document
from windvane.formats.names import UNNAMED_MODEL
from windvane.formats.pdf.reader import PdfReader
from windvane.formats.questions import COLUMNS, questions_from_tree, read_question_table
from windvane.formats.text import codec_name, decode_text, strip_code_fence
from windvane.formats.tree import Tree, is_null
from windvane_api import Analysis, Study, limits
from windvane_api.problems import ProblemError, errors_at, invalid, too_large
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
        if fields.keys() - {"name"} == {"analysis"}:
            return _analysis(tree, fields)
    return await read_study(path, None, encoding, need_models=False)


def is_study(data: bytes, encoding: str | None) -> bool:
    with suppress(ProblemError):
        _, fields = _parse(data, encoding)
        return "design" in fields and "responses" not in fields
    return False


def read_bytes(path: Path, limit: int = limits.BODY_BYTES) -> bytes:
    """A file, or a pipe, of at most the size that a service takes."""
    refusal = too_large("The size of a file", limit, "Split it.")
    data = bytearray()
    try:
        if path.stat().st_size > limit:
            raise refusal
        with path.open("rb") as file:
            while len(data) <= limit and (chunk := file.read(limits.MIB)):
                data += chunk
    except OSError as error:
        raise invalid(f"{error.strerror}.", _remedy_for_missing(path)) from None
    if len(data) > limit:
        raise refusal
    return bytes(data)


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
        table, text = (_named_file(design, key, tree, study.parent) for key in ("questions", "document"))
        if isinstance(design.get("questions"), list):
            inline = questions_from_tree(
                tree, design["questions"], ("design", "questions"), COLUMNS.choosing(chosen)
            )
            design |= _question_fields(inline, study)
    if table:
        with errors_at(file=str(table)):
            design |= _question_fields(read_question_table(read_bytes(table), encoding, chosen), table)
    if text:
        with errors_at(file=str(text)):
            design["document"] = await read_document(read_bytes(text), encoding, PdfReader())
            design["document"].name = text.name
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


def _named_file(design: dict[str, Any], key: str, tree: Tree, folder: Path) -> Path | None:
    named = design.get(key)
    if not isinstance(named, str) or is_null(named):
        return None
    path = Path(named.strip().replace("\\", "/"))  # A study written on Windows must run on Linux.
    with suppress(OSError, RuntimeError):  # Text that is no path at all.
        if (found := folder / path.expanduser()).is_file():
            return found
    remedy = f"A path starts from the folder of the study file. {_remedy_for_missing(folder / path)}"
    raise invalid(f"there is no file {named[:200]!r}.", remedy, **tree.place(("design", key)))


def _remedy_for_missing(path: Path) -> str:
    with suppress(OSError, ValueError):
        others = [each.name for each in path.parent.iterdir() if each.name != path.name]
        if nearest := get_close_matches(path.name, others, n=1):
            return f"Did you mean `{nearest[0]}`?"
    return "Check the path."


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
