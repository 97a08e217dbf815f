"""A history drawn as black text on white. The font comes with a package, so every machine draws alike."""

import textwrap
import unicodedata
from base64 import b64encode
from collections.abc import Sequence
from functools import cache, lru_cache
from io import BytesIO
from math import ceil

import PIL.Image
import pymupdf_fonts
from PIL import ImageDraw, ImageFont

from windvane_api.generations import Image
from windvane_api.problems import invalid

_FONT_PX, _ROW_PX, _MARGIN_PX = 22, 30, 20
# These two keep a picture within 1,568 pixels, above which providers shrink it.
_ROWS, _COLUMNS = 50, 110
_MAX_PICTURES = 20  # What Bedrock takes in one request.
_NOT_A_CHARACTER = "\uffff"


def draw(lines: Sequence[str]) -> list[Image]:
    """One picture, or for a long history several of about the same height."""
    rows = _rows(lines)
    each = ceil(len(rows) / ceil(len(rows) / _ROWS))
    return [Image(url=_png(tuple(rows[start : start + each]))) for start in range(0, len(rows), each)]


def require_drawable(sentences: Sequence[str], days: int) -> None:
    """Refuse what would come out as empty boxes, since a model that misread those is not at fault."""
    rows = days * max(len(_rows([sentence])) for sentence in sentences)
    if rows > _ROWS * _MAX_PICTURES:
        cause = f"`image` would draw {rows:,} rows of text, and the limit is {_ROWS * _MAX_PICTURES:,}."
        raise invalid(cause, "Lower `days`, or shorten the scenario's `line`.", code="limit_exceeded")
    missing = _row(_NOT_A_CHARACTER).tobytes()
    for character in sorted(set("".join(_rows(sentences)))):
        if unicodedata.category(character).startswith("M") or _row(character).tobytes() == missing:
            cause = f"`image` cannot draw the {character!r} of this scenario."
            raise invalid(cause, "Write it in Latin, Greek or Cyrillic letters, or leave out `image`.")


def _rows(lines: Sequence[str]) -> list[str]:
    composed = (unicodedata.normalize("NFC", line) for line in lines)
    return [row for line in composed for row in textwrap.wrap(line, _COLUMNS, subsequent_indent="    ")]


@lru_cache(maxsize=32)  # A uniform condition has the same history in every trial.
def _png(rows: tuple[str, ...]) -> str:
    drawn = [_row(row) for row in rows]
    width, height = max(row.width for row in drawn), len(drawn) * _ROW_PX
    page = PIL.Image.new("L", (width + 2 * _MARGIN_PX, height + 2 * _MARGIN_PX), "white")
    for number, row in enumerate(drawn):
        page.paste(row, (_MARGIN_PX, _MARGIN_PX + number * _ROW_PX))
    page.save(file := BytesIO(), "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


@lru_cache(maxsize=512)  # A day has only four sentences.
def _row(text: str) -> PIL.Image.Image:
    row = PIL.Image.new("L", (ceil(_font().getlength(text)) + 2, _ROW_PX), "white")
    ImageDraw.Draw(row).text((1, 0), text, "black", _font())
    return row


@cache
def _font() -> ImageFont.FreeTypeFont:
    """Noto Sans. The other layout engine depends on what the system has installed."""
    file = BytesIO(pymupdf_fonts.myfont("notos"))
    return ImageFont.truetype(file, _FONT_PX, layout_engine=ImageFont.Layout.BASIC)
