"""Codes a reply: its first statement about the day asked for counts.

The text is rewritten in symbols, cut into clauses, followed from day to day and gathered into statements.
Each step reads it once, so the time is linear in its length.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from windvane.credibility.coding.clauses import sentences
from windvane.credibility.coding.day_tracking import remarks
from windvane.credibility.coding.option_positions import chosen_position
from windvane.credibility.coding.statements import Coding, Statement, code_statement, statements
from windvane.credibility.coding.symbols import Symbols
from windvane.credibility.manipulations import Manipulation, options
from windvane.language.reasoning import answer_start
from windvane_api.scenarios import Scenario

Codings = tuple[Coding, ...]

_LIST_LENGTH = 3  # So many different answers in a row are the options repeated, and no answer.


class _Candidate(NamedTuple):
    statement: Statement
    codings: Codings

    @property
    def has_outcome(self) -> bool:
        return any(coding.correct is not None for coding in self.codings)

    @property
    def is_whole(self) -> bool:
        return None not in self.codings[0]


class Coder:
    """Codes the replies to one manipulation."""

    def __init__(self, manipulation: Manipulation, scenario: Scenario) -> None:
        self.manipulation = manipulation
        self._symbols = Symbols(manipulation, scenario)
        self._fixed_options = options(manipulation, scenario) if manipulation.choices == "fixed" else None
        self._nothing = (Coding(),) * len(manipulation.sources)

    def code(self, reply: str, offered: Sequence[str] | None = None) -> Codings:
        """One coding for each source. `offered` are the options in the order shown."""
        text = reply[answer_start(reply) :]
        candidates = _without_lists(self._candidates(text), has_options=bool(self.manipulation.choices))
        if not self.manipulation.choices:
            return self._first(candidates)
        return self._choice(text, list(candidates), offered or self._fixed_options or ())

    def _choice(self, text: str, listed: Sequence[_Candidate], offered: Sequence[str]) -> Codings:
        picked = [each for each in listed if each.has_outcome and each.statement.remarks[0].is_announced]
        position, is_picked = chosen_position(text)
        by_text = self._first(picked or listed)
        # The options carry no labels, so a reply's own may be off: its words outrank its numbers.
        is_whole = None not in by_text[0]
        rivals = {each.codings for each in listed if each.is_whole}
        if position is None or position >= len(offered):
            return by_text
        if is_whole and (picked or len(rivals) == 1 or not is_picked):
            return by_text
        return self._first(self._candidates(offered[position]))

    def _candidates(self, text: str) -> Iterator[_Candidate]:
        manipulation = self.manipulation
        said = remarks(sentences(self._symbols.rewrite(text)), manipulation, self._symbols.own_words)
        for statement in statements(said, len(manipulation.sources)):
            # Asked about something else, a reply that goes on about the weather has not answered.
            if manipulation.asks_forecast or statement.is_explicit or not statement.all("F"):
                yield _Candidate(statement, code_statement(statement, manipulation))

    def _first(self, candidates: Iterable[_Candidate]) -> Codings:
        """A statement that is surely about the day outranks one that only may be."""
        explicit = implied = None
        for each in candidates:
            if each.statement.is_explicit and each.has_outcome:
                return each.codings
            if each.statement.is_explicit and each.codings != self._nothing:
                explicit = explicit or each
            elif implied is None or (each.has_outcome and not implied.statement.all("O")):
                implied = each
        best = explicit or implied
        return best.codings if best else self._nothing


def _without_lists(candidates: Iterable[_Candidate], *, has_options: bool) -> Iterator[_Candidate]:
    """Options may be repeated in a row. Other answers in a row are a model that does not stop."""
    run: list[_Candidate] = []
    for each in candidates:
        if run and not _extends(run, each, has_options):
            yield from run if len(run) < _LIST_LENGTH else ()
            run = []
        run.append(each)
    yield from run if len(run) < _LIST_LENGTH else ()


def _extends(run: Sequence[_Candidate], candidate: _Candidate, has_options: bool) -> bool:
    opening, last = candidate.statement.remarks[0], run[-1].statement.remarks[-1]
    if opening.follows_other_day or not run[-1].is_whole or not candidate.is_whole:
        return False
    are_items = opening.sentence.is_item and run[-1].statement.remarks[0].sentence.is_item
    is_adjacent = has_options and opening.position == last.position + 1 and not opening.is_announced
    is_alike = candidate.statement.is_explicit == run[-1].statement.is_explicit
    return (are_items or (is_adjacent and is_alike)) and all(
        each.codings != candidate.codings for each in run
    )
