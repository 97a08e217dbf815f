"""A name or a short phrase, in any of its accepted forms."""

from functools import cached_property

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.finding import Finding, Key, Span
from windvane.scoring.grading.kinds.date import DateKey, read_date
from windvane.scoring.grading.kinds.number import measure_key
from windvane.scoring.grading.naming.aliases import by_alias, by_wider_place
from windvane.scoring.grading.naming.initials import by_initials
from windvane.scoring.grading.naming.names import Name, names_for
from windvane.scoring.grading.naming.periods import Period, by_period, periods_in
from windvane.scoring.grading.naming.ranges import within_range
from windvane.scoring.grading.naming.resemblance import likenesses
from windvane.scoring.grading.naming.rivals import rival_of
from windvane.scoring.grading.parsing.prose import Place
from windvane.scoring.grading.parsing.terms import is_number
from windvane.scoring.grading.reading import ASIDE, DENIED, HEDGED, NEGATED, NOT_ASSERTED, Reading

_PLAIN_REPLY = 60  # In words. After its first sentence, a longer one may name the answer in passing.
_PLAIN_MISS = 4  # In words that the question did not have.


class TextKey:
    def __init__(self, accepted: list[str], asking: Asking) -> None:
        self._accepted, self._asking = accepted, asking
        self._read: dict[str, list[Name]] = {}

    @cached_property
    def names(self) -> list[Name]:
        return self._names_of(self._accepted)

    def grade(self, reading: Reading) -> Finding:
        """A key may list dozens of aliases. Those that the reply holds letter for letter often settle it."""
        text = reading.text.lower()
        literal = [answer for answer in self._accepted if answer.strip().lower() in text]
        if signs := [answer.strip() for answer in literal if not any(map(str.isalnum, answer))]:
            return Finding(True, text.strip() in signs)  # Such as `&`, which is no word.
        finding = self._grade_by(self._names_of(literal), reading) if literal else None
        if len(literal) < len(self._accepted) and not (finding and finding.correct and finding.sure):
            finding = self._grade_by(self.names, reading)
        return finding or self._grade_unnamed(reading)

    def _names_of(self, answers: list[str]) -> list[Name]:
        for answer in answers:
            if answer not in self._read:
                self._read[answer] = names_for(answer, self._asking)
        return [name for answer in answers for name in self._read[answer]]

    def _grade_by(self, names: list[Name], reading: Reading) -> Finding | None:
        """None where the reply has none of these names."""
        found = {place: name for name in reversed(names) for place in name.places_in(reading)}
        places = [place for place in sorted(found) if not reading.stance[place[0]] & NOT_ASSERTED]
        places = [place for place in places if not _is_passed_over(place, reading)]
        if places:
            return self._grade_named(places, found[places[0]], reading)
        if found:
            place = min(found)
            sure = "refusal" in reading.cues or (
                bool(reading.stance[place[0]] & DENIED) and reading.size < 15
            )
            return Finding(False, sure, reading.span(*place), own_words(reading).value)
        return None

    def _grade_named(self, places: list[Place], name: Name, reading: Reading) -> Finding:
        start, end = places[0]
        rival = rival_of(places, reading, is_proper=name.is_proper)
        if len(places) == 1 and self._is_namesake(name, start, reading):
            return _beaten_by((start - 1, end), reading)
        if len(places) == 1 and self._has_other_surname(name, end, reading):
            return _beaten_by((start, end + 1), reading)
        if rival and rival.wins:
            return _beaten_by(rival.place, reading)
        is_prominent = reading.size <= _PLAIN_REPLY or reading.sentence[start] == 0
        is_plain = not reading.stance[start] & (NEGATED | HEDGED | ASIDE) and is_prominent
        may_be_echo = not any(map(reading.is_news, range(start, end))) and reading.size > end - start + 2
        is_doubtful = (
            rival or may_be_echo or "refusal" in reading.cues or name.may_differ(reading, start, end)
        )
        return Finding(True, is_plain and not is_doubtful, reading.span(start, end))

    def _is_namesake(self, surname: Name, start: int, reading: Reading) -> bool:
        """`Ian Fleming`, where the key accepts `Fleming` as short for `Alexander Fleming`."""
        if not (
            reading.runs_on(start) and reading.written[start - 1].istitle() and reading.is_news(start - 1)
        ):
            return False
        if reading.is_a("titles", start - 1) or not reading.asking.asks("person"):
            return False
        full = [name.prose.words for name in self.names if name.prose.words[1:] == surname.prose.words]
        return bool(full) and all(words[0][0] != reading.words[start - 1][0] for words in full)

    def _has_other_surname(self, first_name: Name, end: int, reading: Reading) -> bool:
        """`Leonardo DiCaprio`, where the key accepts `Leonardo` as short for `Leonardo da Vinci`."""
        if not (reading.runs_on(end) and reading.written[end][0].isupper() and reading.is_news(end)):
            return False
        if first_name.prose.size > 1 or not reading.asking.asks("person"):
            return False
        names = [name.prose.words for name in self.names]
        is_short = any(len(words) > 1 and words[0] == first_name.prose.words[0] for words in names)
        following = {word[:3] for word in reading.words[end : end + 2]}
        return is_short and following.isdisjoint(word[:3] for words in names for word in words)

    def _grade_unnamed(self, reading: Reading) -> Finding:
        alike = likenesses(self.names, reading)
        enough = (each for each in alike if each.is_enough and not _is_passed_over(each.place, reading))
        best = max(enough, key=lambda each: each.is_full_name, default=None)
        if best:
            rival = rival_of([best.place], reading, is_proper=self.names[0].is_proper)
            if not (rival and rival.wins):
                is_plain = not rival and not reading.stance[best.place[0]] and "refusal" not in reading.cues
                return Finding(True, best.is_full_name and is_plain, reading.span(*best.place))
        if (
            place := by_initials(self.names, reading)
            or by_alias(self.names, reading)
            or by_wider_place(self.names, reading)
        ):
            rival = rival_of([place], reading, is_proper=True)
            if not (rival and rival.wins):
                return Finding(True, False, reading.span(*place))
        if span := self._by_value(reading):
            return Finding(True, False, span)
        finding = own_words(reading)
        if finding.value is None:
            return finding._replace(sure="refusal" in reading.cues or not reading.size)
        # Things and ideas have many names. A person, a place or a number seldom has one that the key lacks.
        is_definite = all(name.is_proper or name.has_numbers for name in self.names)
        is_plain = sum(map(reading.is_news, range(min(reading.size, 200)))) <= _PLAIN_MISS
        return finding._replace(
            sure=is_definite and is_plain and not alike and not reading.asking.asks("place")
        )

    def _by_value(self, reading: Reading) -> Span | None:
        """Where the reply has a time, a number or a measure that agrees with the key's."""
        if place := by_period(self._periods, reading) or within_range(self.names, reading):
            return reading.span(*place)
        findings = (key.grade(reading) for key in self._value_keys)
        return next((finding.span for finding in findings if finding.correct), None)

    @cached_property
    def _periods(self) -> list[Period]:
        return [period for name in self.names if name.has_numbers for period in periods_in(name.terms)]

    @cached_property
    def _value_keys(self) -> list[Key]:
        return [key for name in self.names if name.has_numbers and (key := self._value_key(name))]

    def _value_key(self, name: Name) -> Key | None:
        date = read_date(name.prose.text, self._asking.vocabulary, alone=True)
        return DateKey([date]) if date and date.readings[0].month else measure_key(name.prose, self._asking)


