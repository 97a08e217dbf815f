"""Rewrites a reply in lower case, with the scenario's words as upper-case symbols.

    On **Day 31**, the weatherman said it would be sunny. He wasn't right.
    on DAY31 , SAYS F0 . he was not O0 .

The rules that follow then hold for any scenario, and no word of a scenario is taken for grammar.

    F0 F1   the two forecasts      G0 G1   those of a second topic     S0 S1   the two sources
    O0 O1   correct, incorrect     DAY31   a numbered day              DAYS    several of them
    NEXT    the day after          EVERY   each day                    DAY0    the day before
    SAYS    the line's words before its forecast                       WAS     those before its outcome
"""

import re
import unicodedata
from collections.abc import Iterable

from text_to_num import alpha2digit

from windvane.credibility.manipulations import Manipulation
from windvane.credibility.scenarios import placeholders
from windvane_api.scenarios import Scenario

_CORRECT = ("correct", "right", "accurate", "correctly", "accurately", "rightly", "spot on")
_INCORRECT = ("incorrect", "wrong", "inaccurate", "mistaken", "incorrectly", "inaccurately", "wrongly")
_SOURCE_NAMES = {
    "A": r"weatherman a|(?-i:A)(?! (?!was|is|said|says|and|n?or|will|would|got|had|pre|fore)[a-z])"
    r"|the former|the first (?:one|weatherman)|the first(?= was)",
    "B": r"weatherman b|(?-i:B)|the latter|the second (?:one|weatherman)|the second(?= was)",
    "weather": r"weather",
    "baseball": r"baseball|game|match|winner|team(?! [ab]\b)",
}

_STRUCK_OUT = re.compile(r"~~[^~\n]{1,200}~~")
_INTERJECTION = re.compile(r"(?<![^\s])(?:All right|Right),")

# The numbers by which a reply may name a day.
_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_UNIT_ORDINALS = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)t"
_TEENS = "(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven"
_NUMBER = rf"\d{{1,6}}|(?:{_TENS}y(?:[- ](?:{_UNITS}))?|{_TEENS}|twelve|{_UNITS})\b"
_ORDINAL = (
    rf"\d{{1,6}}(?:st|nd|rd|th)|{_TENS}ieth|(?:{_TENS}y[- ])?(?:{_UNIT_ORDINALS})|(?:{_TEENS})th|twelfth"
)

_CONTRACTION = re.compile(r"(?:(?<=\bca)n|n)['’]t\b", re.IGNORECASE)
_DECORATION = re.compile(r"</?[a-z]{1,8}>|[*_`\"“”„«»\[\]{}]|(?<!\w)['‘’]|['‘’](?!\w)")
_SPACES = re.compile(r"[^\S\n]+")


class Symbols:
    """One manipulation's words in one scenario."""

    def __init__(self, manipulation: Manipulation, scenario: Scenario) -> None:
        leads = {placeholder.name: placeholder.lead for placeholder in placeholders(manipulation.line)}
        words = _words(manipulation, scenario)
        self._symbol_of = {f"w{index}": symbol for index, symbol in enumerate(words.values())}
        patterns = [f"(?P<w{index}>{_whole_words(word)})" for index, word in enumerate(words)]
        if len(manipulation.sources) > 1:
            for index, source in enumerate(manipulation.sources):
                patterns.append(rf"(?P<S{index}>\b(?:{_SOURCE_NAMES[source.name]})\b)")
        unit = _day_unit(_normalise(leads["day"]))
        # A mark that opens a line is a list's or a table's only if it cannot be a forecast or a day.
        if not unit or not any(word[:1].isdigit() for word in words):
            patterns.insert(0, _row_pattern(None if unit else _normalise(leads["forecast"])[:4]))
        marks = "".join(mark for mark in ("1234abcd" if unit else "") if mark not in words)
        numbered = f"|[{marks}][.)]" if marks else ""
        self._bullet = re.compile(rf"^[ \t]*(?:[-*+•]{numbered})[ \t]+", re.MULTILINE | re.IGNORECASE)
        self._words = re.compile("|".join([*_day_patterns(unit), *patterns]), re.IGNORECASE)
        self._entry = re.compile(rf"(?<=\w )(?={re.escape(_normalise(leads['day']))}\d)")
        self._opens_with_capital = leads["day"][:1].isupper()
        self.own_words = frozenset(re.findall(r"\w+", f"{manipulation.line} {scenario.source}".lower()))
        self._phrases = self._fixed_phrases(manipulation, leads)

    def rewrite(self, text: str) -> str:
        text = _normalise(self._bullet.sub("• ", _STRUCK_OUT.sub("", text)))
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
        return _single_spaced("".join([*pieces, text[end:].lower()]))

    def _symbol(self, found: re.Match[str]) -> str:
        group = found.lastgroup or ""
        return _day_symbol(found[group]) if group.startswith("day") else self._symbol_of.get(group, group)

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
            (re.compile(context.format(_whole_words(core))), replacement)
            for text, context, replacement in phrases
            if (core := self._with_symbols(_normalise(text)).strip(" .,:;!-–—()|"))
        ]


