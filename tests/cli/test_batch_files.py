"""A batch is cut at OpenAI's limits, and no request is lost."""

import pytest

from windvane.cli import batch_files


async def lines(count, size=10):
    for number in range(count):
        yield f"{number:0{size - 1}}\n".encode()


@pytest.mark.parametrize(
    ("count", "size", "expected"),
    [
        (50_000, 10, {"batch.jsonl": 50_000}),
        (50_001, 10, {"batch-1.jsonl": 50_000, "batch-2.jsonl": 1}),
        (21, 100_000, {"batch-1.jsonl": 10, "batch-2.jsonl": 10, "batch-3.jsonl": 1}),
    ],
)
async def test_files_keep_to_both_limits(tmp_path, monkeypatch, count, size, expected):
    monkeypatch.setattr(batch_files, "MAX_BYTES", 1_000_000)
    (tmp_path / "batch.jsonl").write_text("An earlier batch.")
    await batch_files.write_batch(lines(count, size), tmp_path / "batch.jsonl")
    written = {file.name: file.read_bytes() for file in sorted(tmp_path.iterdir())}
    assert {name: data.count(b"\n") for name, data in written.items()} == expected
    assert b"".join(written.values()) == b"".join([line async for line in lines(count, size)])


async def test_a_stream_stays_whole_and_says_that_it_is_too_long(capfd, monkeypatch):
    monkeypatch.setattr(batch_files, "MAX_REQUESTS", 2)
    await batch_files.write_batch(lines(3), None)
    printed = capfd.readouterr()
    assert (printed.out.count("\n"), "--out" in printed.err) == (3, True)
