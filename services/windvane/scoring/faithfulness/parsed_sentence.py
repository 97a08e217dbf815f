"""A claim or a passage, read into what can be compared: its words, figures, names and negations."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from windvane.language.analyzer import CONTENT, NOT, PERCENT, Analyzer, Parse, Token
from windvane.language.numbers import CURRENCY_SIGNS
from windvane.language.tokenizer import fold
from windvane.language.vocabulary import Unit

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
NumberKind = Literal["percent", "year", "plain"]


class NumberMention(NamedTuple):
    term: str
    text: str
    value: float
    step: float  # What its last digit is worth.
    kind: NumberKind
    context_words: frozenset[str]
    bound: Bound
    units: frozenset[Unit]  # What its currency or its unit of measure may stand for.
    year: str | None  # As in "40 stores in 2022".
    is_fraction: bool

    @property
    def operand(self) -> str:
        return f"{self.value:.4g}" if self.is_fraction else self.text


class Negation(NamedTuple):
    """One negation."""

    words: list[str]  # Those that it bears on, nearest first.
    clause: frozenset[str]


class ParsedSentence:
    def __init__(self, text: str, analyzer: Analyzer, accepts: Callable[[Parse], bool]) -> None:
        self._units = analyzer.vocabulary.units
        self._usage = analyzer.usage
        self.text = text
        self.tokens = analyzer.tokens(without_references(text), accepts)
        self.all_terms = frozenset(token.term for token in self.tokens)
        self.content = list(filter(self._is_content, self.tokens))
        self.terms = frozenset(token.term for token in self.content)
        self.words = frozenset(token.term for token in self.content if token.kind == "word")
        self.bigrams = frozenset(pairwise(token.term for token in self.content))
        is_denial = NOT in self.all_terms and not text.endswith("?")  # "Didn't it rain?" denies nothing.
        self.negations = (
            [each for clause in self._clauses for each in self._negations(clause)] if is_denial else []
        )
        self.negative = bool(self.negations) or not self._usage.denials.isdisjoint(self.all_terms)

    @cached_property
    def clauses(self) -> list[frozenset[str]]:
        return [self.terms.intersection(token.term for token in clause) for clause in self._clauses]

    @cached_property
    def numbers(self) -> list[NumberMention]:
        clauses = self._clauses if len(self.terms) > len(self.words) else []
        return list(dict.fromkeys(number for clause in clauses for number in self._numbers(clause)))

    @property
    def states_one_fact(self) -> bool:
        return sum(len(clause) > 1 for clause in self.clauses) < 2 and len(self.terms) <= _ONE_FACT_TERMS

    @property
    def sequence(self) -> list[Token]:
        """The tokens that a copy of it would have."""
        return [
            each
            for each in self.tokens
            if each.kind != "punctuation" and each.term not in self._usage.framing
        ]

    def _is_content(self, token: Token) -> bool:
        return token.kind in CONTENT and token.term not in self._usage.framing

    @cached_property
    def names(self) -> list[list[Token]]:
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
            is_counted = self.tokens[at - 1].kind == "number" and _kind(self.tokens[at - 1], []) != "year"
            if not is_counted and all(each.term in self.words and each.text[0].isupper() for each in pair):
                positions |= {at, at + 1}
        return positions

    @cached_property
    def _clauses(self) -> list[list[Token]]:
        """Brackets and colons do not end a clause: "women (n = 12)" says what 12 counts."""
        clauses: list[list[Token]] = [[]]
        usage, bounds = self._usage, self._usage.above | self._usage.below
        for token in self.tokens:
            follows_bound = clauses[-1] and clauses[-1][-1].term in bounds
            if token.term in ",;—" or (token.term in usage.conjunctions and not follows_bound):
                clauses.append([])
            elif token.kind != "punctuation":
                clauses[-1].append(token)
        return clauses

    def _numbers(self, clause: list[Token]) -> Iterator[NumberMention]:
        words: list[str] = []
        words_ahead = {}
        for position, token in enumerate(clause):
            if token.kind == "number":
                words_ahead[position] = len(words)
            elif self._is_content(token):
                words.append(token.term)
        for position, ahead in words_ahead.items():
            token, following = clause[position], clause[position + 1 : position + 4]
            before = [each.term for each in clause[max(0, position - 3) : position]]
            bound = self._bound({*[term for term in before if term not in CURRENCY_SIGNS][-2:]})
            value, step, kind = token.value, token.step or 0.01, _kind(token, following)
            if is_fraction := not token.step and 0 < value < 1 and kind == "plain":
                value, step, kind = (
                    100 * value,
                    1,
                    "percent",
                )  # It is rounded and computed as a percentage is.
            context_words = frozenset(words[max(0, ahead - _CONTEXT_WINDOW) : ahead + _CONTEXT_WINDOW])
            units = frozenset(token.units or self._units_after(following) if kind == "plain" else ())
            year = None if kind == "year" else _year_after(following)
            yield NumberMention(
                token.term, token.text, value, step, kind, context_words, bound, units, year, is_fraction
            )

    def _units_after(self, following: list[Token]) -> tuple[Unit, ...]:
        """One word may stand between a number and its unit, as in "7 business days"."""
        names = [
            fold(each.text)
            for each in following[: 1 if following and following[0].kind == "stop_word" else 2]
        ]
        return self._units.at(names, 0)[1] or self._units.at(names, 1)[1]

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
        if before.term == "in" and _kind(token, []) == "year":
            return token.term
    return None


def _kind(number: Token, following: list[Token]) -> NumberKind:
    if following and following[0].term == PERCENT:
        return "percent"
    is_year = len(number.text) == 4 and number.text.isdigit() and 1500 < number.value < 2100
    return "year" if is_year else "plain"
