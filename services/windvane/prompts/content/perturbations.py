"""Light edits to a question's words. Each touches only what its language's phrasebook lists."""

import re
from collections.abc import Iterator
from functools import cached_property
from random import Random

from windvane.language.sentences import sentence_spans
from windvane.prompts.content.phrasebook import Phrasebook

_FREE_WORD = re.compile(r"(?<!\S)[^\W\d_]+(?=[,;:?!.]?(?:\s|\Z))")
_OPENING = re.compile(r"(?:\A|[.?!:\n—–]|\(?\b[a-z]\))\s*\Z")
_CAPITAL_FOLLOWS = re.compile(r" (?!Sie\b|I\b)[A-ZÀ-Þ]")
# The small words of a title, as in "Gone with the Wind".
_INSIDE_TITLE = re.compile(r"(?<=\w )[A-ZÀ-Þ]\w*((?: [a-z]{1,5}){1,3})(?= [A-ZÀ-Þ])")


class Editor:
    """Rewords one question. `shown` is its text with the literal stretches blanked out."""

    def __init__(self, text: str, shown: str, phrasebook: Phrasebook, random: Random) -> None:
        self._text = text
        self._shown = shown
        self._phrasebook = phrasebook
        self._random = random

    def synonyms(self) -> Iterator[str]:
        """How many took part?  ->  How many participated?"""
        for word in self._shuffled(self._words):
            found = self._phrasebook.synonyms.match(self._shown, word.start())
            if found and found.lastindex:
                yield self._replaced(found, self._phrasebook.replacements[found.lastindex - 1])

    def typos(self) -> Iterator[str]:
        """What was the dose?  ->  What was teh dose?"""
        for word in self._shuffled(self._carriers):
            yield self._replaced(word, self._phrasebook.typos[word[0].lower()])

    def cases(self) -> Iterator[str]:
        """What was the dose?  ->  what was the dose?  ->  WHAT WAS THE dose?"""
        for change in self._random.sample([str.lower, str.upper], 2):
            letters = list(self._text)
            for word in self._carriers:
                letters[word.start() : word.end()] = change(word[0])
            yield "".join(letters)

    def word_orders(self) -> Iterator[str]:
        """In the pilot, who took part?  ->  Who took part, in the pilot?"""
        text = self._text
        sentences = list(sentence_spans(self._shown))
        for start, end in sentences:
            for pattern, order in self._phrasebook.word_orders:
                if found := pattern.fullmatch(self._shown, start, end):
                    first, *others = (text[slice(*span)] for span in found.regs[1:])
                    sentence = order.format(first[0].lower() + first[1:], *others)
                    yield text[:start] + _capitalised(sentence) + text[end:]
        if len(sentences) > 1 and self._phrasebook.instruction.match(self._shown, last := sentences[-1][0]):
            yield f"{text[last:]}\n{text[:last].rstrip()}"

    @cached_property
    def _words(self) -> list[re.Match[str]]:
        """The words that stand alone and are no part of a name."""
        words = list(_FREE_WORD.finditer(self._shown))
        if self._text.islower():  # Without capitals, a name could be anywhere.
            return words[:1]
        titles = {at for title in _INSIDE_TITLE.finditer(self._shown) for at in range(*title.span(1))}
        return [
            word for word in words if word.start() not in titles and (word[0].islower() or self._opens(word))
        ]

    @cached_property
    def _carriers(self) -> list[re.Match[str]]:
        return [word for word in self._words if word[0].lower() in self._phrasebook.typos]

    def _opens(self, word: re.Match[str]) -> bool:
        """Whether a word owes its capital to the start of a sentence, unlike that of "The Who"."""
        before = self._shown[max(0, word.start() - 6) : word.start()]
        return (
            word[0].istitle()
            and _OPENING.search(before) is not None
            and not _CAPITAL_FOLLOWS.match(self._shown, word.end())
        )

    def _shuffled(self, words: list[re.Match[str]]) -> list[re.Match[str]]:
        return sorted(words, key=lambda _: self._random.random())

    def _replaced(self, found: re.Match[str], replacement: str) -> str:
        if found[0][0].isupper():
            replacement = _capitalised(replacement)
        return self._text[: found.start()] + replacement + self._text[found.end() :]


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]