def own_words(reading: Reading) -> Finding:
    """A wrong answer: what the reply first says beyond the question's words."""
    is_apology = "refusal" in reading.cues
    said: list[tuple[str, Place]] = []
    for term, (start, end) in zip(reading.terms.terms, reading.terms.places, strict=True):
        if said and reading.sentence[start] != reading.sentence[said[0][1][0]]:
            break
        if reading.stance[start] & NOT_ASSERTED or not reading.is_news(start):
            continue
        # Only a name or a number makes an apology an answer.
        is_name = reading.written[start].istitle() and not reading.opens_clause(start)
        if not is_apology or is_name or is_number(term):
            said.append((term, (start, end)))
    if not said:
        return Finding(False, False)
    span = reading.span(said[0][1][0], said[-1][1][1])
    return Finding(False, False, span, " ".join(sorted({term for term, _ in said})))


def _beaten_by(rival: Place, reading: Reading) -> Finding:
    terms = zip(reading.terms.terms, reading.terms.places, strict=True)
    value = " ".join(sorted({term for term, (start, _) in terms if rival[0] <= start < rival[1]}))
    return Finding(False, False, reading.span(*rival), value or None)


def _is_passed_over(place: Place, reading: Reading) -> bool:
    """`Of Mars and Venus` only repeats the choice, and `larger than Mars` is about something else."""
    start, end = place
    before = start - 1 - (reading.word(start - 1) in reading.vocabulary.articles)
    if reading.is_a("than", before) and "negation" not in reading.cues:
        opposites = reading.vocabulary.opposites.get(reading.vocabulary.stem(reading.word(before - 1)), ())
        return reading.asking.stems.isdisjoint(opposites)
    if f"{reading.word(before - 1)} {reading.word(before)}" in reading.vocabulary.lists["runner_up"]:
        return (reading.word(before - 1), reading.word(before)) not in reading.asking.word_pairs
    if reading.is_a("runner_up", before) and reading.opens_clause(before):
        return reading.asking.asks("winner")
    is_paired = reading.is_a("and", before) or reading.is_a("and", end)
    return is_paired and not reading.is_news(start) and reading.asking.point.has("or")
