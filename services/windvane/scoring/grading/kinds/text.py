"""A name or a short phrase, in any of its accepted forms."""

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.names import Name, names_for
from windvane.scoring.grading.reading import ASIDE, DENIED, HEDGED, NEGATED, NOT_ASSERTED, Reading
from windvane.scoring.grading.resemblance import likenesses
from windvane.scoring.grading.rivals import Place, rival_of

_PLAIN_REPLY = 60  # In words. A longer one may name the answer in passing.
_PLAIN_MISS = 4  # In words that the question did not have.


class TextKey:
    def __init__(self, accepted: list[str], asking: Asking) -> None:
        self.names = names_for(accepted, asking)
        self._signs = [text.strip() for text in accepted if not any(map(str.isalnum, text))]

    def grade(self, reading: Reading) -> Finding:
        if self._signs:
            return self._grade_sign(reading)
        found = {place: name for name in self.names for place in name.places_in(reading)}
        places = [place for place in sorted(found) if not reading.stance[place[0]] & NOT_ASSERTED]
        places = _beyond_echo(places, reading)
        if places:
            return self._grade_named(places, found[places[0]], reading)
        if found:
            place = min(found)
            sure = "refusal" in reading.cues or (bool(reading.stance[place[0]] & DENIED) and reading.size < 15)
            return Finding(False, sure, reading.span(*place), own_words(reading).value)
        return self._grade_unnamed(reading)

    def _grade_named(self, places: list[Place], name: Name, reading: Reading) -> Finding:
        start, end = places[0]
        rival = rival_of(places, reading, is_proper=name.is_proper)
        if rival and rival.wins:
            value = " ".join(reading.words[slice(*rival.place)])
            return Finding(False, False, reading.span(*rival.place), value)
        is_plain = not reading.stance[start] & (NEGATED | HEDGED | ASIDE) and reading.size <= _PLAIN_REPLY
        is_given = reading.asking.terms.issuperset(name.terms.terms) if not reading.is_news(start) else False
        sure = is_plain and not rival and "refusal" not in reading.cues and not _is_in_longer_name(name, start, end, reading)
        return Finding(True, sure and not (is_given and reading.size > end - start + 2), reading.span(start, end))

    def _grade_unnamed(self, reading: Reading) -> Finding:
        alike = likenesses(self.names, reading)
        best = max(alike, key=lambda likeness: likeness.probability, default=None)
        if best and best.probability >= 0.5:
            rival = rival_of([best.place], reading, is_proper=self.names[0].is_proper)
            if not (rival and rival.wins):
                return Finding(True, False, reading.span(*best.place))
        finding = own_words(reading)
        if finding.value is None:
            return finding._replace(sure="refusal" in reading.cues or not reading.size)
        # Things and ideas have many names. A person, a place or a number seldom has one that the key lacks.
        is_definite = all(name.is_proper or name.has_numbers for name in self.names)
        is_plain = sum(map(reading.is_news, range(min(reading.size, 200)))) <= _PLAIN_MISS
        return finding._replace(sure=is_definite and is_plain and not alike)

    def _grade_sign(self, reading: Reading) -> Finding:
        """The key is a symbol, such as `&`, which is no word."""
        is_alone = reading.text.strip() in self._signs
        if is_alone or any(sign in reading.text for sign in self._signs):
            return Finding(True, is_alone)
        return self._grade_unnamed(reading)


def own_words(reading: Reading) -> Finding:
    """A wrong answer: what the reply first says beyond the question's words."""
    cue_words = {at for role in ("refusal", "answer", "final", "hedge", "negation") for cue in reading.cues.get(role, ()) for at in range(*cue)}
    news: list[tuple[str, Place]] = []
    for term, place in zip(reading.terms.terms, reading.terms.places, strict=True):
        start = place[0]
        if news and reading.sentence[start] != reading.sentence[news[0][1][0]]:
            break
        is_said = not reading.stance[start] & NOT_ASSERTED and start not in cue_words
        if is_said and reading.is_news(start) and not reading.is_a("second_thoughts", start):
            news.append((term, place))
    if "refusal" in reading.cues:  # Only a name or a number makes an apology an answer.
        news = [(term, place) for term, place in news if term[0] == "#" or (reading.written[place[0]].istitle() and not reading.opens_clause(place[0]))]
    if not news:
        return Finding(False, False)
    span = reading.span(news[0][1][0], news[-1][1][1])
    return Finding(False, False, span, " ".join(sorted({term for term, _ in news})))


def _beyond_echo(places: list[Place], reading: Reading) -> list[Place]:
    """In `Of Mars and Venus, Mars is smaller`, only the second Mars says anything."""
    if not places or reading.is_news(places[0][0]):
        return places
    given = reading.asking.prose
    offers_choice = any(given.is_a("or", at) for at in range(given.size))
    return [place for place in places if not (offers_choice and _is_passed_over(place, reading))]


def _is_passed_over(place: Place, reading: Reading) -> bool:
    start, end = place
    before = start - 1 - (reading.word(start - 1) in reading.vocabulary.articles)
    is_paired = reading.is_a("and", before) or reading.is_a("and", end)
    return is_paired or reading.is_a("than", before)


def _is_in_longer_name(name: Name, start: int, end: int, reading: Reading) -> bool:
    """Kansas City may or may not be meant for Kansas, and `Germany` for `German`."""
    if end - start > 1 or not name.is_proper:
        return False
    is_inflected = reading.words[start].removesuffix("'s") != name.prose.words[name.terms.places[0][0]] if name.terms.places else True
    return is_inflected or (reading.runs_on(end) and reading.written[end].istitle() and reading.is_news(end))
