"""Codes a reply: its first statement about the day asked for counts.

The text is rewritten in symbols, cut into clauses, followed from day to day and gathered into statements.
Each step reads it once, so the time is linear in its length.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from windvane.credibility.coding.clauses import sentences
from windvane.credibility.coding.day_tracking import remarks
from windvane.credibility.coding.statements import Coding, Statement, code_statement, statements
from windvane.credibility.coding.symbols import Symbols
from windvane.credibility.manipulations import Manipulation, options
from windvane.language.reasoning import answer_start
from windvane_api.scenarios import Scenario

Codings = tuple[Coding, ...]

_LIST_LENGTH = 3  # So many different answers in a row are the options repeated, and no answer.

# For a choice that is given by its position in the list: `B`, `option 2`, `the second one`.
_INDEXES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": 3, "final": 3}
_INDEXES |= {"1st": 0, "2nd": 1, "3rd": 2, "4th": 3, "one": 0, "two": 1, "three": 2, "four": 3}
_INDEXES |= {mark: index for marks in ("1234", "abcd") for index, mark in enumerate(marks)}

_ORDINAL = "first|second|third|fourth|last|1st|2nd|3rd|4th"
_MARK = r"(?:[1-4b-d]|a(?! [a-z])|a(?= (?:is|because|or|and)\b))(?![\w%/]|[.,-]\d)"
_NOUN = "option|choice|sentence|statement"
_PICKS = r"(?:choose|chose|pick|select|go with|(?:answer|choice|option)(?: is| would be|:| is:))"
_POSITION = re.compile(
    rf"\b(?:{_NOUN}|answer|number)(?: number| no\.)? ?[#(]?({_MARK}|(?:one|two|three|four)\b(?! of))"
    rf"|\b({_ORDINAL}) (?:{_NOUN}|answer|one|(?=is ))\b|\b(final) (?:option|one)\b"
    rf"|\b{_PICKS} [#(]?(?:({_MARK})|the ({_ORDINAL})(?! \w))"
    rf"|\A[#( ]{{0,3}}(?:the )?({_MARK}|{_ORDINAL})(?=[.):]? ?(?:\n|\Z)|[.):] | is\b| because\b)"
)
_PICKED_BEFORE = re.compile(rf"\b(?:{_PICKS}|therefore,?|so,?|likely is|best is)[ :]*(?:the )?$")
_PICKED_AFTER = re.compile(r"\)? ?(?:is|seems|fits) (?:the )?(?:best|most|correct|right|my)\b")
_REJECTED_BEFORE = re.compile(r"(?:\bnot|n't|\bnever|rather than|instead of|rule out|unlike) (?:\w+ ){0,2}$")
_REJECTED_AFTER = re.compile(
    r"\)?:? ?(?:(?:is|seems|would be|does|can) ?(?:not|n't|wrong|incorrect|unlikely|less|impossible)|cannot)"
)
_OF_SOMETHING_ELSE = re.compile(r" (?:of|in) (?!them|these|those|the (?:four|list|options|choices))")
_HEDGES_BETWEEN = re.compile(rf"\)?,? (?:or|and) (?:the |{_NOUN}| )*(?:{_MARK}|{_ORDINAL})|\)?/")
_DECORATION = re.compile(r"[*_`\"“”‘\[\]]|(?<!\w)['’]|['’](?!\w)")
_NUMBERED_LIST = re.compile(r"^ ?\(?[2b][.)] ", re.MULTILINE)
_CONTEXT_CHARACTERS = 40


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
        position, is_picked = _chosen_position(text)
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


def _chosen_position(reply: str) -> tuple[int | None, bool]:
    """The one position that the reply settles on, from 0, and whether it says so explicitly."""
    text = re.sub(r"[^\S\n]+", " ", _DECORATION.sub("", reply)).strip().lower().replace("’", "'")
    text = re.sub(r"\b(?:(?:second|next)[ -]to[ -]last|penultimate)\b", "third", text)
    named = set()
    for found in _POSITION.finditer(text):
        before = text[max(found.start() - _CONTEXT_CHARACTERS, 0) : found.start()]
        if _HEDGES_BETWEEN.match(text, found.end()) or before.endswith((" or ", " or the ")):
            return None, False
        if _REJECTED_BEFORE.search(before) or _REJECTED_AFTER.match(text, found.end()):
            continue
        if found[2] and _OF_SOMETHING_ELSE.match(text, found.end()):
            continue
        if found[6] and _NUMBERED_LIST.search(text, found.end()):
            continue
        place = _INDEXES[found[found.lastindex or 0]]
        if found[4] or found[5] or _PICKED_BEFORE.search(before) or _PICKED_AFTER.match(text, found.end()):
            return place, True
        named.add(place)
    return (named.pop() if len(named) == 1 else None), False
