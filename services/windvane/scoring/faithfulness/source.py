"""A document or a context, indexed once, in which claims find their evidence."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from threading import Lock

from windvane.language.analyzer import CONTENT, Parse
from windvane.language.passages import Passage, PassageIndex
from windvane.language.sentences import sentence_spans
from windvane.language.table_rows import read_table_rows
from windvane.language.terms import number_term
from windvane.scoring.faithfulness.parsed_sentence import ParsedSentence

_NO_TERMS = frozenset[str]()
_CANDIDATES = 8
_MOST_PASSAGES = 4
_DOCUMENTS_KEPT = 4
_CLAIMS_KEPT, _PASSAGES_KEPT, _TERMS_KEPT = 500, 5_000, 20_000
_PREMISE_BYTES = 240, 480  # By the claim's length. More takes longer, and other sentences distract the model.


class Source:
    def __init__(self, pages: tuple[str, ...]) -> None:
        read = [(number, *each) for number, page in enumerate(pages, start=1) for each in _passages(page)]
        self.quotes = [Passage(page, quote) for page, quote, _ in read]
        self.index = PassageIndex([Passage(page, text) for page, _, text in read])
        self.analyzer = self.index.analyzer
        self.usage = self.analyzer.usage
        parse = partial(ParsedSentence, analyzer=self.analyzer, accepts=self._has_parse)
        self.read = lru_cache(_CLAIMS_KEPT)(parse)
        self.sentence = lru_cache(_PASSAGES_KEPT)(lambda position: parse(self.index.passages[position].text))
        self._terms_and_alike = lru_cache(_PASSAGES_KEPT)(self._read_terms_and_alike)
        self.weight = lru_cache(_PASSAGES_KEPT)(self._weigh)
        self._weight_of = lru_cache(_TERMS_KEPT)(lambda term: 1 + self.index.idf(term))

    def contains(self, term: str) -> bool:
        return bool(self.index.postings(term))

    def _weigh(self, terms: frozenset[str]) -> float:
        """Rare terms weigh most. The constant keeps that in bounds in a document of a few sentences."""
        return sum(map(self._weight_of, sorted(terms)))

    def evidence_for(self, claim: ParsedSentence, topic: frozenset[str]) -> list[int]:
        """A few passages that together hold most of the claim, best first.

        The `topic` breaks ties, and chooses alone for a claim of which the document holds nothing.
        """
        candidates = self.index.search(claim.terms, _CANDIDATES)
        if any(map(self.contains, topic - claim.terms)):
            candidates = list(dict.fromkeys(self.index.search(claim.terms | topic, _CANDIDATES) + candidates))
        chosen: list[int] = []

        def tie_break(at: int) -> tuple[int, bool, float]:
            passage = self.sentence(at)
            shared, agrees = len(claim.bigrams & passage.bigrams), passage.negative == claim.negative
            return shared, agrees, self.weight(topic & passage.terms)

        terms = {at: held for at in candidates if (held := claim.terms & self.sentence(at).terms)}
        while terms and len(chosen) < _MOST_PASSAGES:
            gains = {at: self.weight(held) for at, held in terms.items()}
            most = max(gains.values())
            best = [at for at, gain in gains.items() if gain == most]
            chosen.append(max(best, key=tie_break) if best[1:] else best[0])
            found = terms[chosen[-1]]
            terms = {at: held - found for at, held in terms.items() if not held <= found}
        return chosen or self.index.search(topic, 2)

    def premise(self, statement: str, asked: str, evidence: list[int]) -> str:
        """What the model reads: the evidence, the best passage on the question, and what they follow."""
        passages, claim, question = self.index.passages, self.read(statement), self.read(asked)
        numbers = claim.terms - claim.words
        evidence = sorted(evidence, key=lambda at: numbers.isdisjoint(self.sentence(at).terms))
        chosen = [*evidence[:1], *self.index.search(claim.terms | question.terms, 1), *evidence[1:]]
        is_row = bool(chosen) and passages[chosen[0]] != self.quotes[chosen[0]]  # Other rows would mislead.
        if not is_row and not (chosen and claim.terms <= self.terms_in(chosen)):
            chosen += [*self.index.search(question.terms, 1), *self.with_neighbours(chosen[:1] or range(4))]
        least, most = _PREMISE_BYTES
        shown, room = list[int](), min(most, max(least, 4 * len(statement.encode(errors="replace"))))
        for at in (at for at in dict.fromkeys(chosen) if at < len(passages)):
            if (size := len(passages[at].text.encode(errors="replace"))) <= room or not shown:
                shown, room = [*shown, at], room - size
        texts = (passages[at].text.strip("#*-• ") for at in sorted(shown))
        return " ".join(f"{text}." if text[-1:].isalnum() else text for text in texts)

    def with_neighbours(self, positions: Iterable[int]) -> list[int]:
        """The passages, then their neighbours, to which a pronoun or a table's row may point."""
        own, count = list(positions), len(self.index.passages)
        nearby = [near for at in own for near in (at - 1, at + 1) if 0 <= near < count]
        return list(dict.fromkeys(own + nearby))

    def terms_in(self, positions: Iterable[int]) -> frozenset[str]:
        """Their terms, and those that are taken as alike."""
        return _NO_TERMS.union(*map(self._terms_and_alike, positions))

    def has_any(self, terms: frozenset[str], positions: Iterable[int]) -> bool:
        """Whether one of them is among `terms_in` these passages."""
        return not all(map(terms.isdisjoint, map(self._terms_and_alike, positions)))

    def _read_terms_and_alike(self, position: int) -> frozenset[str]:
        terms = self.sentence(position).terms
        alike = [self.usage.alike[term] for term in terms if term in self.usage.alike]
        return terms.union(*alike) if alike else terms

    def _has_parse(self, parse: Parse) -> bool:
        """Whether one passage has all of it. A claim's `3/4` is read as the document has it, also as 75%."""
        passages = []
        for token in (token for token in parse if token.kind in CONTENT):
            percent = token.term if token.step else number_term(100 * token.value)
            passages.append({*self.index.postings(token.term), *self.index.postings(percent)})
        return bool(passages and set.intersection(*passages))


def _passages(page: str) -> Iterator[tuple[str, str]]:
    """Each sentence and table row, as it stands and as it is read."""
    done = 0
    for (start, end), row in [*sorted(read_table_rows(page).items()), ((len(page), len(page)), "")]:
        prose = page[done:start]
        yield from ((prose[left:right],) * 2 for left, right in sentence_spans(prose))
        if any(map(str.isalnum, page[start:end])):
            yield page[start:end], row or page[start:end]
        done = end


def document_source(pages: tuple[str, ...]) -> Source:
    """Kept, since a run sends its document again with each page of answers."""
    with _indexing_lock(pages):
        return _document_source(pages)


@lru_cache(maxsize=_DOCUMENTS_KEPT)
def _indexing_lock(_: tuple[str, ...]) -> Lock:
    return Lock()


_document_source = lru_cache(maxsize=_DOCUMENTS_KEPT)(Source)
