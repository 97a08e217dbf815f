"""Words and numbers reduced to the form in which two texts are compared."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from text_to_num import text2num

from windvane.language.lexicon import Lexicon, known_languages, lexicon_for

Kind = Literal["word", "number", "negation", "filler", "pause"]

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Scripts that put no space between words.
_LETTER = rf"(?:[^\W\d_⁰¹²³⁴-⁹{_UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0980-\u0dff])"
_TOKEN = re.compile(
    rf"""(?P<word>{_LETTER}+(?:['’]{_LETTER}+)?)
      | (?P<date>\b[12]\d{{3}}[-./](?:0[1-9]|1[0-2])[-./][0-3]\d(?!\d))
      | (?P<number>(?:(?<![^\s(\[=:<>])[-−])?
          (?:\d{{1,3}}(?:[\u2009\u202f\xa0']\d{{3}}){{1,6}}(?!\d) | \d+ | (?<![\w.)\]])(?=\.\d))(?:[.,]\d+)*)
          (?:(?:st|nd|rd|th)\b)?
      | (?P<unspaced>[{_UNSPACED}]+)
      | (?P<pause>[,;:()\[\]|—，；])
      | (?P<sign>[%$€£¥])""",
    re.VERBOSE,
)
_ACCENTS = dict.fromkeys(range(0x300, 0x370))
_GROUPED = {mark: re.compile(rf"-?[1-9]\d{{0,2}}(?:[{mark}]\d{{2,3}})*[{mark}]\d{{3}}") for mark in ".,"}
_STEM_LETTERS = 7
_MOST_DIGITS = 30
_SAMPLE = 20_000
_MONEY_MAGNITUDES = {"k": 1e3, "m": 1e6, "b": 1e9}  # Only after a currency sign: "5m" may be metres.
CURRENCY_SIGNS = frozenset("$€£¥")
PERCENT = "%"


class Token(NamedTuple):
    kind: Kind
    term: str  # Equal for "Trials" and "trial", and for "1,200.0" and "twelve hundred".
    text: str  # As it is written.
    value: float = 0
    step: float = 1  # What the last digit of a number is worth.


_START = Token("pause", "", "^")  # Stands ahead of a text's first tokens.


class Analyzer:
    """Reads one language. With no lexicon every word counts, as it is spelt."""

    def __init__(self, lexicon: Lexicon | None) -> None:
        self.lexicon = lexicon
        self._suffixes = sorted(lexicon.suffixes if lexicon else (), key=len, reverse=True)
        self._magnitudes = lexicon.magnitudes if lexicon else {}
        self._word = lru_cache(maxsize=100_000)(self._read_word)

    def terms(self, text: str) -> list[str]:
        """The terms that carry content."""
        return [token.term for token in self.tokens(text) if token.kind in ("word", "number")]

    def tokens(self, text: str) -> list[Token]:
        tokens = [_START, _START]
        for token in self._scan(text):
            second_last, last = tokens[-2:]
            if joined := self._joined(last, token) or _short_amount(second_last, last, token):
                tokens[-1] = joined
            elif last.term == "and" and (joined := self._hundred_and(second_last, token)):
                tokens[-2:] = [joined]
            else:
                tokens.append(token)
        return tokens[2:]

    def _scan(self, text: str) -> Iterator[Token]:
        for found in _TOKEN.finditer(text):
            match found.lastgroup:
                case "word":
                    yield self._word(found[0])
                case "date":
                    year, month, day = (_number(int(piece), piece) for piece in re.split("[-./]", found[0]))
                    yield from (year, month, Token("word", f"month {month.term}", month.text), day)
                case "number":
                    yield from self._numbers(found["number"])
                case "unspaced":
                    pairs = (found[0][at : at + 2] for at in range(max(1, len(found[0]) - 1)))
                    yield from (Token("word", pair, pair) for pair in pairs)
                case "pause":
                    yield Token("pause", found[0], found[0])
                case _:
                    yield Token("filler", found[0], found[0])

    def _read_word(self, text: str) -> Token:
        word = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
        lexicon = self.lexicon
        if lexicon is None:
            return Token("word", _bare(word)[:_STEM_LETTERS], text)
        if word in lexicon.negations:
            return Token("negation", "¬", text)
        word = word if word[1:2] == "'" and len(word) > 4 else word.partition("'")[0]  # Keep "O'Brien".
        if word in lexicon.units["share"]["0.01"]:
            return Token("filler", PERCENT, text)
        if word in lexicon.months and text[0].isupper():
            return Token("word", f"month {lexicon.months[word]}", text)
        is_acronym = text in ("US", "WHO", "IT")
        if word in lexicon.stop_words and not is_acronym:
            return Token("filler", word, text)
        if word in lexicon.ordinals:
            return _number(lexicon.ordinals[word], text)
        is_plural = word.endswith("s") and word not in lexicon.number_words  # "Hundreds" is no figure.
        if len(word) > 1 and not is_plural and (value := self._spelt(word)) is not None:
            return _number(value, text)
        return Token("word", self._stem(word), text)

    def _stem(self, word: str) -> str:
        for _ in range(2):
            suffix = next((end for end in self._suffixes if word[3:].endswith(end)), "")
            word = word.removesuffix(suffix)
        if len(word) > 3 and word[-1] == word[-2]:  # "stopped" and "stop".
            word = word[:-1]
        return _bare(word)[:_STEM_LETTERS]

    def _spelt(self, words: str) -> int | None:
        if self.lexicon and len(words) < 100:
            with suppress(ValueError):
                return int(text2num(words, self.lexicon.codes[0]))
        return None

    def _numbers(self, text: str) -> Iterator[Token]:
        """One number, or several where marks only part them, as in a date or a list."""
        digits = re.sub(r"[^\d.,-]", "", text.replace("−", "-"))
        decimal = (self.lexicon and self.lexicon.decimal_mark) or "."
        for grouping in (",", ".") if decimal == "." else (".", ","):
            whole, mark, fraction = digits.partition("." if grouping == "," else ",")
            unambiguous = mark or grouping != decimal or digits.count(grouping) > 1
            if unambiguous and _GROUPED[grouping].fullmatch(whole):
                digits = whole.replace(grouping, "") + mark + fraction
                break
        pieces = re.split("[.,]", digits)
        if len(digits) > _MOST_DIGITS:
            yield Token("word", digits, text)
        elif len(pieces) > 2:
            yield from (_number(float(piece), piece) for piece in pieces if piece.strip("-"))
        else:
            yield _number(float(".".join(pieces)), text, 10.0 ** -len("".join(pieces[1:])))

    def _joined(self, left: Token, right: Token) -> Token | None:
        """Two tokens that make one: "per cent", "2.5 million", "seventy two"."""
        if left.term == "per" and right.term == "cent":
            return Token("filler", PERCENT, "per cent")
        if left.kind != "number" or not right.text.isalpha():
            return None
        text = f"{left.text} {right.text}"
        if left.text[0].isalpha() and right.kind == "number" and (value := self._spelt(text.lower())):
            return _number(value, text)
        times = self._magnitudes.get(right.text.lower())
        if times and left.text[-1].isdigit():
            return _number(left.value * times, text, left.step * times)
        return None

    def _hundred_and(self, left: Token, right: Token) -> Token | None:
        is_open = left.text[0].isalpha() and left.value >= 100 and left.value % 100 == 0
        return self._joined(left, right) if is_open and right.value < 100 else None


def analyzer_for(language: str | None) -> Analyzer:
    """The reader for a code such as `de-AT`. None stands for a language with no lexicon."""
    return _analyzer(lexicon_for(language) if language else None)


_analyzer = cache(Analyzer)


def detect_language(text: str) -> str | None:
    """The known language whose small words a text uses most. Too few words to tell count as English."""
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE].lower())
    shares = {}
    for code in sorted(known_languages(), key=lambda code: code != "en"):
        if lexicon := lexicon_for(code):
            shares[code] = sum(word in lexicon.stop_words for word in words) / (len(words) or 1)
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] > 0.1 or text.isascii() or len(words) < 30 else None


def _number(value: float, text: str, step: float = 1) -> Token:
    return Token("number", f"{value:.15g}", text, value, step)


def _short_amount(sign: Token, number: Token, letter: Token) -> Token | None:
    """Such as "$252M"."""
    if sign.term not in CURRENCY_SIGNS or number.kind != "number":
        return None
    times = _MONEY_MAGNITUDES.get(letter.text.lower())
    return _number(number.value * times, number.text + letter.text, number.step * times) if times else None


def _bare(word: str) -> str:
    return word if word.isascii() else unicodedata.normalize("NFD", word.casefold()).translate(_ACCENTS)
