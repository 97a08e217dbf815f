"""Several things that are all needed, each beside its own name."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from windvane.language.quantities import Quantity, find_quantities
from windvane.language.tokenized_text import Span
from windvane.scoring.grading.answer_key import AnswerKey, RuleGrade
from windvane.scoring.grading.kinds.number import NumberKey
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase, key_phrases

_MOST_LABELS = 200
_FURTHEST = 8  # Words between a name and its number.
_RELATIONS = ("=", ":", "<", ">", "≈")

_ByOwner = dict[int, RuleGrade]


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
        terms = [forms[0].terms for forms in self._names]
        self._own_terms = [set(own).difference(*(each for each in terms if each is not own)) for own in terms]
        df = KeyPhrase("df", question).terms
        self._df = next((at for at in self._numbers if terms[at][-1:] == df), None)

    def grade(self, reply: ParsedReply) -> RuleGrade:
        labels = self._labels(reply)
        by_owner = {owner: self._grade_words(owner, labels, reply) for owner in self._others}
        taken = [grade.span for grade in by_owner.values() if grade.correct and grade.span]
        by_owner |= self._grade_numbers(labels, taken, reply)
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
        anywhere = key.grade(reply.excerpt(0, reply.size))
        if not anywhere.correct or len(self._others) == 1:
            return anywhere
        labels = [label for label in labels if label.owner in self._others]
        own = [at for at, label in enumerate(labels) if label.owner == owner]
        are_in_a_row = any(  # `Time and channel: ...`, or a table's header.
            right.start == left.end + reply.is_a("and", left.end) and not reply.starts_line(right.start)
            for left, right in pairwise(labels)
            if left.owner != right.owner
        )
        if not own or len(own) == len(labels) or are_in_a_row:
            return anywhere._replace(sure=False)
        grades = (key.grade(_beside(at, labels, reply)) for at in own[-3:])
        misplaced = RuleGrade(False, False, anywhere.span, "misplaced")
        return next((grade for grade in grades if grade.correct), misplaced)

    def _grade_numbers(self, labels: list[Label], taken: list[Span], reply: ParsedReply) -> _ByOwner:
        numbers = _free_numbers(reply, labels, taken)
        bracketed = [quantity for quantity in numbers if _is_degrees_of_freedom(quantity, reply)]
        numbers = [quantity for quantity in numbers if not _is_degrees_of_freedom(quantity, reply)]
        pairs = _pair([label for label in labels if label.owner in self._numbers], numbers, reply)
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
            found = next((mention for quantity in rest if (mention := key.mention(quantity)).right), None)
            if found:
                grades[owner] = RuleGrade(True, False, reply.char_span(found.start, found.end))
            else:
                mentions = [key.mention(quantity) for quantity in find_quantities(reply)]
                is_absent = all(mention.sure and not mention.right for mention in mentions)
                value = ",".join(str(each.value) for each in loose)
                grades[owner] = RuleGrade(False, is_absent, None, value or None)
        return grades


def _grade_named(key: NumberKey, said: list[Quantity], reply: ParsedReply) -> RuleGrade:
    mentions = [key.mention(quantity) for quantity in said]
    chosen = mentions[-1] if reply.corrections else max(mentions, key=lambda mention: mention.right)
    is_guess = reply.is_a("or", chosen.end) and reply.word(chosen.end + 1)[-1:].isdecimal()
    sure = chosen.sure and not is_guess and all(mention.right == chosen.right for mention in mentions)
    sure = sure and (len(mentions) > 1 or not reply.corrections)
    span = reply.char_span(chosen.start, chosen.end)
    return RuleGrade(chosen.right and not is_guess, sure, span, chosen.value)


def _free_numbers(reply: ParsedReply, labels: list[Label], taken: list[Span]) -> list[Quantity]:
    """Those that could be a value: not in a name, a page's number, a denial, or a value in words."""
    in_names = {at for label in labels for at in range(label.start, label.end)}
    return [
        quantity
        for quantity in find_quantities(reply)
        if quantity.start not in in_names
        and quantity.modifier != "locator"
        and reply.is_asserted(quantity.start)
        and not (quantity.spelt and reply.gaps[quantity.end] == "-")  # two-factor
        and not any(start <= reply.char_span(quantity.start, quantity.end)[0] < end for start, end in taken)
    ]


