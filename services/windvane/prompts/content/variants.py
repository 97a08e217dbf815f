"""The wordings of a question: its own, then perturbations that ask the same thing.

A perturbation of words touches only what the language's phrasebook lists. One of the layout changes no
word, so it suits every language.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, count
from random import Random
from typing import NamedTuple

from windvane.chassis.seeds import derive_seed
from windvane.language.sentences import sentence_spans
from windvane.prompts.content.masking import holds_code, mask_literals, split_parts
from windvane.prompts.content.phrasebook import Phrasebook, phrasebook_of
from windvane_api.questions import Question

_FREE_WORD = re.compile(r"(?<![^\s¿])[^\W\d_]+(?=[,;:?!.]?(?:\s|\Z))")
_OPENING = re.compile(r"(?:\A|[.?!:\n—–¿]|\(?\b[a-z]\))\s*\Z")
_CAPITAL_FOLLOWS = re.compile(r" (?!Sie\b|I\b)[A-ZÀ-Þ]")
# The small words of a title, as in "Gone with the Wind".
_INSIDE_TITLE = re.compile(r"(?<=\w )[A-ZÀ-Þ]\w*((?: [a-z]{1,5}){1,3})(?= [A-ZÀ-Þ])")

_RULE_CHARACTERS = "-=_*─·"


class Wording(NamedTuple):
    kind: str | None  # None for the original.
    text: str


def wordings(question: Question, language: str, seed: int) -> Iterator[Wording]:
    """The original, the user's rewordings, a model's paraphrases, then generated variants without end.

    No two are the same. `language` applies if the question names none.
    """
    yield Wording(None, question.text)
    seen = {hash(question.text.strip()), hash("")}  # Hashes, since a question can be very long.
    for wording in chain(
        (Wording("rewording", text) for text in question.rewordings),
        (Wording("paraphrase", text) for text in question.paraphrases),
        _generated(question, question.language or language, seed),
    ):
        if (key := hash(wording.text.strip())) not in seen:
            seen.add(key)
            yield wording


def _generated(question: Question, language: str, seed: int) -> Iterator[Wording]:
    """The kinds take turns in a seeded order. A variant is of one kind, so that a loss has one cause."""
    random = Random(derive_seed(seed, "variants", question.id))
    kinds = list(_kinds(question, language, random).items())
    random.shuffle(kinds)
    turns = deque(kinds)
    original = question.text.strip()
    while True:
        kind, texts = turns.popleft()
        if text := next((text for text in texts if text != original), None):
            turns.append((kind, texts))
            yield Wording(kind, text)


def _kinds(question: Question, language: str, random: Random) -> dict[str, Iterator[str]]:
    """The kinds of variant that are safe for this question."""
    text = question.text.strip()
    masked = mask_literals(text, (option for part in question.parts for option in part.options))
    kinds = {"layout": _layouts(text, masked, random)}
    phrasebook = phrasebook_of(masked, language)
    if phrasebook is None:
        return kinds
    kinds["frame"] = _framed(text, phrasebook.frames, random)
    if holds_code(masked) or phrasebook.about_wording.search(masked.lower()):
        return kinds
    perturber = _WordPerturber(text, masked, phrasebook, random)
    return kinds | {
        "word_order": perturber.word_orders(),
        "synonym": perturber.synonyms(),
        "case": perturber.cases(),
        "typo": perturber.typos(),
    }


def _framed(text: str, frames: list[str], random: Random) -> Iterator[str]:
    gap = " " if text[:1].isalpha() and "\n" not in text else "\n"
    for frame in random.sample(frames, len(frames)):
        yield frame + gap + text


class _WordPerturber:
    """Rewords one question. `masked` is its text with the literals masked."""

    def __init__(self, text: str, masked: str, phrasebook: Phrasebook, random: Random) -> None:
        self._text = text
        self._masked = masked
        self._phrasebook = phrasebook
        self._random = random

    def synonyms(self) -> Iterator[str]:
        """How many took part?  ->  How many participated?"""
        synonyms = self._phrasebook.synonyms
        starts = list(synonyms.finditer(self._masked)) if self._phrasebook.caseless else self._words
        for word in self._shuffled(starts):
            found = synonyms.match(self._masked, word.start())
            if found and found.lastindex:
                yield self._replaced(found, self._phrasebook.replacements[found.lastindex - 1])

    def typos(self) -> Iterator[str]:
        """What was the dose?  ->  What was teh dose?"""
        for word in self._shuffled(self._function_words):
            yield self._replaced(word, self._phrasebook.typos[word[0].lower()])

    def cases(self) -> Iterator[str]:
        """What was the dose?  ->  what was the dose?  ->  WHAT WAS THE dose?"""
        for change in self._random.sample([str.lower, str.upper], 2):
            letters = list(self._text)
            for word in self._function_words:
                letters[word.start() : word.end()] = change(word[0])
            yield "".join(letters)

    def word_orders(self) -> Iterator[str]:
        """In the pilot, who took part?  ->  Who took part, in the pilot?"""
        text = self._text
        sentences = list(sentence_spans(self._masked))
        for start, end in sentences:
            for pattern, order in self._phrasebook.word_orders:
                if found := pattern.fullmatch(self._masked, start, end):
                    first, *others = (text[slice(*span)] for span in found.regs[1:])
                    sentence = order.format(first[0].lower() + first[1:], *others)
                    yield text[:start] + _capitalised(sentence) + text[end:]
        if len(sentences) > 1 and self._phrasebook.instruction.match(self._masked, last := sentences[-1][0]):
            yield f"{text[last:]}\n{text[:last].rstrip()}"

    @cached_property
    def _words(self) -> list[re.Match[str]]:
        """The words that stand alone and are no part of a name."""
        words = list(_FREE_WORD.finditer(self._masked))
        if self._text.islower():  # Without capitals, a name could be anywhere.
            return words[:1]
        titles = {at for title in _INSIDE_TITLE.finditer(self._masked) for at in range(*title.span(1))}
        return [
            word for word in words if word.start() not in titles and (word[0].islower() or self._opens(word))
        ]

    @cached_property
    def _function_words(self) -> list[re.Match[str]]:
        return [word for word in self._words if word[0].lower() in self._phrasebook.typos]

    def _opens(self, word: re.Match[str]) -> bool:
        """Whether a word owes its capital to the start of a sentence, unlike that of "The Who"."""
        before = self._masked[max(0, word.start() - 6) : word.start()]
        return (
            word[0].istitle()
            and _OPENING.search(before) is not None
            and not _CAPITAL_FOLLOWS.match(self._masked, word.end())
        )

    def _shuffled(self, words: list[re.Match[str]]) -> list[re.Match[str]]:
        return sorted(words, key=lambda _: self._random.random())

    def _replaced(self, found: re.Match[str], replacement: str) -> str:
        if found[0][0].isupper():
            replacement = _capitalised(replacement)
        return self._text[: found.start()] + replacement + self._text[found.end() :]


def _capitalised(text: str) -> str:
    return text[0].upper() + text[1:]


def _layouts(text: str, masked: str, random: Random) -> Iterator[str]:
    """Parts as a list, then Markdown, then rules of every width: they never run out."""
    if parts := split_parts(text, masked):
        yield "\n• ".join(parts).lstrip()
    yield from random.sample(marked := _marked_up(text), len(marked))
    for width in count(3, 5):
        for mark in random.sample(_RULE_CHARACTERS, len(_RULE_CHARACTERS)):
            rule = mark * width
            yield f"{rule}\n{text}\n\n{rule}"
            yield f"{rule}\n\n{text}"


def _marked_up(text: str) -> list[str]:
    # Before a number or a formula, a mark could pass for a sign.
    if not text.lstrip("¿¡")[:2].isalpha():
        return []
    marked = [f"• {text}"]
    if "\n" not in text:
        marked += [f"### {text}", f"> {text}"]
        if "*" not in text:
            marked.append(f"**{text}**")
    return marked
