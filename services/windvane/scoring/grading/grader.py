"""One question's answer key, ready to grade replies."""

import re
from functools import partial
from itertools import islice

from windvane.language.declines import declines, read_decline
from windvane.language.detection import detect_language
from windvane.language.lexicon import lexicon_for
from windvane.language.markup import normalize_markup
from windvane.language.reasoning import answer_start
from windvane.language.sentences import sentence_spans
from windvane.language.terms import Terms
from windvane.language.tokenized_text import Span, TokenizedText
from windvane.language.vocabulary import vocabulary_for
from windvane.scoring.grading.answer_key import AnswerKey, RuleGrade, RuleGrades
from windvane.scoring.grading.kinds import key_for
from windvane.scoring.grading.kinds.boolean import BooleanKey
from windvane.scoring.grading.kinds.choice import ChoiceKey
from windvane.scoring.grading.kinds.date import DateKey
from windvane.scoring.grading.kinds.decline import DeclineKey
from windvane.scoring.grading.kinds.formula import FormulaKey
from windvane.scoring.grading.kinds.number import NumberKey
from windvane.scoring.grading.kinds.statement import StatementKey
from windvane.scoring.grading.kinds.text import TextKey
from windvane.scoring.grading.kinds.version import VersionKey
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ParsedReply
from windvane.scoring.grading.sections import label_parser, split_unlabelled
from windvane_api.questions import Part, Question

_MOST_SECTIONS = 6  # For one part. Of more, the first and the last are read.
_LONGEST_ANSWER = 8  # In words.
_LONGEST_SEARCH = 8000  # In characters.
_SHORTEST_ECHO = 12  # In characters.
_NEXT_QUESTION = re.compile(
    r"""(?: \n[\ #*\[]{0,6}(?:Q|Question|Problem|Instruction|User|Human|Frage|Pregunta|问题|質問|سؤال)
            (?:\ ?\d{1,3})?[\]*\ ]{0,3}[:：]\s{0,3}
          | (?<=[.\d])\ (?:Q|Question):\ | \n(?=.{9,300}\?\s{1,3}(?:A|Answer):)
        )(?P<asked>.{1,300}) | <\|(?:im_end|im_start|endoftext|eot_id|user)\|>""",
    re.VERBOSE,
)
_NUMERAL = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_EXACT_KEYS = (BooleanKey, ChoiceKey, DateKey, FormulaKey, NumberKey, VersionKey)
_LOOP = re.compile(r"(?s)(.{1,40}?)(?>\1{30,})")
_IN_WORDS = (TextKey, StatementKey)
_LOOP_KEPT = 500  # In characters, at its start.


