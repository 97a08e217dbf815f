"""Every example in the manual that can run here, page by page.

A block with a `title` is a file. `sh` and `python` blocks are run in order, against a server whose models
are a mock. A `console` or `text` block needs something that a test lacks, such as a cluster.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.commands import Shell
from tests.support.processes import Process
from tests.support.shared import ROOT
from tests.support.studies import shop_model

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GUIDE = ROOT / "docs/guide.md"  # Its commands share one shell, so it has a test of its own.
_BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
_RUNNERS = {"sh": ("bash", "-euo", "pipefail", "-c"), "python": (sys.executable, "-c")}


class Block(NamedTuple):
    language: str
    title: str
    text: str


def blocks(page):
    return [Block(*found) for found in _BLOCK.findall(page.read_text())]


def is_run(block):
    return block.language in _RUNNERS and not block.title


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if page != GUIDE and any(map(is_run, blocks(page)))],
    ids=lambda page: page.name,
)
async def test_the_examples_of_a_page_run(page, tmp_path, database_url, upstream):
    upstream.reply = shop_model
    providers = upstream.stands_in_for_all(tmp_path, re.findall(r"\b[a-z]+/([\w.:-]+)", page.read_text()))
    (tmp_path / "reader").mkdir()
    shell = Shell(tmp_path / "reader", WINDVANE_DATABASE_URL=database_url, **providers)
    shell.env["PATH"] = f"{Path(sys.executable).parent}:{shell.env['PATH']}"
    async with Process("all", tmp_path, shell.env) as server:
        for block in blocks(page):
            text = block.text.replace("http://127.0.0.1:8000", server.url)
            if block.title:
                (shell.folder / block.title).parent.mkdir(parents=True, exist_ok=True)
                shell.write(block.title, text)
            elif is_run(block):
                program, *flags = _RUNNERS[block.language]
                await shell.run(*flags, text, program=program)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", _BLOCK.sub("", page.read_text())):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)$", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                anchor
            )
