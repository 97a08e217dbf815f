"""Several things that are all needed, each beside its own name."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.commitment import corrections, decide
from windvane.scoring.grading.finding import Finding, Key
from windvane.scoring.grading.kinds.number import NumberKey
from windvane.scoring.grading.names import Name, names_for
from windvane.scoring.grading.quantities import Quantity, quantities_in
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading

_FURTHEST = 8  # Words between a name and its number.
_MOST_MENTIONS = 200


class _Label(NamedTuple):
    start: int
    end: int
    owner: int  # The position of its value in the key.


class NamedValuesKey:
    def __init__(self, names: Sequence[str], keys: Sequence[Key], asking: Asking) -> None:
        self._keys = keys
        self._names = [names_for([name], asking) for name in names]
        self._numeric = {at for at, key in enumerate(keys) if isinstance(key, NumberKey)}
        # A name is also known by any word that no other name has: `range` for `age range`.
        terms = [set(forms[0].terms.terms) for forms in self._names]
        self._own_terms = [
            own.difference(*(other for other in terms if other is not own)) for own in terms
        ]
        degrees_of_freedom = Name("df", asking).terms.terms
        self._df = next((at for at, forms in enumerate(self._names) if forms[0].terms.terms[-1:] == degrees_of_freedom), None)

    def grade(self, reading: Reading) -> Finding:
        labels = self._labels(reading)
        findings = {at: self._grade_words(at, labels, reading) for at in range(len(self._keys)) if at not in self._numeric}
        taken = [finding.span for finding in findings.values() if finding.correct and finding.span]
        findings |= self._grade_numbers(labels, reading, taken)
        ordered = [findings[at] for at in range(len(self._keys))]
        wrong = [finding for finding in ordered if not finding.correct]
        spans = [finding.span for finding in wrong or ordered if finding.span]
        span = (min(spans)[0], max(spans)[1]) if spans else None
        if not wrong:
            return Finding(True, all(finding.sure for finding in ordered), span)
        values = ["" if finding.correct else finding.value or "?" for finding in ordered]
        is_answered = any(finding.correct or finding.value for finding in ordered)
        return Finding(False, any(finding.sure for finding in wrong), span, ";".join(values) if is_answered else None)

    def _labels(self, reading: Reading) -> list[_Label]:
        found = []
        for owner, forms in enumerate(self._names):
            places = [place for name in forms for place in name.places_in(reading)]
            places = places or [place for term in self._own_terms[owner] for place in reading.terms.find(term)]
            found += [_Label(start, end, owner) for start, end in places]
        labels: list[_Label] = []
        for label in sorted(found, key=lambda label: (label.start, -label.end)):
            if not labels or label.start >= labels[-1].end:
                labels.append(label)
        return labels[-_MOST_MENTIONS:]

    def _grade_words(self, owner: int, labels: list[_Label], reading: Reading) -> Finding:
        """A value in words must stand after its name or in its clause, and not after another's name."""
        key = self._keys[owner]
        anywhere = key.grade(reading.part(0, reading.size))
        others = [label for label in labels if label.owner != owner and label.owner not in self._numeric]
        if not anywhere.correct or not anywhere.span or not others:
            return anywhere._replace(sure=anywhere.sure and len(self._keys) - len(self._numeric) == 1)
        for label in [label for label in labels if label.owner == owner][-3:]:
            clause = _statement_around(label, reading)
            stop = next((other.start for other in others if other.start > label.start), reading.size)
            start = max([clause.start, *(other.end for other in others if other.end <= label.start)])
            is_after = not reading.opens_clause(label.end) or ":" in reading.gaps[label.end] or "|" in reading.gaps[label.end] or "\n" in reading.gaps[label.end]
            leads = start == clause.start and any(reading.is_news(at) for at in range(start, label.start))
            finding = key.grade(reading.part(start, label.start) if leads or not is_after and reading.sign(label.end) != "=" else reading.part(label.end, stop))
            if finding.correct:
                return finding
        is_named = any(label.owner == owner for label in labels)
        in_row = any(second.start - first.end <= 1 and reading.runs_on(first.end) for first, second in zip(labels, labels[1:], strict=False))
        return Finding(not is_named or in_row, False, anywhere.span, "misplaced")

    def _grade_numbers(self, labels: list[_Label], reading: Reading, taken: list[tuple[int, int]]) -> dict[int, Finding]:
        named = {at for label in labels for at in range(label.start, label.end)}
        numbers = [
            quantity
            for quantity in quantities_in(reading)
            if quantity.start not in named and quantity.lead != "locator" and not reading.stance[quantity.start] & NOT_ASSERTED
            and not any(start <= reading.span(quantity.start, quantity.end)[0] < end for start, end in taken)
            and not (quantity.spelt and reading.gaps[quantity.end] == "-")  # two-factor
        ]
        bracketed = _degrees_of_freedom(numbers, reading)
        numbers = [quantity for quantity in numbers if quantity.start not in bracketed]
        pairs = _pair([label for label in labels if label.owner in self._numeric], numbers, reading)
        if self._df in self._numeric and self._df not in pairs and bracketed:
            pairs[self._df] = list(bracketed.values())
        findings = {owner: self._grade_paired(owner, said, reading) for owner, said in pairs.items()}
        claimed = {quantity.start for said in pairs.values() for quantity in said}
        loose = [quantity for quantity in numbers if quantity.start not in claimed]
        return findings | self._grade_unnamed(sorted(self._numeric - pairs.keys()), loose, reading)

    def _grade_paired(self, owner: int, said: list[Quantity], reading: Reading) -> Finding:
        key = self._keys[owner]
        assert isinstance(key, NumberKey)
        mentions = [key.mention(quantity, 0) for quantity in said]
        chosen = mentions[-1] if corrections(reading) else next((each for each in mentions if each.right), mentions[0])
        is_guess = reading.is_a("or", chosen.end) and reading.word(chosen.end + 1)[-1:].isdecimal()
        sure = chosen.sure and not is_guess and all(each.right == chosen.right for each in mentions)
        return Finding(chosen.right and not is_guess, sure, reading.span(chosen.start, chosen.end), chosen.value)

    def _grade_unnamed(self, owners: list[int], loose: list[Quantity], reading: Reading) -> dict[int, Finding]:
        """Numbers without their names count in the order of the key, and never surely."""
        findings = {}
        rest = iter(loose)
        for owner in owners:
            key = self._keys[owner]
            assert isinstance(key, NumberKey)
            mention = next((each for quantity in rest if (each := key.mention(quantity, 0)).right), None)
            if mention:
                findings[owner] = decide([mention], reading)._replace(sure=False)
            else:
                others = [key.mention(quantity, 0) for quantity in quantities_in(reading)]
                value = ",".join(key.mention(quantity, 0).value for quantity in loose) or None
                findings[owner] = Finding(False, all(each.sure and not each.right for each in others), None, value)
        return findings


