"""Whether what an application retrieved holds the answer. It compares words, and calls no model."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import pairwise, permutations
from statistics import fmean
from string import ascii_lowercase
from typing import NamedTuple

from windvane.formats.contexts import split_context
from windvane.language.analyzer import Analyzer, analyzer_for
from windvane.language.detection import detect_language
from windvane.language.quotes import plain_words
from windvane.language.sentences import sentence_spans
from windvane.scoring.grading.kinds.decline import declining_answers, is_unanswerable
from windvane.scoring.grading.rubrics import without_rubrics
from windvane_api.grading import GradeRequest
from windvane_api.marks import Marks, Retrieval
from windvane_api.questions import Part, Question

_SAME_WORDING = 0.6  # The share of a sentence's word pairs, where a chunk's border has cut it.
_LEAST_OF_LONG_KEY = 0.7  # The share of its terms. A key that is a sentence is seldom the source's own.
_LONG_KEY_TERMS = 5
_MOST_PAIRED = 50  # Passages among which a cut sentence is looked for.
_YES_AND_NO = ({"yes"}, {"no"}, {"true"}, {"false"}, {"ja"}, {"nein"})


class _Text(NamedTuple):
    spaced: str
    terms: frozenset[str]
    pairs: frozenset[tuple[str, str]]


class _Passage(NamedTuple):
    whole: _Text
    sentences: list[frozenset[str]]


def note_retrieval(request: GradeRequest, grades: Sequence[Marks]) -> None:
    questions = {question.id: question for question in request.questions}
    pages = tuple(request.document.pages) if request.document else ()
    targets: dict[str, _Target] = {}
    for response, marks in zip(request.responses, grades, strict=True):
        if response.context is not None and response.needs_grading:
            if response.question not in targets:
                targets[response.question] = _Target(questions[response.question], pages)
            marks.retrieval = targets[response.question].held_against(response.context)


class _Target:
    """What a question's retrieval should hold: its evidence, or else its keys."""

    def __init__(self, question: Question, pages: tuple[str, ...]) -> None:
        question = without_rubrics(question)
        language = question.language or detect_language(" ".join([question.text, *question.evidence]))
        self._analyzer = analyzer = analyzer_for(language)
        asked = " ".join([*(turn.content for turn in question.history), question.text])
        self._topic = _read(analyzer, asked).terms
        # No retrieval could find what the source itself lacks, such as a sum, or "see page 3".
        source = (question.context,) if question.context else pages
        known = _all_terms(analyzer, source) if source else None
        self._keys = [self._findable(_ways_to_answer(part), known) for part in question.parts]
        quotes = [] if is_unanswerable(question) else [self._sentences(each) for each in question.evidence]
        quotes = [[each for each in quote if known is None or each.terms <= known] for quote in quotes]
        self._quotes = list(filter(None, quotes))

    def held_against(self, context: str) -> Retrieval:
        texts = split_context(context)
        passages = [_passage(self._analyzer, text) for text in texts]
        wordings = "\n".join(sorted({passage.whole.spaced for passage in passages}))
        retrieval = Retrieval(passages_hash=blake2b(wordings.encode(), digest_size=8).hexdigest())
        if self._quotes:
            found = {each: _holders(each, passages) for quote in self._quotes for each in quote}
            retrieval.recall = fmean(fmean(bool(found[each]) for each in quote) for quote in self._quotes)
            retrieval.found = [self._has_evidence_of(ways, found) for ways in self._keys]
            relevant = set[int]().union(*found.values())
        elif any(self._keys):
            holders = [self._key_holders(ways, passages) if ways else None for ways in self._keys]
            retrieval.found = [None if each is None else bool(each) for each in holders]
            retrieval.recall = fmean(each for each in retrieval.found if each is not None)
            relevant = set[int]().union(*filter(None, holders))
        else:
            return retrieval
        retrieval.precision = len(relevant) / len(passages) if passages else 0.0
        return retrieval

    def _has_evidence_of(self, ways: list[list[_Text]], found: dict[_Text, set[int]]) -> bool:
        """The sentences that hold the part's key, or else all."""
        for way in ways:
            holding = [[each for each in found if _holds_key(each.terms, each, key)] for key in way]
            if all(holding):
                return all(any(found[each] for each in sentences) for sentences in holding)
        return all(found.values())

    def _key_holders(self, ways: list[list[_Text]], passages: list[_Passage]) -> set[int]:
        relevant: set[int] = set()
        for way in ways:
            holders = [{at for at, each in enumerate(passages) if self._answers(each, key)} for key in way]
            if all(holders):
                relevant.update(*holders)
        return relevant

    def _answers(self, passage: _Passage, key: _Text) -> bool:
        if len(key.spaced) <= len(" 99 ") and not passage.whole.terms & self._topic:
            return False  # So short a key stands in many a passage by chance.
        return any(_holds_key(terms, passage.whole, key) for terms in passage.sentences)

    def _findable(self, ways: list[list[str]], known: frozenset[str] | None) -> list[list[_Text]]:
        read = [[_read(self._analyzer, answer) for answer in way] for way in ways]
        return [way for way in read if known is None or all(_covers(known, key.terms) for key in way)]

    def _sentences(self, quote: str) -> list[_Text]:
        sentences = [_read(self._analyzer, quote[start:end]) for start, end in sentence_spans(quote)]
        return [each for each in sentences if each.terms]


