"""A document cut into passages, and the search for those that bear on a few words."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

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


class _ScoredTerm(NamedTuple):
    """The rarest sorts first."""

    passages: int
    term: str
    is_common: bool  # Most passages have it.
    positions: bytes  # This and the next are arrays, which are joined several times as fast in this form.
    shares: bytes  # What it adds to the score of each.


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
        known = sorted(filter(None, map(self._scored, frozenset(terms))))
        read: list[_ScoredTerm] = []
        budget = _POSTINGS_READ
        for term in known:
            if term.is_common and _cover(read, count):
                break  # It hardly changes the order.
            read.append(term)
            if (budget := budget - term.passages) <= 0:
                break
        if not read:
            return []
        positions = np.frombuffer(b"".join([term.positions for term in read]), np.intp)[:_POSTINGS_READ]
        shares = np.frombuffer(b"".join([term.shares for term in read]))[:_POSTINGS_READ]
        scores = np.bincount(positions, shares)
        ranked = scores.copy() if len(scores) <= _POSTINGS_READ else scores[scores.nonzero()]
        ranked.partition(least := max(len(ranked) - count, 0))
        # A passage is there once for each of its terms. Among equals, that with the rarest term leads.
        best = dict.fromkeys(positions.compress((scores >= ranked.item(least)).take(positions)).tolist())
        return sorted(best, key=scores.item, reverse=True)[:count]

    def _score_term(self, term: str) -> _ScoredTerm | None:
        if not (postings := self.postings(term)):
            return None
        positions = np.array(postings[:_POSTINGS_READ], np.intp)
        is_common = len(postings) > max(100, len(self.passages) / 2)
        shares = self.idf(term) * self._length_norm[positions]
        return _ScoredTerm(len(postings), term, is_common, positions.tobytes(), shares.tobytes())


def _cover(terms: list[_ScoredTerm], count: int) -> bool:
    """Whether these terms, of which the last is the commonest, stand in `count` passages or more."""
    if terms and terms[-1].passages >= count:
        return True
    return len({at for each in terms for at in np.frombuffer(each.positions, np.intp).tolist()}) >= count
