"""What both readers write: headings, tables and raised digits."""

import re
from collections.abc import Sequence

_RAISED = str.maketrans("0123456789-−+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")


def heading(level: int, text: str) -> str:
    return f"{'#' * min(level, 6)} {one_line(text)}"


def table(rows: Sequence[Sequence[str]]) -> str:
    """The first row holds the headings. One that spans the table above them is its title."""
    filled = [[one_line(cell).replace("|", "\\|") for cell in row] for row in rows if "".join(row).strip()]
    width = max(map(len, filled), default=0)
    titles = []
    while len(filled) > 1 and len(set(filled[0])) == 1:
        titles.append(filled.pop(0)[0] + "\n\n")
    lines = [f"| {' | '.join([*row, *[''] * (width - len(row))])} |" for row in filled]
    return "".join(titles) + "\n".join([*lines[:1], "|---" * width + "|", *lines[1:]]) if lines else ""


def raised(text: str) -> str:
    """Or 10³ would read 103, and a footnote's mark join a year."""
    return text.translate(_RAISED) if re.fullmatch(r"[-−+]?[\d, ]+", text) else text


def one_line(text: str) -> str:
    return " ".join(text.split())
