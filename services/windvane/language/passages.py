"""A document cut into passages, and the search for those that bear on a few words."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from windvane.language.analyzer import analyzer_for
from windvane.language.detection import detect_language
from windvane.language.sentences import sentence_spans

_POSTINGS_READ = 3_000  # A search reads the rarest terms first, and stops here, so its cost is bounded.


class Passage(NamedTuple):
    page: int  # From 1.
    text: str  # Exactly as it stands on that page.


def split_passages(pages: Sequence[str], length: int = 0) -> list[Passage]:
    """Runs of whole sentences of one page, of up to `length` code points. By default, single sentences."""
    passages = []
    for number, page in enumerate(pages, start=1):
        runs: list[tuple[int, int]] = []
        for start, end in sentence_spans(page):
            if runs and end - runs[-1][0] <= length:
                start = runs.pop()[0]
            runs.append((start, end))
        passages += [Passage(number, page[start:end]) for start, end in runs]
    return passages


class PassageIndex:
    """Ranks passages by BM25, counting each term once in a passage."""

    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        spread = passages[:: len(passages) // 100 + 1]
        self.analyzer = analyzer_for(detect_language(" ".join(passage.text for passage in spread)))
        postings = defaultdict(list)
        sizes = []
        for position, passage in enumerate(passages):
            terms = set(self.analyzer.terms(passage.text))
            sizes.append(len(terms))
            for term in terms:
                postings[term].append(position)
        self._postings = dict(postings)
        mean_size = sum(sizes) / len(passages) if postings else 1
        self._length_norm = [2.2 / (1.3 + 0.9 * size / mean_size) for size in sizes]

    def postings(self, term: str) -> Sequence[int]:
        """The positions of the passages that hold a term."""
        return self._postings.get(term, ())

    def idf(self, term: str) -> float:
        """Inverse document frequency: near 0 for a term of every passage, highest for one of none."""
        count = len(self.postings(term))
        return math.log(1 + (len(self.passages) - count + 0.5) / (count + 0.5))

    def search(self, terms: Iterable[str], count: int) -> list[int]:
        """The positions of up to `count` passages that share a term, best first."""
        scores: defaultdict[int, float] = defaultdict(float)
        budget = _POSTINGS_READ
        known = {term for term in terms if term in self._postings}
        for _, term in sorted((len(self._postings[term]), term) for term in known):
            if len(scores) >= count and len(self._postings[term]) > max(100, len(self.passages) / 2):
                break  # A term of most passages hardly changes the order.
            idf = self.idf(term)
            for position in self._postings[term][:budget]:
                scores[position] += idf * self._length_norm[position]
            budget -= len(self._postings[term])
            if budget <= 0:
                break
        return heapq.nlargest(count, scores, key=scores.__getitem__)
