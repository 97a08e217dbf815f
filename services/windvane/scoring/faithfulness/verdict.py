"""A claim's verdict, from what the rules found and what the model makes of it."""

import math
import re
from typing import NamedTuple

from windvane.scoring.entailment.model import Probabilities
from windvane.scoring.faithfulness.claims import Claim
from windvane.scoring.faithfulness.lexical import Support
from windvane_api.marks import DecidedBy

# A logistic regression, rounded: see docs/benchmarks.md. Where the model is neutral, as it often is on a
# claim that joins several sentences, support begins at the same coverage as for the rules alone.
_BIAS, _ENTAILMENT, _CONTRADICTION, _COVERAGE, _DISAGREEMENT = -0.5, 1.3, -1.9, 1.2, -1.4
_SHORT_CLAIM_TERMS = 8  # The model can judge so short a claim whole, and its neutral means unsupported.
_LEAST_ENTAILMENT = 0.1
_CONFIDENT = 0.95
# The model reads much of these scripts as unknown tokens, which all look alike. Some words must match too.
_NOT_LATIN = re.compile(r"(?:(?=\w)[^\x00-\u024f\u1e00-\u1eff]){2}")
_LEAST_COVERAGE = 0.2


class Verdict(NamedTuple):
    score: float
    sure: bool
    by: DecidedBy = "rule"
    entailment: bool = False

    @property
    def supported(self) -> bool:
        return self.score >= 0.5


def by_rules(claim: Claim, rules: Support) -> Verdict:
    if claim.denied is None:
        return Verdict(rules.score, rules.sure)
    holds = rules.disagrees and rules.evidence if claim.denied else rules.supported
    return Verdict(0.5 if holds else 0, sure=False)


def with_model(claim: Claim, rules: Support, found: Probabilities, language: str | None) -> Verdict:
    """The model was trained on English, and is sure of nothing else."""
    backing, against = found.entailment, found.contradiction
    is_short = rules.terms <= _SHORT_CLAIM_TERMS
    if claim.denied is not None:
        score = backing = against if claim.denied else backing * (not rules.is_settled or rules.supported)
    else:
        weighed = _BIAS + _ENTAILMENT * backing + _CONTRADICTION * against + _COVERAGE * rules.coverage
        score = 1 / (1 + math.exp(-weighed - _DISAGREEMENT * rules.misstates))
    is_unread = rules.coverage < _LEAST_COVERAGE and _NOT_LATIN.search(claim.statement)
    if is_unread or (is_short and backing < _LEAST_ENTAILMENT):
        score = min(score, backing, 0.49)
    if score >= 0.5:
        sure = is_short and backing > _CONFIDENT and not rules.misstates
    else:
        sure = score < 0.15 or (is_short and backing < 1 - _CONFIDENT)
    return Verdict(math.floor(100 * score) / 100, sure and language == "en", entailment=True)
