"""A document cut into passages, and the search for those that bear on a few words."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from windvane.language.analyzer import analyzer_for
from windvane.language.detection import detect_language
from windvane.language.sentences import sentence_spans

_POSTINGS_READ = 3_000  # A search reads the rarest terms first, and stops here, so its cost is bounded.
_TERMS_KEPT = 4_000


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
        self._length_norm = 2.2 / (1.3 + 0.9 * np.array(sizes) / mean_size)
        self._scored = lru_cache(_TERMS_KEPT)(self._score_term)

    def postings(self, term: str) -> Sequence[int]:
        """The positions of the passages that hold a term."""
        return self._postings.get(term, ())

    def idf(self, term: str) -> float:
        """Inverse document frequency: near 0 for a term of every passage, highest for one of none."""
        count = len(self.postings(term))
        return math.log(1 + (len(self.passages) - count + 0.5) / (count + 0.5))

    def search(self, terms: Iterable[str], count: int) -> list[int]:
        """The positions of up to `count` passages that share a term, best first."""
        read = list(map(self._scored, self._terms_to_read(terms, count)))
        if not read:
            return []
        positions = np.concatenate([each for each, _ in read])[:_POSTINGS_READ]
        shares = np.concatenate([each for _, each in read])[:_POSTINGS_READ]
        scores = np.bincount(positions, shares)[positions]  # A passage is there once for each of its terms.
        most = min(count * len(read), len(scores))
        best = (scores >= np.partition(scores, -most)[-most]).nonzero()[0]
        ranked = best[(-scores[best]).argsort(kind="stable")[:most]]  # Among equals, the rarest term leads.
        return list(dict.fromkeys(positions[ranked].tolist()))[:count]

    def _terms_to_read(self, terms: Iterable[str], count: int) -> list[str]:
        """The rarest first."""
        postings, common = self._postings, max(100, len(self.passages) / 2)
        chosen, budget = list[str](), _POSTINGS_READ
        for length, term in sorted({(len(postings[term]), term) for term in terms if term in postings}):
            if length > common and len(set(chain(*(postings[each][:count] for each in chosen)))) >= count:
                break  # A term of most passages hardly changes the order.
            chosen.append(term)
            if (budget := budget - length) <= 0:
                break
        return chosen

    def _score_term(self, term: str) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        positions = np.array(self._postings[term][:_POSTINGS_READ], np.intp)
        return positions, self.idf(term) * self._length_norm[positions]
