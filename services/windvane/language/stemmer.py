"""Stems: Snowball's where it has the language, else by the lexicon's own list of suffixes."""

import re
from contextlib import suppress
from threading import Lock

import Stemmer as PyStemmer

from windvane.language.lexicon import Lexicon
from windvane.language.tokenizer import fold

_SPELT_OUT_UMLAUT = re.compile("(?<=[aou])e")


class Stemmer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lemmas = {fold(form): fold(base) for base, forms in lexicon.irregular.items() for form in forms}
        self._spellings = [(re.compile(pattern), usual) for pattern, usual in lexicon.spellings.items()]
        self._suffixes = sorted(lexicon.suffixes, key=len, reverse=True)
        self._lock = Lock()  # Snowball keeps the word that it works on, and scoring runs in threads.
        self._strip = self._strip_suffix
        if len(lexicon.codes) == 1:
            with suppress(KeyError):
                self._strip = PyStemmer.Stemmer(lexicon.codes[0], maxCacheSize=0).stemWord

    def stem(self, word: str) -> str:
        """Of a folded word."""
        if word.isdecimal() and word.isascii():
            return word
        with self._lock:
            return _without_umlauts(self._strip(self._normalize(word)) or word)

    def light_stem(self, word: str) -> str:
        """Only an ending that the lexicon lists comes off."""
        return _without_umlauts(self._strip_suffix(self._normalize(word)))

    def are_inflections(self, first: str, second: str, has_umlaut: bool = True) -> bool:
        """As `kidneys` and `kidney` are. Snowball also joins `capitalism` with `capital`, which are not."""
        plain = _without_umlauts if has_umlaut else str
        ours, theirs = (
            {plain(word.removesuffix(suffix)) for suffix in ("", *self._suffixes)}
            for word in map(self._normalize, (first, second))
        )
        return not ours.isdisjoint(theirs)

    def _normalize(self, word: str) -> str:
        word = self._lemmas.get(word, word).removesuffix("'s").replace("'", "").replace("`", "")
        for spelling, usual in self._spellings:
            word = spelling.sub(usual, word)
        return word

    def _strip_suffix(self, word: str) -> str:
        for suffix in self._suffixes:
            shortest = 3 if len(suffix) == 1 or suffix.endswith("s") else 4
            if word.endswith(suffix) and len(word) - len(suffix) >= shortest and not word.endswith("ss"):
                return word.removesuffix(suffix)
        return word


def _without_umlauts(word: str) -> str:
    """`Mueller` as `Müller` is folded. Short words stay, since `poet` is not `pot`."""
    return _SPELT_OUT_UMLAUT.sub("", word) if len(word) > 4 else word
