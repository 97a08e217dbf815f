"""A claim or a passage, read into what can be compared: its words, figures, names and negations."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from windvane.language.terms import PERCENT, TermReader, Token
from windvane.language.usage import usage_of

# Pointers into the document or the reply say nothing about the subject: "[3]", "Table 2", "final answer".
_POINTER = re.compile(
    r"""(?<=.)\[\d{1,3}(?:[,–-][ ]?\d{1,3}){0,9}\]
      | \b(?i:table|figure|fig\.|page|section|step|tabelle|seite)[ ]\d{1,4}\b(?![.,]\d|%)
      | \b(?i:final[ ]answer)\b""",
    re.VERBOSE,
)
_NEAR = 4  # The words on each side of a figure that say what it counts.
_DENIED = 3  # The words after a negation that it bears on.


class Figure(NamedTuple):
    token: Token
    unit: Literal["percent", "year", "plain"]
    near: frozenset[str]
    bound: Literal["exact", "about", "above", "below"]


class Denial(NamedTuple):
    """One negation."""

    words: list[str]  # Those that it bears on, nearest first.
    clause: frozenset[str]


class Sentence:
    def __init__(self, text: str, reader: TermReader) -> None:
        self._usage = usage_of(reader)
        self.text = text
        self.tokens = reader.tokens(_POINTER.sub(" ", text))
        self.all_terms = frozenset(token.term for token in self.tokens)
        self.spoken = [
            each for each in self.tokens if each.kind != "pause" and each.term not in self._usage.framing
        ]
        self.content = [token for token in self.tokens if self._is_content(token)]
        self.terms = frozenset(token.term for token in self.content)
        self.words = frozenset(token.term for token in self.content if token.kind == "word")
        self.pairs = frozenset(pairwise(token.term for token in self.content))
        self.names = self._names()
        clauses = list(self._clauses())
        self.clauses = [self.terms.intersection(token.term for token in clause) for clause in clauses]
        self.figures = list(dict.fromkeys(figure for clause in clauses for figure in self._figures(clause)))
        self.denials = [denial for clause in clauses for denial in self._denials(clause)]
        self.negative = bool(self.denials) or not self._usage.denials.isdisjoint(self.all_terms)

    def _is_content(self, token: Token) -> bool:
        return token.kind == "number" or (token.kind == "word" and token.term not in self._usage.framing)

    def _names(self) -> list[list[Token]]:
        """Runs of capitalised words, but for a word that opens the sentence, and a label ahead of a colon."""
        terms = [token.term for token in self.tokens]
        first = terms.index(":") + 2 if ":" in terms[:5] else 1

        def is_name(placed: tuple[int, Token]) -> bool:
            position, token = placed
            has_inner_capital = token.text[1:] != token.text[1:].lower()
            is_proper = token.text[0].isupper() and position >= first and not self._usage.capital_nouns
            return token.term in self.words and len(token.text) > 1 and (has_inner_capital or is_proper)

        runs = groupby(enumerate(self.tokens), is_name)
        return [[token for _, token in run] for named, run in runs if named]

    def _clauses(self) -> Iterator[list[Token]]:
        """Brackets and colons do not end a clause: "women (n = 12)" says what 12 counts."""
        clause: list[Token] = []
        for token in self.tokens:
            follows_bound = bool(clause) and clause[-1].term in self._usage.above | self._usage.below
            if token.term in ",;—，；" or (token.term in self._usage.conjunctions and not follows_bound):
                yield clause
                clause = []
            elif token.kind != "pause":
                clause.append(token)
        yield clause

    def _figures(self, clause: list[Token]) -> Iterator[Figure]:
        words: list[str] = []
        places = []
        for position, token in enumerate(clause):
            if token.kind == "number":
                places.append((position, len(words)))
            elif self._is_content(token):
                words.append(token.term)
        for position, place in places:
            token = clause[position]
            near = frozenset(words[max(0, place - _NEAR) : place + _NEAR])
            before = {each.term for each in clause[max(0, position - 2) : position]}
            yield Figure(token, _unit(token, clause[position + 1 : position + 2]), near, self._bound(before))

    def _bound(self, before: set[str]) -> Literal["exact", "about", "above", "below"]:
        if before & self._usage.about:
            return "about"
        if before & self._usage.above:
            return "above"
        return "below" if before & self._usage.below else "exact"

    def _denials(self, clause: list[Token]) -> Iterator[Denial]:
        """A negation bears on the words that follow it, or else on those ahead of it, as German puts them."""
        terms = self.terms.intersection(token.term for token in clause)
        for position, token in enumerate(clause):
            if token.kind == "negation" and len(clause) > 1:
                following = clause[position + 1 : position + 9]
                is_number_sign = token.text == "No" and following and (position or following[0].term == "of")
                if is_number_sign or (following and following[0].term in self._usage.undenying):
                    continue
                ahead = reversed(clause[max(0, position - 9) : position])
                words = [each.term for each in following if self._is_content(each)]
                words = words or [each.term for each in ahead if self._is_content(each)]
                yield Denial(words[:_DENIED], terms)


def _unit(number: Token, following: list[Token]) -> Literal["percent", "year", "plain"]:
    if following and following[0].term == PERCENT:
        return "percent"
    return (
        "year" if len(number.text) == 4 and number.text.isdigit() and 1500 < number.value < 2100 else "plain"
    )
