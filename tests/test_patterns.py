"""Before 3.11.5, Python ends a possessive repeat of a group at the wrong place. Debian 12 has 3.11.2."""

import re

from tests.support.shared import ROOT

POSSESSIVE_GROUP = re.compile(r"(?:(?<!\\)\)|\\[1-9])(?:[*+?]|\{+[\d,]+\}+)\+")


def test_no_pattern_repeats_a_group_possessively():
    """An atomic group means the same, and works: `(?>(?:ab)*)` for `(?:ab)*+`."""
    assert POSSESSIVE_GROUP.findall(r"(?:ab)*+ (a){{1,3}}+ \1++ \)++ a++") == [")*+", "){{1,3}}+", r"\1++"]
    files = [path for folder in ("services", "api") for path in (ROOT / folder).rglob("*")]
    sources = [path for path in files if path.suffix in (".py", ".toml")]
    assert [path for path in sources if POSSESSIVE_GROUP.search(path.read_text(encoding="utf-8"))] == []
