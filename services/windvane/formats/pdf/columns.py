"""Two columns of prose put in reading order, where the file draws them line by line across the page."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

_GUTTER = 8  # The least width between columns, in points.
_CELL_GAP = 24  # Wider than any space between words.
_LEAST_LINES = 3
_PROSE_WORDS = 3


class Word(NamedTuple):
    """Where it stands in the page's text, and on the page."""

    start: int
    end: int
    left: float
    right: float
    bottom: float
    top: float


class _Line(NamedTuple):
    side: Literal["left", "right", "across"]
    words: list[Word]


def interleaved_blocks(text: str, words: Sequence[Word], width: float) -> Iterator[list[tuple[int, int]]]:
    """Each stretch of the text that alternates between two columns, as its lines' spans in reading order."""
    rows = _rows(words)
    starts = Counter(round(piece[0].left) for row in rows for piece in _split(row, _GUTTER))
    middle = [x for x in starts if 0.4 * width < x < 0.65 * width and starts[x] >= _LEAST_LINES]
    if not middle:
        return
    edge = max(middle, key=starts.__getitem__) - 1  # Where the right column begins.
    lines = (line for row in rows for line in _lines(row, edge))
    for is_across, group in groupby(lines, lambda line: line.side == "across"):
        block = list(group)
        if not is_across and _is_interleaved_prose(block, text):
            block.sort(key=lambda line: line.side == "right")
            yield [(line.words[0].start, line.words[-1].end) for line in block]


def _rows(words: Sequence[Word]) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in words:
        last = rows[-1][-1] if rows else None
        if last and word.left > last.left and word.bottom < last.top and word.top > last.bottom:
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _split(row: list[Word], gap: float) -> list[list[Word]]:
    pieces = [row[:1]]
    for before, word in pairwise(row):
        if word.left - before.right >= gap:
            pieces.append([])
        pieces[-1].append(word)
    return pieces


def _lines(row: list[Word], edge: float) -> list[_Line]:
    """A row's part in each column. A title, a table's row and a centred page number belong to neither."""
    left = [word for word in row if word.left < edge]
    halves = [line for line in (_Line("left", left), _Line("right", row[len(left) :])) if line.words]
    is_in_gutter = bool(left) and (left[-1].right > edge - _GUTTER / 2 or left[0].left > 0.85 * edge)
    has_cells = any(len(_split(half.words, _CELL_GAP)) > 1 for half in halves)
    return [_Line("across", row)] if is_in_gutter or has_cells else halves


def _is_interleaved_prose(block: list[_Line], text: str) -> bool:
    """Prose runs on in lower case from an unfinished line, where a table's rows each start anew."""
    returns = sum(above.side == "right" and below.side == "left" for above, below in pairwise(block))
    columns = [[line.words for line in block if line.side == side] for side in ("left", "right")]
    if returns + 1 < max(_LEAST_LINES, min(map(len, columns)) / 2):
        return False

    def runs_on(above: list[Word], below: list[Word]) -> bool:
        is_open = len(above) >= _PROSE_WORDS and text[above[-1].end - 1] not in ".!?"
        return is_open and text[below[0].start].islower()

    return all(3 * sum(runs_on(*pair) for pair in pairwise(lines)) >= len(lines) for lines in columns)
