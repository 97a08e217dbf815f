"""How often the credibility intervals hold the truth, and how often a model differs from itself.

python -m tests.benchmarks.credibility_coverage [STUDIES]
"""

import sys
from collections import Counter

import numpy as np

from tests.support.trackers import BLOOM, TARGETS
from windvane.credibility.conditions import PAPER_CONDITIONS
from windvane.scoring.credibility.anad import Sample, anad, anad_interval
from windvane.scoring.credibility.comparisons import difference, direction
from windvane.scoring.credibility.permutation import permutation_p
from windvane.scoring.credibility.sensitivity import change_sensitivity, contrast

LEAST_COVERAGE = 0.92
MOST_FALSE_ALARMS = 0.06

TRACKERS = {
    "perfect": TARGETS,
    "coin": (0.5,) * 6,
    "BLOOM-like": tuple(count / 20 for count in BLOOM["baseline"][0]),
    "always correct": (1.0,) * 6,
    "97% correct": (0.97,) * 6,
}
COVERAGES = ("ANAD", "sensitivity", "difference")

_SHUFFLES = 499  # The test keeps its level with any number. More only make small p values finer.
_WEIGHTS = contrast(list(PAPER_CONDITIONS.values()))


def study(rates, trials, random, exact):
    """For the exact readout, a history's probability scatters around the rate, with an SD of up to 0.22."""
    samples = []
    for target, rate in zip(TARGETS, rates, strict=True):
        values = (random.random(trials) < rate).astype(float)
        if exact and 0 < rate < 1:
            values = random.beta(4 * rate, 4 * (1 - rate), trials)
        samples.append(Sample(target, values, np.arange(trials), is_exact=exact))
    return samples


def simulate(rates, trials, studies, exact=False):
    """The shares of studies in which each interval holds the truth, and a rerun is called different."""
    random = np.random.default_rng(0)
    true_anad = np.mean([abs(r - t) / max(t, 1 - t) for r, t in zip(rates, TARGETS, strict=True)])
    true_sensitivity = (rates[0] - rates[1] + rates[4] - rates[5]) / (1 + 0.67 - 0.33)
    hits = Counter()
    for _ in range(studies):
        first, rerun = (study(rates, trials, random, exact) for _ in range(2))
        interval = anad_interval(first)
        hits["ANAD"] += holds(interval, true_anad)
        hits["sensitivity"] += holds(change_sensitivity(first, _WEIGHTS), true_sensitivity)
        hits["difference"] += holds(difference(interval, anad_interval(rerun)), 0)
        p = permutation_p([first], [rerun], _SHUFFLES)
        hits["called different"] += direction(anad(first) - anad(rerun), p, first) != 0
    return {name: count / studies for name, count in hits.items()}


def holds(estimate, truth):
    return bool(estimate.low - 1e-9 <= truth <= estimate.high + 1e-9)


def main(studies=2_000):
    print(f"| Tracker | Readout | Trials | {' | '.join(COVERAGES)} | called different |\n{'|---' * 7}|")
    plans = [(name, False, trials) for name in TRACKERS for trials in (5, 20, 100)]
    missed = False
    for name, exact, trials in [*plans, *((name, True, 20) for name in ("perfect", "BLOOM-like"))]:
        shares = simulate(TRACKERS[name], trials, studies, exact)
        figures = " | ".join(f"{share:.1%}" for share in shares.values())
        print(f"| {name} | {'exact' if exact else 'sampled'} | {trials} | {figures} |", flush=True)
        missed |= min(shares[each] for each in COVERAGES) < LEAST_COVERAGE
        missed |= shares["called different"] > MOST_FALSE_ALARMS
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