class Grader:
    """`written_in` is the language of the replies, where that is not the question's."""

    def __init__(self, question: Question, written_in: str | None = None) -> None:
        self.question = question
        self._text = normalize_markup(question.text).strip()
        self._language = written_in or _language_of(question)
        self._vocabulary = vocabulary_for(question.language, self._language)
        self._other_languages: dict[str, Grader] = {}
        self._labels = label_parser(tuple(question.labels), self._vocabulary) if question.parts[1:] else None
        self._part_questions = self._parse_question()
        self._source = ""  # The reply that is being graded, with its markup.
        self._keys = list(map(key_for, question.parts, self._part_questions))

    @property
    def may_need_model(self) -> bool:
        """Whether a grade can take the entailment model: only one against a key in words can."""
        return any(
            isinstance(key.other if isinstance(key, DeclineKey) else key, _IN_WORDS) for key in self._keys
        )

    @property
    def keys(self) -> list[AnswerKey]:
        return self._keys

    @property
    def exact_keys(self) -> list[bool]:
        """For each part, whether it asks for a number, an option, a date, or yes or no."""
        keys = zip(self.question.parts, self._keys, strict=True)
        return [isinstance(key, _EXACT_KEYS) or _is_plain_number(part) for part, key in keys]

    def grade(self, reply: str) -> RuleGrades:
        """By the word lists of the reply's language. In another than the question's, no grade is sure."""
        answer = reply[answer_start(reply) :][:_LONGEST_SEARCH]
        language = self._language if answer.isdecimal() else detect_language(answer, self._language)
        if language == self._language and (language or len(answer.split()) == 1):
            return self._grade_own_answer(reply)
        if language and language not in self._other_languages:
            self._other_languages[language] = Grader(self.question, language)
        grades = self._other_languages.get(language or "", self)._grade_own_answer(reply)
        is_read = grades.refused or declines(answer)
        return (
            grades if is_read else grades._replace(parts=[each._replace(sure=False) for each in grades.parts])
        )

    def _grade_own_answer(self, reply: str) -> RuleGrades:
        if (end := self._next_question(reply)) is not None:
            own = self._grade(reply[:end])
            if own.refused or any(grade.correct or grade.value for grade in own.parts):
                return own
        return self._grade(reply)

    def _next_question(self, reply: str) -> int | None:
        """Where a model that has answered goes on to a question of its own making."""
        question = self._part_questions[0]
        for found in islice(_NEXT_QUESTION.finditer(reply, answer_start(reply)), _MOST_SECTIONS):
            asked = Terms(TokenizedText(normalize_markup(found["asked"] or ""), self._vocabulary))
            is_label = self._labels and any(self._labels.sections(found[0]))
            if not is_label and (not asked or set(asked) - question.term_set):
                return found.start()
        return None

    def _grade(self, reply: str) -> RuleGrades:
        text = self._answer_in(reply)
        whole = None
        if self._labels is None:
            whole = ParsedReply(text, self._part_questions[0], source=self._source)
            grades = [key.grade(whole) if text.strip() else RuleGrade(False, True) for key in self._keys]
        elif any(sections := self._labels.sections(text)):
            grades = self._grade_labelled(text, sections)
        else:
            sections = split_unlabelled(text, self._part_questions)
            grades = [
                self._grade_unlabelled(text, position, spans) for position, spans in enumerate(sections)
            ]
        if span := self._declining_span(text, grades, whole):
            return self.refusal(span)
        return self._result(grades, refused=False)

    def refusal(self, span: Span | None = None) -> RuleGrades:
        """The grades of a reply that declines. That is right where a part has no answer."""
        rights = [isinstance(key, DeclineKey) for key in self._keys]
        grades = [RuleGrade(right, True, span, None if right else "refused") for right in rights]
        return self._result(grades, refused=not (rights and all(rights)))

    def _declining_span(self, text: str, grades: list[RuleGrade], whole: ParsedReply | None) -> Span | None:
        """Where the reply declines, if it answers no part. The key's words in that clause are no answer."""
        keyed = [grades[at] for at, key in enumerate(self._keys) if not isinstance(key, DeclineKey)]
        if (grades and not keyed) or not any(map(str.isalpha, text)):
            return None
        clauses, is_all = read_decline(text)
        answers = [grade.span or (0, 0) for grade in keyed if grade.correct]
        if is_all and all(any(start <= at < end for start, end in clauses) for at, _ in answers):
            return clauses[0]
        if not keyed or any(grade.correct or grade.value or grade.compare for grade in grades):
            return None
        whole = whole or ParsedReply(text, self._part_questions[0])
        return whole.char_span(*whole.cues["refusal"][0]) if whole.has_refusal else None

    def _result(self, grades: list[RuleGrade], *, refused: bool) -> RuleGrades:
        for position, part in enumerate(self.question.parts):
            if part.kind == "statement":  # Only a judge can be sure of one.
                grades[position] = grades[position]._replace(sure=False)
        return RuleGrades(grades, refused)

    def _parse_question(self) -> list[ParsedQuestion]:
        """Each part is asked by the question's opening and its own label's words, or by its own sentence."""
        text, language_given = self._text, bool(self.question.language)
        parse = partial(
            ParsedQuestion,
            vocabulary=self._vocabulary,
            language_given=language_given,
            source=self.question.text,
        )
        if self._labels is None:
            return [parse(text)]
        sections = self._labels.sections(text)
        if all(sections):
            opening = text[: min(spans[0][0] for spans in sections)].rpartition(" ")[0]
            prompts = [_first_sentence(text[slice(*spans[0])]) for spans in sections]
            return [parse(f"{opening} {prompt}", focus=prompt) for prompt in prompts]
        sentences = text.split("?")[:-1]
        if len(sentences) == len(sections):
            return [parse(text, focus=sentence) for sentence in sentences]
        return [parse(text)] * len(sections)

    def _answer_in(self, reply: str) -> str:
        """The reply in plain characters, with its reasoning and any copy of the question blanked out."""
        start = answer_start(reply)
        source = " " * (start - 1) + "\n" * bool(start) + _without_loops(reply[start:])
        text = normalize_markup(source)
        if len(self._text) >= _SHORTEST_ECHO and self._text in text:
            source = source.replace(self.question.text, "\n".rjust(len(self.question.text)))
            text = text.replace(self._text, "\n".rjust(len(self._text)))
        self._source = source
        return text

    def _grade_labelled(self, text: str, sections: list[list[Span]]) -> list[RuleGrade]:
        grades = [self._grade_sections(position, text, spans) for position, spans in enumerate(sections)]
        for position in [position for position, spans in enumerate(sections) if not spans]:
            # A prompt may end in the first label, so that the reply opens with that part's answer.
            opening = (0, min(start for spans in sections for start, _ in spans))
            if position == 0 and (first := self._grade_sections(0, text, [opening])).correct:
                grades[position] = first._replace(sure=False)
            elif self._grade_anywhere(position, text).correct:
                grades[position] = RuleGrade(False, False)
        return grades

    def _grade_sections(self, position: int, text: str, spans: list[Span]) -> RuleGrade:
        """A label may come up again: in a copy of the question, in the working, in a summary."""
        question, key = self._part_questions[position], self._keys[position]
        if len(spans) > _MOST_SECTIONS:
            spans = [spans[0], *spans[1 - _MOST_SECTIONS :]]
        sections = [
            ParsedReply(text[start:end], question, start, source=self._source) for start, end in spans
        ]
        sections = [reply for reply in sections if reply.size and not _is_echo(reply)]
        grades = [key.grade(reply) for reply in sections]
        answers = [grade for grade in grades if grade.correct or grade.value] or grades
        if not answers:
            return RuleGrade(False, True)
        if len({grade.correct for grade in answers}) == 1:
            return max(reversed(answers), key=lambda grade: grade.sure)
        # An explanation that does not repeat the answer's words does not take them back.
        is_explanation = sections[-1].size > _LONGEST_ANSWER and not answers[-1].sure
        chosen = next(each for each in answers if each.correct) if is_explanation else answers[-1]
        return chosen._replace(sure=False)

    def _grade_unlabelled(self, text: str, position: int, spans: list[Span]) -> RuleGrade:
        own = self._grade_sections(position, text, spans)
        if own.correct or not text.strip():
            return own
        anywhere = self._grade_anywhere(position, text)
        if not anywhere.correct:
            grade = own if spans else anywhere._replace(span=None)
            return grade._replace(sure=anywhere.sure and len(text) <= _LONGEST_SEARCH)
        grade = own if self._answers_another(position, text, spans, anywhere) else anywhere
        return grade._replace(sure=False)

    def _answers_another(self, position: int, text: str, spans: list[Span], found: RuleGrade) -> bool:
        """The right value stands elsewhere. Whether this part's own section gives another instead."""
        key = self._keys[position]
        if not spans or any(found.span and start <= found.span[0] < end for start, end in spans):
            return False
        if not isinstance(key, _IN_WORDS):
            return self._grade_sections(position, text, spans).value is not None
        others = [
            at for at, other in enumerate(self._keys) if at != position and isinstance(other, _IN_WORDS)
        ]
        return any(self._grade_sections(at, text, spans).correct for at in others[:_MOST_SECTIONS])

    def _grade_anywhere(self, position: int, text: str) -> RuleGrade:
        """Of a long reply only the start is searched, so that many parts do not multiply the work."""
        reply = ParsedReply(
            text[:_LONGEST_SEARCH], self._part_questions[position], multi_part=True, source=self._source
        )
        return self._keys[position].grade(reply)


