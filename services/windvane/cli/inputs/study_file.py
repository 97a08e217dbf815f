"""Study files: a `Study` in YAML or JSON that may name its document and its questions by path."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from windvane.formats.names import UNNAMED_MODEL
from windvane.formats.questions import questions_of_tree
from windvane.formats.text import decode_text, unwrapped
from windvane.formats.tree import Tree, is_null, naming
from windvane_api import limits
from windvane_api.analysis import Analysis
from windvane_api.designs import ContentDesign
from windvane_api.problems import invalid, too_large
from windvane_api.questions import Document, Question
from windvane_api.studies import Study

T = TypeVar("T")
Reader = Callable[[bytes], Awaitable[T]]


@dataclass(frozen=True)
class StudyFile:
    """A study that has been checked, and the files that it still needs read."""

    path: Path
    study: Study
    document_path: Path | None
    questions_path: Path | None

    async def load(self, read_document: Reader[Document], read_questions: Reader[list[Question]]) -> Study:
        design = self.study.design
        if not isinstance(design, ContentDesign):
            return self.study
        if self.questions_path:
            design = replace(design, questions=await _read(self.questions_path, read_questions))
        if self.document_path:
            document = await _read(self.document_path, read_document)
            design = replace(
                design, document=replace(document, name=document.name or self.document_path.name)
            )
        try:
            return replace(self.study, design=design)
        except ValueError as error:  # A rule names a group that the table turns out not to have.
            raise invalid(f"{self.path}: {error}.") from None


def parse_study(path: Path, *, need_models: bool = True) -> StudyFile:
    """Check all that can be checked with no service running. Every error names the file."""
    with naming(path):
        tree, fields = _open(path)
        if not need_models and not fields.get("models"):
            fields["models"] = _models_named_in(_analysis(tree, fields)) or [UNNAMED_MODEL]
        document = questions = None
        if isinstance(design := fields.get("design"), dict) and design.get("kind") == "content":
            design = fields["design"] = dict(design)
            document = _take_path(design, "document", path.parent, tree)
            if questions := _take_path(design, "questions", path.parent, tree):
                design["questions"] = _stand_in_questions(_analysis(tree, fields))
            elif isinstance(design.get("questions"), list):
                design["questions"] = questions_of_tree(tree, design["questions"], ("design", "questions"))
        return StudyFile(path, tree.convert(fields, Study), document, questions)


def parse_rules(path: Path) -> Analysis | None:
    """The `analysis` of a file that holds nothing else. That is enough to gate another tool's log."""
    with naming(path):
        tree, fields = _open(path)
        return _analysis(tree, fields) if fields.keys() - {"name"} == {"analysis"} else None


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
        raise invalid(f"{error.strerror}. {_remedy_for_missing(path)}") from None
    if len(data) > limit:
        raise refusal
    return bytes(data)


def _open(path: Path) -> tuple[Tree, dict[str, Any]]:
    tree = Tree.parse(unwrapped(decode_text(read_bytes(path))))
    if not isinstance(tree.root, dict):
        raise invalid("This is no study: it needs `models` and `design`. `windvane init` writes one.")
    return tree, {key: value for key, value in tree.root.items() if key != "$schema"}


def _analysis(tree: Tree, fields: dict[str, Any]) -> Analysis:
    return tree.convert(fields.get("analysis") or {}, Analysis, ("analysis",))


def _stand_in_questions(analysis: Analysis) -> list[Question]:
    """Until the question table is read, any group that a rule names may be in it."""
    groups = {None, *(rule.group for rule in analysis.rules)}
    return [
        Question(id=str(number), text="Not read yet.", group=group) for number, group in enumerate(groups)
    ]


def _models_named_in(analysis: Analysis) -> list[str]:
    names = [analysis.baseline_model, *(rule.model for rule in analysis.rules)]
    return list(dict.fromkeys(filter(None, names)))


async def _read(path: Path, reader: Reader[T]) -> T:
    with naming(path):
        return await reader(await asyncio.to_thread(read_bytes, path))


def _take_path(design: dict[str, Any], key: str, folder: Path, tree: Tree) -> Path | None:
    """Remove a field that names a file, and return that file."""
    named = design.get(key)
    if not isinstance(named, str) or is_null(named):
        return None
    del design[key]
    path = Path(named.strip().replace("\\", "/"))  # A study written on Windows must run on Linux.
    with suppress(OSError, RuntimeError):  # Text that is no path at all.
        if (found := folder / path.expanduser()).is_file():
            return found
    raise invalid(
        f"{tree.place(('design', key))}: there is no file {named[:200]!r}. A path starts from the folder "
        f"of the study file. {_remedy_for_missing(folder / path)}"
    )


def _remedy_for_missing(path: Path) -> str:
    with suppress(OSError, ValueError):
        others = [each.name for each in path.parent.iterdir() if each.name != path.name]
        if nearest := get_close_matches(path.name, others, n=1):
            return f"Did you mean `{nearest[0]}`?"
    return "Check the path."
