"""One of several options, named by its letter or by its words."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from windvane.language.markup import normalize_markup
from windvane.language.terms import Terms
from windvane.language.tokenized_text import TokenizedText
from windvane.language.tokenizer import words_of
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.final_answer import Mention, grade_mentions
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import BOLD, BOXED, DENIED, ENDORSED, ParsedReply

_USUAL_OPTIONS = 8  # The letters to look for, where the options are not known.
_BY_WORDS, _BY_BOTH = -0.5, 1.5  # Weights. Those of a letter alone depend on how it is written.
_DESCRIBED = -2.0
_OPTION_MARK = re.compile(r"(?<!\S)\(?([A-Za-z])[.):]\s")


def options_in(question: str) -> list[str]:
    """The options that a question spells out itself, as `A) ... B) ...`."""
    marks: list[re.Match[str]] = []
    for mark in _OPTION_MARK.finditer(question):
        if len(marks) < len(ascii_lowercase) and mark[1].lower() == ascii_lowercase[len(marks)]:
            marks.append(mark)
    ends = [mark.start() for mark in marks[1:]] + [len(question)]
    options = (question[mark.end() : end] for mark, end in zip(marks, ends, strict=False))
    return [option.strip().partition("\n")[0] for option in options] if len(marks) > 1 else []


def parse_choice_key(text: str, options: Sequence[str]) -> str | None:
    """The letter that an accepted answer means, or the letters of `A, C`. It may give an option's words."""
    words = words_of(text)
    letters = list(ascii_lowercase[: len(options) or None])
    if len(words) == 1 and words[0] in letters:
        return words[0]
    spelt = [words_of(option) for option in options]
    if words in spelt:
        return letters[spelt.index(words)]
    several = (
        "".join(sorted(words[0] if len(words) == 1 else set(words) - {"and"}))
        if text.isupper() or len(words) > 1
        else ""
    )
    if (
        options
        and len(set(several)) == len(several) > 1
        and set(several) <= set(letters)
        and words[1:] not in spelt
    ):
        return several
    return words[0] if words and words[0] in letters and words[1:] in spelt else None


class ChoiceKey:
    def __init__(self, accepted: Sequence[str], options: Sequence[str], question: ParsedQuestion) -> None:
        self._accepted = frozenset(accepted)
        self._letters = frozenset(ascii_lowercase[: len(options) or _USUAL_OPTIONS]).union(*accepted)
        terms = (Terms(TokenizedText(normalize_markup(option), question.vocabulary)) for option in options)
        self._options = dict(zip(ascii_lowercase, terms, strict=False))

    def grade(self, reply: ParsedReply) -> RuleGrade:
        if max(map(len, self._accepted)) > 1:
            return self._grade_several(reply)
        grade = grade_mentions(_without_listing(self._mentions(reply), reply), reply)
        if grade.value is not None or reply.has_refusal:
            return grade
        return self._by_distinctive_words(reply) or grade._replace(sure=False)

    def _grade_several(self, reply: ParsedReply) -> RuleGrade:
        """Exactly the key's options: those in a box or after `the answer is`, or else all it asserts."""
        found = self._mentions(reply)
        for at, word in enumerate(reply.words):
            is_run = len(word) > 1 and self._letters.issuperset(word)
            if word in self._letters or is_run:  # `AC`, and the A of `A and C`.
                is_joined = is_run or reply.is_a("and", at + 1)
                found += [self._mention(at, at + 1, word, 1)] * (is_joined and reply.written[at].isupper())
        said = [each for each in found if reply.is_asserted(each.start) and each.weight > _DESCRIBED]
        if "\n" in reply.text.strip() and not reply.question.is_negated:  # A line for each, with a verdict.
            lines = {each.value: each for each in reversed(said) if reply.starts_line(each.start)}
            said = [each for each in said if _verdict_on(lines.get(each.value, each), reply) is not False]
        groups = [[each for each in said if reply.stance[each.start] & BOXED]]
        for cue in reply.announcements[:_USUAL_OPTIONS]:
            rest = reply.sentence_around(min(cue, reply.size - 1))
            is_listed = cue < reply.size and any(reply.starts_line(at) for at in rest if at >= cue)
            groups.append([each for each in said if each.start >= cue and (is_listed or each.start in rest)])
        chosen = next(filter(None, groups), said)
        if not chosen:
            return RuleGrade(False, reply.has_refusal)
        letters = "".join(sorted({letter for each in chosen for letter in each.value}))
        start, end = min(each.start for each in chosen), max(each.end for each in chosen)
        is_guess = reply.has("or", range(start, end))
        sure = not reply.corrections and (any(groups) or reply.clause[-1] < len(chosen))
        return RuleGrade(
            letters in self._accepted and not is_guess, sure, reply.char_span(start, end), letters
        )

    def _mentions(self, reply: ParsedReply) -> list[Mention]:
        found = self._by_words(reply)
        covered = {at for each in found if each.end - each.start > 1 for at in range(each.start, each.end)}
        cued = set(reply.announcements)
        for at, word in enumerate(reply.words):
            if word in self._letters and at not in covered and (weight := _letter_weight(reply, at, cued)):
                found.append(self._mention(at, at + 1, word, weight))
        mentions: list[Mention] = []
        for mention in sorted(found, key=lambda each: (each.start, each.end, each.value, each.weight)):
            if mentions and _are_one_mention(mentions[-1], mention, reply):
                # If the words are another option's, the letter counts, but not surely.
                first = mentions.pop()
                reply.stance[first.start] |= reply.stance[mention.start] & (DENIED | ENDORSED)
                letter = mention.value if first.weight == _BY_WORDS else first.value
                mention = self._mention(
                    first.start, mention.end, letter, _BY_BOTH, first.value == mention.value
                )
            mentions.append(mention)
        described = [each for each in mentions if _is_described(each, reply)]
        for mention in described if len({each.value for each in mentions}) > 1 else ():
            mention.weight = _DESCRIBED
        return mentions

    def _mention(self, start: int, end: int, letter: str, weight: float, sure: bool = True) -> Mention:
        return Mention(start, end, letter, letter in self._accepted, sure, weight)

    def _by_words(self, reply: ParsedReply) -> list[Mention]:
        """Where one option's words hold another's, the longer is meant."""
        options = self._options.items()
        whole = [letter for letter, option in options if reply.size and option.tokens.words == reply.words]
        if len(whole) == 1:  # This also finds an option of stop words only, such as `both`.
            return [self._mention(0, reply.size, whole[0], _BY_WORDS)]
        found = [(*span, letter) for letter, option in options for span in reply.terms.find(option.joined)]
        kept: list[Mention] = []
        for start, end, letter in sorted(found, key=lambda each: (each[0], -each[1])):
            follows_word = reply.continues(start) and not reply.is_a("non_answer", start - 1)
            if follows_word and reply.echoes_question(start - 1):
                continue  # `As depth increases` stands just so in the question.
            if not kept or start >= kept[-1].end:
                kept.append(self._mention(start, end, letter, _BY_WORDS))
            elif (start, end) == (kept[-1].start, kept[-1].end):  # Two options differ only in stop words.
                around = " ".join(reply.words[max(start - 3, 0) : end + 3])
                is_meant = " ".join(self._options[letter].tokens.words) in around
                kept[-1] = self._mention(start, end, letter if is_meant else kept[-1].value, _BY_WORDS, False)
        return kept

    def _by_distinctive_words(self, reply: ParsedReply) -> RuleGrade | None:
        """The one option whose own words the reply uses, such as a surname."""
        said = {term: span for term, span in reply.terms.items() if reply.is_asserted(span[0])}
        hits = {}
        for letter, option in self._options.items():
            others = (other for other in self._options.values() if other is not option)
            own = set(option).difference(reply.question.term_set, *others)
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
    accepted = [mention for mention in listed if _verdict_on(mention, reply) is not False]
    stressed = [mention for mention in accepted if reply.stance[mention.start] & (BOLD | ENDORSED)]
    endorsed = [mention for mention in accepted if _verdict_on(mention, reply)]
    chosen = next((group for group in (endorsed, stressed, accepted) if len(group) == 1), [])
    if len(letters) < len(listed):
        chosen = listed[-1:]  # The choice follows the list, on a line of its own.
    dropped = {mention.start for mention in listed} - {mention.start for mention in chosen}
    return [mention for mention in mentions if mention.start not in dropped]


