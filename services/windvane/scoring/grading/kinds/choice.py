"""One of several options, named by its letter or by its words."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.commitment import Mention, announcements, decide
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.prose import Prose
from windvane.scoring.grading.reading import BOLD, BOXED, DENIED, ENDORSED, Reading
from windvane.scoring.grading.terms import Terms
from windvane.scoring.grading.typography import plain
from windvane.scoring.grading.words import words_of

_OPTION_MARK = re.compile(r"(?<!\S)\(?([A-Za-z])[.):]\s")


def options_in(question: str) -> list[str]:
    """The options that a question spells out itself, as `A) ... B) ...`."""
    marks: list[re.Match[str]] = []
    for mark in _OPTION_MARK.finditer(question):
        if len(marks) < len(ascii_lowercase) and mark[1].lower() == ascii_lowercase[len(marks)]:
            marks.append(mark)
    ends = [mark.start() for mark in marks[1:]] + [len(question)]
    options = [question[mark.end() : end].strip().partition("\n")[0] for mark, end in zip(marks, ends, strict=False)]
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
        self._letters = frozenset(ascii_lowercase[: len(options) or 8]) | self._accepted
        prose = [Prose(plain(option), asking.vocabulary) for option in options]
        self._options = dict(zip(ascii_lowercase, map(Terms, prose), strict=False))

    def grade(self, reading: Reading) -> Finding:
        spelt = self._spelt_out(reading)
        covered = {at for mention in spelt if mention.end - mention.start > 1 for at in range(mention.start, mention.end)}
        cued = set(announcements(reading))
        letters = [
            Mention(at, at + 1, word, word in self._accepted, weight=weight)
            for at, word in enumerate(reading.words)
            if word in self._letters and at not in covered and (weight := _letter_weight(reading, at, cued)) is not None
        ]
        mentions = _joined(sorted([*letters, *spelt], key=lambda mention: mention.start), reading)
        finding = decide(_without_listing(mentions, reading), reading)
        if finding.value is None and "refusal" not in reading.cues:
            return self._by_own_words(reading) or finding._replace(sure=False)
        return finding

    def _spelt_out(self, reading: Reading) -> list[Mention]:
        """Where one option's words hold another's, the longer is meant."""
        found = [
            Mention(start, end, letter, letter in self._accepted, weight=-0.5)
            for letter, option in self._options.items()
            for start, end in reading.terms.find(option.joined) or _as_written(option.prose, reading)
        ]
        kept: list[Mention] = []
        for mention in sorted(found, key=lambda mention: (mention.start, -mention.end)):
            if not kept or mention.start >= kept[-1].end:
                kept.append(mention)
            elif (mention.start, mention.end) == (kept[-1].start, kept[-1].end):
                kept[-1].sure = False  # Two options differ only in their small words.
                written = reading.words[max(mention.start - 3, 0) : mention.end + 3]
                if " ".join(self._options[mention.value].prose.words) in " ".join(written):
                    kept[-1] = mention
        return kept

    def _by_own_words(self, reading: Reading) -> Finding | None:
        """The one option whose telling words the reply uses, such as a surname."""
        terms = reading.terms
        said = {term: place for term, place in zip(terms.terms, terms.places, strict=True) if not reading.stance[place[0]] & DENIED}
        hits = {}
        for letter, option in self._options.items():
            others = {term for other in self._options.values() if other is not option for term in other.terms}
            own = set(option.terms) - others - reading.asking.terms
            if own and 2 * len(own & said.keys()) >= len(own):
                hits[letter] = min(said[term] for term in own & said.keys())
        if len(hits) != 1:
            return None
        letter, place = hits.popitem()
        return Finding(letter in self._accepted, False, reading.span(*place), letter)


def _as_written(option: Prose, reading: Reading) -> list[tuple[int, int]]:
    """An option of small words only, such as `both`, counts where it is the whole reply."""
    return [(0, reading.size)] if option.size and option.words == reading.words else []


def _letter_weight(reading: Reading, at: int, cued: set[int]) -> float | None:
    """None for a letter that is an article, a pronoun, an initial or part of a name."""
    before, after = reading.gaps[at], reading.gaps[at + 1]
    word, is_capital = reading.words[at], reading.written[at].isupper()
    if after in (".", "-", "") and at + 1 < reading.size or (at and before in (".", "-", "")):
        return None  # e.g., B-cell
    if reading.word(at - 1) == "°":
        return None
    is_wrapped = after.lstrip("*").startswith((")", "]")) or reading.is_a("option", at - 1)
    is_stressed = reading.stance[at] & (BOLD | BOXED) and not reading.runs_on(at + 1)
    if is_wrapped or is_stressed:
        return 1
    is_word = word in reading.vocabulary.stop_words and (not is_capital or reading.opens_clause(at) or word == "i")
    goes_on = reading.runs_on(at + 1) and not reading.opens_clause(at + 1)
    if is_word and goes_on and not any(reading.is_a(role, at + 1) for role in ("copula", "or", "and", "seems")):
        return None
    follows_noun = reading.runs_on(at) and reading.words[at - 1] not in reading.vocabulary.light_words
    if follows_noun and at not in cued:
        return -2.5 if is_capital else None  # vitamin C
    return 0.5 if is_capital or not goes_on else -1


def _joined(mentions: list[Mention], reading: Reading) -> list[Mention]:
    """`B) Heart` is one mention. If the words are another option's, the letter counts, but not surely."""
    joined: list[Mention] = []
    for mention in mentions:
        last = joined[-1] if joined else None
        adjoins = last and mention.start - last.end <= 1 and not reading.opens_line(mention.start)
        if last and adjoins and (last.weight == -0.5) != (mention.weight == -0.5):
            between = range(last.end, mention.start)
            if all(reading.words[at] in reading.vocabulary.articles or reading.is_a("option", at) for at in between):
                if last.value == mention.value or reading.sign(last.end)[:1] in (")", "(", ":", "-", "."):
                    letter = mention if last.weight == -0.5 else last
                    for stance in (DENIED, ENDORSED):
                        reading.stance[last.start] |= reading.stance[mention.start] & stance
                    sure = last.value == mention.value
                    joined[-1] = Mention(last.start, mention.end, letter.value, letter.right, sure, 1.5)
                    continue
        joined.append(mention)
    return joined


