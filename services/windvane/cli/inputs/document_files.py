"""The documents that paths name: one file, or a corpus of files and folders."""

import asyncio
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from windvane.cli.inputs.file_bytes import read_bytes
from windvane.formats.corpus import CorpusFile, is_hidden, read_corpus, read_upload
from windvane.formats.documents import read_document
from windvane.formats.markup.reader import MarkupReader
from windvane.formats.names import as_name, join_first
from windvane.formats.pdf.reader import PdfReader
from windvane.formats.text import codec_name
from windvane_api.problems import errors_at
from windvane_api.questions import Document


async def read_documents(paths: Sequence[Path], encoding: str | None) -> Document:
    encoding = encoding and codec_name(encoding)  # Or a mistyped one would count against each file.
    first = paths[0]
    if len(paths) > 1 or first.is_dir():
        with errors_at(file=str(first)) if len(paths) == 1 else errors_at():
            document = await read_corpus(await asyncio.to_thread(_files, paths), encoding, PdfReader())
    else:
        with errors_at(file=str(first)):
            document = await _read_one(first, encoding)
    document.name = as_name(join_first([_whole(path).name for path in paths], 3))
    return document


async def _read_one(path: Path, encoding: str | None) -> Document:
    if path.suffix.lower() == ".zip":
        return await read_upload(read_bytes(path), encoding, PdfReader())
    async with MarkupReader() as markup_reader:
        return await read_document(read_bytes(path), encoding, PdfReader(), markup_reader, path.name)


def _files(paths: Sequence[Path]) -> list[CorpusFile]:
    """Each once, named from the folder that holds them all."""
    whole = list(map(_whole, paths))
    root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in whole]))
    files: dict[Path, CorpusFile] = {}
    for path in whole:
        for file in _inside(path, set()):
            name, load = file.relative_to(root).as_posix(), partial(asyncio.to_thread, read_bytes, file)
            files.setdefault(file.resolve(), CorpusFile(name, load, required=file in whole or file.is_dir()))
    return list(files.values())


def _whole(path: Path) -> Path:
    """Links keep their own names."""
    return Path(os.path.normpath(path.absolute()))


def _inside(path: Path, seen: set[Path]) -> Iterator[Path]:
    """A folder that cannot be listed stands for itself, so that reading it says why."""
    if not (path.is_dir() and os.access(path, os.R_OK | os.X_OK)):
        yield path
    elif path.resolve() not in seen:  # A link may lead back up.
        seen.add(path.resolve())
        for child in sorted(path.iterdir()):
            if not is_hidden(child.name):
                yield from _inside(child, seen)