def _beside(position: int, labels: list[Label], reply: ParsedReply) -> ParsedReply:
    """What follows a name, up to the next. Or what leads up to it: `Lima is the capital`."""
    label = labels[position]
    clause = reply.clause_around(label.start)
    start = max([clause.start, *(at + 1 for at in range(clause.start, label.start) if reply.is_a("and", at))])
    if start == label.start and start and "(" in reply.gaps[start]:
        start = reply.clause_around(start - 1).start
    start = max(start, labels[position - 1].end if position else 0)
    is_followed = reply.is_a("copula", label.end) or reply.punctuation(label.end)[:1] in (":", "=", "|")
    if not is_followed and reply.has_novel_word(range(start, label.start)):
        return reply.excerpt(start, label.start)
    return reply.excerpt(label.end, labels[position + 1].start if position + 1 < len(labels) else reply.size)


def _pair(labels: list[Label], numbers: list[Quantity], reply: ParsedReply) -> dict[int, list[Quantity]]:
    """For each owner, the numbers that stand with its name."""
    starts = [quantity.start for quantity in numbers]
    rows = _rows(labels, starts, reply)
    pairs: dict[int, list[Quantity]] = {}
    used = -1
    for row, limit in zip(rows, [*(row[0].start for row in rows[1:]), reply.size], strict=False):
        at = bisect_left(starts, row[-1].end)
        if len(row) == 1 and at - 1 > used and _follows_its_number(row[0], numbers[at - 1], reply):
            found, used = [numbers[at - 1]], at - 1
        else:
            found = [quantity for quantity in numbers[at : at + len(row) + 1] if quantity.start < limit]
            for each in [each for each in found if each.start > row[-1].end]:
                if reply.punctuation(each.start) == "=" and reply.written[each.start - 1].isupper():
                    found.remove(each)  # The 300 of `N = 300`, where another name was looked for.
            if not found or found[0].start - row[-1].end > _FURTHEST:
                continue
            used = at + len(row) - 1
        for label, quantity in zip(row[-len(found) :], found, strict=False):
            pairs.setdefault(label.owner, []).append(quantity)
    return pairs


def _is_degrees_of_freedom(quantity: Quantity, reply: ParsedReply) -> bool:
    """The 24 of `χ²(24) = 85.3`, and of `χ²(24, N = 300) = 85.3`."""
    start, end = quantity.start, quantity.end
    if reply.word(start - 1) in ("", "%") or reply.punctuation(start) != "(" or quantity.step != 1:
        return False
    return reply.punctuation(end)[:2] in (")=", "):") or reply.word(end) == "n" or reply.is_a("copula", end)


def _rows(labels: Sequence[Label], number_starts: list[int], reply: ParsedReply) -> list[list[Label]]:
    """Names that stand together, ahead of their numbers: `CFI and TLI`, `CFI/TLI`, or a table's header."""
    rows = [[label] for label in labels[:1]]
    for last, label in pairwise(labels):
        is_next = bisect_left(number_starts, last.start) == bisect_left(number_starts, label.start)
        is_joined = reply.punctuation(label.start) in ("/", ",") or reply.is_a("and", last.end)
        is_listed = is_joined or not reply.punctuation(label.end).startswith("=")  # But not `χ² (df = 24)`.
        if is_next and is_listed and label.start - last.end <= 3 and last.owner != label.owner:
            rows[-1].append(label)
        else:
            rows.append([label])
    return rows


def _follows_its_number(label: Label, number: Quantity, reply: ParsedReply) -> bool:
    """`24 df`, `.95 (CFI)` and `.95 for the CFI` put the name after its number."""
    if reply.punctuation(label.end).startswith(_RELATIONS) or reply.is_a("copula", label.end):
        return False
    between = range(number.end, label.start)
    if reply.is_a("of", label.end) or len(between) > 3 or reply.has("and", between):
        return False
    is_plain = all(reply.is_a("stop_word", at) for at in between)
    return is_plain and reply.punctuation(number.end) in ("", "(") and not reply.starts_line(number.end)
