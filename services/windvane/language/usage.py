"""What words do in a claim or a question. `usages/en.toml` says what each entry is for."""

import re
from collections.abc import Callable
from typing import Any

_FIVE_WORDS = re.compile(r"(?:\S+ ){4}\S|[^\x00-\u2e7f]{10}")  # Or as much in a script without spaces.


class Usage:
    """The entries as terms of their language. All are empty for a language that has no file."""

    def __init__(self, entries: dict[str, Any], terms: Callable[[str], frozenset[str]]) -> None:
        def pattern(name: str) -> re.Pattern[str]:
            return re.compile(entries.get(name, "(?!)"), re.VERBOSE | re.IGNORECASE)

        self.capital_nouns: bool = entries.get("capital_nouns", False)
        self.assertion = pattern("assertion") if "assertion" in entries else _FIVE_WORDS
        self.aside = pattern("aside")
        self.framing = terms(entries.get("framing", ""))
        self.pleasantries = terms(entries.get("pleasantries", ""))
        self.conjunctions = terms(entries.get("conjunctions", ""))
        self.denials = terms(entries.get("denials", ""))
        self.denying_prefixes: list[str] = entries.get("denying_prefixes", "").split()
        self.undenying = terms(entries.get("undenying", ""))
        self.bounds = {name: terms(entries.get(name, "")) for name in ("about", "above", "below")}
        self.arithmetic = {name: terms(words) for name, words in entries.get("arithmetic", {}).items()}
        self.alike = {term: group for group in map(terms, entries.get("alike", ())) for term in group}
        self.opposites: dict[str, frozenset[str]] = {}
        for group in entries.get("opposites", ()):
            sides = [terms(side) for side in group]
            for side in sides:
                self.alike |= dict.fromkeys(side, side)
                self.opposites |= dict.fromkeys(side, frozenset().union(*sides) - side)
