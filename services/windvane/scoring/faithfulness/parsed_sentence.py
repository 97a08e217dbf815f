"""A claim or a passage, read into what can be compared: its words, figures, names and negations."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from windvane.language.analyzer import CURRENCY_SIGNS, PERCENT, Analyzer, Token
from windvane.language.usage import usage_of

# Pointers into the document or the reply say nothing about the subject: "[3]", "Table 2", a link's target.
_REFERENCE = re.compile(
    r"""(?<=.)\[\d{1,3}(?:[,–-][ ]?\d{1,3}){0,9}\]
      | \b(?i:table|figure|fig\.|page|section|step|tabelle|seite)[ ]\d{1,4}\b(?![.,]\d|%)
      | \b(?i:final[ ]answer)\b
      | (?<=\])\([^\s()]{1,300}\)""",
    re.VERBOSE,
)
_CONTEXT_WINDOW = 4  # The words on each side of a figure that say what it counts.
_ONE_FACT_TERMS = 7
_NEGATION_SCOPE = 3  # The words after a negation that it bears on.

Bound = Literal["exact", "about", "above", "below"]
Unit = Literal["percent", "year", "plain"]


class NumberMention(NamedTuple):
    token: Token
    unit: Unit
    context_words: frozenset[str]
    bound: Bound
    measure: frozenset[str]  # What its currency or its unit of measure may stand for.
    year: str | None  # As in "40 stores in 2022".


class Negation(NamedTuple):
    """One negation."""

    words: list[str]  # Those that it bears on, nearest first.
    clause: frozenset[str]


class ParsedSentence:
    def __init__(self, text: str, analyzer: Analyzer) -> None:
        self._usage = usage_of(analyzer)
        self.text = text
        self.tokens = analyzer.tokens(without_references(text))
        self.all_terms = frozenset(token.term for token in self.tokens)
        self.sequence = [
            each for each in self.tokens if each.kind != "pause" and each.term not in self._usage.framing
        ]
        self.content = [token for token in self.tokens if self._is_content(token)]
        self.terms = frozenset(token.term for token in self.content)
        self.words = frozenset(token.term for token in self.content if token.kind == "word")
        self.bigrams = frozenset(pairwise(token.term for token in self.content))
        self.names = self._names()
        clauses = list(self._clauses())
        self.clauses = [self.terms.intersection(token.term for token in clause) for clause in clauses]
        self.numbers = list(dict.fromkeys(number for clause in clauses for number in self._numbers(clause)))
        asserted = [] if text.endswith("?") else clauses  # "Didn't it rain?" denies nothing.
        self.negations = [negation for clause in asserted for negation in self._negations(clause)]
        self.negative = bool(self.negations) or not self._usage.denials.isdisjoint(self.all_terms)

    @property
    def states_one_fact(self) -> bool:
        return sum(len(clause) > 1 for clause in self.clauses) < 2 and len(self.terms) <= _ONE_FACT_TERMS

    def _is_content(self, token: Token) -> bool:
        return token.kind == "number" or (token.kind == "word" and token.term not in self._usage.framing)

    def _names(self) -> list[list[Token]]:
        """Runs of capitalised words, but for a word that opens the sentence, and a label ahead of a colon."""
        terms = [token.term for token in self.tokens]
        first = terms.index(":") + 2 if ":" in terms[:5] else 1
        full_names = self._full_names(first) if self._usage.capital_nouns else None

        def is_name(placed: tuple[int, Token]) -> bool:
            position, token = placed
            has_inner_capital = token.text[1:] != token.text[1:].lower()
            is_capitalised = token.text[0].isupper() and position >= first
            is_proper = is_capitalised if full_names is None else position in full_names
            return token.term in self.words and len(token.text) > 1 and (has_inner_capital or is_proper)

        runs = groupby(enumerate(self.tokens), is_name)
        return [[token for _, token in run] for named, run in runs if named]

    def _full_names(self, first: int) -> set[int]:
        """Where every noun has a capital, two in a row are a name, unless a number counts them."""
        positions = set()
        for at in range(first, len(self.tokens) - 1):
            pair = self.tokens[at : at + 2]
            is_counted = self.tokens[at - 1].kind == "number" and _unit(self.tokens[at - 1], []) != "year"
            if not is_counted and all(each.term in self.words and each.text[0].isupper() for each in pair):
                positions |= {at, at + 1}
        return positions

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

    def _numbers(self, clause: list[Token]) -> Iterator[NumberMention]:
        words: list[str] = []
        places = []
        for position, token in enumerate(clause):
            if token.kind == "number":
                places.append((position, len(words)))
            elif self._is_content(token):
                words.append(token.term)
        for position, place in places:
            token = clause[position]
            context_words = frozenset(words[max(0, place - _CONTEXT_WINDOW) : place + _CONTEXT_WINDOW])
            before = [each.term for each in clause[max(0, position - 3) : position]]
            sign = before.pop() if before and before[-1] in CURRENCY_SIGNS else None
            following = clause[position + 1 : position + 4]
            unit = _unit(token, following)
            measure = self._measure(sign, following) if unit == "plain" else frozenset()
            year = None if unit == "year" else _year_after(following)
            yield NumberMention(token, unit, context_words, self._bound(set(before[-2:])), measure, year)

    def _measure(self, sign: str | None, following: list[Token]) -> frozenset[str]:
        """One word may stand between a figure and its unit, as in "7 business days"."""
        names = [sign] if sign else [each.text.lower() for each in following[:2]]
        if not sign and following and following[0].kind == "filler":
            names = names[:1]
        measures = self._usage.measures
        return next((measures[name] for name in names if name in measures), frozenset())

    def _bound(self, before: set[str]) -> Bound:
        if before & self._usage.about:
            return "about"
        if before & self._usage.above:
            return "above"
        return "below" if before & self._usage.below else "exact"

    def _negations(self, clause: list[Token]) -> Iterator[Negation]:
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
                yield Negation(words[:_NEGATION_SCOPE], terms)


def without_references(text: str) -> str:
    return _REFERENCE.sub(" ", text)


def _year_after(following: list[Token]) -> str | None:
    for before, token in pairwise(following):
        if before.kind == "number":
            break
        if before.term == "in" and _unit(token, []) == "year":
            return token.term
    return None


def _unit(number: Token, following: list[Token]) -> Unit:
    if following and following[0].term == PERCENT:
        return "percent"
    is_year = len(number.text) == 4 and number.text.isdigit() and 1500 < number.value < 2100
    return "year" if is_year else "plain"
