"""One of several options, named by its letter or by its words."""

import re
from collections.abc import Collection, Mapping, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from windvane.language.markup import normalize_markup
from windvane.language.terms import Terms
from windvane.language.tokenized_text import TokenizedText
from windvane.language.tokenizer import words_of
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.final_answer import Mention, announcements, grade_mentions
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import BOLD, BOXED, DENIED, ENDORSED, NOT_ASSERTED, ParsedReply

_USUAL_OPTIONS = 8  # The letters to look for, where the options are not known.
BY_WORDS, BY_BOTH = -0.5, 1.5  # Weights. Those of a letter alone depend on how it is written.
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


def parse_choice_key(text: str, options: Sequence[str]) -> str | None:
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
    def __init__(self, accepted: Sequence[str], options: Sequence[str], question: ParsedQuestion) -> None:
        self._accepted = frozenset(accepted)
        self._letters = frozenset(ascii_lowercase[: len(options) or _USUAL_OPTIONS]) | self._accepted
        terms = (Terms(TokenizedText(normalize_markup(option), question.vocabulary)) for option in options)
        self._options = dict(zip(ascii_lowercase, terms, strict=False))

    def grade(self, reply: ParsedReply) -> RuleGrade:
        mentions = [
            Mention(start, end, letter, letter in self._accepted, sure, weight)
            for start, end, letter, weight, sure in _option_mentions(reply, self._letters, self._options)
        ]
        grade = grade_mentions(_without_listing(mentions, reply), reply)
        if grade.value is not None or "refusal" in reply.cues:
            return grade
        return self._by_telling_words(reply) or grade._replace(sure=False)

    def _by_telling_words(self, reply: ParsedReply) -> RuleGrade | None:
        """The one option whose own words the reply uses, such as a surname."""
        placed = zip(reply.terms.terms, reply.terms.spans, strict=True)
        said = {term: span for term, span in placed if not reply.stance[span[0]] & NOT_ASSERTED}
        hits = {}
        for letter, option in self._options.items():
            others = (other.terms for other in self._options.values() if other is not option)
            own = set(option.terms).difference(reply.question.terms, *others)
            if own and 2 * len(own & said.keys()) >= len(own):
                hits[letter] = min(said[term] for term in own & said.keys())
        if len(hits) != 1:
            return None
        letter, span = hits.popitem()
        return RuleGrade(letter in self._accepted, False, reply.char_span(*span), letter)


def _without_listing(mentions: list[Mention], reply: ParsedReply) -> list[Mention]:
    """Lines that go through the options choose none, unless one is singled out or the others are denied."""
    listed = [mention for mention in mentions if reply.starts_line(mention.start) and mention.weight > 0]
    letters = {mention.value for mention in listed}
    if len(letters) < 3:
        return mentions
    standing = [mention for mention in listed if _verdict_on(mention, reply) is not False]
    stressed = [mention for mention in standing if reply.stance[mention.start] & (BOLD | ENDORSED)]
    endorsed = [mention for mention in standing if _verdict_on(mention, reply)]
    chosen = next((group for group in (endorsed, stressed, standing) if len(group) == 1), [])
    if len(letters) < len(listed):
        chosen = listed[-1:]  # The choice follows the list, on a line of its own.
    dropped = {mention.start for mention in listed} - {mention.start for mention in chosen}
    return [mention for mention in mentions if mention.start not in dropped]


def _verdict_on(mention: Mention, reply: ParsedReply) -> bool | None:
    """The first yes or no on the rest of its line."""
    if reply.stance[mention.start] & DENIED:
        return False
    for at in range(mention.end, min(mention.end + 30, reply.size)):
        if reply.starts_line(at):
            break
        meanings = reply.vocabulary.yes_or_no.at(reply.words, at)[1]
        if meanings or reply.words[at] in reply.vocabulary.negations:
            return bool(meanings and meanings[0])
    return None


class Naming(NamedTuple):
    start: int
    end: int
    letter: str
    weight: float
    sure: bool = True


