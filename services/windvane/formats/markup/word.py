"""A Word file's text, with its headings, lists, tables and notes, and with tracked changes accepted."""

import re
from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from docx.package import Package

from windvane.formats.markup import markdown

Element = Any  # Of lxml, which has no types.

_VALUE = qn("w:val")
_PAGE_BREAK = "\f"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "cr": "\n", "br": "\n", "noBreakHyphen": "-"}
# Deleted text, formatting, and a second copy of each text box for old versions of Word.
_NO_TEXT = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"}
_HEADING_STYLE = re.compile(r"heading (\d)|title", re.IGNORECASE)
_MOST_COLUMNS = 64


def read_word(data: bytes) -> list[str]:
    """Its pages, as Word last laid them out, or else between its own page breaks."""
    part = Package.open(BytesIO(data)).main_document_part

    def related(kind: str) -> list[Element]:
        targets = (each.target_part for each in part.rels.values() if each.reltype == kind)
        return [each.element if hasattr(each, "element") else parse_xml(each.blob) for each in targets]

    body = parse_xml(part.blob) if not hasattr(part, "element") else part.element
    reader = _Reader(body, related(RELATIONSHIP_TYPE.STYLES), related(RELATIONSHIP_TYPE.NUMBERING))
    for kind in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES):
        reader.notes |= {(_name(note), note.get(qn("w:id"))): note for each in related(kind) for note in each}
    pages = [page.strip() for page in "\n\n".join(reader.blocks(body)).split(_PAGE_BREAK)]
    margins = [*related(RELATIONSHIP_TYPE.HEADER), *related(RELATIONSHIP_TYPE.FOOTER)]
    repeated = dict.fromkeys(
        block for each in margins for block in reader.blocks(each) if not block.isdigit()
    )
    while len(pages) > 1 and not pages[-1]:
        pages.pop()
    return [*pages[:-1], "\n\n".join([pages[-1], *repeated]).strip()]


