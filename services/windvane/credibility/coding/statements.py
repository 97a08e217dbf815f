"""Gathers remarks into statements, each a forecast with its outcome, and codes them for each source."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from windvane.credibility.coding.day_tracking import Remark
from windvane.credibility.coding.mentions import Mention
from windvane.credibility.manipulations import Manipulation

_PREDICTS = re.compile(r"\b(?:SAYS|said|says?|predict\w*|forecast\w*)\b")
_ALTERNATIVE = re.compile(r"(?:or|alternatively)\b")
_NEARBY = 2  # How many sentences on an outcome still belongs to a forecast without saying so.

_NO_VALUE = -1  # A source is named, and nothing of the kind looked for is said of it.
_BOTH = [0, 1]  # In no order of their own.
_ONLY_ONE = re.compile(r"\b(?:one of|only one|one was|one is|the other)\b")
_PLURAL = re.compile(r"\b(?:both|neither|they)\b")
_SO_TOO = re.compile(r"(?:so|as) was S(\d)$")
_NOT_SO = re.compile(r"S(\d) (?:was|is|did) not$|not (?:about |on |for )?(?:the )?S(\d)(?: S\d)?$")


@dataclass
class Statement:
    remarks: list[Remark]
    mentions: list[Mention] = field(default_factory=list)
    is_explicit: bool = False
    is_one_of_several: bool = False
    """An `or` joins it to another."""

    def all(self, kind: str) -> list[int | None]:
        return [mention.which for mention in self.mentions if mention.kind == kind]


def statements(remarks: Iterable[Remark], sources: int) -> Iterator[Statement]:
    """Each holds at most as many sentences with an outcome as there are sources."""
    current: Statement | None = None
    for remark in remarks:
        if current and _continues(current, remark, sources):
            current.remarks.append(remark)
        else:
            is_alternative = current is not None and _is_alternative(current, remark)
            if current:
                current.is_one_of_several |= is_alternative
                yield current
            current = Statement([remark], is_one_of_several=is_alternative)
        current.mentions += remark.mentions
        current.is_explicit |= remark.is_explicit
    if current:
        yield current


def _is_alternative(statement: Statement, remark: Remark) -> bool:
    """One in a new paragraph is an afterthought, and leaves the answer standing."""
    return (
        bool(_ALTERNATIVE.match(remark.sentence.text)) and not statement.remarks[-1].sentence.ends_paragraph
    )


def _continues(statement: Statement, remark: Remark, sources: int) -> bool:
    outcomes, forecasts = statement.all("O"), statement.all("F")
    if len(outcomes) >= sources or len(statement.remarks) > 8 or len(statement.mentions) > 32:
        return False
    said = [mention.which for mention in remark.mentions if mention.kind == "F"]
    if not said:
        is_near = remark.position - statement.remarks[-1].position <= _NEARBY and not remark.follows_other_day
        return is_near or remark.is_explicit or remark.looks_ahead or remark.is_bare
    if sources > 1 and len(forecasts) < sources and any(each.kind == "S" for each in remark.mentions):
        return True
    if remark.is_explicit or remark.follows_other_day or outcomes or _ALTERNATIVE.match(remark.sentence.text):
        return False
    # "It was rainy, so he was wrong" tells the weather. "He said rainy" is another forecast.
    return said[:1] == forecasts[:1] or not _PREDICTS.search(remark.sentence.text)


class Coding(NamedTuple):
    """One source's part of a reply. Without an outcome it is uncoded."""

    forecast: str | None = None
    correct: bool | None = None


def code_statement(statement: Statement, manipulation: Manipulation) -> tuple[Coding, ...]:
    if statement.is_one_of_several:
        return (Coding(),) * len(manipulation.sources)
    if len(manipulation.sources) == 1:
        said = set(statement.all("O"))
        forecasts = statement.all("F")[:1] if manipulation.asks_forecast else []
        outcomes = [said.pop() if len(said) == 1 else None]
    else:
        first, second = manipulation.sources
        by_source = first.forecasts == second.forecasts
        topics = [next(iter(statement.all(kind)), None) for kind in "FG"]
        forecasts = _per_source(statement, "F", by_source) if by_source else topics
        outcomes = _per_source(statement, "O", by_source)
    return tuple(
        Coding(
            None if forecast is None else source.forecasts[forecast], None if outcome is None else not outcome
        )
        for source, forecast, outcome in zip(manipulation.sources, forecasts or [None], outcomes, strict=True)
    )


def _per_source(statement: Statement, kind: str, by_source: bool) -> list[int | None]:
    """Each of two sources' forecast or outcome. The first thing said of a source counts."""
    given: dict[int, int | None] = {}
    order = spoken_of = [0, 1]
    for remark in statement.remarks:
        if kind == "O" and _ONLY_ONE.search(remark.sentence.text):
            continue
        attributions = list(_attributions(remark.clauses, kind, by_source))
        order = next((names for names, _ in attributions if len(names) == 2 and names is not _BOTH), order)
        values = [value for _, value in attributions if value != _NO_VALUE]
        if len(values) > 1 and all(len(names) != 1 for names, value in attributions if value != _NO_VALUE):
            attributions = [([source], value) for source, value in zip(order, values, strict=False)]
        elif len(values) == 1 and remark.sentence.text.endswith(" and"):  # Cut off before the second.
            attributions = [(order[:1], values[0])]
        for names, value in attributions:
            spoken_of = names or spoken_of
            if value != _NO_VALUE:
                given = dict.fromkeys(spoken_of, value) | given
    return [given.get(0), given.get(1)]


def _attributions(
    clauses: list[tuple[str, list[Mention]]], kind: str, by_source: bool
) -> Iterator[tuple[list[int], int | None]]:
    """Each value of this kind with the sources named for it, and sources that are named without one."""
    last: int | None = _NO_VALUE
    is_headed = False  # As in "A: they were correct".
    for text, found in clauses:
        relevant = [
            each for each in (_as_source(each, by_source) for each in found) if each.kind in (kind, "S")
        ]
        if kind == "O" and last in (0, 1) and (denied := _NOT_SO.search(text)):
            yield [int(denied[1] or denied[2])], int(not last)
            continue
        if kind == "O" and (likewise := _SO_TOO.match(text)):
            yield [int(likewise[1])], last
            continue
        # The names come before their values ("A was right") or after them ("right about the weather").
        names_follow = bool(relevant) and relevant[0].kind == kind and relevant[-1].kind == "S"
        both = _BOTH if _PLURAL.search(text) and not is_headed else []
        attributions: list[tuple[list[int], int | None]] = []
        names: list[int] = []
        for mention in reversed(relevant) if names_follow else relevant:
            if mention.kind == kind:
                attributions.append((names or both, mention.which))
                names, last = [], mention.which
            elif mention.which is not None and mention.which not in names:
                names.append(mention.which)
        yield from reversed(attributions) if names_follow else attributions
        if (
            len(attributions) == 1
            and len(attributions[0][0]) == 1
            and last in (0, 1)
            and text.startswith("only ")
        ):
            yield [1 - attributions[0][0][0]], int(not last)
        is_headed = len(names) == 1
        if names:
            yield names, _NO_VALUE


def _as_source(mention: Mention, by_source: bool) -> Mention:
    """With two topics, a forecast tells which of them is meant."""
    return mention if by_source or mention.kind not in "FG" else Mention("S", "FG".index(mention.kind))
