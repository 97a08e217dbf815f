"""Several things that are all needed, each beside its own name."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from windvane.language.quantities import Quantity, find_quantities
from windvane.language.tokenized_text import Span
from windvane.scoring.grading.answer_key import AnswerKey, RuleGrade
from windvane.scoring.grading.final_answer import corrections
from windvane.scoring.grading.kinds.number import NumberKey
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import NOT_ASSERTED, ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase, key_phrases

_MOST_LABELS = 200
_FURTHEST = 8  # Words between a name and its number.
_RELATIONS = ("=", ":", "<", ">", "≈")


class Label(NamedTuple):
    """Where a value's name stands."""

    start: int
    end: int
    owner: int  # The position of the value in the key.


class NamedValuesKey:
    def __init__(self, names: Sequence[str], keys: Sequence[AnswerKey], question: ParsedQuestion) -> None:
        self._names = [key_phrases(name, question) for name in names]
        self._numbers = {at: key for at, key in enumerate(keys) if isinstance(key, NumberKey)}
        self._others = {at: key for at, key in enumerate(keys) if at not in self._numbers}
        # A name is also known by any word that no other name has: `range` for `age range`.
        terms = [forms[0].terms.terms for forms in self._names]
        self._own_terms = [set(own).difference(*(each for each in terms if each is not own)) for own in terms]
        df = KeyPhrase("df", question).terms.terms
        self._df = next((at for at in self._numbers if terms[at][-1:] == df), None)

    def grade(self, reply: ParsedReply) -> RuleGrade:
        labels = self._labels(reply)
        by_owner = {owner: self._grade_words(owner, labels, reply) for owner in self._others}
        taken = [grade.span for grade in by_owner.values() if grade.correct and grade.span]
        by_owner |= self._grade_numbers(labels, _free_numbers(reply, labels, taken), reply)
        grades = [by_owner[owner] for owner in sorted(by_owner)]
        wrong = [grade for grade in grades if not grade.correct]
        spans = [grade.span for grade in wrong or grades if grade.span]
        span = (min(spans)[0], max(spans)[1]) if spans else None
        if not wrong:
            return RuleGrade(True, all(grade.sure for grade in grades), span)
        value = ";".join("" if grade.correct else grade.value or "?" for grade in grades)
        is_answered = any(grade.correct or grade.value for grade in grades)
        return RuleGrade(False, any(grade.sure for grade in wrong), span, value if is_answered else None)

    def _labels(self, reply: ParsedReply) -> list[Label]:
        found = []
        for owner, forms in enumerate(self._names):
            spans = [span for name in forms for span in name.find_in(reply)]
            spans = spans or [span for term in self._own_terms[owner] for span in reply.terms.find(term)]
            found += [Label(start, end, owner) for start, end in spans]
        labels: list[Label] = []
        for label in sorted(found, key=lambda label: (label.start, -label.end)):
            if not labels or label.start >= labels[-1].end:
                labels.append(label)
        return labels[-_MOST_LABELS:]

    def _grade_words(self, owner: int, labels: list[Label], reply: ParsedReply) -> RuleGrade:
        """A value that is no number can only be mistaken for another such value."""
        key = self._others[owner]
        anywhere = key.grade(reply.part(0, reply.size))
        if not anywhere.correct or len(self._others) == 1:
            return anywhere
        labels = [label for label in labels if label.owner in self._others]
        own = [at for at, label in enumerate(labels) if label.owner == owner]
        if not own or len(own) == len(labels) or _are_in_a_row(labels, reply):
            return anywhere._replace(sure=False)
        grades = (key.grade(_beside(at, labels, reply)) for at in own[-3:])
        misplaced = RuleGrade(False, False, anywhere.span, "misplaced")
        return next((grade for grade in grades if grade.correct), misplaced)

    def _grade_numbers(
        self, labels: list[Label], numbers: list[Quantity], reply: ParsedReply
    ) -> dict[int, RuleGrade]:
        bracketed = [quantity for quantity in numbers if is_degrees_of_freedom(quantity, reply)]
        numbers = [quantity for quantity in numbers if not is_degrees_of_freedom(quantity, reply)]
        pairs = pair([label for label in labels if label.owner in self._numbers], numbers, reply)
        if self._df is not None and bracketed:
            pairs.setdefault(self._df, bracketed)
        grades = {owner: _grade_named(self._numbers[owner], said, reply) for owner, said in pairs.items()}
        # Numbers without their names count in the order of the key, and never surely.
        claimed = {quantity.start for said in pairs.values() for quantity in said}
        loose = [quantity for quantity in numbers if quantity.start not in claimed]
        rest = iter(loose)
        for owner, key in self._numbers.items():
            if owner in pairs:
                continue
            found = next((mention for quantity in rest if (mention := key.mention(quantity, 0)).right), None)
            if found:
                grades[owner] = RuleGrade(True, False, reply.char_span(found.start, found.end))
            else:
                mentions = [key.mention(quantity, 0) for quantity in find_quantities(reply)]
                is_absent = all(mention.sure and not mention.right for mention in mentions)
                grades[owner] = RuleGrade(
                    False, is_absent, None, ",".join(str(each.value) for each in loose) or None
                )
        return grades


def _grade_named(key: NumberKey, said: list[Quantity], reply: ParsedReply) -> RuleGrade:
    mentions = [key.mention(quantity, 0) for quantity in said]
    chosen = mentions[-1] if corrections(reply) else max(mentions, key=lambda mention: mention.right)
    is_guess = reply.is_a("or", chosen.end) and reply.word(chosen.end + 1)[-1:].isdecimal()
    sure = chosen.sure and not is_guess and all(mention.right == chosen.right for mention in mentions)
    sure = sure and (len(mentions) > 1 or not corrections(reply))
    return RuleGrade(
        chosen.right and not is_guess, sure, reply.char_span(chosen.start, chosen.end), chosen.value
    )


