"""The CPU time and memory of reading and indexing 1,000 files of 15 million characters, PDFs aside."""

import asyncio
import random
import resource
import sys
import tempfile
from itertools import accumulate, pairwise
from pathlib import Path
from time import process_time

from tests.support.word_files import word_file
from windvane.cli.inputs.document_files import read_documents
from windvane.language.passages import PassageIndex, split_passages
from windvane.prompts.content.retrieval import PASSAGE_LENGTH
from windvane.scoring.faithfulness.source import Source

FILES, CHARACTERS = 1_000, 15_000_000


def write_corpus(folder):
    """Words by Zipf's law, from a vocabulary of 50,000. One file is cut short, and one is encrypted."""
    chance = random.Random(0)
    words = ["the", "of", "and", "is", "in"]
    words += ["".join(chance.choices("aeioubcdfghlmnprst", k=chance.randint(3, 9))) for _ in range(50_000)]
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def sentence():
        drawn = " ".join(chance.choices(words, cum_weights=weights, k=14))
        return f"{drawn.capitalize()} {chance.randint(2, 999)} days."

    for number in range(FILES):
        paragraphs = []
        while sum(map(len, paragraphs)) < CHARACTERS / FILES:
            paragraphs.append(" ".join(sentence() for _ in range(3)))
        suffix = ("docx", "html", "md", "txt")[number % 4]
        text = "<p>".join(["<!doctype html>", *paragraphs]) if suffix == "html" else "\n\n".join(paragraphs)
        (folder / f"{number}.{suffix}").write_bytes(
            word_file(*paragraphs) if suffix == "docx" else text.encode()
        )
    (folder / "cut.docx").write_bytes(word_file("Cut short.")[:900])
    (folder / "locked.docx").write_bytes(b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16le"))


def cpu_s():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return process_time() + children.ru_utime + children.ru_stime


def main(folder):
    write_corpus(folder)
    times = [cpu_s()]
    document = asyncio.run(read_documents([folder], None))
    times.append(cpu_s())
    indexes = [PassageIndex(split_passages(document.pages, PASSAGE_LENGTH))]
    times.append(cpu_s())
    indexes.append(Source(tuple(document.pages)))
    times.append(cpu_s())
    print(
        f"{len(document.files):,} files, {sum(map(len, document.pages)):,} characters",
        *document.warnings,
        sep="\n",
    )
    for step, (start, end) in zip(
        ("Reading", "Index for `passages`", "Index for claims"), pairwise(times), strict=True
    ):
        print(f"{step}: {end - start:.1f} CPU-s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"Peak memory: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
