"""Text cut into words, with the gaps between them."""

import re
from functools import cached_property
from itertools import accumulate

from windvane.language.tokenizer import UNSPACED, fold
from windvane.language.vocabulary import Unit, Vocabulary

Span = tuple[int, int]  # From one code point up to another.
WordSpan = tuple[int, int]  # From one word up to another.

_LONGEST_GAP = 24  # Of a longer gap, only the ends are read.
_DECORATION = re.compile(r"[\s*_`\"'⟦⟧{}]+")


class TokenizedText:
    """`words[i]` is the folded form of `written[i]`. `gaps[i]` stands ahead of it, and one more gap last."""

    def __init__(self, text: str, vocabulary: Vocabulary, offset: int = 0) -> None:
        self.text = text
        self.offset = offset
        self.vocabulary = vocabulary
        self.pieces: list[str] = vocabulary.word.split(text)  # Gaps and words in turn.
        self.gaps = self.pieces[::2]
        self.written = self.pieces[1::2]
        self.words = list(map(str.lower if text.isascii() else fold, self.written))
        self.size = len(self.words)
        self._edges: list[int] = []
        for at in (
            range(1, self.size) if vocabulary.lexicon.unspaced else ()
        ):  # So that every rule sees a space.
            if not self.gaps[at] and UNSPACED.search(self.words[at - 1][-1] + self.words[at][0]):
                self.gaps[at] = " "

    @cached_property
    def is_caseless(self) -> bool:
        """Whether it is all in one case, so that capitals tell nothing."""
        return self.text in (self.text.lower(), self.text.upper())

    def is_capital(self, at: int) -> bool:
        return self.written[at][0].isupper()

    def may_be_name(self, at: int) -> bool:
        return self.is_capital(at) or self.is_caseless

    def char_span(self, start: int, end: int) -> Span:
        """The code points that the words from `start` up to `end` cover."""
        if not self._edges:
            self._edges = list(accumulate(map(len, self.pieces), initial=self.offset))
        return self._edges[2 * start + 1], self._edges[2 * end]

    def quote(self, start: int, end: int) -> str:
        """The words from `start` up to `end` as they are written."""
        return "".join(self.pieces[2 * start + 1 : 2 * end])

    def word(self, at: int) -> str:
        """The word there, or nothing beyond either end."""
        return self.words[at] if 0 <= at < self.size else ""

    def punctuation(self, at: int) -> str:
        """The punctuation ahead of a word, without spaces and emphasis."""
        gap = self.gaps[at]
        if gap in (" ", "*", " * "):
            return gap.strip()
        return _DECORATION.sub("", gap[:_LONGEST_GAP] + gap[_LONGEST_GAP:][-_LONGEST_GAP:])

    def continues(self, at: int) -> bool:
        """Whether there is a word there that continues the phrase before it."""
        if not 0 < at < self.size:
            return False
        gap = self.gaps[at]
        return gap in (" ", "-", "") or ("\n" not in gap and not self.punctuation(at))

    def starts_line(self, at: int) -> bool:
        return at == 0 or "\n" in self.gaps[at]

    def stems_in(self, words: range) -> set[str]:
        return set(map(self.vocabulary.stem, self.words[words.start : words.stop]))

    def has(self, role: str, within: range | None = None) -> bool:
        """Whether a word from one of the lexicon's lists is there."""
        words = self.words if within is None else self.words[max(within.start, 0) : within.stop]
        return not self.vocabulary.lists[role].isdisjoint(words)

    def is_a(self, role: str, at: int) -> bool:
        """Whether the word there is in one of the lexicon's lists."""
        return 0 <= at < self.size and self.words[at] in self.vocabulary.lists[role]

    def is_any(self, roles: tuple[str, ...], at: int) -> bool:
        return 0 <= at < self.size and any(self.words[at] in self.vocabulary.lists[role] for role in roles)

    def units_at(self, at: int) -> tuple[Unit, ...]:
        return self.vocabulary.units.at(self.words, at)[1]

    def after_ordinal_ending(self, at: int) -> int:
        """Past the `th` of `4th`, if that stands there."""
        return at + (not self.gaps[at] and self.is_a("ordinal_endings", at))
