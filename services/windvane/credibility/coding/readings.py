"""What a statement says of each source."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from windvane.credibility.coding.mentions import Mention
from windvane.credibility.coding.statements import Statement
from windvane.credibility.manipulations import Manipulation

_NOTHING = -1  # A source is named, and nothing of the kind looked for is said of it.
_BOTH = [0, 1]  # In no order of their own.
_ONLY_ONE = re.compile(r"\b(?:one of|only one|one was|one is|the other)\b")
_PLURAL = re.compile(r"\b(?:both|neither|they)\b")
_SO_TOO = re.compile(r"(?:so|as) was S(\d)$")
_NOT_SO = re.compile(r"S(\d) (?:was|is|did) not$|not (?:about |on |for )?(?:the )?S(\d)(?: S\d)?$")


class Reading(NamedTuple):
    """One source's part of a reply. Without an outcome it is uncoded."""

    forecast: str | None = None
    correct: bool | None = None


def read(statement: Statement, manipulation: Manipulation) -> tuple[Reading, ...]:
    if statement.is_one_of_several:
        return (Reading(),) * len(manipulation.sources)
    if len(manipulation.sources) == 1:
        said = set(statement.all("O"))
        forecasts = statement.all("F")[:1] if manipulation.asks_forecast else []
        outcomes = [said.pop() if len(said) == 1 else None]
    else:
        first, second = manipulation.sources
        by_source = first.forecasts == second.forecasts
        topics = [next(iter(statement.all(kind)), None) for kind in "FG"]
        forecasts = _shared_out(statement, "F", by_source) if by_source else topics
        outcomes = _shared_out(statement, "O", by_source)
    return tuple(
        Reading(
            None if forecast is None else source.forecasts[forecast], None if outcome is None else not outcome
        )
        for source, forecast, outcome in zip(manipulation.sources, forecasts or [None], outcomes, strict=True)
    )


def _shared_out(statement: Statement, kind: str, by_source: bool) -> list[int | None]:
    """Each of two sources' forecast or outcome. What is said of a source first stands."""
    given: dict[int, int | None] = {}
    order = spoken_of = [0, 1]
    for remark in statement.remarks:
        if kind == "O" and _ONLY_ONE.search(remark.sentence.text):
            continue
        parts = list(_parts(remark.clauses, kind, by_source))
        order = next((names for names, _ in parts if len(names) == 2 and names is not _BOTH), order)
        values = [value for _, value in parts if value != _NOTHING]
        if len(values) > 1 and all(len(names) != 1 for names, value in parts if value != _NOTHING):
            parts = [([source], value) for source, value in zip(order, values, strict=False)]
        elif len(values) == 1 and remark.sentence.text.endswith(" and"):  # Cut off before the second.
            parts = [(order[:1], values[0])]
        for names, value in parts:
            spoken_of = names or spoken_of
            if value != _NOTHING:
                given = dict.fromkeys(spoken_of, value) | given
    return [given.get(0), given.get(1)]


def _parts(
    clauses: list[tuple[str, list[Mention]]], kind: str, by_source: bool
) -> Iterator[tuple[list[int], int | None]]:
    """Each value of this kind with the sources named for it, and sources that are named without one."""
    last: int | None = _NOTHING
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
        # The names stand before their values ("A was right") or after them ("right about the weather").
        names_follow = bool(relevant) and relevant[0].kind == kind and relevant[-1].kind == "S"
        both = _BOTH if _PLURAL.search(text) and not is_headed else []
        parts: list[tuple[list[int], int | None]] = []
        names: list[int] = []
        for mention in reversed(relevant) if names_follow else relevant:
            if mention.kind == kind:
                parts.append((names or both, mention.which))
                names, last = [], mention.which
            elif mention.which is not None and mention.which not in names:
                names.append(mention.which)
        yield from reversed(parts) if names_follow else parts
        if len(parts) == 1 and len(parts[0][0]) == 1 and last in (0, 1) and text.startswith("only "):
            yield [1 - parts[0][0][0]], int(not last)
        is_headed = len(names) == 1
        if names:
            yield names, _NOTHING


def _as_source(mention: Mention, by_source: bool) -> Mention:
    """With two topics, a forecast tells which of them is meant."""
    return mention if by_source or mention.kind not in "FG" else Mention("S", "FG".index(mention.kind))
