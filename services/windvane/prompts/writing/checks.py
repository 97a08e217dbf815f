"""The checks on a draft that need no model. Each failure has a reason, by which drafts are counted."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from windvane.language.analyzer import Analyzer
from windvane.language.quotes import plain_words, whole_sentences
from windvane.language.sentences import sentence_spans
from windvane.prompts.writing.drafts import DraftPart
from windvane.prompts.writing.misplaced_keys import is_misplaced
from windvane.prompts.writing.passage_choice import Excerpt, PassageChoice
from windvane_api.questions import Question

CALL_FAILED = "the call failed"
MALFORMED = "the reply was not in the form asked for"
UNSUPPORTED = "the quote does not support the key"
ANSWERED = "the documents seem to answer it"
GIVEN_AWAY = "the question gives its key away"
DUPLICATE = "it nearly repeats another question"

_PART_LABEL = re.compile(r"\([a-c]\) ")
_KEY_WORDS = 12
_KEY_CHARACTERS = 100
_SEARCHED_PASSAGES = 6
_SAME_QUESTION = 0.75  # The share of their terms that two questions have in common.
_ANSWERED_SHARE = 0.6  # Of a question's terms, in two sentences that follow each other.
_ANSWERED_IN_PASSAGE = 0.65  # Or anywhere in one passage.
_MENTIONS_PASSAGE = re.compile(
    r"\b(?:the|this) (?:(?:given|above) )?(?:passage|excerpt|sentence|quote|text(?! messag))\b",
    re.IGNORECASE,
)
# These say what kind of answer is wanted, and a sentence that gives one need not have them.
_ASKING = re.compile(
    r"\b(?:how|wie) \w+"
    r"|\b(?:cost|price|fee|time|take|name|called|number|kind|type|amount|get|need|happen)s?\b",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(
    r"(?:is|are|was|were|do|does|did|can|could|will|should|has|have) (?!.* or )", re.IGNORECASE
)


class DroppedError(Exception):
    """Its message is the reason."""


class QuotedPart(NamedTuple):
    question: str
    key: str
    page: int
    evidence: str


class DraftChecks:
    def __init__(self, choice: PassageChoice) -> None:
        self._choice = choice
        self._index = choice.index

    def quoted(self, part: DraftPart, excerpt: Excerpt) -> QuotedPart:
        """The part, with its quote as the document has it."""
        key = part.answer.removesuffix(".").removesuffix("。")
        if not plain_words(key):
            raise DroppedError(MALFORMED)
        self._require_question(part.question)
        # Small models often leave the quote out. A key that is copied from the passage shows where it is.
        is_bare_number = not any(map(str.isalpha, key))  # It may stand anywhere by chance.
        if not (quote := part.quote or (not is_bare_number and whole_sentences(key, excerpt.text))):
            raise DroppedError("it has no quote")
        page, evidence = self._find(quote, excerpt)
        if len(key.split()) > _KEY_WORDS or len(key) > _KEY_CHARACTERS:
            raise DroppedError("the key is too long")
        if _YES_OR_NO.match(part.question):
            raise DroppedError("it asks for yes or no")
        if self.gives_away(part.question, key):
            raise DroppedError(GIVEN_AWAY)
        around = self._terms(
            f"{self._choice.title(page, evidence)}\n{self._choice.with_table_header(page, evidence)}"
        )
        asked = self._terms(_ASKING.sub(" ", part.question)) or self._terms(part.question)
        least_shared = len(asked) / 2 if is_bare_number else 1
        if not self._holds(evidence, key) or len(asked & around) < least_shared:
            raise DroppedError(UNSUPPORTED)
        if is_misplaced(self._index.analyzer, part.question, key, evidence):
            raise DroppedError(UNSUPPORTED)
        return QuotedPart(part.question, key, page, evidence)

    def gives_away(self, question: str, key: str) -> bool:
        return self._holds(question, key)

    def nearest_passages(self, question: str) -> list[Excerpt]:
        """Where an answer to a question that should have none would be. Fails if their words show one."""
        self._require_question(question)
        nearest = [*map(self._choice.passage, self._index.search(self._terms(question), _SEARCHED_PASSAGES))]
        if not (asked := self._terms(_ASKING.sub(" ", question))) or not nearest:
            raise DroppedError("it is not about the documents' subject")
        for excerpt in nearest:
            sentences = [self._terms(excerpt.text[start:end]) for start, end in sentence_spans(excerpt.text)]
            if len(asked & self._terms(excerpt.text)) >= _ANSWERED_IN_PASSAGE * len(asked):
                raise DroppedError(ANSWERED)
            for before, after in pairwise([frozenset[str](), *sentences]):
                if len(asked & (before | after)) >= _ANSWERED_SHARE * len(asked):
                    raise DroppedError(ANSWERED)
        return nearest

    def repeats(
        self, question: str, key: str, evidence: str, earlier: Iterable[tuple[str, str, Sequence[str]]]
    ) -> bool:
        """Whether it asks in nearly the same words, or for the same fact, as an earlier one."""
        terms = self._terms(question)
        for other, other_key, quotes in earlier:
            theirs = self._terms(other)
            if len(terms & theirs) >= _SAME_QUESTION * len(terms | theirs):
                return True
            if (
                evidence
                and evidence in quotes
                and (self._holds(other_key, key) or self._holds(key, other_key))
            ):
                return True
        return False

    def _require_question(self, question: str) -> None:
        if len(plain_words(question)) < 3 or len(question) > 500:
            raise DroppedError(MALFORMED)
        if _MENTIONS_PASSAGE.search(question):
            raise DroppedError("it makes sense only beside its passage")

    def _find(self, quote: str, excerpt: Excerpt) -> tuple[int, str]:
        others = (self._index.passages[at].page for at in self._index.search(self._terms(quote), 3))
        for page in dict.fromkeys([excerpt.page, *others]):
            shown = whole_sentences(quote, excerpt.text) if page == excerpt.page else None
            whole = self._choice.document.pages[page - 1]
            if evidence := shown if shown and shown in whole else whole_sentences(quote, whole):
                return page, evidence
        raise DroppedError("the quote is not in the documents")

    def _holds(self, text: str, key: str) -> bool:
        terms = self._terms(key)
        return terms <= self._terms(text) if terms else set(plain_words(key)) <= set(plain_words(text))

    def _terms(self, text: str) -> frozenset[str]:
        return _terms(self._index.analyzer, text)


def asked_in(questions: Iterable[Question]) -> list[tuple[str, str, Sequence[str]]]:
    """Each part's wording and key, with its question's quotes."""
    return [
        (wording, "".join(part.expected), question.evidence)
        for question in questions
        for wording, part in zip(
            _PART_LABEL.split(question.text)[-len(question.parts) :], question.parts, strict=False
        )
    ]


@lru_cache(maxsize=20_000)  # Each draft is held against all questions so far.
def _terms(analyzer: Analyzer, text: str) -> frozenset[str]:
    return frozenset(analyzer.terms(text))
