"""Whether a reply that lacks an accepted answer's exact words still gives that answer.

A logistic model weighs a few readable features. `python -m tests.benchmarks.fit_resemblance` fits it.
"""

import json
import math
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz.distance import OSA

from windvane.scoring.grading.names import Name
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading
from windvane.scoring.grading.terms import is_number


class Features(NamedTuple):
    """Each lies between 0 and 1. The key's words are those that the question did not give away."""

    found: float  # The share of the key's words that the reply has.
    all_found: float
    last_found: float  # A surname, or a phrase's noun.
    first_found: float
    close_together: float  # Two of them are found side by side.
    nothing_else: float  # The share of the reply's own words that are the key's.
    replaced: float  # Another word stands in the place of one of them.
    numbers_found: float
    numbers_contradicted: float
    proper_name: float
    long_key: float


class Likeness(NamedTuple):
    features: Features
    place: tuple[int, int]
    contradicts: bool  # No weight of the other features can make up for it.

    @property
    def probability(self) -> float:
        weights = _weights()
        odds = weights["intercept"] + sum(weights[name] * value for name, value in zip(Features._fields, self.features, strict=True))
        return 0.0 if self.contradicts else 1 / (1 + math.exp(-odds))


@cache
def _weights() -> dict[str, float]:
    return dict(json.loads((files(__package__) / "resemblance.json").read_text(encoding="utf-8")))


class Said:
    """The terms that a reply asserts, by their position among its terms."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.terms = reading.terms.terms
        self.places = reading.terms.places
        self.positions: dict[str, list[int]] = {}
        for at, term in enumerate(self.terms):
            if not reading.stance[self.places[at][0]] & NOT_ASSERTED:
                self.positions.setdefault(term, []).append(at)
        self.roots = {reading.vocabulary.root(term): term for term in self.positions}
        self.own = self.positions.keys() - reading.asking.terms

    def spelling_of(self, term: str, *, is_lone_name: bool) -> str | None:
        """The reply's word for a term. One letter can make another name, so only long ones may be misspelt."""
        if term in self.positions:
            return term
        if not is_lone_name and (kin := self.roots.get(self.reading.vocabulary.root(term))):
            return kin
        if len(term) < (9 if is_lone_name else 6) or is_number(term):
            return None
        return next((own for own in self.own if own[0] == term[0] and OSA.distance(own, term, score_cutoff=1) <= 1), None)


def likenesses(names: Sequence[Name], reading: Reading) -> list[Likeness]:
    """One for each accepted answer of which the reply has a word."""
    said = Said(reading)
    return [likeness for name in names if (likeness := _likeness(name, said))]


def _likeness(name: Name, said: Said) -> Likeness | None:
    terms, given = name.terms.terms, said.reading.asking.terms
    titles = said.reading.vocabulary.titles
    wanted = [at for at, term in enumerate(terms) if term not in given and term not in titles] or range(len(terms))
    is_lone_name = len(terms) == 1 and name.is_proper
    spellings = [said.spelling_of(term, is_lone_name=is_lone_name) for term in terms]
    if not any(spellings[at] for at in wanted):
        return None
    if len(terms) == 1 and spellings[0] == terms[0]:
        return None  # It stands there only as part of another name.
    positions = _aligned(spellings, said)
    replaced = _fill_gaps(name, positions, said)
    found = [at for at in wanted if at in positions]
    numbers = [at for at in wanted if terms[at][0] in "#@"]
    missing_numbers = [terms[at] for at in numbers if at not in positions]
    other_numbers = [term for term in said.own if term[0] in "#@" and term not in terms]
    contradicted = any(_is_same_sort(term, other) for term in missing_numbers for other in other_numbers)
    near = sorted(positions.values())
    features = Features(
        found=len(found) / len(wanted),
        all_found=len(found) == len(wanted),
        last_found=wanted[-1] in positions,
        first_found=wanted[0] in positions,
        close_together=any(second - first <= 2 for first, second in zip(near, near[1:], strict=False)),
        nothing_else=len(said.own.intersection(filter(None, spellings))) / max(len(said.own), 1),
        replaced=bool(replaced),
        numbers_found=(len(numbers) - len(missing_numbers)) / len(numbers) if numbers else 0,
        numbers_contradicted=contradicted,
        proper_name=name.is_proper,
        long_key=min(len(wanted) - 1, 5) / 5,
    )
    place = said.places[near[0]][0], said.places[near[-1]][1]
    is_range = len(terms) > 1 and all(map(is_number, terms))
    return Likeness(features, place, _contradicts(name, positions, replaced, said) or (is_range and contradicted))


def _aligned(spellings: list[str | None], said: Said) -> dict[int, int]:
    """Where each of the key's terms stands in the reply, as near as can be to its rarest one."""
    options = {at: said.positions[spelling] for at, spelling in enumerate(spellings) if spelling}
    given = said.reading.asking.terms
    anchor = min(options, key=lambda at: (spellings[at] in given, len(options[at])))
    origin = options[anchor][0] - anchor
    return {at: min(places, key=lambda place: abs(place - origin - at)) for at, places in options.items()}


def _fill_gaps(name: Name, positions: dict[int, int], said: Said) -> list[tuple[int, int]]:
    """Accept an initial or a short form beside a found word. Returns the words that stand in another's place."""
    terms, reading = name.terms.terms, said.reading
    replaced = []
    for at in (*reversed(range(len(terms))), *range(len(terms))):
        for side in (1, -1):
            if at in positions or at + side not in positions:
                continue
            slot = positions[at + side] - side
            if not 0 <= slot < len(said.terms):
                continue
            left, right = sorted((slot, slot + side))
            joint = said.places[right][0]
            if joint - said.places[left][1] > 1 or reading.sign(said.places[left][1]) not in ("", ".", "-"):
                continue
            short, full = sorted((said.terms[slot], terms[at]), key=len)
            if name.is_proper and side == 1 and not is_number(full) and full.startswith(short[:3]):
                positions[at] = slot
            elif said.terms[slot] in said.own and said.terms[slot] not in terms and joint == said.places[left][1]:
                replaced.append((at, slot))
    return [(at, slot) for at, slot in replaced if at not in positions]


def _contradicts(name: Name, positions: dict[int, int], replaced: list[tuple[int, int]], said: Said) -> bool:
    """Emily Brontë is not Charlotte Brontë, nor Henry VII Henry VIII, nor the left lung the right."""
    terms, reading = name.terms.terms, said.reading
    vocabulary = reading.vocabulary
    for at, term in enumerate(terms):
        if at not in positions and (term in vocabulary.negations or not said.own.isdisjoint(vocabulary.opposites.get(term, ()))):
            return True
    for at, slot in replaced:
        other, written = said.terms[slot], reading.written[said.places[slot][0]]
        if is_number(terms[at]) and is_number(other):
            return True
        is_name = name.is_proper and written[0].isupper() and not {other, terms[at]} & vocabulary.titles
        if len(terms) == 2 and (is_name or len(said.own) <= 2 and len(said.terms) <= 3):
            return True
    return False


def _is_same_sort(term: str, other: str) -> bool:
    """Two months, or two numbers of about one size: a day does not contradict a year."""
    return term[0] == other[0] and (term[0] == "@" or (len(term) > 4) == (len(other) > 4))
