"""What words do in a claim or a question. `usages/en.toml` says what each entry is for."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from windvane.language.analyzer import Analyzer


class Usage:
    """The entries as terms of their language. All are empty for a language that has no file."""

    def __init__(self, analyzer: Analyzer, entries: dict[str, Any]) -> None:
        def terms(words: str) -> frozenset[str]:
            return frozenset(token.term for token in analyzer.tokens(words))

        def pattern(name: str) -> re.Pattern[str]:
            return re.compile(entries.get(name, "(?!)"), re.VERBOSE | re.IGNORECASE)

        self.measures = _measures(analyzer)
        self.capital_nouns: bool = entries.get("capital_nouns", False)
        self.abstention = pattern("abstention")
        self.aside = pattern("aside")
        self.framing = terms(entries.get("framing", ""))
        self.pleasantries = terms(entries.get("pleasantries", ""))
        self.conjunctions = terms(entries.get("conjunctions", ""))
        self.copulas = terms(entries.get("copulas", ""))
        self.denials = terms(entries.get("denials", ""))
        self.denying_prefixes: list[str] = entries.get("denying_prefixes", "").split()
        self.undenying = terms(entries.get("undenying", ""))
        self.about = terms(entries.get("about", ""))
        self.above = terms(entries.get("above", ""))
        self.below = terms(entries.get("below", ""))
        self.arithmetic = {name: terms(words) for name, words in entries.get("arithmetic", {}).items()}
        self.alike = {term: group for group in map(terms, entries.get("alike", ())) for term in group}
        self.opposites: dict[str, frozenset[str]] = {}
        for group in entries.get("opposites", ()):
            sides = [terms(side) for side in group]
            for side in sides:
                self.alike |= dict.fromkeys(side, side)
                self.opposites |= dict.fromkeys(side, frozenset().union(*sides) - side)


def _measures(analyzer: Analyzer) -> dict[str, frozenset[str]]:
    """What each unit's name or sign may stand for. "$" and "dollars" are one, and a "pound" is two."""
    measures: dict[str, frozenset[str]] = {}
    for quantity, sizes in (analyzer.lexicon.units if analyzer.lexicon else {}).items():
        for size, names in sizes.items():
            for name in names:
                measures[name] = measures.get(name, frozenset()) | {f"{quantity} {float(size)}"}
    return measures


@cache
def usage_of(analyzer: Analyzer) -> Usage:
    if analyzer.lexicon:
        source = files(__package__) / "usages" / f"{analyzer.lexicon.codes[0]}.toml"
        if source.is_file():
            return Usage(analyzer, tomllib.loads(source.read_text("utf-8")))
    return Usage(analyzer, {})
