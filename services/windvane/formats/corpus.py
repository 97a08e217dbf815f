"""Several files as one document, which knows the file of each page."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from windvane.formats.archives import Archive, is_archive
from windvane.formats.documents import is_office_file, read_document
from windvane.formats.markup.reader import MarkupReader
from windvane.formats.names import as_name, join_first
from windvane.formats.pdf.reader import PdfReader
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid, too_many
from windvane_api.questions import Document, DocumentFile

_SUFFIXES = {".pdf", ".docx", ".html", ".htm", ".xhtml", ".md", ".markdown", ".mdx", ".txt", ".text", ".rst"}
_FORMATS = "PDF, DOCX, HTML, Markdown or text"
_AT_ONCE = 3
_SPLIT_IT = "Keep only the files that the questions are about."


class CorpusFile(NamedTuple):
    name: str
    load: Callable[[], Awaitable[bytes]]
    required: bool = False
    """It was named by itself, so it is read whatever its suffix, and a fault in it is an error."""


def is_hidden(name: str) -> bool:
    """What Git, macOS and Word keep beside the files that people see."""
    return any(re.match(r"\.(?!\.?$)|~\$|__MACOSX$", part) for part in PurePosixPath(name).parts)


async def read_upload(data: bytes, encoding: str | None, pdf_reader: PdfReader) -> Document:
    """One document, or a ZIP archive of a corpus."""
    if is_archive(data) and b"PK\x05\x06" in data[-70_000:]:
        archive = await asyncio.to_thread(Archive, data)
        if not is_office_file(archive):
            return await read_corpus(_members(archive), encoding, pdf_reader)
    async with MarkupReader() as markup_reader:
        return await read_document(data, encoding, pdf_reader, markup_reader)


async def read_corpus(files: Sequence[CorpusFile], encoding: str | None, pdf_reader: PdfReader) -> Document:
    """A file that cannot be read is left out, and named in `warnings` with the cause."""
    wanted = [file for file in files if file.required or PurePosixPath(file.name).suffix.lower() in _SUFFIXES]
    if len(wanted) > limits.CORPUS_FILES:
        raise too_many("Files in a corpus", limits.CORPUS_FILES, _SPLIT_IT)
    outcomes = await _read_all(wanted, encoding, pdf_reader)
    pages, listed, warnings, faults = list[str](), [], [], []
    for file, outcome in zip(wanted, outcomes, strict=True):
        name = as_name(file.name, 300)
        if isinstance(outcome, ProblemError):
            if file.required:
                raise outcome.at(file=name)
            faults.append(outcome.at(file=name))
            warnings.append(f"The documents leave out {name}. {outcome.problem.detail}")
        else:
            pages += outcome.pages
            listed.append(DocumentFile(name=name, pages=len(outcome.pages)))
            warnings += [f"{name}: {warning}" for warning in outcome.warnings]
    read = {file.name for file in wanted}
    others = join_first([as_name(file.name) for file in files if file.name not in read], 20)
    if not pages:
        found = f", only {others}" if others else ""
        raise (
            faults[0]
            if faults
            else invalid(f"There is no {_FORMATS} file{found}.", "Add one, or check the path.")
        )
    if len(pages) > limits.CORPUS_PAGES:
        raise too_many("Pages in a corpus", limits.CORPUS_PAGES, _SPLIT_IT)
    if others:
        warnings.append(f"The documents leave out what is no {_FORMATS} file: {others}.")
    return Document(pages=pages, files=listed, warnings=warnings)


async def _read_all(
    files: Sequence[CorpusFile], encoding: str | None, pdf_reader: PdfReader
) -> list[Document | ProblemError]:
    """A few at a time, and no more once they hold too much text."""
    outcomes: dict[int, Document | ProblemError] = {}
    waiting = iter(enumerate(files))
    characters = 0

    async def work(markup_reader: MarkupReader) -> None:
        nonlocal characters
        for position, file in waiting:
            if characters > limits.DOCUMENT_CHARACTERS:
                return
            try:
                document = await read_document(
                    await file.load(), encoding, pdf_reader, markup_reader, file.name
                )
            except ProblemError as error:
                outcomes[position] = ProblemError(error.problem)  # Its traceback holds the file's bytes.
            else:
                outcomes[position] = document
                characters += sum(map(len, document.pages))

    async with MarkupReader() as markup_reader, asyncio.TaskGroup() as tasks:
        for _ in range(_AT_ONCE):
            tasks.create_task(work(markup_reader))
    if characters > limits.DOCUMENT_CHARACTERS:
        raise too_many("Characters in a corpus", limits.DOCUMENT_CHARACTERS, _SPLIT_IT)
    return [outcomes[position] for position in range(len(files))]


def _members(archive: Archive) -> list[CorpusFile]:
    def member(name: str) -> CorpusFile:
        return CorpusFile(name.replace("\\", "/"), lambda: asyncio.to_thread(archive.read, name))

    return [member(name) for name in sorted(archive.names) if not (name.endswith("/") or is_hidden(name))]
