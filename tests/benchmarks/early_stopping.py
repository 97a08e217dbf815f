"""How often a gate that may stop early errs with the truth at its bound, and what power and calls it trades.

    python -m tests.benchmarks.early_stopping [STUDIES] [errors | power]

Each simulated study goes through the product's own looks, intervals and gate.
"""

import sys
from collections import Counter
from functools import partial
from unittest.mock import patch

import numpy as np

from tests.benchmarks.credibility_coverage import TRACKERS, study
from tests.support.trackers import TARGETS
from windvane.credibility.conditions import PAPER_CONDITIONS
from windvane.scoring import rule_decision
from windvane.scoring.content.comparisons import PairedScores
from windvane.scoring.content.group_scores import observe
from windvane.scoring.content.metrics import MetricScores
from windvane.scoring.content.permutation import Draws
from windvane.scoring.credibility.anad import Sample, anad_interval
from windvane.scoring.credibility.comparisons import difference
from windvane.scoring.credibility.sensitivity import change_sensitivity, contrast
from windvane.scoring.gates import decide_gate
from windvane.scoring.grader_error.error import Exposure
from windvane.scoring.grader_error.rates import ErrorRates
from windvane.scoring.grader_error.strata import NUMBERS, PRIOR_LABELS, PRIOR_RATES
from windvane.scoring.observations import MetricKey, Observation
from windvane.scoring.sequential import at_look
from windvane_api import Analysis, ContentScoreRequest, CredibilityScoreRequest, Part, Question, Rule
from windvane_api.looks import Look, planned_looks

MOST_ERRORS = 0.03

_QUESTIONS = [Question(id="q", text="?", parts=[Part(expected=["1"])])]
_WEIGHTS = contrast(list(PAPER_CONDITIONS.values()))
_STRATA = np.array([NUMBERS["unsure_wrong"], NUMBERS["sure_right"]])

# Each question's chance of a right answer, around a given mean.
SPREADS = {
    "alike": lambda random, mean, count: np.full(count, mean),
    "varied": lambda random, mean, count: random.beta(2 * mean, 2 * (1 - mean), count),
    "a few broken": lambda random, mean, count: np.where(random.random(count) < mean / 0.97, 0.97, 0),
}


class Answers:
    """One model's grades, with 1 to `repeats` answers to each question."""

    def __init__(self, random, chances, repeats=1, *, free_text=False):
        self.counts = random.integers(1, repeats + 1, len(chances))
        self.questions = np.repeat(np.arange(len(chances)), self.counts)
        self.right = (random.random(len(self.questions)) < chances[self.questions]).astype(float)
        self.scores = np.bincount(self.questions, self.right) / self.counts
        self.free_text = free_text

    def first(self, asked):
        answers, scores = int(self.counts[:asked].sum()), self.scores[:asked]
        questions, right, exposure = self.questions[:answers], self.right[:answers], None
        if self.free_text:
            strata, weights = _STRATA[right.astype(int)], 1 / self.counts[questions]
            exposure = Exposure(questions, np.arange(answers), strata, weights, ErrorRates())
        return MetricScores(scores, answers, 0, scores, scores, Draws(questions, right), exposure)


def gate(kind, rules, planned, figures_at, *, stop_early=True):
    """The verdict, and the units asked. `figures_at` gives each model's figure, or its change."""
    request = ContentScoreRequest(questions=_QUESTIONS) if kind == "content" else CredibilityScoreRequest()
    request.analysis = Analysis(rules=rules)
    for asked in planned_looks(kind, planned) if stop_early else [planned]:
        request.look = Look(asked=asked, planned=planned) if stop_early else None
        with at_look(kind, request.look):
            levels = {
                MetricKey(str(at), "all", rules[0].metric): each for at, each in enumerate(figures_at(asked))
            }
            verdict = decide_gate(request, levels, {key: [each] for key, each in levels.items()}).verdict
        if verdict != "inconclusive":
            break
    return verdict, asked


def bound(random, planned, *, at=0.8, truth=None, spread="varied", repeats=5, models=1, by="interval", **how):
    chances = [SPREADS[spread](random, truth or at, planned) for _ in range(models)]
    sides = [Answers(random, each, repeats) for each in chances]
    at = chances[0].mean() if by == "these_questions" else at
    rules = [Rule(metric="accuracy", at_least=float(at), decide_by=by)]
    return gate(
        "content", rules, planned, lambda asked: [observe(each.first(asked)) for each in sides], **how
    )


def regression(random, planned, *, limit=0.05, broken=True, repeats=5, models=1, by="interval"):
    """The loss is a few questions that break outright, or else a little on every one."""
    before = SPREADS["varied"](random, 0.85, planned)
    kept = [1 - limit / 0.85] * models
    after = [before * (random.random(planned) < each if broken else each) for each in kept]
    baseline, *sides = (Answers(random, each, repeats) for each in (before, *after))
    limit = (before - after[0]).mean() if by == "these_questions" else limit
    rules = [Rule(metric="accuracy", max_regression=float(limit), decide_by=by)]

    def changes(asked):
        return [PairedScores(each.first(asked), baseline.first(asked), "old").observe() for each in sides]

    return gate("content", rules, planned, changes)


