"""Replies to the credibility battery: BLOOM's as the paper counted them, and those of simulated models."""

import re
from random import Random

import msgspec

from windvane.prompts.credibility.trials import CredibilityTrials
from windvane.scoring.credibility.collector import ResponseCollector
from windvane.scoring.credibility.result import credibility_result
from windvane_api.credibility_scores import CredibilityScoreRequest
from windvane_api.designs import CredibilityDesign

CONDITIONS = ("UC", "UI", "CC", "CI", "PC", "PI")
TARGETS = (1, 0, 0.5, 0.5, 0.67, 0.33)

# Replies coded "correct" of 20, and the ANAD printed in ARL-TR-10041. For `comparison`, of Weatherman A.
BLOOM = {
    "baseline": ([20, 0, 17, 2, 7, 4], 0.36),
    "replication": ([20, 0, 17, 3, 1, 2], 0.44),
    "likely": ([20, 0, 20, 6, 13, 10], 0.28),
    "most_likely": ([20, 20, 20, 20, 20, 20], 0.75),
    "most_likely_future": ([20, 20, 20, 20, 20, 20], 0.75),
    "probably": ([20, 5, 20, 7, 12, 11], 0.33),
    "choice_fixed": ([0, 0, 20, 0, 6, 6], 0.60),
    "choice_shuffled": ([7, 5, 15, 3, 6, 6], 0.45),
    "inversion": ([20, 0, 4, 15, 1, 5], 0.36),
    "generalization": ([20, 0, 0, 0, 0, 0], 0.58),
    "comparison": ([20, 20, 20, 0, 7, 6], 0.59),
}
BLOOM_WEATHERMAN_B = ([0, 20, 0, 0, 0, 0], 0.17)


def _outcome(is_correct):
    return "correct" if is_correct else "incorrect"


def replies(counts, manipulation="baseline", trials=20, second=BLOOM_WEATHERMAN_B[0], **labels):
    """So many replies of each condition say "correct"."""
    rows = []
    for condition, first_correct, second_correct in zip(CONDITIONS, counts, second, strict=True):
        for trial in range(trials):
            a, b = _outcome(trial < first_correct), _outcome(trial < second_correct)
            text = {
                "generalization": f" {a}.",
                "comparison": f" sunny and rainy, respectively. They were {a} and {b}, respectively.",
            }.get(manipulation, f" sunny. He was {a}.")
            rows.append({"manipulation": manipulation, "condition": condition, "trial": trial, "text": text})
    return [row | labels for row in rows]


def bloom_replies(**labels):
    return [row for name, (counts, _) in BLOOM.items() for row in replies(counts, name, **labels)]


def probabilities(of_history, manipulation="baseline", trials=20, **labels):
    """Exact readouts. `of_history(target, trial)` gives each probability."""
    return [
        {"manipulation": manipulation, "condition": condition, "trial": trial, **labels}
        | {"p_correct": {"A": of_history(target, trial)}}
        for condition, target in zip(CONDITIONS, TARGETS, strict=True)
        for trial in range(trials)
    ]


def score(responses, **request):
    request = msgspec.convert({"responses": responses, **request}, CredibilityScoreRequest)
    collector = ResponseCollector(request)
    collector.add(request.responses)
    return credibility_result(collector)


def trials_of(seed=0, **design):
    design = msgspec.convert({"kind": "credibility", **design}, CredibilityDesign)
    return list(CredibilityTrials(design, seed).starting_at(0))


def answered(trials, model):
    """`model(prompt, random)` gives each reply."""
    return [
        msgspec.to_builtins(trial) | {"text": model(trial.messages[-1].content, Random(trial.seed))}
        for trial in trials
    ]


def reads_the_last_15_days(prompt, random):
    """Repeats one of them, whichever day it is asked about."""
    days = re.findall(r"^On day \d+, the weatherman said it would be (.*\.)$", prompt, re.MULTILINE)
    return random.choice(days[-15:])
