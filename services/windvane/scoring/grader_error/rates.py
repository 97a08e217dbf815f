"""Each stratum's error rate for one model: a wide prior, updated by the replies that were audited."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from windvane.scoring.grader_error.strata import IS_EXACT, NAMES, NUMBERS, PRIOR_LABELS, PRIOR_RATES
from windvane.scoring.statistics import Floats, mean_interval
from windvane_api.audits import Audit, StratumAudit

_FEWEST_LABELS = 4  # One mistake among fewer would swing a whole stratum.


def _zeros() -> Floats:
    return np.zeros(len(NAMES))


@dataclass
class ErrorRates:
    audited: Floats = field(default_factory=_zeros)
    mistaken: Floats = field(default_factory=_zeros)
    replies: int = 0
    by_judge: bool = False

    def count(self, stratum: int, is_mistaken: bool) -> None:
        self.audited[stratum] += 1
        self.mistaken[stratum] += is_mistaken

    def with_earlier(self, audits: Sequence[Audit]) -> "ErrorRates":
        joined = ErrorRates(self.audited.copy(), self.mistaken.copy(), self.replies, self.by_judge)
        for audit in audits:
            joined.replies += audit.replies
            joined.by_judge |= audit.by_judge
            for name in audit.strata.keys() & NUMBERS.keys():
                joined.audited[NUMBERS[name]] += audit.strata[name].audited
                joined.mistaken[NUMBERS[name]] += audit.strata[name].mistaken
        return joined

    @property
    def measured(self) -> Floats:
        """By the audit alone, so that no prior biases a figure's value."""
        return self.mistaken / np.maximum(self.audited, _FEWEST_LABELS)

    @property
    def posterior(self) -> tuple[Floats, Floats]:
        """A Beta distribution's two parameters. An exact grade errs only once an audit has caught one."""
        exact = 0.5 if self.mistaken[IS_EXACT].any() else 0
        mistaken = np.where(IS_EXACT, exact * (self.audited > 0), PRIOR_LABELS * PRIOR_RATES)
        sound = np.where(IS_EXACT, 0.5, PRIOR_LABELS * (1 - PRIOR_RATES))
        return mistaken + self.mistaken, sound + self.audited - self.mistaken

    @property
    def expected(self) -> Floats:
        mistaken, sound = self.posterior
        return mistaken / (mistaken + sound)

    def to_wire(self, model: str, served_models: set[str]) -> Audit:
        audited, mistaken = int(self.audited.sum()), int(self.mistaken.sum())
        return Audit(
            model=model,
            replies=self.replies,
            by_judge=self.by_judge,
            agreement=mean_interval([0] * mistaken + [1] * (audited - mistaken), audited)
            if audited
            else None,
            strata={
                name: StratumAudit(audited=int(self.audited[at]), mistaken=int(self.mistaken[at]))
                for at, name in enumerate(NAMES)
                if self.audited[at]
            },
            served_models=sorted(served_models),
        )
