"""ZIP archives, which is what workbooks and Inspect's logs are."""

import lzma
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from windvane_api import limits
from windvane_api.problems import invalid, too_large, too_many

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

_ENTRY_MARK = b"PK\x01\x02"
# What `zipfile` lets through for a damaged or locked archive.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    ZstdError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    """An archive whose members together stay within the limit on unpacked size."""

    def __init__(self, data: bytes) -> None:
        if data.count(_ENTRY_MARK) > limits.TABLE_ROWS:
            raise too_many("Files in an archive", limits.TABLE_ROWS, "Split it.")
        with _reporting_damage():
            self._zip = zipfile.ZipFile(BytesIO(data))
        if sum(member.file_size for member in self._zip.infolist()) > limits.UNPACKED_BYTES:
            raise too_large("The unpacked size of an archive", limits.UNPACKED_BYTES, "Split the file.")
        self.names = list(dict.fromkeys(self._zip.namelist()))

    def read(self, name: str) -> bytes:
        """Of two members with one name, the last."""
        member = self._zip.getinfo(name)
        with _reporting_damage(), self._zip.open(member) as packed:
            # Asking for the stated size keeps a member that understates it from unpacking in full.
            return packed.read(member.file_size + 1)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise invalid(f"The file is damaged or cut short ({error}).", "Save or copy it again.") from None
