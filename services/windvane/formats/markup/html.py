"""A web page's text, with its headings, lists and tables, and without its scripts and navigation."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from windvane.formats.markup import markdown

_NO_CONTENT = "script, style, template, noscript, svg, iframe, select, nav, [role=navigation]"
_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure"
    "|footer|form|header|hgroup|hr|legend|li|main|p|section|summary|table|t[dhr]|tbody|tfoot|thead"
)
_SPACES = re.compile(r"[ \t\n\r\f\xa0]+")
_AROUND_BREAK = re.compile(r" *\n *")
_BLANK_LINES = re.compile(r"\n{3,}")
_KEPT_SPACE = "\0"  # The parser lets no NUL through, so it can stand for indentation until the end.
_WIDEST_SPAN = 100


def read_html(source: str) -> str:
    page = LexborHTMLParser(source)
    for node in reversed(page.css(_NO_CONTENT)):  # The innermost first.
        node.decompose()
    body = _tidy(_inside(page.body)) if page.body else ""
    title = page.css_first("title")
    if body and title and title.text().strip() and not page.css_first("h1"):
        body = f"{markdown.heading(1, title.text())}\n\n{body}"
    return body.replace(_KEPT_SPACE, " ").replace("\xad", "")


def _tidy(text: str) -> str:
    return _BLANK_LINES.sub("\n\n", _AROUND_BREAK.sub("\n", re.sub("  +", " ", text))).strip()


def _inside(node: LexborNode) -> str:
    return "".join(map(_text_of, node.iter(include_text=True)))


def _text_of(node: LexborNode) -> str:
    match node.tag:
        case "-text":
            return _SPACES.sub(" ", node.text_content or "")
        case "br":
            return "\n"
        case "img":  # In a table, a picture often stands for yes or no.
            return f" {markdown.one_line(node.attributes.get('alt') or '')} "
        case "sup":
            return markdown.raised(_inside(node))
        case "del" | "s" | "strike":
            return f"~~{_inside(node).strip()}~~ "
        case "pre":
            block = node.text().strip("\n").replace(" ", _KEPT_SPACE)
        case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
            text = _inside(node).strip()
            block = text and markdown.heading(int(node.tag[1]), text)
        case "ul" | "ol":
            block = "\n".join(_items(node))
        case "table" if _holds_data(node):
            captions = [_inside(each) for each in node.iter() if each.tag == "caption"]
            block = "\n\n".join([*captions, markdown.table(_grid(node))])
        case tag if _BLOCKS.fullmatch(tag or ""):
            block = _inside(node)
        case _:
            return _inside(node)
    return f"\n\n{block}\n\n"


def _items(node: LexborNode) -> Iterator[str]:
    number = _whole_number(node, "start")
    for child in node.iter(include_text=True):
        text = _tidy(_text_of(child)).replace("\n\n", "\n").replace("\n", "\n" + 2 * _KEPT_SPACE)
        if text and child.tag == "li":
            yield f"{number}. {text}" if node.tag == "ol" else f"- {text}"
            number += 1
        elif text:
            yield 2 * _KEPT_SPACE + text


def _holds_data(table: LexborNode) -> bool:
    """Other tables only lay out the page."""
    if table.attributes.get("role") == "presentation" or table.css_first("td table, td h1, td h2"):
        return False
    rows = table.css("tr")
    return len(rows) > 1 and any(len(row.css("td, th")) > 1 for row in rows)


def _grid(table: LexborNode) -> list[list[str]]:
    """A merged cell stands in each place that it covers, so that every row can be read alone."""
    rows = table.css("tr")
    grid: list[dict[int, str]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in (each for each in row.iter() if each.tag in ("td", "th")):
            while column in grid[number]:
                column += 1
            columns = range(column, column + min(_whole_number(cell, "colspan"), _WIDEST_SPAN))
            text = _inside(cell)
            for covered in grid[number : number + _whole_number(cell, "rowspan")]:
                covered |= dict.fromkeys(columns, text)
    return [[cells.get(at, "") for at in range(max(cells, default=-1) + 1)] for cells in grid]


def _whole_number(node: LexborNode, attribute: str) -> int:
    value = (node.attributes.get(attribute) or "").strip()
    return max(1, int(value)) if re.fullmatch("[0-9]{1,6}", value) else 1
