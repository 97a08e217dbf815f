"""Whether a claim's figures are the document's: as they stand, rounded, or computed from them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from windvane.scoring.faithfulness.arithmetic import working
from windvane.scoring.faithfulness.place import Place
from windvane.scoring.faithfulness.sentence import Figure, Sentence
from windvane.scoring.faithfulness.source import Source

_SIGNS = {
    "sum": re.compile(r"\+"),
    "difference": re.compile(r"[\w%] ?− ?[\w%]|\d - \d"),
    "product": re.compile(r"×|\d ?[*x] ?\d|\\times"),
    "ratio": re.compile(r"÷|\d ?[/:] ?\d|\\frac"),
}
_RATIO_TO_ONE = re.compile(r"(?<![\d.])1 ?(?::|to|zu) ?\d|\d ?(?::|to|zu) ?1(?![.,]?\d)")
_SCALE_TO_PERCENT = re.compile(r"(?:[×*x]|\\times) ?100\b")


class Background(NamedTuple):
    """What is known of a claim beyond its own words."""

    asked: Sentence
    expected: frozenset[str]  # The terms of the answer key.
    earlier: Sequence[Figure]  # The supported figures of the reply so far.


class FigureCheck(NamedTuple):
    accounted: frozenset[str]  # Rounded and computed figures, and words such as "difference" beside them.
    workings: list[str]
    operand_passages: list[int]
    conflict: str | None


def check_figures(
    claim: Sentence, source: Source, evidence: list[int], background: Background
) -> FigureCheck:
    asked, expected, earlier = background
    if not claim.figures:
        return FigureCheck(frozenset(), [], [], None)
    place = Place(claim, asked, source, evidence)
    known = [figure for figure in claim.figures if source.holds(figure.token.term)]
    accounted: set[str] = set()
    workings: list[str] = []
    operand_passages: list[int] = []
    for figure in claim.figures:
        term = figure.token.term
        rival = place.rival_of(figure)
        if rival is None and place.gives(figure):
            continue
        if term in accounted or _is_rounded(figure, rival, place) or _is_no_figure(figure, claim, asked):
            accounted.add(term)
            continue
        named = _named_operations(figure, place)
        pools = _pools([each for each in known if each.token.term != term], earlier, place)
        formula = working(
            figure, pools, _operations(named, rival, place), luck=_luck(term in expected, named)
        )
        if formula is None:
            return FigureCheck(frozenset(), [], [], _disagreement(figure, rival, source))
        known.append(figure)
        accounted.update([term], *source.usage.arithmetic.values())
        workings.append(f"{figure.token.text} can be computed as {formula}.")
        operand_passages += [at for each in source.reader.terms(formula) for at in place.holders(each)[:1]]
    return FigureCheck(frozenset(accounted), workings, operand_passages, None)


def _luck(is_expected: bool, named: set[str]) -> float:
    """How often a figure picked at random may match. One that the answer key expects is no such guess."""
    if not is_expected:
        return 0.05
    return 1 if named else 0.3


def _disagreement(figure: Figure, rival: Figure | None, source: Source) -> str:
    if rival:
        return f"The document has {rival.token.text} where the claim has {figure.token.text}."
    where = " for this" if source.holds(figure.token.term) else ""
    return f"The document does not give {figure.token.text}{where}."


def _pools(own: list[Figure], earlier: Sequence[Figure], place: Place) -> Iterator[list[Figure]]:
    """Where the operands may be, the likeliest and smallest set first."""
    yield own
    yield [*own, *earlier]
    yield [*own, *place.asked.figures]
    on_topic = place.figures_on_topic()
    yield [*own, *earlier, *on_topic[:2]]
    yield place.best.figures
    yield [*own, *place.asked.figures, *on_topic[:4]]
    yield [*own, *earlier, *on_topic]
    yield [*own, *earlier, *place.nearby]
    yield [*own, *earlier, *on_topic, *place.all_figures()]


def _is_rounded(figure: Figure, rival: Figure | None, place: Place) -> bool:
    if rival and rounds_to(rival, figure):
        return True
    is_new = not place.source.holds(figure.token.term)
    return any(rounds_to(each, figure) for each in place.nearby if is_new or each.near & figure.near)


def rounds_to(exact: Figure, figure: Figure) -> bool:
    value, claimed = exact.token.value, figure.token.value
    if exact.unit != figure.unit:
        # A share may be written as a percentage, and a percentage as a share.
        share, percent = (value, claimed) if figure.unit == "percent" else (claimed, value)
        return "percent" in (exact.unit, figure.unit) and abs(100 * share - percent) < 1e-9
    if value == -claimed:  # "Fell by 3" for a change of -3.
        return value < 0
    if exact.token.step < figure.token.step and abs(value - claimed) <= figure.token.step / 2:
        return True
    if figure.bound == "exact" or figure.unit == "year":
        return False
    on_its_side = {"about": True, "above": value > claimed, "below": value < claimed}[figure.bound]
    is_round = claimed % 5 == 0 or figure.token.step != 1
    return (
        on_its_side
        and is_round
        and abs(value - claimed) <= abs(value) * (0.06 if figure.bound == "about" else 0.25)
    )


def _is_no_figure(figure: Figure, claim: Sentence, asked: Sentence) -> bool:
    """The 1 of a ratio or of "one of them", the 100 of a percentage, or a figure that the question set."""
    if figure.token.value == 1 and (figure.token.text.isalpha() or _RATIO_TO_ONE.search(claim.text)):
        return not (figure.token.text.isalpha() and len(claim.terms) < 3)
    if figure.token.value == 100 and _SCALE_TO_PERCENT.search(claim.text):
        return True
    return figure.token.term in asked.terms and any(
        each.token.term not in asked.terms for each in claim.figures
    )


def _named_operations(figure: Figure, place: Place) -> set[str]:
    """Those that the claim or the question names, by a word or a sign."""
    claim, asked = place.claim, place.asked
    words = claim.all_terms | asked.all_terms
    named = {name for name, cues in place.source.usage.arithmetic.items() if cues & words}
    named |= {name for name, sign in _SIGNS.items() if sign.search(f"{claim.text} {asked.text}")}
    if figure.unit == "percent" and named & {"share", "ratio"}:
        named |= {"share", "part"}
    return named


def _operations(named: set[str], rival: Figure | None, place: Place) -> set[str]:
    """Plain arithmetic needs no word for it."""
    if rival is None:
        return named | {"sum", "difference", "share", "part", "change", "portion"}
    # The passage has a figure of its own for these words, so the claim more likely misquotes it.
    says_more = not place.claim.words <= place.best.words and "mean" not in named
    return named - {"mean"} | ({"difference", "share"} if says_more else set())
