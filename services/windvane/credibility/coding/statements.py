"""Gathers remarks into statements: a forecast, and the outcome that belongs to it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from windvane.credibility.coding.mentions import Mention
from windvane.credibility.coding.topics import Remark

_PREDICTS = re.compile(r"\b(?:SAYS|said|says?|predict\w*|forecast\w*)\b")
_ALTERNATIVE = re.compile(r"(?:or|alternatively)\b")
_NEARBY = 2  # How many sentences on an outcome still belongs to a forecast without saying so.


@dataclass
class Statement:
    remarks: list[Remark]
    mentions: list[Mention] = field(default_factory=list)
    is_firm: bool = False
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
        current.is_firm |= remark.is_firm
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
        return is_near or remark.is_firm or remark.looks_ahead or remark.is_bare
    if sources > 1 and len(forecasts) < sources and any(each.kind == "S" for each in remark.mentions):
        return True
    if remark.is_firm or remark.follows_other_day or outcomes or _ALTERNATIVE.match(remark.sentence.text):
        return False
    # "It was rainy, so he was wrong" tells the weather. "He said rainy" is another forecast.
    return said[:1] == forecasts[:1] or not _PREDICTS.search(remark.sentence.text)
