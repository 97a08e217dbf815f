"""A reply's clauses and sentences, and its stance on each word: asserted, denied, hedged or only asked."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from itertools import pairwise, starmap

from windvane.language.markup import BOX_CLOSE, BOX_OPEN
from windvane.language.sentences import ends_sentence
from windvane.language.terms import Terms
from windvane.language.tokenized_text import TokenizedText, WordSpan
from windvane.scoring.grading.parsed_question import ParsedQuestion

DENIED = 1  # "not Paris", "rather than Paris", "Paris is wrong"
ASKED = 2  # "whether Paris", "Is it Paris?", "I can't say which of the 3"
NEGATED = 4  # Further on in a clause that holds a negation.
HEDGED = 8  # "it could be Paris"
CONCLUDED = 16  # "so it is Paris"
ENDORSED = 32  # "Paris is correct"
BOLD = 64
BOXED = 128
BRACKETED = 256
NOT_ASSERTED = DENIED | ASKED

_NO_BREAK, _CLAUSE, _FULL_STOP, _SENTENCE = range(4)
_CLAUSE_SIGNS = re.compile(r"[,:()|—…]|\s-+\s|--")
_FULL_STOP_SIGNS = re.compile(r"\.[^\s]{0,6}\s")
_WINDOW = 40  # In words: it keeps the work linear.


class ParsedReply(TokenizedText):
    """For each word its `stance`, `clause` and `sentence`, and in `cues` the phrases that set a stance.

    A `multi_part` text holds the answers to other parts too, so other values in it do not compete.
    `source` is the whole reply with its markup, which `text` lacks.
    """

    def __init__(
        self, text: str, question: ParsedQuestion, offset: int = 0, multi_part: bool = False, source: str = ""
    ) -> None:
        super().__init__(text, question.vocabulary, offset)
        self.question = question
        self.multi_part = multi_part
        self.source = source[offset : offset + len(text)] or text
        self.cues: dict[str, list[WordSpan]] = {}
        self.stance = [0] * self.size
        self.clause: list[int] = []
        self.sentence: list[int] = []
        self.clause_starts: list[int] = []
        self.sentence_starts: list[int] = []
        self._segment()
        self._find_cues()
        self.has_refusal = "refusal" in self.cues
        if "?" in text:
            self._mark_questions()
        if "(" in text or "**" in text or BOX_OPEN in text:
            self._mark_emphasis()

    @cached_property
    def terms(self) -> Terms:
        return Terms(self)

    @cached_property
    def corrections(self) -> list[WordSpan]:
        """Where the reply takes back what it said, in order. A doubt that ends in `yes` does not."""
        if "correction" not in self.cues and "afterthought" not in self.cues:
            return []
        confirmed = max((start for start, _ in self.cues.get("confirmation", ())), default=0)
        doubts = [cue for cue in self.cues.get("afterthought", ()) if cue[0] > confirmed]
        return sorted([*self.cues.get("correction", ()), *doubts])

    @property
    def announcements(self) -> list[int]:
        """The words that follow "the answer is" and its like, the most decisive first."""
        ends = sorted([end for role in ("answer", "heading") for _, end in self.cues.get(role, ())])
        return [*ends, *[end for _, end in self.cues.get("final", ())]][::-1]

    def excerpt(self, start: int, end: int) -> "ParsedReply":
        offset = self.char_span(start, end)[0] if start < end else self.offset
        return ParsedReply(self.quote(start, end), self.question, offset, multi_part=True)

    def clause_around(self, at: int) -> range:
        return _around(at, self.clause_starts, self.clause[at])

    def sentence_around(self, at: int) -> range:
        return _around(at, self.sentence_starts, self.sentence[at])

    def items(self) -> list[range]:
        """The clauses, cut again at each `and` and `or`."""
        joining = self.vocabulary.lists["and"] | self.vocabulary.lists["or"]
        joints = [at for at, word in enumerate(self.words) if word in joining]
        return list(starmap(range, pairwise(sorted({*self.clause_starts, *joints}))))

    def starts_clause(self, at: int) -> bool:
        return at >= self.size or self.clause_starts[self.clause[at]] == at

    def is_asserted(self, at: int) -> bool:
        return not self.stance[at] & NOT_ASSERTED

    def is_novel_word(self, at: int) -> bool:
        """Whether the word says something that the question did not."""
        word, vocabulary = self.words[at], self.vocabulary
        return word not in vocabulary.lists["non_answer"] and vocabulary.stem(word) not in self.question.stems

    def novel_words(self, words: Iterable[int]) -> list[int]:
        return list(filter(self.is_novel_word, words))

    def has_novel_word(self, words: Iterable[int]) -> bool:
        return any(map(self.is_novel_word, words))

    def echoes_question(self, at: int) -> bool:
        """Whether this word and the next stand together in the question too."""
        return 0 <= at < self.size - 1 and (self.words[at], self.words[at + 1]) in self.question.bigrams

    def _segment(self) -> None:
        contrasts = self.vocabulary.lists["contrast"]
        for at, word in enumerate(self.words):
            gap = self.gaps[at]
            kind = _SENTENCE if at == 0 else _NO_BREAK if gap == " " else _break_in(gap[:16] + gap[16:][-16:])
            if kind == _FULL_STOP:
                kind = _SENTENCE if self._ends_sentence(at - 1) else _NO_BREAK
            if kind == _SENTENCE:
                self.sentence_starts.append(at)
            if kind or word in contrasts:
                self.clause_starts.append(at)
            self.clause.append(len(self.clause_starts) - 1)
            self.sentence.append(len(self.sentence_starts) - 1)
        self.clause_starts.append(self.size)
        self.sentence_starts.append(self.size)

    def _ends_sentence(self, at: int) -> bool:
        """In a reply, `B.` is an option more often than an initial, and `No.` is a verdict."""
        if len(self.words[at]) == 1 and self.words[at].isalpha():
            return self.gaps[at] not in (".", ". ")
        dot = self.text.index(".", self.char_span(at, at + 1)[1] - self.offset)
        return self.is_a("plain_verdict", at) or ends_sentence(self.text, dot, self.vocabulary)

    def _find_cues(self) -> None:
        table = self.vocabulary.stances
        end = 0
        for at in [at for at, word in enumerate(self.words) if word in table.first_words]:
            if at < end:
                continue
            end, roles = table.at(self.words, at)
            if roles and self.sentence[end - 1] != self.sentence[at]:
                end, roles = table.at(self.words[at : at + 1], 0)
                end += at
            for role in roles:
                self._apply_cue(role, at, end)

    def _apply_cue(self, role: str, start: int, end: int) -> None:
        must_open = role in ("afterthought", "conclusion", "confirmation", "retort", "heading")
        if must_open and not (self.starts_clause(start) or self.is_any(("contrast", "and"), start - 1)):
            return
        if role == "retort":
            if not start or self.punctuation(end) not in (",", ":", "-", "—") or self.starts_line(end):
                return
            role = "afterthought"
        if role == "heading" and not self.punctuation(end).startswith(":"):
            return
        if role != "negation" and self.echoes_question(start - 1) and self.echoes_question(end - 1):
            return  # The `wait` of a title that the question named is no second thought.
        self.cues.setdefault(role, []).append((start, end))
        if role == "negation":
            self._negate(start, end)
        elif role == "dismissal":
            self._mark(self._rest_of_clause(end), DENIED)
        elif role == "refusal":
            self._mark(self._rest_of_clause(end), ASKED)
        elif role == "whether":
            self._mark(self._rest_of_clause(end), ASKED if start else HEDGED)
        elif role in ("hedge", "conclusion"):
            self._mark(range(end, self.sentence_around(start).stop), HEDGED if role == "hedge" else CONCLUDED)
        elif role in ("rejection", "endorsement"):
            self._mark(self._subject_of(start), DENIED if role == "rejection" else ENDORSED)

    def _rest_of_clause(self, at: int) -> range:
        """A comma straight after a cue, as German sets it, does not end its scope."""
        if at == self.size or self.sentence[at] != self.sentence[at - 1]:
            return range(0)
        if self.starts_clause(at) and not self.is_a("subordinating", at):
            return range(0)
        return range(at, self.clause_around(at).stop)

    def _subject_of(self, verb: int) -> range:
        """`B`, `(B)` and `B) Paris`, ahead of `is wrong`."""
        start = self.clause_around(verb).start
        if start == verb and verb and not self.starts_line(verb):
            start = self.clause_around(verb - 1).start
        if len(self.word(start - 1)) == 1 and self.punctuation(start)[:1] in (")", ".", ":", "(", ","):
            start -= self.sentence[start - 1] == self.sentence[start] or self.starts_line(start - 1)
        return range(start + self.is_a("plain_verdict", start), verb)

    def _negate(self, start: int, end: int) -> None:
        """A negation denies up to the first novel word, and a name or a number whole."""
        scope = self._rest_of_clause(end)
        denying = True
        for at in scope:
            denying = (denying and not self.is_a("and", at)) or self.is_a("or", at - 1)
            self.stance[at] |= DENIED if denying else NEGATED
            if self.written[at][0].islower() and not self.is_any(("function_word", "name_particles"), at):
                denying = denying and not self.question.is_negated and not self.is_novel_word(at)
        if self.question.is_negated or not all(self.is_a("verdict", at) for at in self.novel_words(scope)):
            return
        # `Paris is not the capital` denies Paris. `Paris is not large` does not.
        for at in range(start, max(self.clause_around(start).start, start - 4) - 1, -1):
            if is_verb := self.is_any(("copula", "auxiliary"), at):
                self._mark(self._subject_of(at), DENIED)
            if is_verb or self.is_novel_word(at) or self.is_a("and", at):
                return

    def _mark_questions(self) -> None:
        """A question is no answer, unless a few words with a question mark are all there is."""
        sentences = list(map(range, self.sentence_starts, self.sentence_starts[1:]))
        for sentence in sentences:
            if "?" in self.gaps[sentence.stop]:
                is_guess = len(sentences) == 1 and not self.has("or", sentence)
                self._mark(sentence, HEDGED if is_guess else ASKED)

    def _mark_emphasis(self) -> None:
        marks = 0
        for at in range(self.size):
            gap = self.gaps[at]
            if gap != " ":
                if "\n" in gap:
                    marks &= BOXED
                    gap = gap[gap.rindex("\n") :] if BOX_OPEN not in gap and not marks else gap
                marks ^= BOLD * (gap.count("**") % 2)
                for opening, closing, mark in (("(", ")", BRACKETED), (BOX_OPEN, BOX_CLOSE, BOXED)):
                    if opening in gap or closing in gap:
                        marks = marks | mark if gap.rfind(opening) > gap.rfind(closing) else marks & ~mark
            self.stance[at] |= marks

    def _mark(self, words: range, stance: int) -> None:
        for at in words:
            self.stance[at] |= stance


def _around(at: int, starts: list[int], number: int) -> range:
    return range(max(starts[number], at - _WINDOW), min(starts[number + 1], at + _WINDOW))


@lru_cache(maxsize=4096)
def _break_in(gap: str) -> int:
    if "\n" in gap or "?" in gap or "!" in gap or ";" in gap:
        return _SENTENCE
    if _FULL_STOP_SIGNS.search(gap) and "..." not in gap:
        return _FULL_STOP
    return _CLAUSE if _CLAUSE_SIGNS.search(gap) or "..." in gap else _NO_BREAK
