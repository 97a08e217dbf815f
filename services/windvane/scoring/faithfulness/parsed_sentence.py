"""A claim or a passage as what can be compared: its words, numbers, names and negations."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, groupby, pairwise
from typing import Literal, NamedTuple

from msgspec import Struct

from windvane.language.analyzer import CONTENT, NOT, PERCENT, Analyzer, Parse, Token
from windvane.language.citations import CITATION
from windvane.language.numbers import CURRENCY_SIGNS
from windvane.language.tokenizer import fold
from windvane.language.vocabulary import Unit

# References into the document or the reply say nothing about the subject.
_REFERENCE = re.compile(
    rf"""\b(?i:table|figure|fig\.|page|section|step|tabelle|seite)[ ]\d{{1,4}}\b(?![.,]\d|%)
      | \b(?i:final[ ]answer)\b
      | {CITATION.pattern}""",
    re.VERBOSE,
)
_REFERENCE_HINTS = ("(", "[", "table ", "fig", "page ", "section ", "step ", "tabelle ", "seite ", "final ")
_CONTEXT_WINDOW = 4  # The words on each side of a number that say what it counts.
_ONE_FACT_TERMS = 7
_NEGATION_SCOPE = 3  # The words after a negation that it applies to.

NumberKind = Literal["percent", "year", "plain"]


class NumberMention(Struct, frozen=True, gc=False):
    term: str
    text: str
    value: float
    step: float  # What its last digit is worth.
    kind: NumberKind
    context: frozenset[str]  # The words around it.
    bound: str  # "exact", "about", "above" or "below".
    units: frozenset[Unit]  # What its currency or its unit of measure may stand for.
    year: str | None  # As in "40 stores in 2022".
    is_fraction: bool

    @property
    def operand(self) -> str:
        return f"{self.value:.4g}" if self.is_fraction else self.text


class Negation(NamedTuple):
    words: list[str]  # Those in its scope, nearest first.
    clause: frozenset[str]


class ParsedSentence:
    def __init__(self, text: str, analyzer: Analyzer, accepts: Callable[[Parse], bool]) -> None:
        self._units = analyzer.vocabulary.units
        self._usage = analyzer.usage
        self.text = text
        self.tokens = analyzer.tokens(without_references(text), accepts)
        self.all_terms = frozenset([token.term for token in self.tokens])
        self.content = self._content(self.tokens)
        terms = [token.term for token in self.content]
        self.terms, self.bigrams = frozenset(terms), frozenset(pairwise(terms))
        self.words = frozenset([token.term for token in self.content if token.kind == "word"])
        may_deny = NOT in self.all_terms and not text.endswith("?")  # "Didn't it rain?" denies nothing.
        self.negations = list(chain(*map(self._negations, self._clauses))) if may_deny else []
        self.negative = bool(self.negations) or not self._usage.denials.isdisjoint(self.all_terms)

    @cached_property
    def clauses(self) -> list[frozenset[str]]:
        return [self.terms.intersection([token.term for token in clause]) for clause in self._clauses]

    @cached_property
    def numbers(self) -> list[NumberMention]:
        clauses = self._clauses if len(self.terms) > len(self.words) else []
        return list(dict.fromkeys(chain.from_iterable(map(self._numbers, clauses))))

    @property
    def states_one_fact(self) -> bool:
        return len(self.terms) <= _ONE_FACT_TERMS and sum(len(clause) > 1 for clause in self.clauses) < 2

    @cached_property
    def sequence(self) -> list[Token]:
        """The tokens that a copy of it would have."""
        framing = self._usage.framing
        return [each for each in self.tokens if each.kind != "punctuation" and each.term not in framing]

    def _content(self, tokens: Iterable[Token]) -> list[Token]:
        framing = self._usage.framing
        return [token for token in tokens if token.kind in CONTENT and token.term not in framing]

    @cached_property
    def names(self) -> list[list[Token]]:
        """Runs of capitalised words, but for a word that opens the sentence, and a label ahead of a colon."""
        tokens, opening = self.tokens, [token.term for token in self.tokens[:5]]
        first = opening.index(":") + 2 if ":" in opening else 1
        words = [at for at, token in enumerate(tokens) if token.kind == "word" and not token.text.islower()]
        words = [at for at in words if tokens[at].term in self.words and len(tokens[at].text) > 1]
        proper = {at for at in words if at >= first and tokens[at].text[0].isupper()}
        if self._usage.capital_nouns:  # Then two in a row are a name, unless a number counts them.
            pairs = [at for at in proper if at + 1 in proper]
            pairs = [at for at in pairs if tokens[at - 1].kind != "number" or _is_year(tokens[at - 1])]
            proper = {*pairs, *(at + 1 for at in pairs)}
        # A capital further on, as in iPhone.
        proper |= {at for at in words if tokens[at].text[1:] != tokens[at].text[1:].lower()}
        runs = groupby(enumerate(sorted(proper)), lambda each: each[1] - each[0])
        return [[tokens[at] for _, at in run] for _, run in runs]

    def mentions(self, term: str) -> list[NumberMention]:
        return [number for number in self.numbers if number.term == term]

    @cached_property
    def _clauses(self) -> list[list[Token]]:
        """Brackets and colons do not end a clause: "women (n = 12)" says what 12 counts."""
        clauses: list[list[Token]] = [[]]
        for token in self.tokens:
            if token.term in ",;—" or (
                token.term in self._usage.conjunctions and not self._ends_in_bound(clauses[-1])
            ):
                clauses.append([])
            elif token.kind != "punctuation":
                clauses[-1].append(token)
        return clauses

    def _ends_in_bound(self, clause: list[Token]) -> bool:
        return bool(clause) and any(
            clause[-1].term in self._usage.bounds[side] for side in ("above", "below")
        )

    def _numbers(self, clause: list[Token]) -> Iterator[NumberMention]:
        words: list[str] = []
        words_ahead, framing = {}, self._usage.framing
        for position, token in enumerate(clause):
            if token.kind == "number":
                words_ahead[position] = len(words)
            elif token.kind == "word" and token.term not in framing:
                words.append(token.term)
        for position, ahead in words_ahead.items():
            token, following = clause[position], clause[position + 1 : position + 4]
            before = [
                each.term
                for each in clause[max(0, position - 3) : position]
                if each.term not in CURRENCY_SIGNS
            ]
            bounds = [name for name, cues in self._usage.bounds.items() if not cues.isdisjoint(before[-2:])]
            is_percent = following and following[0].term == PERCENT
            kind: NumberKind = "percent" if is_percent else "year" if _is_year(token) else "plain"
            # A fraction is rounded and computed as a percentage is.
            is_fraction = not token.step and 0 < token.value < 1 and kind == "plain"
            has_units = kind == "plain" and not is_fraction
            yield NumberMention(
                term=token.term,
                text=token.text,
                value=100 * token.value if is_fraction else token.value,
                step=1 if is_fraction else token.step or 0.01,
                kind="percent" if is_fraction else kind,
                context=frozenset(words[max(0, ahead - _CONTEXT_WINDOW) : ahead + _CONTEXT_WINDOW]),
                bound=bounds[0] if bounds else "exact",
                units=frozenset((token.units or self._units_after(following)) if has_units else ()),
                year=None if kind == "year" else _year_after(following),
                is_fraction=is_fraction,
            )

    def _units_after(self, following: list[Token]) -> tuple[Unit, ...]:
        """One word may stand between a number and its unit, as in "7 business days"."""
        reach = 1 if following and following[0].kind == "stop_word" else 2
        names = [fold(each.text) for each in following[:reach]]
        return self._units.at(names, 0)[1] or self._units.at(names, 1)[1]

    def _negations(self, clause: list[Token]) -> Iterator[Negation]:
        """The scope of each is the words that follow it, or else those ahead of it, as German has them."""
        terms = self.terms.intersection(token.term for token in clause)
        for position, token in enumerate(clause):
            if token.kind == "negation" and len(clause) > 1:
                following = clause[position + 1 : position + 9]
                is_number_sign = token.text == "No" and following and (position or following[0].term == "of")
                if is_number_sign or (following and following[0].term in self._usage.undenying):
                    continue
                ahead = reversed(clause[max(0, position - 9) : position])
                words = [each.term for each in self._content(following) or self._content(ahead)]
                yield Negation(words[:_NEGATION_SCOPE], terms)


@lru_cache(maxsize=256)  # A claim is read twice.
def without_references(text: str) -> str:
    lower = text.lower()  # Looking for the words first is ten times as fast as the pattern.
    may_refer = not text.isascii() or any(map(lower.__contains__, _REFERENCE_HINTS))
    return _REFERENCE.sub(" ", text) if may_refer else text


def _year_after(following: list[Token]) -> str | None:
    for before, token in pairwise(following):
        if before.kind == "number":
            break
        if before.term == "in" and _is_year(token):
            return token.term
    return None


def _is_year(token: Token) -> bool:
    return len(token.text) == 4 and token.text.isdigit() and 1500 < token.value < 2100


def mismatch(written: str, claimed: str) -> str:
    return f"The document has {written} where the claim has {claimed}."