def _option_mentions(
    reply: ParsedReply, letters: Collection[str], options: Mapping[str, Terms]
) -> list[Naming]:
    spelt = _by_words(reply, options)
    covered = {at for each in spelt if each.end - each.start > 1 for at in range(each.start, each.end)}
    cued = set(announcements(reply))
    lettered = [
        Naming(at, at + 1, word, weight)
        for at, word in enumerate(reply.words)
        if word in letters and at not in covered and (weight := _letter_weight(reply, at, cued)) is not None
    ]
    namings: list[Naming] = []
    for naming in sorted([*lettered, *spelt]):
        joined = _joined(namings[-1], naming, reply) if namings else None
        namings[len(namings) - bool(joined) :] = [joined or naming]
    return namings


def _by_words(reply: ParsedReply, options: Mapping[str, Terms]) -> list[Naming]:
    """Where one option's words hold another's, the longer is meant."""
    found = [
        Naming(start, end, letter, BY_WORDS)
        for letter, option in options.items()
        for start, end in reply.terms.find(option.joined)
        if not _is_echo(reply, start)
    ]
    whole = [
        letter for letter, option in options.items() if reply.size and option.tokens.words == reply.words
    ]
    if len(whole) == 1:  # This also finds an option of small words only, such as `both`.
        return [Naming(0, reply.size, whole[0], BY_WORDS)]
    kept: list[Naming] = []
    for naming in sorted(found, key=lambda naming: (naming.start, -naming.end)):
        if not kept or naming.start >= kept[-1].end:
            kept.append(naming)
        elif naming.end == kept[-1].end and naming.start == kept[-1].start:
            # The two options differ only in their small words.
            around = " ".join(reply.words[max(naming.start - 3, 0) : naming.end + 3])
            is_meant = " ".join(options[naming.letter].tokens.words) in around
            kept[-1] = (naming if is_meant else kept[-1])._replace(sure=False)
    return kept


def _is_echo(reply: ParsedReply, start: int) -> bool:
    """Whether an option's words stand just as they did in the question: `as depth increases`."""
    before = reply.word(start - 1)
    is_linked = reply.continues(start) and before not in reply.vocabulary.non_answer_words
    return is_linked and (before, reply.words[start]) in reply.question.word_pairs


def _letter_weight(reply: ParsedReply, at: int, cued: set[int]) -> float | None:
    """None for a letter that is an article, a pronoun, or part of something like `e.g.` or `°C`."""
    word, is_capital = reply.words[at], reply.written[at].isupper()
    joints = (reply.gaps[each] for each in (at, at + 1) if 0 < each < reply.size)
    if any(gap in (".", "-", "") for gap in joints) or reply.word(at - 1) == "°":
        return None
    goes_on = reply.continues(at + 1) and not reply.starts_clause(at + 1)
    is_wrapped = reply.gaps[at + 1].lstrip("*").startswith((")", "]")) or reply.is_a("option", at - 1)
    if is_wrapped or (reply.stance[at] & (BOLD | BOXED) and not goes_on):
        return 1
    may_be_word = not is_capital or reply.starts_clause(at) or word == "i"
    is_subject = any(reply.is_a(role, at + 1) for role in ("copula", "or", "seems"))
    if word in reply.vocabulary.stop_words and may_be_word and goes_on and not is_subject:
        return None
    if (
        reply.continues(at)
        and reply.words[at - 1] not in reply.vocabulary.non_answer_words
        and at not in cued
    ):
        # After a noun, as in `vitamin C`. After a verb, a capital that ends its clause is still a choice.
        return (-2.5 if goes_on else -1) if is_capital else None
    return 0.5 if is_capital or not goes_on else -1


def _joined(first: Naming, second: Naming, reply: ParsedReply) -> Naming | None:
    """`B) Heart` is one naming. If the words are another option's, the letter counts, but not surely."""
    between = range(first.end, second.start)
    if (first.weight == BY_WORDS) == (second.weight == BY_WORDS) or first.weight == BY_BOTH:
        return None
    if len(between) > 1 or reply.starts_line(second.start):
        return None
    if not all(reply.words[at] in reply.vocabulary.articles or reply.is_a("option", at) for at in between):
        return None
    agree = first.letter == second.letter
    if not agree and reply.punctuation(first.end)[:1] not in (
        ("(",) if first.weight == BY_WORDS else (")", ":", ".")
    ):
        return None
    reply.stance[first.start] |= reply.stance[second.start] & (DENIED | ENDORSED)
    letter = second.letter if first.weight == BY_WORDS else first.letter
    return Naming(first.start, second.end, letter, BY_BOTH, sure=agree)
