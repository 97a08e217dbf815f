"""The process that PDFium runs in: a PDF on standard input, and what came of it on standard output."""

import re
import sys
import zlib
from contextlib import suppress

import msgspec
import pypdfium2 as pdfium
from pypdfium2 import raw

from windvane.formats.pdf.extracted import Extracted, Unread
from windvane.formats.pdf.page_text import PageText
from windvane.formats.pdf.reflow import reflow
from windvane.formats.process_limits import limit_this_process
from windvane_api import limits

_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_STAMP_CHARACTERS = 200  # A scan may carry this much real text, as a header or a library's stamp.
_NO_LETTER = re.compile("[\x00-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_STREAM = re.compile(rb">>\s{0,8}stream\r?\n")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")  # Reading text leaves these alone.
_DICTIONARY_BYTES = 2_000
_STEP = 4_096  # Deflate makes at most 4 MiB of this.


def extract(data: bytes) -> Extracted:
    if _unpacked_size_exceeds(data, limits.UNPACKED_BYTES):
        return Extracted(fault="too_large_unpacked")
    try:
        document = pdfium.PdfDocument(data)
        if len(document) > limits.DOCUMENT_PAGES:
            return Extracted(fault="too_many_pages")
        return _read_pages(document, ends_well=b"%%EOF" in data.rstrip(b"\0")[-4096:])
    except pdfium.PdfiumError as error:
        return Extracted(fault="encrypted" if error.err_code in _LOCKED else "damaged")


def _read_pages(document: pdfium.PdfDocument, ends_well: bool) -> Extracted:
    # PDFium opens what is left of a broken file without a word, so the signs are looked for here.
    repaired = not raw.FPDF_DocumentHasValidCrossReferenceTable(document)
    if repaired and not ends_well:
        return Extracted(fault="damaged")
    texts, unread = [], {}
    characters = 0
    for number, page in enumerate(document, start=1):
        text = PageText(page.get_textpage()).read()
        if cause := _why_unread(page, text):
            unread[number] = cause
        page.close()
        texts.append(text)
        characters += len(text)
        if characters > limits.DOCUMENT_CHARACTERS:
            return Extracted(fault="too_much_text")
    if repaired and "blank" in unread.values():
        return Extracted(fault="damaged")
    return Extracted(pages=reflow(texts), unread=unread)


def _why_unread(page: pdfium.PdfPage, text: str) -> Unread | None:
    size = len(text.strip())
    if 3 * len(_NO_LETTER.findall(text)) > size > 0:
        return "garbled"
    if size < _STAMP_CHARACTERS:
        bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
        if covered > (0.8 * page.get_width() * page.get_height() if size else 0):
            return "scanned"
    return None if size else "blank"


def _unpacked_size_exceeds(data: bytes, limit: int) -> bool:
    """Counted in little memory, before PDFium unpacks each stream whole.

    Only plainly deflated streams are counted. The process's memory limit stops the others.
    """
    size = position = 0
    while found := _STREAM.search(data, position):
        dictionary = data[max(position, found.start() - _DICTIONARY_BYTES) : found.start()]
        position = found.end()
        if _NEVER_UNPACKED.search(dictionary.rpartition(b"obj")[2]):
            continue
        stream = zlib.decompressobj()
        with suppress(zlib.error):
            while position < len(data) and not stream.eof:
                packed = data[position : position + _STEP]
                size += len(stream.decompress(packed))
                position += len(packed) - len(stream.unused_data)
                if size > limit:
                    return True
    return False


if __name__ == "__main__":
    limit_this_process()
    sys.stdout.buffer.write(msgspec.json.encode(extract(sys.stdin.buffer.read())))
