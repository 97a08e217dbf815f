"""Each stratum's error rate for one model: a wide prior, updated by the replies that were audited."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from windvane.scoring.grader_error.strata import (
    DIRECTIONS,
    IS_EXACT,
    NAMES,
    NUMBERS,
    PRIOR_LABELS,
    PRIOR_RATES,
)
from windvane.scoring.statistics import Floats, mean_interval
from windvane_api.audits import Audit, StratumAudit

_FEWEST_LABELS = 4  # One mistake among fewer would swing a whole stratum.


def _zeros() -> Floats:
    return np.zeros(len(NAMES))


@dataclass
class ErrorRates:
    """Each array has an entry for every stratum."""

    audited: Floats = field(default_factory=_zeros)
    mistaken: Floats = field(default_factory=_zeros)
    sizes: Floats = field(default_factory=_zeros)
    """The grades as the grader gave them, checked since or not."""
    picked: Floats = field(default_factory=_zeros)
    """Those that a person chose to check after the audit began. This many of them were mistaken:"""
    picked_mistaken: Floats = field(default_factory=_zeros)
    answers: int = 0
    replies: int = 0
    by_judge: bool = False
    borrowed: Sequence[Audit] = ()
    """Audits of other runs of the model."""
    discounted: Floats = field(default_factory=_zeros)
    """The weight that their labels have lost, for speaking of only part of a stratum."""
    doubts_exact: bool = False
    """Some audit of the request has caught a mistake in an exact grade."""

    def count(self, stratum: int, is_mistaken: bool, *, drawn: bool) -> None:
        checked, mistaken = (self.audited, self.mistaken) if drawn else (self.picked, self.picked_mistaken)
        checked[stratum] += 1
        mistaken[stratum] += is_mistaken

    def with_borrowed(self, exposed: Floats | None = None) -> "ErrorRates":
        """Another run's audit does not speak for what a stratum has gained since: that may be a regression.

        `exposed` is how many grades of each stratum the rates are for. Default: all that are unchecked.
        """
        joined = replace(self, audited=self.audited.copy(), mistaken=self.mistaken.copy(), borrowed=())
        joined.discounted = self.discounted.copy()
        exposed = self.sizes - self.audited - self.picked if exposed is None else exposed
        for audit in self.borrowed:
            joined.by_judge |= audit.by_judge
            for name in audit.strata.keys() & NUMBERS.keys():
                at, found = NUMBERS[name], audit.strata[name]
                gained = max(self.sizes[at] - found.share * self.answers, 0) if DIRECTIONS[at] > 0 else 0
                covered = max(1 - round(gained, 6) / max(exposed[at], 1), 0)
                joined.audited[at] += found.audited * covered
                joined.discounted[at] += found.audited * (1 - covered)
                joined.mistaken[at] += found.mistaken * covered**2
        return joined

    @property
    def measured(self) -> Floats:
        """By the audit alone, so that no prior biases a figure's value."""
        trust = np.minimum((self.audited + self.discounted) / _FEWEST_LABELS, 1)
        return self.among_unchecked(trust * self.mistaken / np.where(self.audited > 0, self.audited, 1))

    def among_unchecked(self, rates: Floats) -> Floats:
        """The mistakes that a person has picked out are not among the rest. Strata are the last axis."""
        undrawn = self.sizes - self.audited
        left = np.clip((rates * undrawn - self.picked_mistaken) / np.maximum(undrawn - self.picked, 1), 0, 1)
        return np.where(self.picked > 0, left, rates)

    @property
    def posterior(self) -> tuple[Floats, Floats]:
        """A Beta distribution's two parameters. An exact grade errs only once an audit has caught one."""
        prior = PRIOR_LABELS**2 / (PRIOR_LABELS + self.audited)  # It gives way to a team's own labels.
        exact = 0.5 if self.mistaken[IS_EXACT].any() else 0
        mistaken = np.where(IS_EXACT, exact * (self.audited > 0), prior * PRIOR_RATES)
        sound = np.where(IS_EXACT, 0.5, prior * (1 - PRIOR_RATES))
        return mistaken + self.mistaken, sound + self.audited - self.mistaken

    @property
    def expected(self) -> Floats:
        mistaken, sound = self.with_borrowed().posterior
        return mistaken / (mistaken + sound)

    def to_wire(self, model: str, served_models: set[str]) -> Audit:
        audited, mistaken = int(self.audited.sum()), int(self.mistaken.sum())
        upheld = [0] * mistaken + [1] * (audited - mistaken)
        return Audit(
            model=model,
            replies=self.replies,
            by_judge=self.by_judge,
            agreement=mean_interval(upheld, audited) if audited else None,
            strata={
                name: StratumAudit(
                    audited=int(self.audited[at]),
                    mistaken=int(self.mistaken[at]),
                    share=float(self.sizes[at] / self.answers),
                )
                for at, name in enumerate(NAMES)
                if self.audited[at]
            },
            served_models=sorted(served_models),
        )
