"""One of several options, named by its letter or by its words."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.candidates.commitment import decide
from windvane.scoring.grading.candidates.mentions import Mention
from windvane.scoring.grading.candidates.options import options_named
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.parsing.prose import Prose
from windvane.scoring.grading.parsing.terms import Terms
from windvane.scoring.grading.parsing.typography import plain
from windvane.scoring.grading.parsing.words import words_of
from windvane.scoring.grading.reading import BOLD, DENIED, ENDORSED, NOT_ASSERTED, Reading

_USUAL_OPTIONS = 8  # The letters to look for, where the options are not known.
_OPTION_MARK = re.compile(r"(?<!\S)\(?([A-Za-z])[.):]\s")


def options_in(question: str) -> list[str]:
    """The options that a question spells out itself, as `A) ... B) ...`."""
    marks: list[re.Match[str]] = []
    for mark in _OPTION_MARK.finditer(question):
        if len(marks) < len(ascii_lowercase) and mark[1].lower() == ascii_lowercase[len(marks)]:
            marks.append(mark)
    ends = [mark.start() for mark in marks[1:]] + [len(question)]
    options = [
        question[mark.end() : end].strip().partition("\n")[0] for mark, end in zip(marks, ends, strict=False)
    ]
    return options if len(options) > 1 else []


def read_choice(text: str, options: Sequence[str]) -> str | None:
    """The letter that an accepted answer means. It may also give the option's words."""
    words = words_of(text)
    letters = list(ascii_lowercase[: len(options) or None])
    if len(words) == 1 and words[0] in letters:
        return words[0]
    spelt = [words_of(option) for option in options]
    if words in spelt:
        return letters[spelt.index(words)]
    return words[0] if words and words[0] in letters and words[1:] in spelt else None


class ChoiceKey:
    def __init__(self, accepted: Sequence[str], options: Sequence[str], asking: Asking) -> None:
        self._accepted = frozenset(accepted)
        self._letters = frozenset(ascii_lowercase[: len(options) or _USUAL_OPTIONS]) | self._accepted
        terms = (Terms(Prose(plain(option), asking.vocabulary)) for option in options)
        self._options = dict(zip(ascii_lowercase, terms, strict=False))

    def grade(self, reading: Reading) -> Finding:
        mentions = [
            Mention(start, end, letter, letter in self._accepted, sure, weight)
            for start, end, letter, weight, sure in options_named(reading, self._letters, self._options)
        ]
        finding = decide(_without_listing(mentions, reading), reading)
        if finding.value is not None or "refusal" in reading.cues:
            return finding
        return self._by_telling_words(reading) or finding._replace(sure=False)

    def _by_telling_words(self, reading: Reading) -> Finding | None:
        """The one option whose own words the reply uses, such as a surname."""
        placed = zip(reading.terms.terms, reading.terms.places, strict=True)
        said = {term: place for term, place in placed if not reading.stance[place[0]] & NOT_ASSERTED}
        hits = {}
        for letter, option in self._options.items():
            others = (other.terms for other in self._options.values() if other is not option)
            own = set(option.terms).difference(reading.asking.terms, *others)
            if own and 2 * len(own & said.keys()) >= len(own):
                hits[letter] = min(said[term] for term in own & said.keys())
        if len(hits) != 1:
            return None
        letter, place = hits.popitem()
        return Finding(letter in self._accepted, False, reading.span(*place), letter)


def _without_listing(mentions: list[Mention], reading: Reading) -> list[Mention]:
    """Lines that go through the options choose none, unless one is singled out or the others are denied."""
    listed = [mention for mention in mentions if reading.opens_line(mention.start) and mention.weight > 0]
    letters = {mention.value for mention in listed}
    if len(letters) < 3:
        return mentions
    standing = [mention for mention in listed if _verdict_on(mention, reading) is not False]
    stressed = [mention for mention in standing if reading.stance[mention.start] & (BOLD | ENDORSED)]
    endorsed = [mention for mention in standing if _verdict_on(mention, reading)]
    chosen = next((group for group in (endorsed, stressed, standing) if len(group) == 1), [])
    if len(letters) < len(listed):
        chosen = listed[-1:]  # The choice follows the list, on a line of its own.
    dropped = {mention.start for mention in listed} - {mention.start for mention in chosen}
    return [mention for mention in mentions if mention.start not in dropped]


def _verdict_on(mention: Mention, reading: Reading) -> bool | None:
    """The first yes or no on the rest of its line."""
    if reading.stance[mention.start] & DENIED:
        return False
    for at in range(mention.end, min(mention.end + 30, reading.size)):
        if reading.opens_line(at):
            break
        meanings = reading.vocabulary.yes_or_no.at(reading.words, at)[1]
        if meanings or reading.words[at] in reading.vocabulary.negations:
            return bool(meanings and meanings[0])
    return None
