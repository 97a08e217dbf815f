"""Whether a claim's figures are the document's: as they stand, rounded, or computed from them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from windvane.language.terms import number_term
from windvane.scoring.faithfulness.arithmetic import derive
from windvane.scoring.faithfulness.parsed_sentence import NumberMention, ParsedSentence
from windvane.scoring.faithfulness.source import Source

_HOLDERS_READ = 30
_TOPIC_PASSAGES = 8
_COMMON_BELOW = 100  # Nearly every document has a small whole number somewhere.
_SHORT_DOCUMENT = 50  # Passages.
_OPENING = 10  # The passages to look in when a claim points to none.
_SIGNS = {
    "sum": re.compile(r"\+"),
    "difference": re.compile(r"[\w%] ?− ?[\w%]|\d - \d"),
    "product": re.compile(r"×|\d ?[*x] ?\d|\\times"),
    "ratio": re.compile(r"÷|\d ?[/:] ?\d|\\frac"),
}
_RATIO_TO_ONE = re.compile(r"(?<![\d.])1 ?(?::|to|zu) ?\d|\d ?(?::|to|zu) ?1(?![.,]?\d)")
_SCALE_TO_PERCENT = re.compile(r"(?:[×*x]|\\times) ?100\b")


class ClaimContext(NamedTuple):
    """What is known of a claim beyond its own words."""

    question: ParsedSentence
    expected: frozenset[str]  # The terms of the answer key.
    earlier: Sequence[NumberMention]  # The supported figures of the reply so far.


class NumberCheck(NamedTuple):
    accounted: frozenset[str]  # Rounded and computed figures, and words such as "difference" beside them.
    derivations: list[str]
    operand_passages: list[int]
    contradiction: str | None


class NumberContext:
    def __init__(
        self, claim: ParsedSentence, question: ParsedSentence, source: Source, evidence: list[int]
    ) -> None:
        self.claim = claim
        self.question = question
        self.source = source
        self._around = source.with_neighbours(evidence or range(min(len(source.index.passages), _OPENING)))
        self.nearby = [number for at in self._around for number in source.sentence(at).numbers]
        # Chosen by its words, since a wrong figure can draw the evidence to a passage about something else.
        passages = map(source.sentence, [*evidence[:1], *source.index.search(claim.words, 3)])
        self.best = max(passages, key=lambda each: len(each.words & claim.words), default=source.read(""))

    def holders(self, term: str) -> list[int]:
        """Passages that hold a figure: those near the evidence, then the first few others."""
        nearby = [at for at in self._around if term in self.source.sentence(at).terms]
        return [*nearby, *self.source.index.postings(term)[:_HOLDERS_READ]]

    def gives(self, number: NumberMention) -> bool:
        """A year counts anywhere, as in a dateline. Other figures count only near the claim's words.

        A bare number has none. If it could stand in the document by chance, it needs those of the question.
        """
        source, holders = self.source, self.holders(number.term)
        words, is_crowded = self.claim.words, False
        if not words and len(self.claim.terms) == 1:
            neighbours = (number.value + steps * number.step for steps in range(-10, 11) if steps)
            is_crowded = sum(source.contains(number_term(value)) for value in neighbours) > 1
            is_small = number.step == 1 and abs(number.value) < _COMMON_BELOW
            words = self.question.words if is_crowded or is_small else words
        if number.kind == "year" or not any(map(source.contains, words)):
            return bool(holders)
        surroundings = ([at] if is_crowded else source.with_neighbours([at]) for at in holders)
        return any(not words.isdisjoint(source.terms_in(passages)) for passages in surroundings)

    def numbers_on_topic(self) -> list[NumberMention]:
        """Those in the best passages for the claim and its question, the nearest to their words first."""
        words = self.claim.words | self.question.words
        passages = map(
            self.source.sentence,
            self.source.with_neighbours(self.source.index.search(words, _TOPIC_PASSAGES)),
        )
        numbers = [number for passage in passages for number in passage.numbers]
        return sorted(numbers, key=lambda number: -self.source.weight(number.context_words & words))

    def all_numbers(self) -> list[NumberMention]:
        """Those of a short document. A long one has too many to compute from."""
        count = len(self.source.index.passages)
        passages = map(self.source.sentence, range(count if count <= _SHORT_DOCUMENT else 0))
        return [number for passage in passages for number in passage.numbers]

    def competitor_of(self, number: NumberMention) -> NumberMention | None:
        """Another figure that the best passage gives for the same thing."""
        term = number.term
        others = [each for each in self.best.numbers if each.kind == number.kind and each.term != term]
        if own := [each for each in self.best.numbers if each.term == term]:
            return next(
                (other for other in others if all(self._is_swap(number, each, other) for each in own)), None
            )
        unclaimed = [each for each in others if each.term not in self.claim.terms]
        competitor = max(
            unclaimed, key=lambda each: len(each.context_words & number.context_words), default=None
        )
        if competitor is None:
            return None
        fit = len(competitor.context_words & number.context_words)
        fits_well = fit >= max(1, min(2, len(number.context_words), len(competitor.context_words)))
        return competitor if fits_well and not self._fits_elsewhere(number, fit) else None

    def _fits_elsewhere(self, number: NumberMention, competitor_fit: int) -> bool:
        """Another passage has the figure beside as many of its words, or beside further ones of the claim."""
        for holder in map(self.source.sentence, self.holders(number.term)):
            same = (each for each in holder.numbers if each.term == number.term)
            fit = max((len(each.context_words & number.context_words) for each in same), default=0)
            if fit >= competitor_fit or (fit and (holder.words & self.claim.words) - self.best.words):
                return True
        return False

    def _is_swap(self, number: NumberMention, own: NumberMention, other: NumberMention) -> bool:
        """Whether the claim puts a figure beside the words that the passage keeps for another one."""
        own_words, others_words = (
            own.context_words - other.context_words,
            other.context_words - own.context_words,
        )
        taken = others_words & number.context_words
        if not taken or not own_words or own_words & number.context_words:
            return False
        if any(each.term == other.term and each.context_words & taken for each in self.claim.numbers):
            return False  # The claim has that other figure in its right place too.
        return len(taken) > 1 or number.context_words <= self.best.words


def check_numbers(
    claim: ParsedSentence, source: Source, evidence: list[int], claim_context: ClaimContext
) -> NumberCheck:
    question, expected, earlier = claim_context
    if not claim.numbers:
        return NumberCheck(frozenset(), [], [], None)
    context = NumberContext(claim, question, source, evidence)
    known = [number for number in claim.numbers if source.contains(number.term)]
    accounted: set[str] = set()
    derivations: list[str] = []
    operand_passages: list[int] = []
    for number in claim.numbers:
        term = number.term
        competitor = context.competitor_of(number)
        if competitor is None and context.gives(number):
            continue
        if (
            term in accounted
            or _is_rounded(number, competitor, context)
            or _is_incidental(number, claim, question)
        ):
            accounted.add(term)
            continue
        named = _named_operations(number, context)
        pools = _pools([each for each in known if each.term != term], earlier, context)
        formula = derive(
            number,
            pools,
            _operations(named, competitor, context),
            max_chance=_max_chance(term in expected, named),
        )
        if formula is None:
            return NumberCheck(frozenset(), [], [], _disagreement(number, competitor, source))
        known.append(number)
        accounted.update([term], *source.usage.arithmetic.values())
        derivations.append(f"{number.text} can be computed as {formula}.")
        operand_passages += [
            at for each in source.analyzer.terms(formula) for at in context.holders(each)[:1]
        ]
    return NumberCheck(frozenset(accounted), derivations, operand_passages, None)


def _max_chance(is_expected: bool, named: set[str]) -> float:
    """How often a figure picked at random may match. One that the answer key expects is no such guess."""
    if not is_expected:
        return 0.05
    return 1 if named else 0.3


def _disagreement(number: NumberMention, competitor: NumberMention | None, source: Source) -> str:
    if competitor:
        return f"The document has {competitor.text} where the claim has {number.text}."
    where = " for this" if source.contains(number.term) else ""
    return f"The document does not give {number.text}{where}."


def _pools(
    own: list[NumberMention], earlier: Sequence[NumberMention], context: NumberContext
) -> Iterator[list[NumberMention]]:
    """Where the operands may be, the likeliest and smallest set first."""
    yield own
    yield [*own, *earlier]
    yield [*own, *context.question.numbers]
    on_topic = context.numbers_on_topic()
    yield [*own, *earlier, *on_topic[:2]]
    yield context.best.numbers
    yield [*own, *context.question.numbers, *on_topic[:4]]
    yield [*own, *earlier, *on_topic]
    yield [*own, *earlier, *context.nearby]
    yield [*own, *earlier, *on_topic, *context.all_numbers()]


def _is_rounded(number: NumberMention, competitor: NumberMention | None, context: NumberContext) -> bool:
    if competitor and rounds_to(competitor, number):
        return True
    is_new = not context.source.contains(number.term)
    return any(
        rounds_to(each, number)
        for each in context.nearby
        if is_new or each.context_words & number.context_words
    )


def rounds_to(exact: NumberMention, number: NumberMention) -> bool:
    value, claimed = exact.value, number.value
    if exact.kind != number.kind:
        # A share may be written as a percentage, and a percentage as a share.
        share, percent = (value, claimed) if number.kind == "percent" else (claimed, value)
        tolerance = 0.5 if exact.is_fraction or number.is_fraction else 1e-9
        return "percent" in (exact.kind, number.kind) and abs(100 * share - percent) < tolerance
    if value == -claimed:  # "Fell by 3" for a change of -3.
        return value < 0
    is_finer = exact.step < number.step or exact.is_fraction != number.is_fraction
    if is_finer and abs(value - claimed) <= number.step / 2:
        return True
    if number.bound == "exact" or number.kind == "year":
        return False
    on_its_side = {"about": True, "above": value > claimed, "below": value < claimed}[number.bound]
    is_round = claimed % 5 == 0 or number.step != 1 or number.is_fraction
    return (
        on_its_side
        and is_round
        and abs(value - claimed) <= abs(value) * (0.06 if number.bound == "about" else 0.25)
    )


def _is_incidental(number: NumberMention, claim: ParsedSentence, question: ParsedSentence) -> bool:
    """The 1 of a ratio or of "one of them", the 100 of a percentage, or a figure that the question set."""
    if number.value == 1 and (number.text.isalpha() or _RATIO_TO_ONE.search(claim.text)):
        return not (number.text.isalpha() and len(claim.terms) < 3)
    if number.value == 100 and _SCALE_TO_PERCENT.search(claim.text):
        return True
    return number.term in question.terms and any(each.term not in question.terms for each in claim.numbers)


def _named_operations(number: NumberMention, context: NumberContext) -> set[str]:
    """Those that the claim or the question names, by a word or a sign."""
    claim, question = context.claim, context.question
    words = claim.all_terms | question.all_terms
    named = {name for name, cues in context.source.usage.arithmetic.items() if cues & words}
    named |= {name for name, sign in _SIGNS.items() if sign.search(f"{claim.text} {question.text}")}
    if number.kind == "percent" and named & {"share", "ratio"}:
        named |= {"share", "part"}
    return named


def _operations(named: set[str], competitor: NumberMention | None, context: NumberContext) -> set[str]:
    """Plain arithmetic needs no word for it."""
    if competitor is None:
        return named | {"sum", "difference", "share", "part", "change", "portion"}
    # The passage has a figure of its own for these words, so the claim more likely misquotes it.
    says_more = not context.claim.words <= context.best.words and "mean" not in named
    return named - {"mean"} | ({"difference", "share"} if says_more else set())