class _Reader:
    def __init__(self, body: Element, styles: list[Element], numbering: list[Element]) -> None:
        self.notes: dict[tuple[str, str], Element] = {}
        self._styles = {each.get(qn("w:styleId")): each for part in styles for each in part}
        self._numbered = {level for part in numbering for level in _numbered_levels(part)}
        self._is_laid_out = next(body.iter(qn("w:lastRenderedPageBreak")), None) is not None
        self._counts: Counter[tuple[str, int]] = Counter()
        self._after: list[Element] = []  # The notes and text boxes of the paragraph that is being read.

    def blocks(self, parent: Element) -> Iterator[str]:
        for child in parent:
            if (name := _name(child)) == "p":
                yield from filter(None, self._paragraph(child))
            elif name == "tbl":
                yield from self._table(child)
            elif name not in _NO_TEXT:
                yield from self.blocks(child)

    def _paragraph(self, paragraph: Element) -> Iterator[str]:
        """It stays whole, on the page on which it starts."""
        written, after, self._after = "".join(self._inline(paragraph)), self._after, []
        text = written.replace(_PAGE_BREAK, "").strip()
        breaks_before = written[: len(written) - len(written.lstrip())].count(_PAGE_BREAK)
        yield _PAGE_BREAK * breaks_before
        yield text and self._marked(text, paragraph)
        for element in after:
            yield from self.blocks(element)
        yield _PAGE_BREAK * (written.count(_PAGE_BREAK) - breaks_before)

    def _inline(self, parent: Element) -> Iterator[str]:
        for child in parent:
            match _name(child):
                case "t":
                    yield child.text or ""
                case "lastRenderedPageBreak":
                    yield _PAGE_BREAK
                case "br" if child.get(qn("w:type")) == "page":
                    yield " " if self._is_laid_out else f" {_PAGE_BREAK}"
                case "r" if _is_hidden(child):
                    pass
                case "r" if _value(child, "w:rPr", "w:vertAlign") == "superscript":
                    yield markdown.raised("".join(self._inline(child)))
                case "sup":  # Of an equation, as are the next two.
                    yield f"^({''.join(self._inline(child))})"
                case "num":
                    yield f"({''.join(self._inline(child))})/"
                case "den":
                    yield f"({''.join(self._inline(child))})"
                case "txbxContent":
                    self._after.append(child)
                case "footnoteReference" | "endnoteReference" as name:
                    note = self.notes.pop((name.removesuffix("Reference"), child.get(qn("w:id"))), None)
                    self._after += [] if note is None else [note]
                case name if name in _CHARACTERS:
                    yield _CHARACTERS[name]
                case name if name not in _NO_TEXT:
                    yield from self._inline(child)

    def _marked(self, text: str, paragraph: Element) -> str:
        """As a heading or an item, by its own settings or those of its style."""
        for source in self._with_styles(paragraph):
            if named := _HEADING_STYLE.fullmatch(_value(source, "w:name") or ""):
                return markdown.heading(int(named[1] or 1), text)
            if (outline := _value(source, "w:pPr", "w:outlineLvl")) and outline in "012345678":
                return markdown.heading(int(outline) + 1, text)
        for source in self._with_styles(paragraph):
            if listing := _value(source, "w:pPr", "w:numPr", "w:numId"):
                level = min(8, int(_value(source, "w:pPr", "w:numPr", "w:ilvl") or 0))
                return text if listing == "0" else f"{'  ' * level}{self._bullet(listing, level)} {text}"
        return text

    def _bullet(self, listing: str, level: int) -> str:
        for deeper in range(level + 1, 9):
            del self._counts[listing, deeper]
        self._counts[listing, level] += 1
        return f"{self._counts[listing, level]}." if (listing, level) in self._numbered else "-"

    def _with_styles(self, paragraph: Element) -> list[Element]:
        chain, style = [paragraph], _value(paragraph, "w:pPr", "w:pStyle")
        while style and style in self._styles and self._styles[style] not in chain:
            chain.append(self._styles[style])
            style = _value(chain[-1], "w:basedOn")
        return chain

    def _table(self, table: Element) -> Iterator[str]:
        """A merged cell stands in each place that it covers, so that every row can be read alone."""
        grid: list[list[str]] = []
        for row in _children(table, "tr"):
            if row.find(f"{qn('w:trPr')}/{qn('w:del')}") is not None:
                continue
            cells = [""] * min(_MOST_COLUMNS, int(_value(row, "w:trPr", "w:gridBefore") or 0))
            for cell in _children(row, "tc"):
                text = "\n\n".join(self.blocks(cell))
                if (
                    _value(cell, "w:tcPr", "w:vMerge") == ""
                    or _value(cell, "w:tcPr", "w:vMerge") == "continue"
                ):
                    text = (
                        "".join(grid[-1][len(cells) : len(cells) + 1]).replace(_PAGE_BREAK, "")
                        if grid
                        else text
                    )
                cells += [text] * min(_MOST_COLUMNS, int(_value(cell, "w:tcPr", "w:gridSpan") or 1))
            grid.append(cells)
        if len(grid) < 2 or max(map(len, grid)) < 2:  # A box around some paragraphs.
            yield from filter(None, (cell for row in grid for cell in dict.fromkeys(row)))
            return
        yield markdown.table(grid)
        if breaks := sum(max((cell.count(_PAGE_BREAK) for cell in row), default=0) for row in grid):
            yield _PAGE_BREAK * breaks


def _numbered_levels(numbering: Element) -> Iterator[tuple[str, int]]:
    """Each list's id with each of its levels that has numbers or letters, not bullets."""
    kinds = {each.get(qn("w:abstractNumId")): each for each in numbering.findall(qn("w:abstractNum"))}
    for listing in numbering.findall(qn("w:num")):
        for level in kinds.get(_value(listing, "w:abstractNumId"), ()):
            if _value(level, "w:numFmt") not in (None, "bullet", "none"):
                yield listing.get(qn("w:numId")), int(level.get(qn("w:ilvl"), 0))


def _children(parent: Element, name: str) -> Iterator[Element]:
    """Also those inside a content control."""
    for child in parent:
        if _name(child) == name:
            yield child
        elif _name(child) in ("sdt", "sdtContent", "customXml"):
            yield from _children(child, name)


def _is_hidden(run: Element) -> bool:
    return _value(run, "w:rPr", "w:vanish") in ("", "1", "true", "on")


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _value(element: Element, *path: str) -> str | None:
    """Empty for a setting that is there without a value."""
    for step in path:
        if (element := next(element.iterchildren(qn(step)), None)) is None:
            return None
    return str(element.get(_VALUE, ""))