def _statement_around(label: _Label, reading: Reading) -> range:
    clause = reading.clause_around(label.start)
    start = next((at + 1 for at in reversed(range(clause.start, label.start)) if reading.is_a("and", at)), clause.start)
    if start == label.start and "(" in reading.gaps[start] and start:
        start = reading.clause_around(start - 1).start
    return range(start, clause.stop)


def _degrees_of_freedom(numbers: list[Quantity], reading: Reading) -> dict[int, Quantity]:
    """The 24 of `χ²(24) = 85.3`, and of `χ²(24, N = 300) = 85.3`."""
    return {
        quantity.start: quantity
        for quantity in numbers
        if quantity.start and reading.sign(quantity.start) == "(" and not reading.words[quantity.start - 1][0].isdecimal()
        and quantity.step == 1
        and (reading.sign(quantity.end)[:2] in (")=", "):") or reading.word(quantity.end) == "n" or reading.is_a("copula", quantity.end))
    }


def _pair(labels: list[_Label], numbers: list[Quantity], reading: Reading) -> dict[int, list[Quantity]]:
    """The numbers that stand with each name: after it, ahead of it, or in the order of a row of names."""
    starts = [quantity.start for quantity in numbers]
    rows: list[list[_Label]] = []
    for label in labels:
        same_gap = rows and bisect_left(starts, rows[-1][-1].start) == bisect_left(starts, label.start)
        if same_gap and label.start - rows[-1][-1].end <= 3 and _is_row(rows[-1][-1], label, reading):
            rows[-1].append(label)
        else:
            rows.append([label])
    pairs: dict[int, list[Quantity]] = {}
    used = -1
    for row, following in zip(rows, [*rows[1:], None], strict=False):
        at = bisect_left(starts, row[-1].end)
        if len(row) == 1 and at - 1 > used and _trails(row[0], numbers[at - 1], reading):
            found, used = [numbers[at - 1]], at - 1
        else:
            limit = following[0].start if following else reading.size
            found = [quantity for quantity in numbers[at : at + len(row) + 3] if quantity.start < limit]
            found = [quantity for quantity in found if reading.word(quantity.start - 1) != "n" or quantity.start == row[-1].end]
            if not found or found[0].start - row[-1].end > _FURTHEST:
                continue
            used = at + len(row) - 1
        for label, quantity in zip(row[-len(found) :], found, strict=False):
            pairs.setdefault(label.owner, []).append(quantity)
    return pairs


def _is_row(first: _Label, second: _Label, reading: Reading) -> bool:
    """`CFI and TLI`, `CFI/TLI` or a table's header, but not `χ² (df = 24)`."""
    return first.owner != second.owner and reading.sign(second.end)[:1] != "=" or "/" in reading.gaps[second.start] or reading.is_a("and", first.end) or reading.sign(second.start) == ","


def _trails(label: _Label, number: Quantity, reading: Reading) -> bool:
    """`24 df`, `.95 (CFI)` and `.95 for the CFI` put the name after its number."""
    sign = reading.sign(label.end)
    if sign[:1] in ("=", ":", "<", ">", "≈") or reading.is_a("copula", label.end) or reading.is_a("of", label.end):
        return False
    between = range(number.end, label.start)
    is_joined = all(reading.words[at] in reading.vocabulary.stop_words and not reading.is_a("and", at) for at in between)
    return len(between) <= 3 and is_joined and reading.sign(number.end) in ("", "(") and not reading.opens_line(number.end)
