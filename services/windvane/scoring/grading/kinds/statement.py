"""A reference answer in prose. Shared words are only a hint of shared meaning, so no grade is sure."""

from windvane.scoring.grading.asking import Asking
from windvane.scoring.grading.finding import Finding
from windvane.scoring.grading.kinds.text import own_words
from windvane.scoring.grading.parsing.terms import is_number
from windvane.scoring.grading.parsing.typography import plain
from windvane.scoring.grading.reading import ASKED, Reading

_ENOUGH = 0.55  # The share of the reference's own words that a reply needs.


class StatementKey:
    def __init__(self, references: list[str], asking: Asking) -> None:
        self._references = [Reading(plain(text), asking) for text in references]

    def grade(self, reading: Reading) -> Finding:
        said = _roots(reading)
        for reference in self._references:
            wanted = _roots(reference)
            own = {root for root, at in wanted.items() if reference.is_news(at)} or set(wanted)
            shared = own & said.keys()
            if (
                shared
                and len(shared) >= _ENOUGH * len(own)
                and not _disagrees(reference, wanted, reading, said)
            ):
                places = [said[root] for root in shared]
                return Finding(True, False, reading.span(min(places), max(places) + 1))
        return own_words(reading)


def _roots(reading: Reading) -> dict[str, int]:
    """Each root that the text states, and the first word that has it."""
    vocabulary, terms = reading.vocabulary, reading.terms
    return {
        vocabulary.root(term): start
        for term, (start, _) in zip(reversed(terms.terms), reversed(terms.places), strict=True)
        if reading.words[start] not in vocabulary.negations and not reading.stance[start] & ASKED
    }


def _disagrees(reference: Reading, wanted: dict[str, int], reading: Reading, said: dict[str, int]) -> bool:
    """A number is missing, a word has turned into its opposite, or only one of the two is negated."""
    vocabulary = reading.vocabulary
    for root in wanted.keys() - said.keys():
        opposites = vocabulary.opposites.get(vocabulary.stem(reference.words[wanted[root]]), ())
        if is_number(root) or any(
            vocabulary.root(other) in said.keys() - wanted.keys() for other in opposites
        ):
            return True
    clauses = {reading.clause[said[root]] for root in wanted.keys() & said.keys()}
    is_negated = any(reading.clause[start] in clauses for start, _ in reading.cues.get("negation", ()))
    return is_negated != ("negation" in reference.cues)
