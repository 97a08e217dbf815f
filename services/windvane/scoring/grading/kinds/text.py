"""A name or a short phrase, in any of its accepted forms."""

from functools import cached_property, partial

from windvane.language.terms import is_number
from windvane.language.tokenized_text import WordSpan
from windvane.scoring.grading.answer_key import AnswerKey, RuleGrade
from windvane.scoring.grading.kinds.date import DateKey, parse_date_key
from windvane.scoring.grading.kinds.number import measure_key
from windvane.scoring.grading.meaning import compare
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import BRACKETED, DENIED, HEDGED, NEGATED, ParsedReply
from windvane.scoring.grading.text_match.aliases import match_acronym, match_alias, match_enclosing_place
from windvane.scoring.grading.text_match.competing_answers import find_competitor
from windvane.scoring.grading.text_match.exact import KeyPhrase, key_phrases
from windvane.scoring.grading.text_match.partial import partial_matches
from windvane.scoring.grading.text_match.ranges import find_periods, match_period, match_range

_PLAIN_REPLY = 60  # In words. After its first sentence, a longer one may name the answer in passing.
_PHRASE = 4  # In words.


class TextKey:
    def __init__(self, accepted: list[str], question: ParsedQuestion) -> None:
        self._accepted, self._question = accepted, question
        self._parsed: dict[str, list[KeyPhrase]] = {}

    @cached_property
    def phrases(self) -> list[KeyPhrase]:
        return self._phrases_of(self._accepted)

    def grade(self, reply: ParsedReply) -> RuleGrade:
        grade = self._grade_words(reply)
        return self._with_comparison(grade, reply) if grade.correct and not grade.sure else grade

    def _with_comparison(self, grade: RuleGrade, reply: ParsedReply) -> RuleGrade:
        if reply.vocabulary.lexicon.codes != ("en",):  # In other languages, the model needs a sentence.
            return grade
        return grade._replace(compare=partial(compare, self._accepted, reply, as_sentences=False))

    def _grade_words(self, reply: ParsedReply) -> RuleGrade:
        """A key may list dozens of aliases. Those that the reply holds letter for letter often settle it."""
        text = reply.text.lower()
        literal = [answer for answer in self._accepted if answer.strip().lower() in text]
        if signs := [answer.strip() for answer in literal if not any(map(str.isalnum, answer))]:
            return RuleGrade(True, text.strip() in signs)  # Such as `&`, which is no word.
        grade = self._grade_by(self._phrases_of(literal), reply) if literal else None
        if len(literal) < len(self._accepted) and not (grade and grade.correct and grade.sure):
            grade = self._grade_by(self.phrases, reply)
        return grade or self._grade_inexact(reply)

    def _phrases_of(self, answers: list[str]) -> list[KeyPhrase]:
        self._parsed |= {
            each: key_phrases(each, self._question) for each in answers if each not in self._parsed
        }
        return [phrase for answer in answers for phrase in self._parsed[answer]]

    def _grade_by(self, phrases: list[KeyPhrase], reply: ParsedReply) -> RuleGrade | None:
        """None where the reply has none of these phrases."""
        found = {span: phrase for phrase in reversed(phrases) for span in phrase.find_in(reply)}
        spans = [span for span in sorted(found) if reply.is_asserted(span[0])]
        spans = [span for span in spans if not _is_mere_mention(span, reply)]
        if spans:
            return self._grade_exact(spans, found[spans[0]], reply)
        if found:
            span = min(found)
            sure = reply.has_refusal or (bool(reply.stance[span[0]] & DENIED) and reply.size < 15)
            return RuleGrade(False, sure, reply.char_span(*span), wrong_answer(reply).value)
        return None

    def _grade_exact(self, spans: list[WordSpan], phrase: KeyPhrase, reply: ParsedReply) -> RuleGrade:
        start, end = spans[0]
        if len(spans) == 1 and (other := self._other_person(phrase, start, end, reply)):
            return _graded_as(other, reply)
        competitor = find_competitor(spans, reply, is_proper=phrase.is_proper)
        if competitor and competitor.wins:
            return _graded_as(competitor.span, reply)
        is_prominent = reply.size <= _PLAIN_REPLY or reply.sentence[start] == 0
        is_plain = not reply.stance[start] & (NEGATED | HEDGED | BRACKETED) and is_prominent
        may_be_echo = not reply.has_novel_word(range(start, end)) and reply.size > end - start + 2
        is_doubtful = competitor or may_be_echo or reply.has_refusal or phrase.may_differ(reply, start, end)
        return RuleGrade(True, is_plain and not is_doubtful, reply.char_span(start, end))

    def _other_person(self, short: KeyPhrase, start: int, end: int, reply: ParsedReply) -> WordSpan | None:
        """Where the key accepts one word of a full name too, and the reply has it in another name."""
        is_preceded = reply.continues(start) and reply.written[start - 1].istitle()
        is_followed = reply.continues(end) and reply.is_capital(end)
        if not (is_preceded or is_followed) or not reply.question.asks("person"):
            return None
        if is_preceded and reply.is_novel_word(start - 1) and not reply.is_a("titles", start - 1):
            initials = {each.words[0][0] for each in self.phrases if each.words[1:] == short.words}
            if initials and reply.words[start - 1][0] not in initials:
                return start - 1, end  # Ian Fleming, for Alexander Fleming.
        if is_followed and reply.is_novel_word(end) and short.size == 1:
            is_first_name = any(each.size > 1 and each.words[0] == short.words[0] for each in self.phrases)
            following = {word[:3] for word in reply.words[end : end + 2]}
            if is_first_name and following.isdisjoint(
                word[:3] for each in self.phrases for word in each.words
            ):
                return start, end + 1  # Leonardo DiCaprio, for Leonardo da Vinci.
        return None

    def _grade_inexact(self, reply: ParsedReply) -> RuleGrade:
        phrases = self.phrases
        matches = partial_matches(phrases, reply)
        enough = (each for each in matches if each.is_enough and not _is_mere_mention(each.span, reply))
        if best := max(enough, key=lambda each: each.is_full_name, default=None):
            competitor = find_competitor([best.span], reply, is_proper=phrases[0].is_proper)
            if not (competitor and competitor.wins):
                is_plain = not competitor and not reply.stance[best.span[0]] and not reply.has_refusal
                return RuleGrade(True, best.is_full_name and is_plain, reply.char_span(*best.span))
        span = match_acronym(phrases, reply) or match_alias(phrases, reply)
        if span := span or match_enclosing_place(phrases, reply):
            competitor = find_competitor([span], reply, is_proper=True)
            if not (competitor and competitor.wins):
                return RuleGrade(True, False, reply.char_span(*span))
        numeric = [phrase for phrase in phrases if phrase.has_numbers]
        periods = [period for phrase in numeric for period in find_periods(phrase.terms)]
        if span := match_period(periods, reply) or match_range(numeric, reply):
            return RuleGrade(True, False, reply.char_span(*span))
        for key in self._value_keys:
            if (grade := key.grade(reply)).correct:
                return RuleGrade(True, False, grade.span)
        grade = wrong_answer(reply)
        if grade.value is None:
            return grade._replace(sure=reply.has_refusal or not reply.size)
        return self._with_comparison(grade, reply) if self._may_be_paraphrased(reply) else grade

    def _may_be_paraphrased(self, reply: ParsedReply) -> bool:
        """The model confuses names that look alike: Henry VII and Henry VIII, nitrite and nitrate."""
        initials = {reply.words[at][0] for at in reply.novel_words(range(reply.size))}
        return all(
            not phrase.is_proper
            and (
                phrase.size >= _PHRASE
                or not (phrase.has_numbers or initials & {word[0] for word in phrase.words})
            )
            for phrase in self.phrases
        )

    @cached_property
    def _value_keys(self) -> list[AnswerKey]:
        """For the accepted answers that are a date or a measure."""
        keys: list[AnswerKey | None] = []
        for phrase in (phrase for phrase in self.phrases if phrase.has_numbers):
            date = parse_date_key(phrase.text, phrase.vocabulary, alone=True)
            is_date = date and date.candidates[0].month
            keys.append(DateKey([date]) if date and is_date else measure_key(phrase, self._question))
        return list(filter(None, keys))


