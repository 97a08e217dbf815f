"""A PDF's unpacked size, counted in little memory before PDFium unpacks each stream whole."""

import re
import zlib
from contextlib import suppress

_STREAM = re.compile(rb">>\s{0,8}stream\r?\n")
_NEVER_UNPACKED = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")  # Reading text leaves these alone.
_DICTIONARY_BYTES = 2_000
_STEP = 4_096  # Deflate makes at most 4 MiB of this.


def unpacks_past(data: bytes, limit: int) -> bool:
    """Only plainly deflated streams are counted. The process's memory limit stops the others."""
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