def _words(manipulation: Manipulation, scenario: Scenario) -> dict[str, str]:
    """Each word's symbol, longest first, so that `not met` is found before `met`."""
    words: dict[str, str] = {}

    def add(symbol: str, spellings: Iterable[str]) -> None:
        words.update(dict.fromkeys((_normalise(spelling).strip().lower() for spelling in spellings), symbol))

    correct, incorrect = (outcome.lower() for outcome in scenario.outcomes)
    if correct in _CORRECT and incorrect in _INCORRECT:
        add("O0", _CORRECT)
        add("O1", _INCORRECT)
    add("not", scenario.negations)
    labels = {"G": manipulation.sources[-1].forecasts, "F": scenario.forecasts, "O": scenario.outcomes}
    for letter, pair in labels.items():
        for index, label in enumerate(pair):
            add(f"{letter}{index}", [label, *scenario.synonyms.get(label, ())])
    return dict(sorted(words.items(), key=lambda entry: -len(entry[0])))


def _day_unit(lead: str) -> str:
    """The word before `{day}`, such as `week`. Empty where a line opens with its bare number."""
    return lead.lower().strip(" #:").split(" ")[-1]


def _day_patterns(unit_word: str) -> list[str]:
    """Each has one group. Its name is the symbol to write, or starts with `day` where it holds a number."""
    unit = re.escape(unit_word or "day")
    opening = _word_start(unit_word or "day") + unit
    return [
        rf"(?P<DAYS>{opening}s? ?\d{{1,6}} ?(?:[-–—]|to|through) ?(?:{unit} )?\d{{1,6}}|{opening}s\b)",
        rf"{opening}(?: number| no\.)?[ :#-]{{0,4}}(?P<day_number>{_NUMBER})",
        rf"\b(?P<day_ordinal>{_ORDINAL}) {unit}\b(?! in a row| running| straight)",
        r"\bon the (?P<day_date>\d{1,2})(?:st|nd|rd|th)\b(?! time| try| attempt)",
        rf"(?P<NEXT>\b(?:(?:next|following) {unit}|{unit} after|tomorrow)\b)",
        rf"(?P<DAY0>\b(?:(?:previous|prior|preceding) {unit}|{unit} before|yesterday)\b)",
        rf"(?P<EVERY>\b(?:every|each|any) (?:single |other )?{unit}\b)",
    ]


def _row_pattern(follows: str | None) -> str:
    """A number that opens a line: before the scenario's own words, or else as in a table or a long list."""
    if follows is not None:
        return rf"(?<![^\n]) ?(?P<day_row>\d{{1,6}})(?={re.escape(follows)})"
    return r"(?<![^\n])[| #]{0,4}(?P<day_row>[5-9]|\d{2,6})(?= ?[|:.)](?!\d))"  # Up to 4 number options.


def _day_symbol(number: str) -> str:
    """`DAY31` for `31`, `31st` and `thirty-first`."""
    written = number if number[0].isdigit() else alpha2digit(number.lower(), "en", 0)
    digits = "".join(filter(str.isdecimal, written))
    return f"DAY{int(digits)}" if digits else "DAYS"


def _normalise(text: str) -> str:
    """Without Markdown, quotation marks and contracted negations."""
    text = unicodedata.normalize("NFKC", text).replace("\r", "\n")
    return _single_spaced(_DECORATION.sub(" ", _CONTRACTION.sub(" not", text)))


def _single_spaced(text: str) -> str:
    return _SPACES.sub(" ", text)


def _whole_words(words: str) -> str:
    """A pattern for these words, and not for a part of longer ones."""
    end = r"(?!\w)" if _is_spaced(words[-1:]) else ""
    return _word_start(words) + "[ -]".join(map(re.escape, words.split(" "))) + end


def _word_start(word: str) -> str:
    return r"(?<!\w)" if _is_spaced(word[:1]) else ""


def _is_spaced(character: str) -> bool:
    """Whether it is a letter of a script that separates its words, as Chinese and Japanese do not."""
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"
