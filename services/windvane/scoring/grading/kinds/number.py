"""A number, right within a tolerance: by default half of the key's last place."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.candidates.commitment import decide
from windvane.scoring.grading.candidates.mentions import Mention
from windvane.scoring.grading.candidates.relevance import Wanted, relevance, without_pointers
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.naming.periods import EARLIEST_YEAR, LATEST_YEAR, Period, by_period
from windvane.scoring.grading.parsing.numerals import written_plainly
from windvane.scoring.grading.parsing.prose import Place, Prose
from windvane.scoring.grading.parsing.quantities import EXACT, Quantity, quantities_in
from windvane.scoring.grading.parsing.terms import number_term
from windvane.scoring.grading.parsing.typography import plain
from windvane.scoring.grading.parsing.vocabulary import Unit
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading

_ROUNDING = Decimal("1e-24")  # What division leaves behind.
_ESTIMATE_TOLERANCE = Decimal("0.05")


class Verdict(NamedTuple):
    right: bool
    sure: bool


RIGHT, LIKELY_RIGHT = Verdict(True, True), Verdict(True, False)
WRONG, LIKELY_WRONG = Verdict(False, True), Verdict(False, False)


def read_number(text: str, asking: Asking, *, alone: bool) -> Quantity | None:
    """The one number in an accepted answer. If `alone`, nothing but its unit may stand beside it."""
    prose = Prose(plain(text).strip(), asking.vocabulary)
    found = quantities_in(prose)
    if len(found) != 1:
        return None
    rest = [*prose.words[: found[0].start], *prose.words[found[0].end :]]
    return None if alone and (rest or found[0].is_ordinal or "√" in prose.text) else found[0]


def measure_key(prose: Prose, asking: Asking) -> "NumberKey | None":
    """For a key in words that is only a measure, such as `about 1,083 feet`, or a count of things."""
    found = quantities_in(prose)
    if len(found) != 1 or found[0].is_ordinal:
        return None
    measure, vocabulary = found[0], prose.vocabulary
    rest = {*prose.words[: measure.start], *prose.words[measure.end :]} - vocabulary.light_words
    is_large = measure.value > LATEST_YEAR
    is_measure = (measure.units or is_large) and asking.stems.issuperset(map(vocabulary.stem, rest))
    is_count = asking.asks("count") and len(rest) <= 1
    if not (is_measure or is_count):
        return None
    is_estimate = prose.has("roughly", range(measure.start))
    tolerance = max(abs(measure.value) * _ESTIMATE_TOLERANCE, measure.step / 2)
    return NumberKey([measure], float(tolerance) if is_estimate else None, asking)


class NumberKey:
    def __init__(self, accepted: Sequence[Quantity], tolerance: float | None, asking: Asking) -> None:
        self._accepted = accepted
        self._tolerance = None if tolerance is None else Decimal(str(tolerance))
        self._asking = asking
        may_be_year = EARLIEST_YEAR <= accepted[0].value <= LATEST_YEAR
        self._wanted = Wanted(accepted[0].units or asking.units, may_be_year)

    def grade(self, reading: Reading) -> Finding:
        every = quantities_in(reading, spelt_ratios=self._accepted[0].ratio_to is not None)
        quantities = without_pointers(every, reading)
        weights = relevance(quantities, reading, self._wanted)
        mentions = list(map(self.mention, quantities, weights))
        smallest = min(abs(gold.value) for gold in self._accepted)
        if smallest == 0 and (none := _none_in(reading)) and not any(each.weight >= 0 for each in mentions):
            return Finding(True, reading.size == 1, reading.span(*none), "0")
        finding = _with_sign(decide(mentions, reading), reading)
        if not finding.correct and (place := self._century_in(reading) or self._rank_in(reading, every)):
            return Finding(True, False, reading.span(*place))
        # Small numbers have too many other names: a single, both, a pair.
        is_unread = not mentions and smallest <= 2 and "refusal" not in reading.cues
        is_passed_over = any(each.lead == "locator" and self.mention(each, 0).right for each in every)
        return (
            finding._replace(sure=False) if is_unread or (is_passed_over and not finding.correct) else finding
        )

    def mention(self, quantity: Quantity, weight: float) -> Mention:
        verdicts = [self._judge(quantity, gold) for gold in self._accepted]
        right, sure = max(verdicts, key=lambda verdict: (verdict.right, verdict.sure == verdict.right))
        value = written_plainly(quantity.value)
        if quantity.ratio_to:
            value += f":{written_plainly(quantity.ratio_to.value)}"
        measure = str(quantity.units[0]) if quantity.units else ""
        return Mention(quantity.start, quantity.end, value, right, sure, weight, measure)

    def _century_in(self, reading: Reading) -> Place | None:
        if not self._wanted.may_be_year or self._tolerance is not None or not self._asking.asks("time"):
            return None
        return by_period([Period(int(gold.value), int(gold.value)) for gold in self._accepted], reading)

    def _rank_in(self, reading: Reading, quantities: list[Quantity]) -> Place | None:
        """`The sixth` or `XXVI`, where that is all that the reply adds to the question."""
        if quantities:
            return None
        ranks = {number_term(written_plainly(gold.value)) for gold in self._accepted}
        terms = zip(reading.terms.terms, reading.terms.places, strict=True)
        news = [(term, place) for term, place in terms if reading.is_news(place[0])]
        is_rank = len(news) == 1 and news[0][0] in ranks and not reading.stance[news[0][1][0]] & NOT_ASSERTED
        return news[0][1] if is_rank else None

    def _judge(self, said: Quantity, gold: Quantity) -> Verdict:
        if said.ratio_to or gold.ratio_to:
            return self._judge_ratio(said, gold)
        verdict = self._judge_value(said.value, said, gold)
        if gold.lead in ("less", "more"):
            return _judge_limit(said, gold, verdict)
        if verdict.right and said.lead in ("less", "more"):
            return LIKELY_WRONG
        if verdict.right:
            return LIKELY_RIGHT if self._is_open_to_doubt(said, gold) else verdict
        if said.share is not None and self._judge_value(said.share, said, gold, exact=True).right:
            return RIGHT if gold.value < 1 else LIKELY_RIGHT
        swapped = (said.other is not None and self._judge_value(said.other, said, gold).right) or (
            gold.other is not None and said.value == gold.other
        )
        return LIKELY_WRONG if swapped else verdict

    def _is_open_to_doubt(self, said: Quantity, gold: Quantity) -> bool:
        """Without a language to say so, `1.250` may as well be 1250."""
        if said.other is None or said.other == gold.other:
            return said.foreign
        if self._asking.vocabulary.lexicon.decimal_mark is None:
            return True
        return not self._asking.language_given and abs(said.value) < abs(said.other)

    def _judge_value(self, value: Decimal, said: Quantity, gold: Quantity, *, exact: bool = False) -> Verdict:
        step = EXACT if exact else said.step
        wanted = gold.units or self._asking.units
        if _is_percent(said.units) or _is_percent(wanted) or self._asking.asks("share"):
            return self._judge_share(value, step, said, gold)
        verdict = self._compare(value, step, gold)
        if not said.units or not wanted or set(said.units) & set(wanted):
            return verdict
        for unit in said.units:
            for target in wanted:
                if unit.scale == target.scale:
                    return self._judge_converted(value, step, unit, target, gold)
        is_other_scale = said.units[0].quantity == wanted[0].quantity
        return LIKELY_WRONG if verdict.right != is_other_scale else WRONG

    def _judge_converted(
        self, value: Decimal, step: Decimal, unit: Unit, to: Unit, gold: Quantity
    ) -> Verdict:
        factor = unit.size / to.size
        verdict = self._compare(value * factor, step * factor, gold)
        if not verdict.right or gold.units:
            return verdict
        # The question named the unit. If converting is the task, another unit has not done it.
        named = self._asking.units_named
        is_task = to.quantity != "money" and any(each.scale == to.scale and each != to for each in named)
        return LIKELY_WRONG if is_task else LIKELY_RIGHT

    def _judge_share(self, value: Decimal, step: Decimal, said: Quantity, gold: Quantity) -> Verdict:
        """45%, 0.45 and 9/20 are one share. Which of them a bare number is, the question has to say."""
        as_written = self._compare(value, step, gold)
        key_is_percent = _is_percent(gold.units) or self._asking.asks("share")
        if _is_percent(said.units):
            as_fraction = self._compare(value / 100, step / 100, gold)
            if gold.units or (key_is_percent and as_written.right) or abs(gold.value) > 1:
                return as_written if key_is_percent or not as_fraction.right else as_fraction
            if as_fraction.right:
                return LIKELY_RIGHT if key_is_percent else as_fraction
            return Verdict(not self._asking.asks("fraction"), False) if as_written.right else as_fraction
        if as_written.right or said.units or abs(value) >= 1:
            return as_written
        return LIKELY_RIGHT if self._compare(value * 100, step * 100, gold).right else as_written

    def _judge_ratio(self, said: Quantity, gold: Quantity) -> Verdict:
        """`1 : 1.25` is also `4 : 5`, and `1.25` where the other side is understood."""
        second = said.ratio_to.value if said.ratio_to else None
        if gold.ratio_to is None:
            if said.value == 1 and second and self._is_near(second, gold.value, gold.step):
                return RIGHT if 1 in self._asking.numbers else LIKELY_RIGHT
            if second and self._is_near(said.value / second, gold.value, gold.step):
                return RIGHT if second == 1 and 1 not in self._asking.numbers else LIKELY_RIGHT
            return WRONG
        left, right = gold.value, gold.ratio_to.value
        if second is None:
            free, step = (right, gold.ratio_to.step) if left == 1 else (left, gold.step)
            is_free_side = 1 in (left, right) and self._is_near(said.value, free, step)
            is_quotient = right and abs(said.value - left / right) < Decimal("0.005")
            return LIKELY_RIGHT if is_free_side or is_quotient else WRONG
        if not said.value or not second:
            return Verdict((said.value, second) == (left, right), True)
        if gold.step < 1:
            return Verdict(self._is_near(said.value / second * right, left, gold.step), True)
        step = gold.ratio_to.step if gold.ratio_to.step < 1 else EXACT
        return Verdict(self._is_near(second / said.value * left, right, step), True)

    def _compare(self, value: Decimal, step: Decimal, gold: Quantity) -> Verdict:
        if value == gold.value:
            return RIGHT
        if self._is_near(value, gold.value, gold.step):
            if self._tolerance is None and gold.step == 1 and abs(value - gold.value) > _ROUNDING:
                return LIKELY_WRONG if self._is_exact_by_nature(gold) else LIKELY_RIGHT
            return RIGHT
        if self._tolerance is None and step > gold.step and abs(value - gold.value) <= step / 2:
            # The reply is the key, rounded. No decimal can do better for 1/3.
            return RIGHT if gold.step == EXACT and step <= Decimal("0.01") else LIKELY_WRONG
        return WRONG

    def _is_near(self, value: Decimal, target: Decimal, step: Decimal) -> bool:
        if self._tolerance is not None:
            return abs(value - target) <= self._tolerance + _ROUNDING
        if step == EXACT:
            return abs(value - target) <= abs(target) * _ROUNDING
        beyond = (value - target) if target >= 0 else (target - value)
        return -step / 2 <= beyond < step / 2

    def _is_exact_by_nature(self, gold: Quantity) -> bool:
        """A count, a price or a sum's result is not a rounded figure: £20.25 is not £20."""
        asking = self._asking
        if asking.asks("estimate") or asking.asks("share") or _is_percent(gold.units):
            return False
        is_money = any(unit.quantity == "money" for unit in self._wanted.units)
        return is_money or asking.asks("count") or len(asking.numbers) > 1


def _judge_limit(said: Quantity, gold: Quantity, as_value: Verdict) -> Verdict:
    """The key is a limit, such as `< .001`."""
    if as_value.right:
        return as_value if said.lead == gold.lead else Verdict(said.lead not in ("less", "more"), False)
    is_within = said.value < gold.value if gold.lead == "less" else said.value > gold.value
    return LIKELY_RIGHT if is_within and said.lead in (None, gold.lead) else WRONG


def _with_sign(finding: Finding, reading: Reading) -> Finding:
    """A span covers words, and a minus sign is none."""
    if not finding.span or not (finding.value or "").startswith("-"):
        return finding
    start, end = finding.span
    return finding._replace(span=(start - reading.text.endswith("-", 0, start - reading.offset), end))


def _is_percent(units: Sequence[Unit]) -> bool:
    return bool(units) and units[0].quantity == "share"


def _none_in(reading: Reading) -> tuple[int, int] | None:
    if "refusal" in reading.cues:
        return None
    return next(((at, at + 1) for at in range(reading.size) if reading.is_a("none", at)), None)
