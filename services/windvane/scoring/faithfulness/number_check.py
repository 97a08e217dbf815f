"""Whether a claim's numbers are the document's: as they stand, rounded, or computed from them."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from windvane.language.terms import number_term
from windvane.scoring.faithfulness.arithmetic import Numbers, derive
from windvane.scoring.faithfulness.parsed_sentence import NumberMention, ParsedSentence, mismatch
from windvane.scoring.faithfulness.source import Source

_PASSAGES_READ = 30
_TOPIC_PASSAGES = 8
_COMMON_BELOW = 100  # Nearly every document has a small whole number somewhere.
_SHORT_DOCUMENT = 50  # Passages. A longer one has too many numbers to compute from.
_OPENING = 10  # The passages to look in when a claim points to none.
_SIGNS = {
    "sum": re.compile(r"\+"),
    "difference": re.compile(r"[\w%] ?− ?[\w%]|\d - \d"),
    "product": re.compile(r"×|\d ?[*x] ?\d|\\times"),
    "ratio": re.compile(r"÷|\d ?[/:] ?\d|\\frac"),
}
_RATIO_TO_ONE = re.compile(r"(?<![\d.])1 ?(?::|to|zu) ?\d|\d ?(?::|to|zu) ?1(?![.,]?\d)")
_SCALE_TO_PERCENT = re.compile(r"(?:[×*x]|\\times) ?100\b")


class NumberCheck:
    """One claim's numbers, against those that the document gives where it speaks of the same thing."""

    def __init__(
        self, claim: ParsedSentence, question: ParsedSentence, source: Source, evidence: list[int]
    ) -> None:
        self._claim, self._question, self._source, self._evidence = claim, question, source, evidence
        self._around = source.with_neighbours(evidence or range(min(len(source.index.passages), _OPENING)))
        self.accounted: set[str] = set()  # Rounded and computed numbers, and words such as "difference".
        self.derivations: list[str] = []
        self.operand_passages: list[int] = []
        self.restated = claim.text  # With each number in the document's own form.
        self.has_competitor = False  # The document gives another number for the same thing.

    def run(self, key: frozenset[str], earlier: Numbers) -> str | None:
        """The first contradiction. `key` holds the key's terms, and `earlier` the reply's numbers so far."""
        claim, source = self._claim, self._source
        known = [number for number in claim.numbers if source.contains(number.term)]
        for number in claim.numbers:
            competitor = self._competitor(number)
            if competitor is None and self._is_given(number):
                same = (each for at in self._evidence for each in source.sentence(at).mentions(number.term))
                self._note_form(number, next(same, None))
                continue
            if (
                number.term in self.accounted
                or self._is_rounded(number, competitor)
                or self._is_incidental(number)
            ):
                self.accounted.add(number.term)
                continue
            pools = self._operand_pools([each for each in known if each.term != number.term], earlier)
            formula = derive(number, pools, *self._operations(number, competitor, number.term in key))
            if formula is None:
                self.accounted, self.operand_passages, self.has_competitor = set(), [], bool(competitor)
                where = " for this" if source.contains(number.term) else ""
                missing = f"The document does not give {number.text}{where}."
                return mismatch(competitor.text, number.text) if competitor else missing
            known.append(number)
            self.accounted.update([number.term], *source.usage.arithmetic.values())
            self.derivations.append(f"{number.text} can be computed as {formula}.")
            for term in source.analyzer.terms(formula):
                self.operand_passages += self._passages_with(term)[:1]
        return None

    @cached_property
    def _best(self) -> ParsedSentence:
        """Chosen by its words, since a wrong number can draw the evidence to a passage on another topic."""
        source, words = self._source, self._claim.words
        passages = [source.sentence(at) for at in self._evidence[:1]]
        if not passages or any(map(source.contains, words - passages[0].words)):  # Else none has more.
            passages += map(source.sentence, source.index.search(words, 3))
        return max(passages, key=lambda each: len(each.words & words), default=None) or source.read("")

    def _passages_with(self, term: str) -> list[int]:
        """Those near the evidence, then the first few others."""
        nearby = [at for at in self._around if term in self._source.sentence(at).terms]
        return [*nearby, *self._source.index.postings(term)[:_PASSAGES_READ]]

    def _numbers_in(self, positions: Iterable[int]) -> list[NumberMention]:
        return [number for at in positions for number in self._source.sentence(at).numbers]

    def _is_given(self, number: NumberMention) -> bool:
        """A year counts anywhere, as in a dateline. Other numbers count only near the claim's words.

        A bare number has none. If it could stand in the document by chance, it needs those of the question.
        """
        source, positions = self._source, self._passages_with(number.term)
        words, is_dense = self._claim.words, False
        if not words and len(self._claim.terms) == 1:
            neighbours = (number.value + steps * number.step for steps in range(-10, 11) if steps)
            is_dense = sum(source.contains(number_term(value)) for value in neighbours) > 1
            is_small = number.step == 1 and abs(number.value) < _COMMON_BELOW
            words = self._question.words if is_dense or is_small else words
        if number.kind == "year" or not any(map(source.contains, words)):
            return bool(positions)
        surroundings = ([at] if is_dense else source.with_neighbours([at]) for at in positions)
        return any(source.has_any(words, passages) for passages in surroundings)

    def _competitor(self, number: NumberMention) -> NumberMention | None:
        """Another number that the best passage gives for the same thing."""
        claim, best = self._claim, self._best

        def fit(other: NumberMention) -> int:
            return len(other.context & number.context)

        others = [each for each in best.numbers if each.kind == number.kind and each.term != number.term]
        if own := best.mentions(number.term):
            swapped = (other for other in others if all(self._is_swap(number, each, other) for each in own))
            return next(swapped, None)
        competitor = max((each for each in others if each.term not in claim.terms), key=fit, default=None)
        if not competitor or fit(competitor) < max(1, min(2, len(number.context), len(competitor.context))):
            return None
        # Another passage may have the number beside as many of its words, or beside others of the claim.
        for passage in map(self._source.sentence, self._passages_with(number.term)):
            elsewhere = max(map(fit, passage.mentions(number.term)), default=0)
            if elsewhere >= fit(competitor) or (elsewhere and (passage.words & claim.words) - best.words):
                return None
        return competitor

    def _is_swap(self, number: NumberMention, own: NumberMention, other: NumberMention) -> bool:
        """Whether the claim puts a number beside the words that the passage keeps for another one."""
        own_words, taken = own.context - other.context, (other.context - own.context) & number.context
        if not taken or not own_words or own_words & number.context:
            return False
        if any(each.context & taken for each in self._claim.mentions(other.term)):
            return False  # The claim has that other number in its right place too.
        return len(taken) > 1 or number.context <= self._best.words

    def _is_rounded(self, number: NumberMention, competitor: NumberMention | None) -> bool:
        is_new = not self._source.contains(number.term)
        nearby = [each for each in self._numbers_in(self._around) if is_new or each.context & number.context]
        exact = next((each for each in (competitor, *nearby) if each and rounds_to(each, number)), None)
        self._note_form(number, exact if number.bound in ("exact", "about") else None)
        return exact is not None

    def _note_form(self, number: NumberMention, written: NumberMention | None) -> None:
        if written is None or written.text == number.text:
            return
        if (written.kind, written.is_fraction) == (number.kind, number.is_fraction):
            pieces = re.split(rf"(?<![A-Za-z\d.,]){re.escape(number.text)}(?![.,]?\d|[a-z])", self.restated)
            self.restated = written.text.join(pieces)

    def _is_incidental(self, number: NumberMention) -> bool:
        """The 1 of a ratio or of "one of them", the 100 of a percentage, or a number from the question."""
        claim, asked = self._claim, self._question.terms
        if number.value == 1 and (number.text.isalpha() or _RATIO_TO_ONE.search(claim.text)):
            return not (number.text.isalpha() and len(claim.terms) < 3)
        if number.value == 100 and _SCALE_TO_PERCENT.search(claim.text):
            return True
        return number.term in asked and any(each.term not in asked for each in claim.numbers)

    def _operand_pools(self, own: Numbers, earlier: Numbers) -> Iterator[Numbers]:
        """Where the operands may be, the likeliest and smallest set first."""
        source, asked = self._source, self._question.numbers
        yield from (own, [*own, *earlier], [*own, *asked])
        words = self._claim.words | self._question.words
        on_topic = self._numbers_in(source.with_neighbours(source.index.search(words, _TOPIC_PASSAGES)))
        on_topic.sort(key=lambda number: -source.weight(number.context & words))
        yield [*own, *earlier, *on_topic[:2]]
        yield self._best.numbers
        yield [*own, *asked, *on_topic[:4]]
        yield [*own, *earlier, *on_topic]
        yield [*own, *earlier, *self._numbers_in(self._around)]
        if len(source.index.passages) <= _SHORT_DOCUMENT:
            yield [*own, *earlier, *on_topic, *self._numbers_in(range(len(source.index.passages)))]

    def _operations(
        self, number: NumberMention, competitor: NumberMention | None, is_in_key: bool
    ) -> tuple[set[str], float]:
        """Those to try, and how often a number picked at random may match. One in the key is no guess."""
        claim, question = self._claim, self._question
        words = claim.all_terms | question.all_terms
        named = {name for name, cues in self._source.usage.arithmetic.items() if cues & words}
        named |= {name for name, sign in _SIGNS.items() if sign.search(f"{claim.text} {question.text}")}
        if number.kind == "percent" and named & {"share", "ratio"}:
            named |= {"share", "part"}
        max_chance = 0.05 if not is_in_key else 1 if named else 0.3
        if competitor is None:  # Plain arithmetic needs no word for it.
            return named | {"sum", "difference", "share", "part", "change", "portion"}, max_chance
        # The passage has a number of its own for these words, so the claim more likely misquotes it.
        says_more = not claim.words <= self._best.words and "mean" not in named
        return named - {"mean"} | ({"difference", "share"} if says_more else set()), max_chance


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
    slack = 0.06 if number.bound == "about" else 0.25
    return on_its_side and is_round and abs(value - claimed) <= abs(value) * slack