def _is_described(mention: Mention, reply: ParsedReply) -> bool:
    """`(A) is a star`, where a planet was asked for, rules an option out."""
    if not reply.is_any(("copula", "auxiliary"), mention.end) or reply.stance[mention.start] & (
        ENDORSED | BOLD
    ):
        return False
    stop = reply.clause_around(mention.end).stop
    said = range(mention.end, next((at for at in range(mention.end, stop) if reply.is_a("and", at)), stop))
    is_asked = any(
        not reply.is_a("renaming", at - 1) and reply.stems_in(range(at, at + 1)) <= reply.question.topic
        for at in said
    )
    is_plain = (
        "," not in reply.gaps[mention.end] and not reply.has("than", said) and not reply.question.is_negated
    )
    return is_plain and reply.has_novel_word(said) and not is_asked


def _verdict_on(mention: Mention, reply: ParsedReply) -> bool | None:
    """The first yes or no on the rest of its line."""
    if reply.stance[mention.start] & DENIED:
        return False
    for at in range(mention.end, min(mention.end + 30, reply.size)):
        if reply.starts_line(at):
            break
        meanings = reply.vocabulary.yes_or_no.at(reply.words, at)[1]
        if meanings or reply.is_a("negation", at):
            return bool(meanings and meanings[0])
    return None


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
    is_subject = reply.is_any(("copula", "or", "seems"), at + 1)
    if reply.is_a("stop_word", at) and may_be_word and goes_on and not is_subject:
        return None
    if reply.continues(at) and not reply.is_a("non_answer", at - 1) and at not in cued:
        # After a noun, as in `vitamin C`. After a verb, a capital that ends its clause is still a choice.
        return (-2.5 if goes_on else -1) if is_capital else None
    return 0.5 if is_capital or not goes_on else -1


def _are_one_mention(first: Mention, second: Mention, reply: ParsedReply) -> bool:
    """A letter and an option's words, as in `B) Heart`."""
    between = range(first.end, second.start)
    if (first.weight == _BY_WORDS) == (second.weight == _BY_WORDS) or first.weight == _BY_BOTH:
        return False
    is_near = len(between) <= 1 and all(reply.is_any(("article", "option"), at) for at in between)
    joints = ("(",) if first.weight == _BY_WORDS else (")", ":", ".")
    is_joined = first.value == second.value or reply.punctuation(first.end)[:1] in joints
    return is_near and is_joined and not reply.starts_line(second.start)
