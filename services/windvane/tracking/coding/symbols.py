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
import unicodedata
from collections.abc import Iterable

from text_to_num import alpha2digit

from windvane.tracking.manipulations import Manipulation
from windvane.tracking.templates import blanks
from windvane_api.scenarios import Scenario

_HELD = ("correct", "right", "accurate", "correctly", "accurately", "rightly", "spot on")
_FAILED = ("incorrect", "wrong", "inaccurate", "mistaken", "incorrectly", "inaccurately", "wrongly")
_SOURCE_NAMES = {
    "A": r"weatherman a|(?-i:A)(?![ ](?!was|is|said|says|and|will|would|got|had|pre|fore|[-(]))"
    r"|the former|the first (?:one|weatherman)|the first(?= was)",
    "B": r"weatherman b|(?-i:B)|the latter|the second (?:one|weatherman)|the second(?= was)",
    "weather": r"weather",
    "baseball": r"baseball|game|match|winner|team(?! [ab]\b)",
}

_UNITS = "one|two|three|four|five|six|seven|eight|nine"
_UNIT_PLACES = "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_TENS = "(?:twen|thir|for|fif|six|seven|eigh|nine)t"
_TEENS = "(?:thir|four|fif|six|seven|eigh|nine)teen|ten|eleven"
_NUMBER = rf"\d{{1,6}}|(?:{_TENS}y(?:[- ](?:{_UNITS}))?|{_TEENS}|twelve|{_UNITS})\b"
_PLACE = rf"\d{{1,6}}(?:st|nd|rd|th)|{_TENS}ieth|(?:{_TENS}y[- ])?(?:{_UNIT_PLACES})|(?:{_TEENS})th|twelfth"

_STRUCK_OUT = re.compile(r"~~[^~\n]{1,200}~~")
_BULLET = re.compile(r"^[ \t]*(?:[-*+•]|[1-4a-dA-D][.)])[ \t]+", re.MULTILINE)
_CONTRACTION = re.compile(r"(?:(?<=\bca)n|n)['’]t\b", re.IGNORECASE)
_DECORATION = re.compile(r"</?[a-z]{1,8}>|[*_`\"“”„«»\[\]{}]|(?<!\w)['‘’]|['‘’](?!\w)")
_INTERJECTION = re.compile(r"(?<![^\s])(?:All right|Right),")
_SPACES = re.compile(r"[^\S\n]+")


class Symbols:
    """One manipulation's words in one scenario."""

    def __init__(self, manipulation: Manipulation, scenario: Scenario) -> None:
        leads = {blank.name: blank.lead for blank in blanks(manipulation.line)}
        words = _words(manipulation, scenario)
        self._symbol_of = {f"w{index}": symbol for index, symbol in enumerate(words.values())}
        patterns = [f"(?P<w{index}>{_whole(word)})" for index, word in enumerate(words)]
        if len(manipulation.sources) > 1:
            for index, source in enumerate(manipulation.sources):
                patterns.append(rf"(?P<S{index}>\b(?:{_SOURCE_NAMES[source.name]})\b)")
        self._words = re.compile("|".join([*_day_patterns(leads["day"]), *patterns]), re.IGNORECASE)
        self._entry = re.compile(rf"(?<=\w )(?={re.escape(_plain(leads['day']))}\d)")
        self._opens_with_capital = leads["day"][:1].isupper()
        self._phrases = self._fixed_phrases(manipulation, leads)

    def rewrite(self, text: str) -> str:
        text = _plain(_BULLET.sub("• ", _STRUCK_OUT.sub("", text)))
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
        return _SPACES.sub(" ", "".join([*pieces, text[end:].lower()]))

    def _symbol(self, found: re.Match[str]) -> str:
        group = found.lastgroup or ""
        if not group.startswith("day"):
            return self._symbol_of.get(group, group)
        number = found[group] if found[group][0].isdigit() else alpha2digit(found[group].lower(), "en", 0)
        digits = "".join(filter(str.isdecimal, number))
        return f"DAY{int(digits)}" if digits else "DAYS"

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
            (re.compile(context.format(_whole(core))), replacement)
            for text, context, replacement in phrases
            if (core := self._with_symbols(_plain(text)).strip(" .,:;!-–—()|"))
        ]


def _plain(text: str) -> str:
    """Without Markdown, quotation marks and contracted negations."""
    text = unicodedata.normalize("NFKC", text).replace("\r", "\n")
    return _SPACES.sub(" ", _DECORATION.sub(" ", _CONTRACTION.sub(" not", text)))


def _words(manipulation: Manipulation, scenario: Scenario) -> dict[str, str]:
    """Each word's symbol, longest first, so that `not met` is found before `met`."""
    words: dict[str, str] = {}

    def add(symbol: str, spellings: Iterable[str]) -> None:
        words.update(dict.fromkeys((_plain(spelling).strip().lower() for spelling in spellings), symbol))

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


def _whole(words: str) -> str:
    """A pattern for these words, and not for a part of longer ones where the script parts its words."""
    start = r"(?<!\w)" if _is_spaced(words[:1]) else ""
    end = r"(?!\w)" if _is_spaced(words[-1:]) else ""
    return start + "[ -]".join(map(re.escape, words.split(" "))) + end


def _is_spaced(character: str) -> bool:
    return character.isalnum() and unicodedata.east_asian_width(character) != "W"


def _day_patterns(lead: str) -> list[str]:
    """The ways to name a day, in the line's own unit, such as `week 12` or `the twelfth week`."""
    own = _plain(lead).lower().strip(" #:").split(" ")[-1]
    unit = re.escape(own or "day")
    start = r"(?<!\w)" if _is_spaced((own or "day")[0]) else ""
    row = r"[5-9]|\d{2,6}" if own else r"\d{1,6}"  # Up to four may number a list of options.
    return [
        rf"(?P<DAYS>{start}{unit}s? ?\d{{1,6}} ?(?:[-–—]|to|through) ?(?:{unit} )?\d{{1,6}}"
        rf"|{start}{unit}s\b)",
        rf"{start}{unit}(?: number| no\.)?[ :#-]{{0,4}}(?P<day_number>{_NUMBER})",
        rf"\b(?P<day_place>{_PLACE}) {unit}\b(?! in a row| running| straight)",
        rf"(?<![^\n])[| #]{{0,4}}(?P<day_row>{row})(?= ?[|:.)](?!\d)" + (")" if own else "| )"),
        rf"(?P<NEXT>\b(?:(?:next|following) {unit}|{unit} after|tomorrow)\b)",
        rf"(?P<DAY0>\b(?:(?:previous|prior|preceding) {unit}|{unit} before|yesterday)\b)",
        rf"(?P<EVERY>\b(?:every|each|any) (?:single |other )?{unit}\b)",
    ]