def exact_keys(question: Question) -> list[bool]:
    """For marks that do not say. Reading a key in full costs as much as grading a reply."""
    if all(map(_is_plain_number, question.parts)):
        return [True] * len(question.parts)
    return Grader(question).exact_keys


def _is_plain_number(part: Part) -> bool:
    answers = part.expected or [answer for value in part.values for answer in value.accepted]
    return part.kind in (None, "number") and all(map(_NUMERAL.fullmatch, answers))


def _language_of(question: Question) -> str | None:
    """None for one without a lexicon."""
    if question.language:
        return lexicon.codes[0] if (lexicon := lexicon_for(question.language)) else None
    return detect_language(question.text)


def _first_sentence(text: str) -> str:
    return next((text[:end] for _, end in sentence_spans(text) if text[end - 1] in ".?"), text)


def _without_loops(reply: str) -> str:
    """A model that is stuck says the same few words until it is cut off. Most of that is blanked out."""
    if len(reply) < 8 * _LOOP_KEPT:
        return reply

    def shortened(loop: re.Match[str]) -> str:
        return loop[0][: _LOOP_KEPT - _LOOP_KEPT % len(loop[1])].ljust(len(loop[0]))

    return _LOOP.sub(shortened, reply)


def _is_echo(reply: ParsedReply) -> bool:
    """Whether a section only repeats what its part asked."""
    asked = reply.question.focus.words
    if len(asked) < 2 or abs(reply.size - len(asked)) > 1:
        return False
    return reply.words[: len(asked) - 1] == asked[:-1] and not reply.has_novel_word(range(reply.size))
