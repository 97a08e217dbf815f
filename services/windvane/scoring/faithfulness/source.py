"""A document or a context, indexed once, in which claims find their evidence."""

from collections.abc import Iterable
from functools import lru_cache, partial

from windvane.language.analyzer import CONTENT, Parse
from windvane.language.passages import PassageIndex, split_passages
from windvane.language.terms import number_term
from windvane.scoring.faithfulness.parsed_sentence import ParsedSentence

_CANDIDATES = 8
_MOST_PASSAGES = 4
_SENTENCES_KEPT = 2_000


class Source:
    def __init__(self, pages: tuple[str, ...]) -> None:
        self.index = PassageIndex(split_passages(pages))
        self.analyzer = self.index.analyzer
        self.usage = self.analyzer.usage
        parse = partial(ParsedSentence, analyzer=self.analyzer, accepts=self._has_parse)
        self.read = lru_cache(_SENTENCES_KEPT)(parse)

    def sentence(self, position: int) -> ParsedSentence:
        return self.read(self.index.passages[position].text)

    def contains(self, term: str) -> bool:
        return bool(self.index.postings(term))

    def weight(self, terms: Iterable[str]) -> float:
        """Rare terms weigh most. The constant keeps that in bounds in a document of a few sentences."""
        return sum(1 + self.index.idf(term) for term in sorted(terms))

    def evidence_for(self, claim: ParsedSentence, topic: frozenset[str]) -> list[int]:
        """A few passages that together hold most of the claim, best first.

        The `topic` breaks ties, and chooses alone for a claim of which the document holds nothing.
        """
        candidates = self.index.search(claim.terms, _CANDIDATES)
        if topic:
            candidates = list(dict.fromkeys(self.index.search(claim.terms | topic, _CANDIDATES) + candidates))
        chosen: list[int] = []
        missing = claim.terms

        def gain(passage: ParsedSentence) -> tuple[float, int, bool, float]:
            shared, agrees = len(claim.bigrams & passage.bigrams), passage.negative == claim.negative
            return self.weight(missing & passage.terms), shared, agrees, self.weight(topic & passage.terms)

        while candidates and len(chosen) < _MOST_PASSAGES:
            gains = [gain(self.sentence(at)) for at in candidates]
            if not max(gains)[0]:
                break
            chosen.append(candidates.pop(gains.index(max(gains))))
            missing -= self.sentence(chosen[-1]).terms
        return chosen or self.index.search(topic, 2)

    def with_neighbours(self, positions: Iterable[int]) -> list[int]:
        """The passages, then their neighbours, to which a pronoun or a table's row may point."""
        own = list(positions)
        nearby = [at + step for at in own for step in (-1, 1) if 0 <= at + step < len(self.index.passages)]
        return list(dict.fromkeys(own + nearby))

    def terms_in(self, positions: Iterable[int]) -> frozenset[str]:
        """Their terms, and those that are taken as alike."""
        terms = frozenset[str]().union(*(self.sentence(at).terms for at in positions))
        return terms.union(*(self.usage.alike[term] for term in terms if term in self.usage.alike))

    def _has_parse(self, parse: Parse) -> bool:
        """Whether one passage has all of it. A claim's `3/4` is read as the document has it, also as 75%."""
        passages = []
        for token in (token for token in parse if token.kind in CONTENT):
            percent = token.term if token.step else number_term(100 * token.value)
            passages.append({*self.index.postings(token.term), *self.index.postings(percent)})
        return bool(passages and set.intersection(*passages))


# A run sends its document again with each page of answers.
document_source = lru_cache(maxsize=4)(Source)