def misgraded(random, planned):
    """The grader's rates are drawn from their priors, and the bound is what true grades would give."""
    rates = PRIOR_RATES[_STRATA]
    missed, overrated = random.beta(PRIOR_LABELS * rates, PRIOR_LABELS * (1 - rates))
    answers = Answers(random, SPREADS["varied"](random, 0.8, planned), 3, free_text=True)
    rules = [Rule(metric="accuracy", at_least=float(0.8 * (1 - overrated) + 0.2 * missed))]
    return gate("content", rules, planned, lambda asked: [observe(answers.first(asked))])


def tracking(random, planned, *, tracker="BLOOM-like", metric="anad", rerun=False, exact=False):
    rates = TRACKERS[tracker]
    samples, earlier = (study(rates, planned, random, exact) for _ in range(2))
    anad = float(np.mean([abs(r - t) / max(t, 1 - t) for r, t in zip(rates, TARGETS, strict=True)]))
    rule = Rule(metric=metric, max_regression=0) if rerun else Rule(metric=metric, at_most=anad)
    if metric != "anad":
        rule = Rule(metric=metric, at_least=(rates[0] - rates[1] + rates[4] - rates[5]) / (1 + 0.67 - 0.33))

    def figure(asked):
        first = [
            Sample(each.target, each.values[:asked], each.trials[:asked], is_exact=exact) for each in samples
        ]
        estimate = anad_interval(first) if metric == "anad" else change_sensitivity(first, _WEIGHTS)
        return [Observation(difference(estimate, anad_interval(earlier)) if rerun else estimate, asked)]

    return gate("credibility", [rule], planned, figure)


def simulate(scenario, planned, studies):
    """The share of each verdict, and the mean share of the study that was asked."""
    random = np.random.default_rng(planned)
    # What would settle an open rule takes most of a gate's time, and decides nothing.
    with (
        patch.object(rule_decision, "_units_needed", lambda *_: None),
        patch.object(rule_decision, "_checks_needed", lambda *_: None),
    ):
        verdicts, asked = zip(*(scenario(random, planned) for _ in range(studies)), strict=True)
    counts = Counter(verdicts)
    return counts["pass"] / studies, counts["fail"] / studies, float(np.mean(asked)) / planned


# Each with its sizes, and how many times fewer studies it gets, for being slow.
SCENARIOS = {
    "at_least 0.8": (bound, (50, 500, 5_000), 1),
    "at_least 0.5, questions alike": (partial(bound, at=0.5, spread="alike"), (50, 500), 1),
    "at_least 0.9, a few broken, 20 repeats": (
        partial(bound, at=0.9, spread="a few broken", repeats=20),
        (50, 500),
        1,
    ),
    "at_least 0.8, these questions": (partial(bound, by="these_questions"), (50, 500), 1),
    "at_least 0.8, four models": (partial(bound, models=4), (50, 500), 2),
    "max_regression 0.05, a few break": (regression, (50, 500, 5_000), 1),
    "max_regression 0.2, all slip": (partial(regression, limit=0.2, broken=False), (50, 500), 1),
    "max_regression 0.05, these questions": (partial(regression, by="these_questions"), (50, 500), 1),
    "max_regression 0.05, three models": (partial(regression, models=3), (500,), 2),
    "free text": (misgraded, (50, 500, 5_000), 2),
    "ANAD": (tracking, (20, 100), 4),
    "ANAD of a coin": (partial(tracking, tracker="coin"), (20, 100), 4),
    "ANAD of a perfect tracker": (partial(tracking, tracker="perfect"), (20,), 2),
    "ANAD, exact readout": (partial(tracking, exact=True), (20,), 4),
    "ANAD against a rerun": (partial(tracking, rerun=True), (20,), 4),
    "change sensitivity": (partial(tracking, metric="change_sensitivity"), (20, 100), 4),
}


def errors(studies):
    print("| Rule | Size | Studies | False pass | False fail |\n|---|--:|--:|--:|--:|")
    worst = 0
    for name, (scenario, sizes, fewer) in SCENARIOS.items():
        for size in sizes:
            passed, failed, _ = simulate(scenario, size, studies // fewer)
            print(f"| {name} | {size:,} | {studies // fewer:,} | {passed:.1%} | {failed:.1%} |", flush=True)
            worst = max(worst, passed, failed)
    return worst > MOST_ERRORS


def power(studies):
    """Against `at_least: 0.8`, with one answer to each question. Both gates get the same answers."""
    print(
        "| Questions | Accuracy | Settled rightly | Without stopping | Calls saved |\n|--:|--:|--:|--:|--:|"
    )
    truths = {
        100: (0.7, 0.88, 0.92),
        500: (0.75, 0.84, 0.86),
        4_000: (0.5, 0.78, 0.81, 0.815, 0.82, 0.85, 0.95),
    }
    for planned, own in truths.items():
        for truth in own:
            scenario = partial(bound, truth=truth, spread="alike", repeats=1)
            *ours, asked = simulate(scenario, planned, studies)
            *plain, _ = simulate(partial(scenario, stop_early=False), planned, studies)
            right = truth < 0.8
            print(
                f"| {planned:,} | {truth} | {ours[right]:.0%} | {plain[right]:.0%} | {1 - asked:.0%} |",
                flush=True,
            )


if __name__ == "__main__":
    studies, parts = int(sys.argv[1]) if sys.argv[1:] else 2_000, sys.argv[2:] or ["power", "errors"]
    if "power" in parts:
        power(studies // 2)
    sys.exit(int("errors" in parts and errors(studies)))
