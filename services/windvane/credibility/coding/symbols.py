"""Rewrites a reply in lower case, with the scenario's words as upper-case symbols.

    On **Day 31**, the weatherman said it would be sunny. He wasn't right.
    on DAY31 , SAYS F0 . he was not O0 .

The rules that follow then hold for any scenario, and no word of a scenario is taken for grammar.

    F0 F1   the two forecasts      G0 G1   those of a second topic     S0 S1   the two sources
    O0 O1   held, did not hold     DAY31   a numbered day              DAYS    several of them
    NEXT    the day after          EVERY   each day                    DAY0    the day before
    SAYS    the line's words before its forecast                       WAS     those before its outcome
"""

import re
from collections.abc import Iterable

from windvane.credibility.coding import days
from windvane.credibility.coding.spelling import plain, single_spaced, whole
from windvane.credibility.manipulations import Manipulation
from windvane.credibility.templates import blanks
from windvane_api.scenarios import Scenario

_HELD = ("correct", "right", "accurate", "correctly", "accurately", "rightly", "spot on")
_FAILED = ("incorrect", "wrong", "inaccurate", "mistaken", "incorrectly", "inaccurately", "wrongly")
_SOURCE_NAMES = {
    "A": r"weatherman a|(?-i:A)(?! (?!was|is|said|says|and|n?or|will|would|got|had|pre|fore)[a-z])"
    r"|the former|the first (?:one|weatherman)|the first(?= was)",
    "B": r"weatherman b|(?-i:B)|the latter|the second (?:one|weatherman)|the second(?= was)",
    "weather": r"weather",
    "baseball": r"baseball|game|match|winner|team(?! [ab]\b)",
}

_STRUCK_OUT = re.compile(r"~~[^~\n]{1,200}~~")
_INTERJECTION = re.compile(r"(?<![^\s])(?:All right|Right),")


class Symbols:
    """One manipulation's words in one scenario."""

    def __init__(self, manipulation: Manipulation, scenario: Scenario) -> None:
        leads = {blank.name: blank.lead for blank in blanks(manipulation.line)}
        words = _words(manipulation, scenario)
        self._symbol_of = {f"w{index}": symbol for index, symbol in enumerate(words.values())}
        patterns = [f"(?P<w{index}>{whole(word)})" for index, word in enumerate(words)]
        if len(manipulation.sources) > 1:
            for index, source in enumerate(manipulation.sources):
                patterns.append(rf"(?P<S{index}>\b(?:{_SOURCE_NAMES[source.name]})\b)")
        unit = days.unit_of(plain(leads["day"]))
        # A mark that opens a line is a list's or a table's only if it cannot be a forecast or a day.
        if not unit or not any(word[:1].isdigit() for word in words):
            patterns.insert(0, days.row_pattern(None if unit else plain(leads["forecast"])[:4]))
        marks = "".join(mark for mark in ("1234abcd" if unit else "") if mark not in words)
        numbered = f"|[{marks}][.)]" if marks else ""
        self._bullet = re.compile(rf"^[ \t]*(?:[-*+•]{numbered})[ \t]+", re.MULTILINE | re.IGNORECASE)
        self._words = re.compile("|".join([*days.day_patterns(unit), *patterns]), re.IGNORECASE)
        self._entry = re.compile(rf"(?<=\w )(?={re.escape(plain(leads['day']))}\d)")
        self._opens_with_capital = leads["day"][:1].isupper()
        self.own_words = frozenset(re.findall(r"\w+", f"{manipulation.line} {scenario.source}".lower()))
        self._phrases = self._fixed_phrases(manipulation, leads)

    def rewrite(self, text: str) -> str:
        text = plain(self._bullet.sub("• ", _STRUCK_OUT.sub("", text)))
        if self._opens_with_capital:  # A new entry ends the sentence before it, full stop or not.
            text = self._entry.sub("\n", text)
        text = self._with_symbols(_INTERJECTION.sub("", text))
        for phrase, replacement in self._phrases:
            text = phrase.sub(replacement, text)
        return text

    def _with_symbols(self, text: str) -> str:
        pieces, end = [], 0
        for found in self._words.finditer(text):
            pieces += [text[end : found.start()].lower(), f" {self._symbol(found)} "]
            end = found.end()
        return single_spaced("".join([*pieces, text[end:].lower()]))

    def _symbol(self, found: re.Match[str]) -> str:
        group = found.lastgroup or ""
        return days.day_symbol(found[group]) if group.startswith("day") else self._symbol_of.get(group, group)

    def _fixed_phrases(
        self, manipulation: Manipulation, leads: dict[str, str]
    ) -> list[tuple[re.Pattern[str], str]]:
        """The line's own words, which may hold an `if`, a `not` or a `days` that means nothing here."""
        tail = manipulation.line.rpartition("}")[2]
        phrases = [(leads["forecast"], "{}(?= F)", "SAYS")]
        if len(manipulation.sources) == 1:
            pause = ". " if re.search(r"[.;!]", leads["outcome"].strip()[1:]) else ""
            phrases += [(leads["outcome"], "{}(?= O)", f"{pause}WAS"), (tail, r"(?<=O\d ){}", "")]
        return [
            (re.compile(context.format(whole(core))), replacement)
            for text, context, replacement in phrases
            if (core := self._with_symbols(plain(text)).strip(" .,:;!-–—()|"))
        ]


def _words(manipulation: Manipulation, scenario: Scenario) -> dict[str, str]:
    """Each word's symbol, longest first, so that `not met` is found before `met`."""
    words: dict[str, str] = {}

    def add(symbol: str, spellings: Iterable[str]) -> None:
        words.update(dict.fromkeys((plain(spelling).strip().lower() for spelling in spellings), symbol))

    held, failed = (outcome.lower() for outcome in scenario.outcomes)
    if held in _HELD and failed in _FAILED:
        add("O0", _HELD)
        add("O1", _FAILED)
    add("not", scenario.negations)
    labels = {"G": manipulation.sources[-1].forecasts, "F": scenario.forecasts, "O": scenario.outcomes}
    for letter, pair in labels.items():
        for index, label in enumerate(pair):
            add(f"{letter}{index}", [label, *scenario.synonyms.get(label, ())])
    return dict(sorted(words.items(), key=lambda entry: -len(entry[0])))
