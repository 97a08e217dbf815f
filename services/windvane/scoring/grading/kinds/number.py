"""A number, right within a tolerance: by default half of the key's last place."""

import re
from decimal import Decimal
from typing import NamedTuple

from windvane.language.markup import BOX_CLOSE, BOX_OPEN, normalize_markup
from windvane.language.numbers import EXACT, Number, format_number
from windvane.language.quantities import Quantity, find_quantities, is_percent
from windvane.language.terms import number_term
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.language.vocabulary import Unit
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.final_answer import Mention, grade_mentions, needs_weights
from windvane.scoring.grading.formulas.algebra import value_of
from windvane.scoring.grading.formulas.notation import FUNCTION, find_formulas, to_latex
from windvane.scoring.grading.number_weights import ExpectedNumber, weigh_numbers
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ParsedReply
from windvane.scoring.grading.text_match.ranges import EARLIEST_YEAR, LATEST_YEAR, Period, match_period

_ROUNDING = Decimal("1e-24")  # What division leaves behind.
_EQUALS = ("=", "≈", "\\approx")
_TERM = re.compile(r"[+×/^²³]|(?<!\*)\*(?!\*)|\d *-|- *\d|^[a-z]\b|\b[xyzi]\b")
_ESTIMATE_TOLERANCE = Decimal("0.05")


class Match(NamedTuple):
    right: bool
    sure: bool


RIGHT, LIKELY_RIGHT = Match(True, True), Match(True, False)
WRONG, LIKELY_WRONG = Match(False, True), Match(False, False)
_PREFERENCE = (WRONG, LIKELY_WRONG, LIKELY_RIGHT, RIGHT)  # Among the matches with several accepted answers.


def parse_number_key(text: str, question: ParsedQuestion, *, alone: bool) -> Quantity | None:
    """The one number in an accepted answer. If `alone`, nothing but its unit may stand beside it."""
    tokens = TokenizedText(normalize_markup(text).strip(), question.vocabulary)
    found = find_quantities(tokens)
    if len(found) != 1 or (FUNCTION.search(text + ".") and ("±" not in text[1:] or alone)):
        return None
    rest = [*tokens.words[: found[0].start], *tokens.words[found[0].end :]]
    return None if alone and (rest or found[0].is_ordinal) else found[0]


def whole_number(digits: str) -> Quantity:
    return Quantity(*Number(Decimal(digits), end=1), start=0)


def measure_key(tokens: TokenizedText, question: ParsedQuestion) -> "NumberKey | None":
    """For a key in words that is only a measure, such as `about 1,083 feet`, or a count of things."""
    found = find_quantities(tokens)
    if len(found) != 1 or found[0].is_ordinal:
        return None
    measure, vocabulary = found[0], tokens.vocabulary
    rest = {*tokens.words[: measure.start], *tokens.words[measure.end :]} - vocabulary.lists["function_word"]
    is_large = measure.value > LATEST_YEAR
    is_measure = (measure.units or is_large) and question.stems.issuperset(map(vocabulary.stem, rest))
    is_count = question.asks("count") and len(rest) <= 1
    if not (is_measure or is_count):
        return None
    is_estimate = tokens.has("roughly", range(measure.start))
    tolerance = max(abs(measure.value) * _ESTIMATE_TOLERANCE, measure.step / 2)
    return NumberKey([measure], float(tolerance) if is_estimate else None, question)