def wrong_answer(reply: ParsedReply) -> RuleGrade:
    """A wrong answer: what the reply first says beyond the question's words."""
    said: list[tuple[str, WordSpan]] = []
    for term, (start, end) in reply.terms.items():
        if said and reply.sentence[start] != reply.sentence[said[0][1][0]]:
            break
        if not reply.is_asserted(start) or not reply.is_novel_word(start):
            continue
        # Only a name or a number makes an apology an answer.
        is_name = reply.written[start].istitle() and not reply.starts_clause(start)
        if not reply.has_refusal or is_name or is_number(term):
            said.append((term, (start, end)))
    if not said:
        return RuleGrade(False, False)
    span = reply.char_span(said[0][1][0], said[-1][1][1])
    return RuleGrade(False, False, span, " ".join(sorted({term for term, _ in said})))


def _graded_as(competitor: WordSpan, reply: ParsedReply) -> RuleGrade:
    terms = {term for term, (start, _) in reply.terms.items() if start in range(*competitor)}
    return RuleGrade(False, False, reply.char_span(*competitor), " ".join(sorted(terms)) or None)


def _is_mere_mention(span: WordSpan, reply: ParsedReply) -> bool:
    """`Of Mars and Venus` only repeats the choice, and `larger than Mars` is about something else."""
    start, end = span
    before = start - 1 - reply.is_a("article", start - 1)
    if reply.is_a("than", before) and "negation" not in reply.cues:
        opposites = reply.vocabulary.opposites.get(reply.vocabulary.stem(reply.word(before - 1)), ())
        return reply.question.stems.isdisjoint(opposites)
    if f"{reply.word(before - 1)} {reply.word(before)}" in reply.vocabulary.lists["runner_up"]:
        return not reply.echoes_question(before - 1)
    if reply.is_a("runner_up", before) and reply.starts_clause(before):
        return reply.question.asks("winner")
    is_paired = reply.is_a("and", before) or reply.is_a("and", end)
    return is_paired and not reply.is_novel_word(start) and reply.question.focus.has("or")
