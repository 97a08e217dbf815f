"""A PDF read in a process of its own: PDFium is not thread-safe, and a bad file can crash or stall it."""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections import defaultdict
from contextlib import suppress

import msgspec

from windvane.formats.names import join_first
from windvane.formats.pdf.extracted import Extracted, Fault, Unread
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid, too_large, too_many
from windvane_api.questions import Document

_COMMAND = (sys.executable, "-P", "-m", "windvane.formats.pdf.extract")
_AT_ONCE = 2
_SPLIT_IT = "Split the document, or keep only the pages that the questions are about."
_RUN_OCR = "Run it through OCR, such as `ocrmypdf --force-ocr`, or send its text."
_UNREAD: dict[Unread, tuple[str, str]] = {
    "scanned": ("scanned images with no text layer", _RUN_OCR),
    "garbled": ("set in fonts that do not say which letters they show", _RUN_OCR),
    "blank": ("blank, or drawn without any text", "Check that nothing you need is there."),
}


class PdfReader:
    def __init__(self, timeout_s: float = limits.PDF_SECONDS) -> None:
        self._timeout_s = timeout_s
        self._turns = asyncio.Semaphore(_AT_ONCE)

    async def read(self, data: bytes) -> Document:
        async with self._turns:
            extracted = await self._extract(data)
        if extracted.fault:
            raise document_error(extracted.fault)
        if len(extracted.unread) == len(extracted.pages):
            raise _no_text(set(extracted.unread.values()))
        return Document(pages=extracted.pages, warnings=_warnings(extracted.unread))

    async def _extract(self, data: bytes) -> Extracted:
        process = await asyncio.create_subprocess_exec(*_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        try:
            output, _ = await asyncio.wait_for(process.communicate(data), self._timeout_s)
        except TimeoutError:
            cause = f"Reading the PDF took too long: the limit is {self._timeout_s:g} seconds."
            raise invalid(cause, _SPLIT_IT, code="limit_exceeded") from None
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()
        if process.returncode:
            raise invalid(
                "The PDF is damaged, or it unpacks to more than can be read: the limit is "
                f"{limits.PDF_MEMORY_BYTES:,} bytes of memory.",
                "Export it again, or send its text.",
                code="document_damaged",
            )
        return msgspec.json.decode(output, type=Extracted)


def document_error(fault: Fault) -> ProblemError:
    match fault:
        case "encrypted":
            cause = "The PDF is encrypted and needs a password."
            return invalid(cause, "Save a copy without one, and send that.", code="document_encrypted")
        case "damaged":
            cause = "The PDF is damaged or was cut short."
            return invalid(cause, "Download or export it again, or send its text.", code="document_damaged")
        case "too_many_pages":
            return too_many("Pages in a document", limits.DOCUMENT_PAGES, _SPLIT_IT)
        case "too_much_text":
            return too_many("Characters in a document", limits.DOCUMENT_CHARACTERS, _SPLIT_IT)
        case "too_large_unpacked":
            return too_large(
                "The unpacked size of a PDF, without its images", limits.UNPACKED_BYTES, _SPLIT_IT
            )


def _no_text(causes: set[Unread]) -> ProblemError:
    if "scanned" in causes:
        return invalid(
            "The PDF is scanned: its pages are images with no text.", _RUN_OCR, code="document_scanned"
        )
    if "garbled" in causes:
        return invalid(f"The PDF's text is {_UNREAD['garbled'][0]}.", _RUN_OCR, code="document_garbled")
    return invalid(
        "The PDF holds no text: it is blank, or scanned and traced.", _RUN_OCR, code="document_empty"
    )


def _warnings(unread: dict[int, Unread]) -> list[str]:
    pages = defaultdict(list)
    for number, cause in unread.items():
        pages[cause].append(str(number))
    return [
        f"The document's text leaves out pages that are {_UNREAD[cause][0]}: {join_first(numbers, 10)}. "
        f"{_UNREAD[cause][1]}"
        for cause, numbers in pages.items()
    ]
