"""A reference answer in prose. Shared words are only a hint of shared meaning, so no grade is sure."""

from windvane.language.markup import normalize_markup
from windvane.language.terms import is_number
from windvane.language.tokenizer import fold
from windvane.language.vocabulary import Root
from windvane.scoring.grading.answer_key import RuleGrade
from windvane.scoring.grading.kinds.text import wrong_answer
from windvane.scoring.grading.parsed_question import ParsedQuestion
from windvane.scoring.grading.parsed_reply import ASKED, ParsedReply

_ENOUGH = 0.55  # The share of the reference's own words that a reply needs.

_Roots = dict[Root, int]  # Each root that a text states, and the first word that has it.


class StatementKey:
    def __init__(self, references: list[str], question: ParsedQuestion) -> None:
        self._references = [ParsedReply(normalize_markup(text), question) for text in references]

    def grade(self, reply: ParsedReply) -> RuleGrade:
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
    clauses = {reply.clause[said[root]] for root in wanted.keys() & said.keys()}
    is_negated = any(reply.clause[start] in clauses for start, _ in reply.cues.get("negation", ()))
    return is_negated != ("negation" in reference.cues)
