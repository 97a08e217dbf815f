"""A name or a short phrase, in any of its accepted forms."""

from functools import cached_property

from windvane.language.terms import is_number
from windvane.language.tokenized_text import Span, WordSpan
from windvane.scoring.grading.answer_key import AnswerKey, RuleGrade
from windvane.scoring.grading.kinds.date import DateKey, parse_date_key
from windvane.scoring.grading.kinds.number import measure_key
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import (
    BRACKETED,
    DENIED,
    HEDGED,
    NEGATED,
    NOT_ASSERTED,
    ParsedReply,
)
from windvane.scoring.grading.text_match.aliases import match_acronym, match_alias, match_enclosing_place
from windvane.scoring.grading.text_match.competing_answers import find_competitor
from windvane.scoring.grading.text_match.exact import KeyPhrase, key_phrases
from windvane.scoring.grading.text_match.partial import partial_matches
from windvane.scoring.grading.text_match.ranges import Period, find_periods, match_period, match_range

_PLAIN_REPLY = 60  # In words. After its first sentence, a longer one may name the answer in passing.
_PLAIN_MISS = 4  # In words that the question did not have.


class TextKey:
    def __init__(self, accepted: list[str], question: ParsedQuestion) -> None:
        self._accepted, self._question = accepted, question
        self._read: dict[str, list[KeyPhrase]] = {}

    @cached_property
    def phrases(self) -> list[KeyPhrase]:
        return self._phrases_of(self._accepted)

    def grade(self, reply: ParsedReply) -> RuleGrade:
        """A key may list dozens of aliases. Those that the reply holds letter for letter often settle it."""
        text = reply.text.lower()
        literal = [answer for answer in self._accepted if answer.strip().lower() in text]
        if signs := [answer.strip() for answer in literal if not any(map(str.isalnum, answer))]:
            return RuleGrade(True, text.strip() in signs)  # Such as `&`, which is no word.
        grade = self._grade_by(self._phrases_of(literal), reply) if literal else None
        if len(literal) < len(self._accepted) and not (grade and grade.correct and grade.sure):
            grade = self._grade_by(self.phrases, reply)
        return grade or self._grade_unnamed(reply)

    def _phrases_of(self, answers: list[str]) -> list[KeyPhrase]:
        for answer in answers:
            if answer not in self._read:
                self._read[answer] = key_phrases(answer, self._question)
        return [phrase for answer in answers for phrase in self._read[answer]]

    def _grade_by(self, phrases: list[KeyPhrase], reply: ParsedReply) -> RuleGrade | None:
        """None where the reply has none of these names."""
        found = {span: phrase for phrase in reversed(phrases) for span in phrase.find_in(reply)}
        spans = [span for span in sorted(found) if not reply.stance[span[0]] & NOT_ASSERTED]
        spans = [span for span in spans if not _is_passed_over(span, reply)]
        if spans:
            return self._grade_named(spans, found[spans[0]], reply)
        if found:
            span = min(found)
            sure = "refusal" in reply.cues or (bool(reply.stance[span[0]] & DENIED) and reply.size < 15)
            return RuleGrade(False, sure, reply.char_span(*span), wrong_answer(reply).value)
        return None

    def _grade_named(self, spans: list[WordSpan], phrase: KeyPhrase, reply: ParsedReply) -> RuleGrade:
        start, end = spans[0]
        competitor = find_competitor(spans, reply, is_proper=phrase.is_proper)
        if len(spans) == 1 and self._is_namesake(phrase, start, reply):
            return _beaten_by((start - 1, end), reply)
        if len(spans) == 1 and self._has_other_surname(phrase, end, reply):
            return _beaten_by((start, end + 1), reply)
        if competitor and competitor.wins:
            return _beaten_by(competitor.span, reply)
        is_prominent = reply.size <= _PLAIN_REPLY or reply.sentence[start] == 0
        is_plain = not reply.stance[start] & (NEGATED | HEDGED | BRACKETED) and is_prominent
        may_be_echo = not any(map(reply.is_novel_word, range(start, end))) and reply.size > end - start + 2
        is_doubtful = (
            competitor or may_be_echo or "refusal" in reply.cues or phrase.may_differ(reply, start, end)
        )
        return RuleGrade(True, is_plain and not is_doubtful, reply.char_span(start, end))

    def _is_namesake(self, surname: KeyPhrase, start: int, reply: ParsedReply) -> bool:
        """`Ian Fleming`, where the key accepts `Fleming` as short for `Alexander Fleming`."""
        if not (
            reply.continues(start) and reply.written[start - 1].istitle() and reply.is_novel_word(start - 1)
        ):
            return False
        if reply.is_a("titles", start - 1) or not reply.question.asks("person"):
            return False
        full = [
            phrase.tokens.words for phrase in self.phrases if phrase.tokens.words[1:] == surname.tokens.words
        ]
        return bool(full) and all(words[0][0] != reply.words[start - 1][0] for words in full)

    def _has_other_surname(self, first_name: KeyPhrase, end: int, reply: ParsedReply) -> bool:
        """`Leonardo DiCaprio`, where the key accepts `Leonardo` as short for `Leonardo da Vinci`."""
        if not (reply.continues(end) and reply.written[end][0].isupper() and reply.is_novel_word(end)):
            return False
        if first_name.tokens.size > 1 or not reply.question.asks("person"):
            return False
        phrases = [phrase.tokens.words for phrase in self.phrases]
        is_short = any(len(words) > 1 and words[0] == first_name.tokens.words[0] for words in phrases)
        following = {word[:3] for word in reply.words[end : end + 2]}
        return is_short and following.isdisjoint(word[:3] for words in phrases for word in words)

    def _grade_unnamed(self, reply: ParsedReply) -> RuleGrade:
        alike = partial_matches(self.phrases, reply)
        enough = (each for each in alike if each.is_enough and not _is_passed_over(each.span, reply))
        best = max(enough, key=lambda each: each.is_full_name, default=None)
        if best:
            competitor = find_competitor([best.span], reply, is_proper=self.phrases[0].is_proper)
            if not (competitor and competitor.wins):
                is_plain = not competitor and not reply.stance[best.span[0]] and "refusal" not in reply.cues
                return RuleGrade(True, best.is_full_name and is_plain, reply.char_span(*best.span))
        if (
            span := match_acronym(self.phrases, reply)
            or match_alias(self.phrases, reply)
            or match_enclosing_place(self.phrases, reply)
        ):
            competitor = find_competitor([span], reply, is_proper=True)
            if not (competitor and competitor.wins):
                return RuleGrade(True, False, reply.char_span(*span))
        if span := self._by_value(reply):
            return RuleGrade(True, False, span)
        grade = wrong_answer(reply)
        if grade.value is None:
            return grade._replace(sure="refusal" in reply.cues or not reply.size)
        # Things and ideas have many names. A person, a place or a number seldom has one that the key lacks.
        is_definite = all(phrase.is_proper or phrase.has_numbers for phrase in self.phrases)
        is_plain = sum(map(reply.is_novel_word, range(min(reply.size, 200)))) <= _PLAIN_MISS
        return grade._replace(
            sure=is_definite and is_plain and not alike and not reply.question.asks("place")
        )

    def _by_value(self, reply: ParsedReply) -> Span | None:
        """Where the reply has a time, a number or a measure that agrees with the key's."""
        if span := match_period(self._periods, reply) or match_range(self.phrases, reply):
            return reply.char_span(*span)
        grades = (key.grade(reply) for key in self._value_keys)
        return next((grade.span for grade in grades if grade.correct), None)

    @cached_property
    def _periods(self) -> list[Period]:
        return [
            period for phrase in self.phrases if phrase.has_numbers for period in find_periods(phrase.terms)
        ]

    @cached_property
    def _value_keys(self) -> list[AnswerKey]:
        return [key for phrase in self.phrases if phrase.has_numbers and (key := self._value_key(phrase))]

    def _value_key(self, phrase: KeyPhrase) -> AnswerKey | None:
        date = parse_date_key(phrase.tokens.text, self._question.vocabulary, alone=True)
        return (
            DateKey([date])
            if date and date.candidates[0].month
            else measure_key(phrase.tokens, self._question)
        )


