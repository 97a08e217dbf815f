"""PDF, Word, HTML, text and Markdown files as documents."""

import asyncio
import re
from pathlib import PurePosixPath

import webencodings

from windvane.formats.archives import Archive, is_archive
from windvane.formats.markup.reader import MarkupReader
from windvane.formats.pdf.reader import PdfReader, document_error
from windvane.formats.text import decode_text
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid
from windvane_api.questions import Document

# A PDF may have stray bytes ahead of its header, and a text may mention that header.
_PDF = re.compile(rb"\A\s*%PDF|%PDF-\d\.\d\s*[\r\n]\s*(?:%|\d+ \d+ obj)")
_HTML = re.compile(
    r"\s*+(?>(?:<\?xml[^>]*+>\s*+|<!--.*?-->\s*+)*)<(?:!doctype html|(?:html|head|body)[\s>])",
    re.IGNORECASE | re.DOTALL,
)
_FRAGMENT = re.compile(r"\s*<(h[1-6]|p|div|article|section|main|table|ul|ol|meta|title)[\s>]", re.IGNORECASE)
_CHARSET = re.compile(rb"<meta[^>]+charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = {
    "an older Office file": re.compile(re.escape(_OLD_OFFICE)),
    "compressed": re.compile(rb"\x1f\x8b|\x28\xb5\x2f\xfd"),
    "an image": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*"),
    "in Rich Text Format": re.compile(rb"\{\\rtf"),
}
_SAVE_AS = "Save it as PDF, DOCX, HTML, Markdown or text."


async def read_document(
    data: bytes, encoding: str | None, pdf_reader: PdfReader, markup_reader: MarkupReader, name: str = ""
) -> Document:
    """The bytes decide the format. A `name` shows that they are not what they should be."""
    suffix = PurePosixPath(name).suffix.lower()
    if is_archive(data):
        await asyncio.to_thread(_require_word, data)
        return await markup_reader.read("word", data)
    if _PDF.search(data[:1024]):
        return await pdf_reader.read(data)
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16le") in data:
        cause = "The Office file is encrypted and needs a password."
        raise invalid(cause, "Save a copy without one, and send that.", code="document_encrypted")
    for what, signature in _OTHER_FORMATS.items():
        if signature.match(data):
            raise invalid(f"The file is {what}, which cannot be read.", _SAVE_AS)
    if suffix in (".pdf", ".docx"):  # A download that failed often leaves the site's error page.
        what = "a web page" if _HTML.match(data[:1024].decode("utf-8-sig", "replace")) else "damaged"
        cause = f"The file is {what}, and not the {suffix[1:].upper()} that its name says."
        raise invalid(cause, "Download or export it again.", code="document_damaged")
    text = await asyncio.to_thread(_decoded, data, encoding)
    if (
        suffix in (".html", ".htm", ".xhtml")
        or _HTML.match(text[:4096])
        or (not suffix and _is_fragment(text))
    ):
        return await markup_reader.read("html", text.encode())
    return _text_document(text)


def is_office_file(archive: Archive) -> bool:
    """Or an OpenDocument or EPUB file."""
    return "[Content_Types].xml" in archive.names or "mimetype" in archive.names


def _require_word(data: bytes) -> None:
    try:
        names = Archive(data).names
    except ProblemError as error:
        if error.problem.code == "limit_exceeded":
            raise
        raise invalid(
            "The Word file or ZIP archive is damaged or cut short.", "Save or copy it again."
        ) from None
    if not any(name.startswith("word/") for name in names):
        raise invalid("The file is a ZIP archive, such as a workbook or an EPUB, but no Word file.", _SAVE_AS)


def _decoded(data: bytes, encoding: str | None) -> str:
    """A web page may name its own encoding."""
    declared = _CHARSET.search(data[:2048])
    known = declared and webencodings.lookup(declared[1].decode())
    return decode_text(data, known.name if known and not known.name.startswith("utf") else encoding)


def _is_fragment(text: str) -> bool:
    """Markdown may open with a tag too, but then it has marks of its own or ends in prose."""
    return (
        bool(_FRAGMENT.match(text))
        and text.rstrip().endswith(">")
        and not re.search(r"^#+ ", text, re.MULTILINE)
    )


def _text_document(text: str) -> Document:
    """The text as it stands, Markdown's marks included. A form feed ends a page."""
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise document_error("too_much_text")
    if not text.strip():
        raise invalid(
            "The file is empty.",
            "Check that it was saved, and that its bytes were sent.",
            code="document_empty",
        )
    pages = text.split("\f", limits.DOCUMENT_PAGES + 1)
    if not pages[-1].strip():  # pdftotext also ends the last page with a form feed.
        pages.pop()
    if len(pages) > limits.DOCUMENT_PAGES:
        raise document_error("too_many_pages")
    return Document(pages=pages)
