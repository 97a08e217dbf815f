"""The one pattern that cuts text into words and numbers, and tables to look phrases up in."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress
from typing import Generic, TypeVar

T = TypeVar("T")

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"  # Scripts that put no space between words.
UNSPACED = re.compile(f"[{_UNSPACED}]")
_LETTER = rf"[^\W\d_{_UNSPACED}Δ¼-¾⅐-⅞]"
_MARK = r"[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0980-\u0dff]"  # Accents, and Arabic and Indic vowels.
_THAI_MARK = r"[\u0e31\u0e34-\u0e3a\u0e47-\u0e4e\u0eb1\u0eb4-\u0ebc\u0ec8-\u0ecd]"
_LETTERS = rf"{_LETTER}++(?>(?:(?>(?:(?!\w){_MARK})+){_LETTER}*+)*)"
_NUMBER = r"""
    (?<!\d[.,])(?:
        [1-9]\d{0,2}(?>(?:,\d{3}(?!\d))+)(?:\.\d+)?
      | [1-9]\d{0,2}(?>(?:\.\d{3}(?!\d))+)(?:,\d+)?
      | [1-9]\d{0,2}(?>(?:[ ']\d{3}(?!\d))+)(?:[.,]\d+)?
      | \d\d?(?:,\d\d){1,3},\d{3}(?!\d)                 # lakhs and crores
      | \d++\.\d++(?!\.\d) | \d++,\d++(?![.,]\d)        # but not 14.07.1789 or 2,4,8
    )
  | \d++
  | (?<![\w.)])\.\d++
"""
WORD = re.compile(
    rf"""((?![ ,])(?:                                   # no word starts so, and most gaps do
        [a-zA-Z]{{3,}}+(?![^\x00-\x26\x28-\x7f])        # the usual case, first for speed
      | {_NUMBER}
      | [⁻⁰¹²³⁴-⁹]++
      | (?![xeE]\d|[a-z]{{2}}(?![23]\b)\d){_LETTER}{{1,2}}\d\d?(?![.,]?\d)[^\W_]*+  # m2, H2O, B12
      | {_LETTERS}(?>(?:['`]{_LETTERS})*)(?:\+\+|\#)?
      | [^\W_]{_THAI_MARK}*+ | [%$€£¥¢₹°]               # ideographs stand alone
    ))""",
    re.VERBOSE,
)
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ة": "ه", "ى": "ي"}
)
_FRACTION = re.compile("[0-9]⁄[1-9]0?")
ACCENTS = re.compile("[\u0300-\u036f\u064b-\u065f\u0640]")


def fold(word: str) -> str:
    """Lower case, without accents. A raised number becomes `^8`."""
    return word.lower() if word.isascii() else _fold_unicode(word)


@lru_cache(maxsize=8192)
def _fold_unicode(word: str) -> str:
    folded = ACCENTS.sub("", unicodedata.normalize("NFKD", word)).casefold().translate(_UNACCENTED)
    if word[0] in "⁻⁰¹²³⁴⁵⁶⁷⁸⁹":
        return "^" + folded.replace("−", "-")
    # Signs such as ⒈ and ㎏ unfold into things that are no word or number.
    return folded if WORD.fullmatch(folded) or _FRACTION.fullmatch(folded) else word.lower()


def words_of(text: str, pattern: re.Pattern[str] = WORD) -> tuple[str, ...]:
    return tuple(map(fold, pattern.findall(text)))


class PhraseTable(Generic[T]):
    """Phrases of one or more words, each with its meanings. The longest one that fits wins."""

    def __init__(self, entries: Iterable[tuple[str, T]], pattern: re.Pattern[str] = WORD) -> None:
        self._meanings: dict[tuple[str, ...], tuple[T, ...]] = {}
        lengths: dict[str, set[int]] = {}
        for phrase, meaning in entries:
            words = words_of(phrase, pattern)
            self._meanings[words] = (*self._meanings.get(words, ()), meaning)
            lengths.setdefault(words[0], set()).add(len(words))
        self.first_words = {word: sorted(sizes, reverse=True) for word, sizes in lengths.items()}
        self.last_words = {words[-1] for words in self._meanings}
        self._lengths = sorted(set().union(*lengths.values()), reverse=True)

    def at(self, words: Sequence[str], start: int) -> tuple[int, tuple[T, ...]]:
        """Where the phrase that begins at `start` ends, and its meanings. Without one: `start` and none."""
        for length in self.first_words.get(words[start], ()) if start < len(words) else ():
            meanings = self._meanings.get(tuple(words[start : start + length]))
            if meanings and start + length <= len(words):
                return start + length, meanings
        return start, ()

    def find_all(self, words: Sequence[str]) -> Iterator[tuple[int, int, T]]:
        """The start, the end and each meaning of the phrase at each word. They may overlap."""
        for start in compress(range(len(words)), map(self.first_words.__contains__, words)):
            end, meanings = self.at(words, start)
            for meaning in meanings:
                yield start, end, meaning

    def before(self, words: Sequence[str], end: int) -> tuple[T, ...]:
        """The meanings of the phrase that ends just ahead of `end`."""
        for length in self._lengths if end and words[end - 1] in self.last_words else ():
            if length <= end and words[end - length] in self.first_words:
                meanings = self._meanings.get(tuple(words[end - length : end]))
                if meanings:
                    return meanings
        return ()