def wrong_answer(reply: ParsedReply) -> RuleGrade:
    """A wrong answer: what the reply first says beyond the question's words."""
    is_apology = "refusal" in reply.cues
    said: list[tuple[str, WordSpan]] = []
    for term, (start, end) in zip(reply.terms.terms, reply.terms.spans, strict=True):
        if said and reply.sentence[start] != reply.sentence[said[0][1][0]]:
            break
        if reply.stance[start] & NOT_ASSERTED or not reply.is_novel_word(start):
            continue
        # Only a name or a number makes an apology an answer.
        is_name = reply.written[start].istitle() and not reply.starts_clause(start)
        if not is_apology or is_name or is_number(term):
            said.append((term, (start, end)))
    if not said:
        return RuleGrade(False, False)
    span = reply.char_span(said[0][1][0], said[-1][1][1])
    return RuleGrade(False, False, span, " ".join(sorted({term for term, _ in said})))


def _beaten_by(competitor: WordSpan, reply: ParsedReply) -> RuleGrade:
    terms = zip(reply.terms.terms, reply.terms.spans, strict=True)
    value = " ".join(sorted({term for term, (start, _) in terms if competitor[0] <= start < competitor[1]}))
    return RuleGrade(False, False, reply.char_span(*competitor), value or None)


def _is_passed_over(span: WordSpan, reply: ParsedReply) -> bool:
    """`Of Mars and Venus` only repeats the choice, and `larger than Mars` is about something else."""
    start, end = span
    before = start - 1 - (reply.word(start - 1) in reply.vocabulary.articles)
    if reply.is_a("than", before) and "negation" not in reply.cues:
        opposites = reply.vocabulary.opposites.get(reply.vocabulary.stem(reply.word(before - 1)), ())
        return reply.question.stems.isdisjoint(opposites)
    if f"{reply.word(before - 1)} {reply.word(before)}" in reply.vocabulary.lists["runner_up"]:
        return (reply.word(before - 1), reply.word(before)) not in reply.question.word_pairs
    if reply.is_a("runner_up", before) and reply.starts_clause(before):
        return reply.question.asks("winner")
    is_paired = reply.is_a("and", before) or reply.is_a("and", end)
    return is_paired and not reply.is_novel_word(start) and reply.question.focus.has("or")
