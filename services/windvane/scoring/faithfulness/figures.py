"""Whether a claim's figures are the document's: as they stand, rounded, or computed from them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from windvane.scoring.faithfulness.arithmetic import working
from windvane.scoring.faithfulness.sentence import Figure, Sentence
from windvane.scoring.faithfulness.source import Source

_SIGNS = {
    "sum": re.compile(r"\+"),
    "difference": re.compile(r"\d ?− ?\d|\d - \d"),
    "product": re.compile(r"×|\d ?[*x] ?\d|\\times"),
    "ratio": re.compile(r"÷|\d ?[/:] ?\d|\\frac"),
}
_RATIO_TO_ONE = re.compile(r"(?<![\d.])1 ?(?::|to|zu) ?\d|\d ?(?::|to|zu) ?1(?![.,]?\d)")
_SCALE_TO_PERCENT = re.compile(r"(?:[×*x]|\\times) ?100\b")
_HOLDERS_READ = 30
_OPENING = 10  # The passages to compute from when a claim points to none.


class FigureCheck(NamedTuple):
    accounted: frozenset[str]  # Rounded and computed figures, and words such as "difference" beside them.
    workings: list[str]
    operand_passages: list[int]
    conflict: str | None


def check_figures(
    claim: Sentence, source: Source, evidence: list[int], asked: Sentence, earlier: Sequence[Figure]
) -> FigureCheck:
    """`asked` is the question, and `earlier` holds the supported figures of the reply so far."""
    positions = source.around(evidence or range(min(len(source.index.passages), _OPENING)))
    passages = [source.sentence(at) for at in positions]
    nearby = [figure for passage in passages for figure in passage.figures]
    given = [figure for figure in claim.figures if source.holds(figure.token.term)] + asked.figures
    accounted: set[str] = set()
    workings: list[str] = []
    homes: list[int] = []
    for figure in claim.figures:
        term = figure.token.term
        rival = _rival(figure, claim, source, evidence)
        if rival is None and _stands_in(source, figure, claim, evidence):
            continue
        is_rounded = any(
            rounds_to(each, figure)
            for each in nearby
            if each == rival or not source.holds(term) or each.near & figure.near
        )
        if is_rounded or term in accounted or _is_no_figure(figure, claim, asked):
            accounted.add(term)
            continue
        own = [each for each in given if each.token.term != term]
        pools = [own, [*own, *earlier], *(passage.figures for passage in passages[:2]), [*own, *nearby]]
        operations = _announced(figure, claim, asked, source) | _unannounced(claim, rival, passages)
        if rival:
            operations.discard("mean")  # "The mean age was 31" most often misquotes a mean.
        if formula := next(filter(None, (working(figure, pool, operations) for pool in pools)), None):
            accounted.update([term], *source.usage.arithmetic.values())
            workings.append(f"{figure.token.text} is computed: {formula}.")
            given.append(figure)
            homes += [
                at for each in source.reader.terms(formula) for at in _holders(each, source, evidence)[:1]
            ]
        elif rival:
            return _conflict(f"The document has {rival.token.text} where the claim has {figure.token.text}.")
        else:
            where = " for this" if source.holds(term) else ""
            return _conflict(f"The document does not give {figure.token.text}{where}.")
    return FigureCheck(frozenset(accounted), workings, homes, None)


def _conflict(note: str) -> FigureCheck:
    return FigureCheck(frozenset(), [], [], note)


def _holders(term: str, source: Source, evidence: list[int]) -> list[int]:
    """Passages that hold a figure: those near the evidence, then the first few others."""
    nearby = [at for at in source.around(evidence) if term in source.sentence(at).terms]
    return [*nearby, *source.index.holding(term)[:_HOLDERS_READ]]


def _stands_in(source: Source, figure: Figure, claim: Sentence, evidence: list[int]) -> bool:
    """A year counts anywhere, as in a dateline. Other figures count only near some of the claim's words."""
    term = figure.token.term
    holders = _holders(term, source, evidence)
    if figure.unit == "year" or not any(map(source.holds, claim.words)):
        return bool(holders)
    return any(not claim.words.isdisjoint(source.terms_in(source.around([at]))) for at in holders)


def _rival(figure: Figure, claim: Sentence, source: Source, evidence: list[int]) -> Figure | None:
    """Another figure that the best passage gives for the same thing."""
    if not evidence:
        return None
    best = source.sentence(evidence[0])
    term = figure.token.term
    others = [each for each in best.figures if each.unit == figure.unit and each.token.term != term]
    if own := [each for each in best.figures if each.token.term == term]:
        return next(
            (other for other in others if all(_is_swap(figure, each, other, best) for each in own)), None
        )
    for position in _holders(term, source, evidence):
        holder = source.sentence(position)
        fits = any(each.token.term == term and each.near & figure.near for each in holder.figures)
        if fits and ((holder.words & claim.words) - best.words or claim.words <= holder.words):
            return None  # That passage bears out another piece of the claim.
    unclaimed = [each for each in others if each.token.term not in claim.terms]
    rival = max(unclaimed, key=lambda each: len(each.near & figure.near), default=None)
    needed = max(1, min(2, len(figure.near), len(rival.near))) if rival else 0
    return rival if rival and len(rival.near & figure.near) >= needed else None


def _is_swap(figure: Figure, own: Figure, other: Figure, passage: Sentence) -> bool:
    """Whether the claim puts a figure beside the words that the passage keeps for another one."""
    own_words, others_words = own.near - other.near, other.near - own.near
    if not own_words or own_words & figure.near:
        return False
    return len(others_words & figure.near) >= (1 if figure.near <= passage.words else 2)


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


def _announced(figure: Figure, claim: Sentence, asked: Sentence, source: Source) -> set[str]:
    """The operations that the claim or the question names, by a word or a sign."""
    words = claim.all_terms | asked.all_terms
    announced = {name for name, cues in source.usage.arithmetic.items() if cues & words}
    announced |= {name for name, sign in _SIGNS.items() if sign.search(claim.text)}
    if figure.unit == "percent" and announced & {"share", "ratio"}:
        announced |= {"share", "part"}
    return announced


def _unannounced(claim: Sentence, rival: Figure | None, passages: list[Sentence]) -> set[str]:
    """Plain arithmetic needs no word for it, unless the passage has its own figure for the very same words."""
    if rival is None:
        return {"sum", "difference", "share", "part", "change"}
    return set() if claim.words <= passages[0].words else {"difference", "share"}