def _ways_to_answer(part: Part) -> list[list[str]]:
    """Each way lists what it needs. There is none for yes or no, a decline or a formula."""
    if part.values:
        return [[value.accepted[0] for value in part.values]]
    if part.kind in ("boolean", "decline", "formula") or (part.kind == "choice" and not part.options):
        return []
    if part.kind == "list":
        return [part.expected]
    options = dict(zip(ascii_lowercase, part.options, strict=False))
    answers = [options.get(each.strip("(). ").lower(), each) for each in part.expected]
    unsearchable = declining_answers(part)
    return [
        [answer]
        for answer in answers
        if answer not in unsearchable
        and set(plain_words(answer)) not in _YES_AND_NO
        and not (answer.isascii() and answer.strip("(). ").isalpha() and len(answer.strip("(). ")) == 1)
    ]


def _holders(sentence: _Text, passages: list[_Passage]) -> set[int]:
    """The passages that hold a sentence of the evidence: in its words, in another order, or between them."""
    whole = {
        at
        for at, passage in enumerate(passages)
        if sentence.spaced in passage.whole.spaced
        or any(sentence.terms <= each for each in passage.sentences)
    }
    if whole or not sentence.pairs:
        return whole
    for (first, one), (second, other) in permutations(enumerate(passages[:_MOST_PAIRED]), 2):
        if one.sentences and other.sentences and sentence.terms <= one.sentences[-1] | other.sentences[0]:
            shared = sentence.pairs & (one.whole.pairs | other.whole.pairs)
            if len(shared) >= _SAME_WORDING * len(sentence.pairs) and _meet_in(sentence, one.whole):
                return {first, second}
    return set()


def _meet_in(sentence: _Text, first: _Text) -> bool:
    """Whether a passage ends with the start of the sentence."""
    ends = (at for at, letter in enumerate(sentence.spaced) if at and letter == " ")
    return any(first.spaced.endswith(sentence.spaced[: at + 1]) for at in ends)


def _holds_key(terms: frozenset[str], text: _Text, key: _Text) -> bool:
    return _covers(terms, key.terms) if key.terms else key.spaced in text.spaced


def _covers(terms: frozenset[str], wanted: frozenset[str]) -> bool:
    """Every number must be there, however long the key."""
    missing = wanted - terms
    is_long = len(wanted) >= _LONG_KEY_TERMS and not any(term[0] == "#" for term in missing)
    return len(missing) <= (1 - _LEAST_OF_LONG_KEY) * len(wanted) if is_long else not missing


def _read(analyzer: Analyzer, text: str) -> _Text:
    words = plain_words(text)
    return _Text(f" {' '.join(words)} ", frozenset(analyzer.terms(text)), frozenset(pairwise(words)))


@lru_cache(maxsize=512)  # Repeats and rewordings mostly retrieve the same.
def _passage(analyzer: Analyzer, text: str) -> _Passage:
    sentences = [frozenset(analyzer.terms(text[start:end])) for start, end in sentence_spans(text)]
    return _Passage(_read(analyzer, text), sentences)


@lru_cache(maxsize=4)  # A run sends its document again with each page of answers.
def _all_terms(analyzer: Analyzer, pages: tuple[str, ...]) -> frozenset[str]:
    return frozenset(term for page in pages for term in analyzer.terms(page))
