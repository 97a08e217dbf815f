"""PDF, text and Markdown files as documents."""

import asyncio
import re

from windvane.formats.pdf.reader import PdfReader, document_error
from windvane.formats.text import decode_text
from windvane_api import limits
from windvane_api.problems import invalid
from windvane_api.questions import Document

# A PDF may have stray bytes ahead of its header, and a text may mention that header.
_PDF = re.compile(rb"\A\s*%PDF|%PDF-\d\.\d\s*[\r\n]\s*(?:%|\d+ \d+ obj)")
_OTHER_FORMATS = {
    "a ZIP archive, such as a Word or EPUB file": re.compile(rb"PK\x03\x04"),
    "an older Office file": re.compile(rb"\xd0\xcf\x11\xe0"),
    "compressed": re.compile(rb"\x1f\x8b|\x28\xb5\x2f\xfd"),
    "an image": re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*"),
    "in Rich Text Format": re.compile(rb"\{\\rtf"),
    # A download that failed often leaves the site's error page under the PDF's name.
    "a web page": re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html[ >])", re.IGNORECASE),
}


async def read_document(data: bytes, encoding: str | None, pdf_reader: PdfReader) -> Document:
    """The bytes decide the format."""
    if _PDF.search(data[:1024]):
        return await pdf_reader.read(data)
    return await asyncio.to_thread(read_text, data, encoding)


def read_text(data: bytes, encoding: str | None = None) -> Document:
    """The text as it stands, Markdown's marks included. A form feed ends a page."""
    for what, signature in _OTHER_FORMATS.items():
        if signature.match(data):
            raise invalid(f"The file is {what}, which cannot be read.", "Save it as PDF, text or Markdown.")
    text = decode_text(data, encoding)
    if len(text) > limits.DOCUMENT_CHARACTERS:
        raise document_error("too_much_text")
    if not text.strip():
        raise invalid(
            "The file is empty.", "Send the bytes of a PDF, text or Markdown file.", code="document_empty"
        )
    pages = text.split("\f", limits.DOCUMENT_PAGES + 1)
    if not pages[-1].strip():  # pdftotext also ends the last page with a form feed.
        pages.pop()
    if len(pages) > limits.DOCUMENT_PAGES:
        raise document_error("too_many_pages")
    return Document(pages=pages)
