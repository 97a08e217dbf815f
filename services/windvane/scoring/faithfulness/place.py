"""The figures that a document gives where it speaks of what a claim does."""

from windvane.scoring.faithfulness.sentence import Figure, Sentence
from windvane.scoring.faithfulness.source import Source

_HOLDERS_READ = 30
_TOPIC_PASSAGES = 8
_COMMON_BELOW = 100  # Nearly every document has a small whole number somewhere.
_SHORT_DOCUMENT = 50  # Passages.
_OPENING = 10  # The passages to look in when a claim points to none.


class Place:
    def __init__(self, claim: Sentence, asked: Sentence, source: Source, evidence: list[int]) -> None:
        self.claim = claim
        self.asked = asked
        self.source = source
        self._around = source.around(evidence or range(min(len(source.index.passages), _OPENING)))
        self.nearby = [figure for at in self._around for figure in source.sentence(at).figures]
        # Chosen by its words, since a wrong figure can draw the evidence to a passage about something else.
        passages = map(source.sentence, [*evidence[:1], *source.index.best(claim.words, 3)])
        self.best = max(passages, key=lambda each: len(each.words & claim.words), default=source.read(""))

    def holders(self, term: str) -> list[int]:
        """Passages that hold a figure: those near the evidence, then the first few others."""
        nearby = [at for at in self._around if term in self.source.sentence(at).terms]
        return [*nearby, *self.source.index.holding(term)[:_HOLDERS_READ]]

    def gives(self, figure: Figure) -> bool:
        """A year counts anywhere, as in a dateline. Other figures count only near the claim's words.

        A bare number has none. If it could stand in the document by chance, it needs those of the question.
        """
        source, token = self.source, figure.token
        holders = self.holders(token.term)
        words, is_crowded = self.claim.words, False
        if not words and len(self.claim.terms) == 1:
            neighbours = (token.value + steps * token.step for steps in range(-10, 11) if steps)
            is_crowded = sum(source.holds(f"{value:.12g}") for value in neighbours) > 1
            is_small = token.step == 1 and abs(token.value) < _COMMON_BELOW
            words = self.asked.words if is_crowded or is_small else words
        if figure.unit == "year" or not any(map(source.holds, words)):
            return bool(holders)
        surroundings = ([at] if is_crowded else source.around([at]) for at in holders)
        return any(not words.isdisjoint(source.terms_in(passages)) for passages in surroundings)

    def figures_on_topic(self) -> list[Figure]:
        """Those in the best passages for the claim and its question, the nearest to their words first."""
        words = self.claim.words | self.asked.words
        passages = map(
            self.source.sentence, self.source.around(self.source.index.best(words, _TOPIC_PASSAGES))
        )
        figures = [figure for passage in passages for figure in passage.figures]
        return sorted(figures, key=lambda figure: -self.source.weight(figure.near & words))

    def all_figures(self) -> list[Figure]:
        """Those of a short document. A long one has too many to compute from."""
        count = len(self.source.index.passages)
        passages = map(self.source.sentence, range(count if count <= _SHORT_DOCUMENT else 0))
        return [figure for passage in passages for figure in passage.figures]

    def rival_of(self, figure: Figure) -> Figure | None:
        """Another figure that the best passage gives for the same thing."""
        term = figure.token.term
        others = [each for each in self.best.figures if each.unit == figure.unit and each.token.term != term]
        if own := [each for each in self.best.figures if each.token.term == term]:
            return next(
                (other for other in others if all(self._is_swap(figure, each, other) for each in own)), None
            )
        unclaimed = [each for each in others if each.token.term not in self.claim.terms]
        rival = max(unclaimed, key=lambda each: len(each.near & figure.near), default=None)
        if rival is None:
            return None
        fit = len(rival.near & figure.near)
        fits_well = fit >= max(1, min(2, len(figure.near), len(rival.near)))
        return rival if fits_well and not self._fits_elsewhere(figure, fit) else None

    def _fits_elsewhere(self, figure: Figure, rivals_fit: int) -> bool:
        """Another passage has the figure beside as many of its words, or beside further ones of the claim."""
        for holder in map(self.source.sentence, self.holders(figure.token.term)):
            same = (each for each in holder.figures if each.token.term == figure.token.term)
            fit = max((len(each.near & figure.near) for each in same), default=0)
            if fit >= rivals_fit or (fit and (holder.words & self.claim.words) - self.best.words):
                return True
        return False

    def _is_swap(self, figure: Figure, own: Figure, other: Figure) -> bool:
        """Whether the claim puts a figure beside the words that the passage keeps for another one."""
        own_words, others_words = own.near - other.near, other.near - own.near
        taken = others_words & figure.near
        if not taken or not own_words or own_words & figure.near:
            return False
        if any(each.token.term == other.token.term and each.near & taken for each in self.claim.figures):
            return False  # The claim has that other figure in its right place too.
        return len(taken) > 1 or figure.near <= self.best.words
