"""The process that reads Word files and web pages: one after another, each behind its length."""

import sys

import msgspec

from windvane.formats.markup.html import read_html
from windvane.formats.markup.reader import LENGTH_BYTES, Job, framed
from windvane.formats.pdf.extracted import Extracted
from windvane.formats.process_limits import limit_this_process
from windvane_api import limits

_DEEPEST_CALL = 10_000  # Unclosed tags nest a page far deeper than its author meant.


def extract(job: Job) -> Extracted:
    try:
        if job.kind == "html":
            pages = [read_html(job.data.decode())]
        else:
            from windvane.formats.markup.word import read_word  # Web pages need not wait for its import.

            pages = read_word(job.data)
    except Exception:  # Each layer under a Word file has errors of its own for a damaged one.
        return Extracted(fault="damaged")
    if len(pages) > limits.DOCUMENT_PAGES:
        return Extracted(fault="too_many_pages")
    if sum(map(len, pages)) > limits.DOCUMENT_CHARACTERS:
        return Extracted(fault="too_much_text")
    return Extracted(pages=pages)


if __name__ == "__main__":
    limit_this_process()
    sys.setrecursionlimit(_DEEPEST_CALL)
    while length := int.from_bytes(sys.stdin.buffer.read(LENGTH_BYTES)):
        sys.stdout.buffer.write(
            framed(extract(msgspec.msgpack.decode(sys.stdin.buffer.read(length), type=Job)))
        )
        sys.stdout.buffer.flush()
