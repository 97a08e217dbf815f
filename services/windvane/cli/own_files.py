"""Tells the files that Windvane wrote from a person's of the same name, which must never be replaced."""

import re
from collections.abc import Iterable
from pathlib import Path

from windvane.formats.names import digest
from windvane_api.problems import invalid

_DIGEST_LINE = "<!-- windvane:{} -->\n"
_HAS_DIGEST = re.compile(rb"(.*)\n<!-- windvane:(\w+) -->(.*)", re.DOTALL)
_SIGNATURES = {
    "result.json": rb'\A\{\s+"kind": "(content|credibility)",(?s:.*)"results": \[',
    "report.html": "<title>[^<]* · Windvane</title>".encode(),
    "junit.xml": rb'<testcase [^>]*name="the study finished"',
    "summary.md": rb"\A## .+\s+\*\*.+\*\*(?s:.*)\n\| --- \|",
    "study.schema.json": rb'"CredibilityDesign": \{',
}


def with_digest(markdown: str) -> str:
    """People add their notes to a summary. A last line that no renderer shows reveals that."""
    return f"{markdown}\n{_DIGEST_LINE.format(digest(markdown.encode()))}"


def require_own(files: Iterable[Path], remedy: str) -> None:
    for file in files:
        if (file.exists() or file.is_symlink()) and not _is_own(file):
            raise invalid("Windvane did not write this, and would replace it.", remedy, file=str(file))


def _is_own(file: Path) -> bool:
    if not file.is_file():
        return False
    content = file.read_bytes().replace(b"\r\n", b"\n")
    if file.suffix == ".md" and (marked := _HAS_DIGEST.match(content)):
        return digest(marked[1]).encode() == marked[2] and not marked[3].strip()
    return re.search(_SIGNATURES[file.name], content) is not None
