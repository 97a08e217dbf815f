"""Several things that are all needed, each beside its own name."""

from collections.abc import Sequence
from itertools import pairwise

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.candidates.commitment import corrections
from windvane.scoring.grading.candidates.pairing import Label, is_degrees_of_freedom, pair
from windvane.scoring.grading.finding import Finding, Key, Span
from windvane.scoring.grading.kinds.number import NumberKey
from windvane.scoring.grading.naming.names import Name, names_for
from windvane.scoring.grading.parsing.quantities import Quantity, quantities_in
from windvane.scoring.grading.reading import NOT_ASSERTED, Reading

_MOST_LABELS = 200


class NamedValuesKey:
    def __init__(self, names: Sequence[str], keys: Sequence[Key], asking: Asking) -> None:
        self._names = [names_for(name, asking) for name in names]
        self._numbers = {at: key for at, key in enumerate(keys) if isinstance(key, NumberKey)}
        self._others = {at: key for at, key in enumerate(keys) if at not in self._numbers}
        # A name is also known by any word that no other name has: `range` for `age range`.
        terms = [forms[0].terms.terms for forms in self._names]
        self._own_terms = [set(own).difference(*(each for each in terms if each is not own)) for own in terms]
        df = Name("df", asking).terms.terms
        self._df = next((at for at in self._numbers if terms[at][-1:] == df), None)

    def grade(self, reading: Reading) -> Finding:
        labels = self._labels(reading)
        by_owner = {owner: self._grade_words(owner, labels, reading) for owner in self._others}
        taken = [finding.span for finding in by_owner.values() if finding.correct and finding.span]
        by_owner |= self._grade_numbers(labels, _free_numbers(reading, labels, taken), reading)
        findings = [by_owner[owner] for owner in sorted(by_owner)]
        wrong = [finding for finding in findings if not finding.correct]
        spans = [finding.span for finding in wrong or findings if finding.span]
        span = (min(spans)[0], max(spans)[1]) if spans else None
        if not wrong:
            return Finding(True, all(finding.sure for finding in findings), span)
        value = ";".join("" if finding.correct else finding.value or "?" for finding in findings)
        is_answered = any(finding.correct or finding.value for finding in findings)
        return Finding(False, any(finding.sure for finding in wrong), span, value if is_answered else None)

    def _labels(self, reading: Reading) -> list[Label]:
        found = []
        for owner, forms in enumerate(self._names):
            places = [place for name in forms for place in name.places_in(reading)]
            places = places or [
                place for term in self._own_terms[owner] for place in reading.terms.find(term)
            ]
            found += [Label(start, end, owner) for start, end in places]
        labels: list[Label] = []
        for label in sorted(found, key=lambda label: (label.start, -label.end)):
            if not labels or label.start >= labels[-1].end:
                labels.append(label)
        return labels[-_MOST_LABELS:]

    def _grade_words(self, owner: int, labels: list[Label], reading: Reading) -> Finding:
        """A value that is no number can only be mistaken for another such value."""
        key = self._others[owner]
        anywhere = key.grade(reading.part(0, reading.size))
        if not anywhere.correct or len(self._others) == 1:
            return anywhere
        labels = [label for label in labels if label.owner in self._others]
        own = [at for at, label in enumerate(labels) if label.owner == owner]
        if not own or len(own) == len(labels) or _are_in_a_row(labels, reading):
            return anywhere._replace(sure=False)
        findings = (key.grade(_beside(at, labels, reading)) for at in own[-3:])
        misplaced = Finding(False, False, anywhere.span, "misplaced")
        return next((finding for finding in findings if finding.correct), misplaced)

    def _grade_numbers(
        self, labels: list[Label], numbers: list[Quantity], reading: Reading
    ) -> dict[int, Finding]:
        bracketed = [quantity for quantity in numbers if is_degrees_of_freedom(quantity, reading)]
        numbers = [quantity for quantity in numbers if not is_degrees_of_freedom(quantity, reading)]
        pairs = pair([label for label in labels if label.owner in self._numbers], numbers, reading)
        if self._df is not None and bracketed:
            pairs.setdefault(self._df, bracketed)
        findings = {owner: _grade_named(self._numbers[owner], said, reading) for owner, said in pairs.items()}
        # Numbers without their names count in the order of the key, and never surely.
        claimed = {quantity.start for said in pairs.values() for quantity in said}
        loose = [quantity for quantity in numbers if quantity.start not in claimed]
        rest = iter(loose)
        for owner, key in self._numbers.items():
            if owner in pairs:
                continue
            found = next((mention for quantity in rest if (mention := key.mention(quantity, 0)).right), None)
            if found:
                findings[owner] = Finding(True, False, reading.span(found.start, found.end))
            else:
                mentions = [key.mention(quantity, 0) for quantity in quantities_in(reading)]
                is_absent = all(mention.sure and not mention.right for mention in mentions)
                findings[owner] = Finding(
                    False, is_absent, None, ",".join(str(each.value) for each in loose) or None
                )
        return findings


def _grade_named(key: NumberKey, said: list[Quantity], reading: Reading) -> Finding:
    mentions = [key.mention(quantity, 0) for quantity in said]
    chosen = mentions[-1] if corrections(reading) else max(mentions, key=lambda mention: mention.right)
    is_guess = reading.is_a("or", chosen.end) and reading.word(chosen.end + 1)[-1:].isdecimal()
    sure = chosen.sure and not is_guess and all(mention.right == chosen.right for mention in mentions)
    sure = sure and (len(mentions) > 1 or not corrections(reading))
    return Finding(chosen.right and not is_guess, sure, reading.span(chosen.start, chosen.end), chosen.value)


def _free_numbers(reading: Reading, labels: list[Label], taken: list[Span]) -> list[Quantity]:
    """Those that could be a value: not in a name, a page's number, a denial, or a value in words."""
    in_names = {at for label in labels for at in range(label.start, label.end)}
    return [
        quantity
        for quantity in quantities_in(reading)
        if quantity.start not in in_names
        and quantity.lead != "locator"
        and not reading.stance[quantity.start] & NOT_ASSERTED
        and not (quantity.spelt and reading.gaps[quantity.end] == "-")  # two-factor
        and not any(start <= reading.span(quantity.start, quantity.end)[0] < end for start, end in taken)
    ]


def _are_in_a_row(labels: list[Label], reading: Reading) -> bool:
    """`Time and channel: ...`, or a table's header."""
    for first, second in pairwise(labels):
        is_joined = second.start == first.end + reading.is_a("and", first.end)
        if is_joined and first.owner != second.owner and not reading.opens_line(second.start):
            return True
    return False


def _beside(position: int, labels: list[Label], reading: Reading) -> Reading:
    """What follows a name, up to the next. Or what leads up to it: `Lima is the capital`."""
    label = labels[position]
    clause = reading.clause_around(label.start)
    start = max(
        [clause.start, *(at + 1 for at in range(clause.start, label.start) if reading.is_a("and", at))]
    )
    if start == label.start and start and "(" in reading.gaps[start]:
        start = reading.clause_around(start - 1).start
    start = max(start, labels[position - 1].end if position else 0)
    is_followed = reading.is_a("copula", label.end) or reading.sign(label.end)[:1] in (":", "=", "|")
    if not is_followed and any(map(reading.is_news, range(start, label.start))):
        return reading.part(start, label.start)
    return reading.part(label.end, labels[position + 1].start if position + 1 < len(labels) else reading.size)