def _free_numbers(reply: ParsedReply, labels: list[Label], taken: list[Span]) -> list[Quantity]:
    """Those that could be a value: not in a name, a page's number, a denial, or a value in words."""
    in_names = {at for label in labels for at in range(label.start, label.end)}
    return [
        quantity
        for quantity in find_quantities(reply)
        if quantity.start not in in_names
        and quantity.modifier != "locator"
        and not reply.stance[quantity.start] & NOT_ASSERTED
        and not (quantity.spelt and reply.gaps[quantity.end] == "-")  # two-factor
        and not any(start <= reply.char_span(quantity.start, quantity.end)[0] < end for start, end in taken)
    ]


def _are_in_a_row(labels: list[Label], reply: ParsedReply) -> bool:
    """`Time and channel: ...`, or a table's header."""
    for first, second in pairwise(labels):
        is_joined = second.start == first.end + reply.is_a("and", first.end)
        if is_joined and first.owner != second.owner and not reply.starts_line(second.start):
            return True
    return False


def _beside(position: int, labels: list[Label], reply: ParsedReply) -> ParsedReply:
    """What follows a name, up to the next. Or what leads up to it: `Lima is the capital`."""
    label = labels[position]
    clause = reply.clause_around(label.start)
    start = max([clause.start, *(at + 1 for at in range(clause.start, label.start) if reply.is_a("and", at))])
    if start == label.start and start and "(" in reply.gaps[start]:
        start = reply.clause_around(start - 1).start
    start = max(start, labels[position - 1].end if position else 0)
    is_followed = reply.is_a("copula", label.end) or reply.punctuation(label.end)[:1] in (":", "=", "|")
    if not is_followed and any(map(reply.is_novel_word, range(start, label.start))):
        return reply.part(start, label.start)
    return reply.part(label.end, labels[position + 1].start if position + 1 < len(labels) else reply.size)


def pair(
    labels: Sequence[Label], numbers: Sequence[Quantity], reply: ParsedReply
) -> dict[int, list[Quantity]]:
    """For each owner, the numbers that stand with its name."""
    starts = [quantity.start for quantity in numbers]
    rows = _rows(labels, starts, reply)
    pairs: dict[int, list[Quantity]] = {}
    used = -1
    for row, limit in zip(rows, [*(row[0].start for row in rows[1:]), reply.size], strict=False):
        at = bisect_left(starts, row[-1].end)
        if len(row) == 1 and at - 1 > used and _trails(row[0], numbers[at - 1], reply):
            found, used = [numbers[at - 1]], at - 1
        else:
            found = [quantity for quantity in numbers[at : at + len(row) + 1] if quantity.start < limit]
            found = [quantity for quantity in found if not _has_other_name(quantity, row[-1], reply)]
            if not found or found[0].start - row[-1].end > _FURTHEST:
                continue
            used = at + len(row) - 1
        for label, quantity in zip(row[-len(found) :], found, strict=False):
            pairs.setdefault(label.owner, []).append(quantity)
    return pairs


def is_degrees_of_freedom(quantity: Quantity, reply: ParsedReply) -> bool:
    """The 24 of `χ²(24) = 85.3`, and of `χ²(24, N = 300) = 85.3`."""
    start, end = quantity.start, quantity.end
    if (
        not start
        or reply.punctuation(start) != "("
        or quantity.step != 1
        or reply.words[start - 1][-1:] == "%"
    ):
        return False
    return reply.punctuation(end)[:2] in (")=", "):") or reply.word(end) == "n" or reply.is_a("copula", end)


def _rows(labels: Sequence[Label], number_starts: list[int], reply: ParsedReply) -> list[list[Label]]:
    """Names that stand together, ahead of their numbers: `CFI and TLI`, `CFI/TLI`, or a table's header."""
    rows: list[list[Label]] = []
    for label in labels:
        last = rows[-1][-1] if rows else None
        is_next = last and bisect_left(number_starts, last.start) == bisect_left(number_starts, label.start)
        if last and is_next and label.start - last.end <= 3 and _are_listed(last, label, reply):
            rows[-1].append(label)
        else:
            rows.append([label])
    return rows


def _are_listed(first: Label, second: Label, reply: ParsedReply) -> bool:
    """But not `χ² (df = 24)`."""
    is_joined = reply.punctuation(second.start) in ("/", ",") or reply.is_a("and", first.end)
    return first.owner != second.owner and (is_joined or not reply.punctuation(second.end).startswith("="))


def _has_other_name(quantity: Quantity, label: Label, reply: ParsedReply) -> bool:
    """The 300 of `N = 300`, where another name was looked for."""
    before = quantity.start - 1
    return (
        before >= label.end and reply.punctuation(quantity.start) == "=" and reply.written[before].isupper()
    )


def _trails(label: Label, number: Quantity, reply: ParsedReply) -> bool:
    """`24 df`, `.95 (CFI)` and `.95 for the CFI` put the name after its number."""
    if reply.punctuation(label.end).startswith(_RELATIONS) or reply.is_a("copula", label.end):
        return False
    between = range(number.end, label.start)
    if reply.is_a("of", label.end) or len(between) > 3 or reply.has("and", between):
        return False
    is_plain = all(reply.words[at] in reply.vocabulary.stop_words for at in between)
    return is_plain and reply.punctuation(number.end) in ("", "(") and not reply.starts_line(number.end)