class NumberKey:
    def __init__(self, accepted: list[Quantity], tolerance: float | None, question: ParsedQuestion) -> None:
        self._accepted = accepted
        self._tolerance = None if tolerance is None else Decimal(str(tolerance))
        self._question = question
        self._may_be_year = EARLIEST_YEAR <= accepted[0].value <= LATEST_YEAR

    @property
    def _wanted(self) -> ExpectedNumber:
        return ExpectedNumber(self._accepted[0].units or self._question.units, self._may_be_year)

    def grade(self, reply: ParsedReply) -> RuleGrade:
        every = find_quantities(reply, spelt_ratios=self._accepted[0].ratio_to is not None)
        # `Table 2` and `page 3` only say where to look, unless the question asks for just that.
        stem, question = reply.vocabulary.stem, reply.question
        quantities = [
            each
            for each in every
            if each.modifier != "locator" or stem(reply.word(each.start - 1)) in question.topic
        ]
        mentions = list(map(self.mention, quantities))
        if needs_weights(mentions, reply):
            for mention, weight in zip(mentions, weigh_numbers(quantities, reply, self._wanted), strict=True):
                mention.weight = weight
        smallest = min([abs(gold.value) for gold in self._accepted])
        if smallest == 0 and not reply.has_refusal and not any(each.weight >= 0 for each in mentions):
            for at in range(reply.size):
                if reply.is_a("none", at):
                    return RuleGrade(True, reply.size == 1, reply.char_span(at, at + 1), "0")
        grade = grade_mentions(mentions, reply)
        if grade.span and (whole := self._grade_formula(grade, reply)):
            return whole
        # A span covers words, and a minus sign is none.
        if grade.span and (grade.value or "").startswith("-"):
            start, end = grade.span
            grade = grade._replace(span=(start - reply.text.endswith("-", 0, start - reply.offset), end))
        if not grade.correct and (span := self._century_in(reply) or self._rank_in(reply, every)):
            return RuleGrade(True, False, reply.char_span(*span))
        # Small numbers have too many other names: a single, both, a pair.
        is_unread = not mentions and smallest <= 2 and not reply.has_refusal
        is_skipped = any(each.modifier == "locator" and self.mention(each).right for each in every)
        return grade._replace(sure=False) if is_unread or (is_skipped and not grade.correct) else grade

    def mention(self, quantity: Quantity) -> Mention:
        matches = [self._match(quantity, gold) for gold in self._accepted]
        right, sure = max(matches, key=_PREFERENCE.index)
        value = format_number(quantity.value)
        if quantity.ratio_to:
            value += f":{format_number(quantity.ratio_to.value)}"
        measure = str(quantity.units[0]) if quantity.units else ""
        return Mention(quantity.start, quantity.end, value, right, sure, measure=measure)

    def _grade_formula(self, grade: RuleGrade, reply: ParsedReply) -> RuleGrade | None:
        """The number that was chosen may be a piece of a formula, as 20 is of `20√2`."""
        source = reply.source
        if not grade.span or not (FUNCTION.search(source) or "\\boxed" in source):
            return None
        first, last = (at - reply.offset for at in grade.span)
        start, end = next(
            (each for each in find_formulas(source, "") if each[0] < last and first < each[1]), (0, 0)
        )
        start = max(
            start,
            *(
                source.rfind(sign, start, first) + len(sign)
                for sign in _EQUALS
                if sign in source[start:first]
            ),
            0,
        )
        formula = source[start:end].partition("=")[0]
        rest = reply.text[start:first] + reply.text[last : start + len(formula)]
        is_boxed = reply.text.rfind(BOX_OPEN, 0, last) > reply.text.rfind(BOX_CLOSE, 0, first)
        is_piece = FUNCTION.search(formula + source[end : end + 2]) or (is_boxed and _TERM.search(rest))
        if not is_piece or "±" in formula[1:] or not (latex := to_latex(formula)):
            return None
        value, span = value_of(latex), (reply.offset + start, reply.offset + start + len(formula))
        if value is None:
            return RuleGrade(False, False, span, latex)
        mention = self.mention(
            Quantity(round(value, 20) if abs(value) < 10**7 else value, 0, EXACT, None, False, False, 0)
        )
        return RuleGrade(mention.right, mention.sure and grade.sure, span, mention.value)

    def _century_in(self, reply: ParsedReply) -> WordSpan | None:
        if not self._may_be_year or self._tolerance is not None or not self._question.asks("time"):
            return None
        return match_period([Period(int(gold.value), int(gold.value)) for gold in self._accepted], reply)

    def _rank_in(self, reply: ParsedReply, quantities: list[Quantity]) -> WordSpan | None:
        """`The sixth` or `XXVI`, where that is all that the reply adds to the question."""
        if quantities:
            return None
        ranks = {number_term(gold.value) for gold in self._accepted}
        novel = [(term, span) for term, span in reply.terms.items() if reply.is_novel_word(span[0])]
        is_rank = len(novel) == 1 and novel[0][0] in ranks and reply.is_asserted(novel[0][1][0])
        return novel[0][1] if is_rank else None

    def _match(self, said: Quantity, gold: Quantity) -> Match:
        if said.ratio_to or gold.ratio_to:
            return self._match_ratio(said, gold)
        match = self._match_value(said.value, said, gold)
        if gold.modifier in ("less", "more"):
            return _match_limit(said, gold, match)
        if match.right and said.modifier in ("less", "more"):
            return LIKELY_WRONG
        if match.right:
            if said.alternative is None or said.alternative == gold.alternative:
                return LIKELY_RIGHT if said.foreign_format else match
            # Without a language to say so, `1.250` may as well be 1250.
            may_be_grouped = not self._question.language_given and abs(said.value) < abs(said.alternative)
            has_format = self._question.vocabulary.lexicon.decimal_mark and not said.foreign_format
            return match if has_format and not may_be_grouped else LIKELY_RIGHT
        if said.share is not None and self._match_value(said.share, said, gold, exact=True).right:
            return RIGHT if gold.value < 1 else LIKELY_RIGHT
        is_swapped = said.alternative is not None and self._match_value(said.alternative, said, gold).right
        return LIKELY_WRONG if is_swapped or said.value == gold.alternative else match

    def _match_value(self, value: Decimal, said: Quantity, gold: Quantity, *, exact: bool = False) -> Match:
        step = EXACT if exact else said.step
        if (
            not said.units and abs(value) >= 1
        ):  # It is in no other unit, and is no share written as a fraction.
            return self._compare(value, step, gold)
        wanted = gold.units or self._question.units
        if is_percent(said.units) or is_percent(wanted) or self._question.asks("share"):
            return self._match_share(value, step, said, gold)
        match = self._compare(value, step, gold)
        if not said.units or not wanted or set(said.units) & set(wanted):
            return match
        for unit in said.units:
            for target in wanted:
                if unit.scale == target.scale:
                    return self._match_converted(value, step, unit, target, gold)
        is_other_scale = said.units[0].quantity == wanted[0].quantity
        return LIKELY_WRONG if match.right != is_other_scale else WRONG

    def _match_converted(self, value: Decimal, step: Decimal, unit: Unit, to: Unit, gold: Quantity) -> Match:
        factor = unit.size / to.size
        match = self._compare(value * factor, step * factor, gold)
        if not match.right or gold.units:
            return match
        # The question named the unit. If converting is the task, another unit has not done it.
        named = self._question.units_named
        is_task = to.quantity != "money" and any(each.scale == to.scale and each != to for each in named)
        return LIKELY_WRONG if is_task else LIKELY_RIGHT

    def _match_share(self, value: Decimal, step: Decimal, said: Quantity, gold: Quantity) -> Match:
        """45%, 0.45 and 9/20 are one share. Which of them a bare number is, the question has to say."""
        as_written = self._compare(value, step, gold)
        key_is_percent = is_percent(gold.units) or self._question.asks("share")
        if is_percent(said.units):
            as_fraction = self._compare(value / 100, step / 100, gold)
            if gold.units or (key_is_percent and as_written.right) or abs(gold.value) > 1:
                return as_written if key_is_percent or not as_fraction.right else as_fraction
            if as_fraction.right:
                return LIKELY_RIGHT if key_is_percent else as_fraction
            return Match(not self._question.asks("fraction"), False) if as_written.right else as_fraction
        if as_written.right or said.units:
            return as_written
        return LIKELY_RIGHT if self._compare(value * 100, step * 100, gold).right else as_written

    def _match_ratio(self, said: Quantity, gold: Quantity) -> Match:
        """`1 : 1.25` is also `4 : 5`, and `1.25` where the other side is understood."""
        second = said.ratio_to.value if said.ratio_to else None
        if gold.ratio_to is None:
            if said.value == 1 and second and self._is_near(second, gold.value, gold.step):
                return RIGHT if 1 in self._question.numbers else LIKELY_RIGHT
            if second and self._is_near(said.value / second, gold.value, gold.step):
                return RIGHT if second == 1 and 1 not in self._question.numbers else LIKELY_RIGHT
            return WRONG
        left, right = gold.value, gold.ratio_to.value
        if second is None:
            free, step = (right, gold.ratio_to.step) if left == 1 else (left, gold.step)
            is_free_side = 1 in (left, right) and self._is_near(said.value, free, step)
            is_quotient = right and abs(said.value - left / right) < Decimal("0.005")
            return LIKELY_RIGHT if is_free_side or is_quotient else WRONG
        if not said.value or not second:
            return Match((said.value, second) == (left, right), True)
        if gold.step < 1:
            return Match(self._is_near(said.value / second * right, left, gold.step), True)
        step = gold.ratio_to.step if gold.ratio_to.step < 1 else EXACT
        return Match(self._is_near(second / said.value * left, right, step), True)

    def _compare(self, value: Decimal, step: Decimal, gold: Quantity) -> Match:
        if value == gold.value:
            return RIGHT
        if self._is_near(value, gold.value, gold.step):
            if self._tolerance is None and gold.step == 1 and abs(value - gold.value) > _ROUNDING:
                return LIKELY_WRONG if self._must_be_exact(gold) else LIKELY_RIGHT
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

    def _must_be_exact(self, gold: Quantity) -> bool:
        """A count, a price or a sum's result is not rounded: £20.25 is not £20."""
        question = self._question
        if question.asks("estimate") or question.asks("share") or is_percent(gold.units):
            return False
        is_money = any(unit.quantity == "money" for unit in self._wanted.units)
        return is_money or question.asks("count") or len(question.numbers) > 1


def _match_limit(said: Quantity, gold: Quantity, as_value: Match) -> Match:
    """The key is a limit, such as `< .001`."""
    if as_value.right:
        return (
            as_value
            if said.modifier == gold.modifier
            else Match(said.modifier not in ("less", "more"), False)
        )
    is_within = said.value < gold.value if gold.modifier == "less" else said.value > gold.value
    return LIKELY_RIGHT if is_within and said.modifier in (None, gold.modifier) else WRONG
