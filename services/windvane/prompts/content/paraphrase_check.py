"""Checks that a paraphrase keeps a question's meaning. In doubt it is dropped for a light variant."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from windvane.language.analyzer import PERCENT, Token, analyzer_for
from windvane.prompts.content.masking import LITERAL
from windvane.prompts.content.phrasebook import phrasebook_for
from windvane_api.questions import Question

_LABEL = re.compile(r"(?<!\w)\(?([A-Za-z]|[ivx]{2,4}|\d{1,2})\)|^([A-Za-z]|\d{1,2})\.\s", re.MULTILINE)
_OPENING_WORD = re.compile(r"(?:\A|[.?!:\n¿]|\b\w\))[\s¿¡*]{0,9}(\w+)")
_SIGN = re.compile(r"[<>≤≥=+×÷^$€£]")
_QUESTION_MARK = re.compile("[?？؟]")
_LEAST_SHARED = 0.25  # Of the question's words.


class ParaphraseCheck:
    def __init__(self, question: Question, language: str) -> None:
        self._question = question
        self._analyzer = analyzer_for(language)
        self._phrasebook = phrasebook_for(language)
        if self._phrasebook and not self._phrasebook.telltales:
            self._phrasebook = None
        if self._phrasebook and not self._phrasebook.fits(question.text):
            self._analyzer, self._phrasebook = analyzer_for(None), None
        self._usage = self._analyzer.usage
        self._terms = set(self._analyzer.terms(question.text))

    def fault_in(self, text: str) -> str | None:
        """How a paraphrase may ask something else, as words that follow a count: "3 changed a name"."""
        original = self._question.text
        if len(text) > 2 * len(original) + 60 or 3 * len(text) < len(original) or not self._asks(text):
            return "did not ask the question"
        if self._in_another_language(text):
            return "changed the language"
        if _labels(text) != _labels(original):
            return "changed a part label"
        if any(literal not in text for literal in self._literals()):
            return "changed a quotation or an option"
        if self._gives_answer_away(text):
            return "gave the answer away"
        befores, afters = _sections(original), _sections(text)
        faults = (
            self._fault_in_section(before, after) for before, after in zip(befores, afters, strict=True)
        )
        return next(filter(None, faults), None) or self._drift(text, befores, afters)

    def _fault_in_section(self, before: str, after: str) -> str | None:
        old, new = self._analyzer.tokens(before), self._analyzer.tokens(after)
        if _numbers(old) != _numbers(new) or _SIGN.findall(before) != _SIGN.findall(after):
            return "changed a number"
        names = _names(before, old) | _names(after, new) | self._opening_names(before)
        if _in_order(names, old) != _in_order(names, new):
            return "changed a name"
        if self._negations(old) != self._negations(new):
            return "changed a negation"
        if self._swaps_opposites(old, new):
            return "turned a word into its opposite"
        return None

    def _drift(self, text: str, befores: list[str], afters: list[str]) -> str | None:
        """Too few of the words are left, or a part now looks more like another part than like itself."""
        if len(self._terms & set(self._analyzer.terms(text))) < _LEAST_SHARED * len(self._terms):
            return "did not ask the question"
        old, new = ([set(self._analyzer.terms(part)) for part in parts[1:]] for parts in (befores, afters))
        for own, terms in zip(old, new, strict=True):
            if any(len(terms & other) > len(terms & own) for other in old):
                return "moved a part"
        return None

    def _asks(self, text: str) -> bool:
        if _QUESTION_MARK.search(text) or not _QUESTION_MARK.search(self._question.text):
            return True
        opening = re.findall(r"\w+", text.lower())[:6]
        return self._phrasebook is not None and not self._phrasebook.requests.isdisjoint(opening)

    def _in_another_language(self, text: str) -> bool:
        if self._phrasebook:
            return not self._phrasebook.fits(text) and self._phrasebook.requests.isdisjoint(
                text.lower().split()
            )
        english = phrasebook_for("en")  # What a model falls back on.
        original = self._question.text
        slipped = english is not None and english.fits(text) and not english.fits(original)
        return slipped or _script(text) != _script(original)

    def _literals(self) -> list[str]:
        original = self._question.text
        quoted = [found[0].strip("\"'“”„‘’«»") for found in LITERAL.finditer(original)]
        options = [option for part in self._question.parts for option in part.options if option in original]
        return quoted + options

    def _gives_answer_away(self, text: str) -> bool:
        terms = set(self._analyzer.terms(text))
        for part in self._question.parts:
            for answer in [*part.expected, *(each for value in part.values for each in value.accepted)]:
                told = set(self._analyzer.terms(answer))
                if len(answer) > 1 and told <= terms and not told <= self._terms:
                    return True
        return False

    def _opening_names(self, text: str) -> set[str]:
        """Words that open a sentence and are likely names all the same, as in "Ada has 3 pens"."""
        if self._phrasebook is None:
            return set()
        common = self._phrasebook.requests | self._phrasebook.telltales
        words = " ".join(
            word for word in _OPENING_WORD.findall(text) if word.istitle() and word.lower() not in common
        )
        return {
            token.term for token in self._analyzer.tokens(words) if token.kind == "word"
        } - self._usage.framing

    def _negations(self, tokens: list[Token]) -> int:
        return sum(token.kind == "negation" or token.term in self._usage.denials for token in tokens)

    def _swaps_opposites(self, old: list[Token], new: list[Token]) -> bool:
        before, after = ({token.term for token in tokens} for tokens in (old, new))
        if any(self._usage.opposites.get(term, frozenset()) & (after - before) for term in before):
            return True
        before, after = ({token.text.lower() for token in tokens} for tokens in (old, new))
        changed = before ^ after
        return any(prefix + word in changed for word in changed for prefix in self._usage.denying_prefixes)


def _names(text: str, tokens: list[Token]) -> set[str]:
    """Words with a capital that they do not owe to the start of a sentence. German nouns are among them."""
    opening = Counter(word for word in _OPENING_WORD.findall(text) if word.istitle())
    words = Counter(token for token in tokens if token.kind == "word" and token.text != token.text.lower())
    return {token.term for token, times in words.items() if times > opening[token.text]}


def _labels(text: str) -> list[str]:
    return [found[1] or found[2] for found in _LABEL.finditer(text)]


def _sections(text: str) -> list[str]:
    """What leads in, then each part without its label."""
    bounds = [(0, 0), *(found.span() for found in _LABEL.finditer(text)), (len(text), len(text))]
    return [text[start:end] for (_, start), (end, _) in pairwise(bounds)]


def _numbers(tokens: list[Token]) -> list[str]:
    """In order, since "3 from 12" is not "12 from 3". A percent sign belongs to its number."""
    numbers = []
    for token, following in pairwise([*tokens, Token("punctuation", "", "")]):
        if token.kind == "number":
            numbers.append(token.term + (PERCENT if following.term == PERCENT else ""))
    return numbers


def _in_order(names: set[str], tokens: list[Token]) -> list[str]:
    """Each name at its first mention, in full: a stem does not tell Austria from an Austrian."""
    return list(dict.fromkeys(_plain(token.text) for token in tokens if token.term in names))


def _plain(name: str) -> str:
    return re.sub("['’]s$", "", name.casefold())


def _script(text: str) -> str:
    scripts = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha())
    japanese = "HIRAGANA" in scripts
    return "HIRAGANA" if japanese else max(scripts, key=scripts.__getitem__, default="")
