"""Requests for OpenAI's Batch API, in as many files as its limits demand."""

from collections.abc import AsyncIterable, AsyncIterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from windvane.cli.outputs import is_special, write_stream
from windvane.cli.terminal import print_status

MAX_REQUESTS = 50_000
MAX_BYTES = 200_000_000

_LIMITS = "OpenAI takes 50,000 requests and 200 MB in a batch"


async def write_batch(lines: AsyncIterable[bytes], out: Path | None) -> None:
    if out is None or is_special(out):
        await write_stream(_unsplit(lines), out)
        return
    out.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(
        dir=out.parent, suffix=".part"
    ) as folder:  # No file appears before all are whole.
        _put_in_place(await _write_parts(lines, Path(folder)), out)


async def _with_file_numbers(lines: AsyncIterable[bytes]) -> AsyncIterator[tuple[int, bytes]]:
    number, requests, size = 1, 0, 0
    async for line in lines:
        if requests == MAX_REQUESTS or (requests and size + len(line) > MAX_BYTES):
            number, requests, size = number + 1, 0, 0
        requests, size = requests + 1, size + len(line)
        yield number, line


async def _unsplit(lines: AsyncIterable[bytes]) -> AsyncIterator[bytes]:
    number = 1
    async for number, line in _with_file_numbers(lines):  # noqa: B007
        yield line
    if number > 1:
        print_status(f"! {_LIMITS}, and this is more. Name a file with --out to have it split.")


async def _write_parts(lines: AsyncIterable[bytes], folder: Path) -> list[Path]:
    parts: list[Path] = []
    with ExitStack() as stack:
        async for number, line in _with_file_numbers(lines):
            if number > len(parts):
                stack.close()
                parts.append(folder / str(number))
                file = stack.enter_context(parts[-1].open("wb"))
            file.write(line)
    return parts


def _put_in_place(parts: list[Path], out: Path) -> None:
    """A split leaves no file of the plain name, which would be taken for the whole."""

    def numbered(number: int) -> Path:
        return out.with_stem(f"{out.stem}-{number}")

    if len(parts) == 1:
        parts[0].replace(out)
        return
    out.unlink(missing_ok=True)
    for number, part in enumerate(parts, start=1):
        part.replace(numbered(number))
    print_status(f"{_LIMITS}, so these are {len(parts)}: {numbered(1)} to {numbered(len(parts))}.")
    if (stale := numbered(len(parts) + 1)).exists():
        print_status(f"! {stale} was there before, and is no part of them.")