def _without_listing(mentions: list[Mention], reading: Reading) -> list[Mention]:
    """Lines that go through the options choose none, unless one is singled out or the others are denied."""
    listed = [mention for mention in mentions if reading.opens_line(mention.start) and mention.weight > 0]
    if len({mention.value for mention in listed}) < 3:
        return mentions
    standing = [mention for mention in listed if not _line_says(False, mention, reading)]
    stressed = [mention for mention in standing if reading.stance[mention.start] & (BOLD | ENDORSED)]
    endorsed = [mention for mention in standing if _line_says(True, mention, reading)]
    chosen = next((group for group in (endorsed, stressed, standing) if len(group) == 1), [])
    if len({mention.value for mention in listed}) < len(listed):
        chosen = listed[-1:]  # The choice follows the list, on a line of its own.
    dropped = {mention.start for mention in listed} - {mention.start for mention in chosen}
    return [mention for mention in mentions if mention.start not in dropped]


def _line_says(verdict: bool, mention: Mention, reading: Reading) -> bool:
    if reading.stance[mention.start] & DENIED:
        return not verdict
    for at in range(mention.end, min(mention.end + 30, reading.size)):
        if reading.opens_line(at):
            break
        meanings = reading.vocabulary.yes_or_no.at(reading.words, at)[1]
        if meanings or reading.words[at] in reading.vocabulary.negations:
            return bool(meanings and meanings[0]) == verdict
    return False
