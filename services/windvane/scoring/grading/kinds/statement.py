"""A reference answer in prose. Shared words are only a hint of shared meaning, which the model reads."""

from functools import partial

from windvane.language.markup import normalize_markup
from windvane.language.terms import is_number
from windvane.language.tokenizer import fold
from windvane.language.vocabulary import Root
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.kinds.text import TextKey, wrong_answer
from windvane.scoring.grading.meaning import compare
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ASKED, ParsedReply
from windvane.scoring.grading.text_match.exact import KeyPhrase

_ENOUGH = 0.55  # The share of the reference's own words that a reply needs.
_LONG_PHRASE = 6  # In words.

_Roots = dict[Root, int]  # Each root that a text states, and the first word that has it.


def is_sentence(text: str, question: ParsedQuestion) -> bool:
    """As opposed to a name, a title or a short phrase."""
    if text.istitle() or (text.isascii() and text.count(" ") < 2):
        return False
    key = KeyPhrase(normalize_markup(text).strip(), question)
    if key.size < 3 or key.is_proper:
        return False
    has_verb = key.size > 3 and (key.has("copula") or key.has("auxiliary") or key.text[-1] in ".!;")
    is_verdict = key.is_a("plain_verdict", 0) and key.punctuation(1) in (",", ".", "-", "—")
    return has_verb or is_verdict or (key.size >= _LONG_PHRASE and not key.text[0].islower())


class StatementKey:
    """`as_text` is for a key of no stated kind. It finds the key's own words, which then are sure."""

    def __init__(
        self, references: list[str], question: ParsedQuestion, as_text: TextKey | None = None
    ) -> None:
        self._accepted, self._as_text = references, as_text
        self._references = [ParsedReply(normalize_markup(text), question) for text in references]

    def grade(self, reply: ParsedReply) -> RuleGrade:
        grade = self._as_text.grade(reply) if self._as_text else self._grade_by_overlap(reply)
        said = f" {' '.join(reply.words)} "
        is_quoted = self._as_text and any(f" {' '.join(each.words)} " in said for each in self._references)
        if is_quoted and (grade.sure or reply.corrections):
            return grade
        if grade.correct and self._as_text and not any(_agree(each, reply) for each in self._references):
            grade = wrong_answer(reply)
        comparison = partial(compare, self._accepted, reply, as_sentences=True) if reply.size else None
        return grade._replace(sure=False, compare=comparison)

    def _grade_by_overlap(self, reply: ParsedReply) -> RuleGrade:
        said = _roots(reply)
        for reference in self._references:
            wanted = _roots(reference)
            own = {root for root, at in wanted.items() if reference.is_novel_word(at)} or set(wanted)
            shared = own & said.keys()
            is_enough = shared and len(shared) >= _ENOUGH * len(own)
            if is_enough and not _disagrees(reference, wanted, reply, said):
                words = [said[root] for root in shared]
                return RuleGrade(True, False, reply.char_span(min(words), max(words) + 1))
        return wrong_answer(reply)


def _roots(reply: ParsedReply) -> _Roots:
    return {
        reply.vocabulary.root(reply.terms.word(at)): start
        for at, (start, _) in reversed(list(enumerate(reply.terms.spans)))
        if not reply.is_a("negation", start) and not reply.stance[start] & ASKED
    }


def _disagrees(reference: ParsedReply, wanted: _Roots, reply: ParsedReply, said: _Roots) -> bool:
    """A number is missing, a word has turned into its opposite, or only one of the two is negated."""
    vocabulary = reply.vocabulary
    contrasts = [fold(word) for group in vocabulary.lexicon.contrasts for word in group]
    for root in wanted.keys() - said.keys():
        opposites = vocabulary.opposites.get(vocabulary.stem(reference.words[wanted[root]]), ())
        opposed = {vocabulary.root(word) for word in contrasts if vocabulary.stem(word) in opposites}
        if is_number(root[0]) or (opposed & said.keys()) - wanted.keys():
            return True
    return not _agree(reference, reply)


def _agree(reference: ParsedReply, reply: ParsedReply) -> bool:
    """Whether both are negated or neither is, in the clauses that share words."""
    wanted = _roots(reference)
    clauses = {reply.clause[at] for root, at in _roots(reply).items() if root in wanted}
    is_negated = any(reply.clause[start] in clauses for start, _ in reply.cues.get("negation", ()))
    return is_negated == ("negation" in reference.cues)
