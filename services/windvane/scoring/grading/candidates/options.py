"""Where a reply names an option of a choice: by its letter, by its words, or by both."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from windvane.scoring.grading.candidates.commitment import announcements
from windvane.scoring.grading.parsing.terms import Terms
from windvane.scoring.grading.reading import BOLD, BOXED, DENIED, ENDORSED, Reading

BY_WORDS, BY_BOTH = -0.5, 1.5  # Weights. Those of a letter alone depend on how it is written.


class Naming(NamedTuple):
    start: int
    end: int
    letter: str
    weight: float
    sure: bool = True


def options_named(reading: Reading, letters: Collection[str], options: Mapping[str, Terms]) -> list[Naming]:
    spelt = _by_words(reading, options)
    covered = {at for each in spelt if each.end - each.start > 1 for at in range(each.start, each.end)}
    cued = set(announcements(reading))
    lettered = [
        Naming(at, at + 1, word, weight)
        for at, word in enumerate(reading.words)
        if word in letters and at not in covered and (weight := _letter_weight(reading, at, cued)) is not None
    ]
    namings: list[Naming] = []
    for naming in sorted([*lettered, *spelt]):
        joined = _joined(namings[-1], naming, reading) if namings else None
        namings[len(namings) - bool(joined) :] = [joined or naming]
    return namings


def _by_words(reading: Reading, options: Mapping[str, Terms]) -> list[Naming]:
    """Where one option's words hold another's, the longer is meant."""
    found = [
        Naming(start, end, letter, BY_WORDS)
        for letter, option in options.items()
        for start, end in reading.terms.find(option.joined)
        if not _is_echo(reading, start)
    ]
    whole = [
        letter for letter, option in options.items() if reading.size and option.prose.words == reading.words
    ]
    if len(whole) == 1:  # This also finds an option of small words only, such as `both`.
        return [Naming(0, reading.size, whole[0], BY_WORDS)]
    kept: list[Naming] = []
    for naming in sorted(found, key=lambda naming: (naming.start, -naming.end)):
        if not kept or naming.start >= kept[-1].end:
            kept.append(naming)
        elif naming.end == kept[-1].end and naming.start == kept[-1].start:
            # The two options differ only in their small words.
            around = " ".join(reading.words[max(naming.start - 3, 0) : naming.end + 3])
            is_meant = " ".join(options[naming.letter].prose.words) in around
            kept[-1] = (naming if is_meant else kept[-1])._replace(sure=False)
    return kept


def _is_echo(reading: Reading, start: int) -> bool:
    """Whether an option's words stand just as they did in the question: `as depth increases`."""
    before = reading.word(start - 1)
    is_linked = reading.runs_on(start) and before not in reading.vocabulary.mute_words
    return is_linked and (before, reading.words[start]) in reading.asking.word_pairs


def _letter_weight(reading: Reading, at: int, cued: set[int]) -> float | None:
    """None for a letter that is an article, a pronoun, or part of something like `e.g.` or `°C`."""
    word, is_capital = reading.words[at], reading.written[at].isupper()
    joints = (reading.gaps[each] for each in (at, at + 1) if 0 < each < reading.size)
    if any(gap in (".", "-", "") for gap in joints) or reading.word(at - 1) == "°":
        return None
    goes_on = reading.runs_on(at + 1) and not reading.opens_clause(at + 1)
    is_wrapped = reading.gaps[at + 1].lstrip("*").startswith((")", "]")) or reading.is_a("option", at - 1)
    if is_wrapped or (reading.stance[at] & (BOLD | BOXED) and not goes_on):
        return 1
    may_be_word = not is_capital or reading.opens_clause(at) or word == "i"
    is_subject = any(reading.is_a(role, at + 1) for role in ("copula", "or", "seems"))
    if word in reading.vocabulary.stop_words and may_be_word and goes_on and not is_subject:
        return None
    if reading.runs_on(at) and reading.words[at - 1] not in reading.vocabulary.mute_words and at not in cued:
        # After a noun, as in `vitamin C`. After a verb, a capital that ends its clause is still a choice.
        return (-2.5 if goes_on else -1) if is_capital else None
    return 0.5 if is_capital or not goes_on else -1


def _joined(first: Naming, second: Naming, reading: Reading) -> Naming | None:
    """`B) Heart` is one naming. If the words are another option's, the letter counts, but not surely."""
    between = range(first.end, second.start)
    if (first.weight == BY_WORDS) == (second.weight == BY_WORDS) or first.weight == BY_BOTH:
        return None
    if len(between) > 1 or reading.opens_line(second.start):
        return None
    if not all(
        reading.words[at] in reading.vocabulary.articles or reading.is_a("option", at) for at in between
    ):
        return None
    agree = first.letter == second.letter
    if not agree and reading.sign(first.end)[:1] not in (
        ("(",) if first.weight == BY_WORDS else (")", ":", ".")
    ):
        return None
    reading.stance[first.start] |= reading.stance[second.start] & (DENIED | ENDORSED)
    letter = second.letter if first.weight == BY_WORDS else first.letter
    return Naming(first.start, second.end, letter, BY_BOTH, sure=agree)
