"""Sorts grades and claims into strata that err alike: by who decided, how surely, and which way."""

import tomllib
from pathlib import Path

import numpy as np

from windvane_api.marks import ClaimMark, Marks, PartGrade, grader_version

_RULES_ALONE = grader_version("lexical")
_TIERS = (
    "exact",
    "sure",
    "sure_long",
    "unsure",
    "unsure_long",
    "lexical",
    "lexical_long",
    "judge",
    "judge_rubric",
)
_CLAIM_TIERS = ("exact", "rules", "sure", "unsure", "judge")
NAMES = [
    *(f"{tier}_{way}" for tier in _TIERS for way in ("wrong", "right")),
    *(f"{tier}_{way}" for tier in _CLAIM_TIERS for way in ("unsupported", "supported")),
]
NUMBERS = {name: number for number, name in enumerate(NAMES)}
DIRECTIONS = np.resize([1, -1], len(NAMES))
"""Which way a mistaken grade of each stratum hides a change."""
IS_EXACT = np.array([name.startswith("exact") for name in NAMES])
IS_JUDGED = np.array([name.startswith("judge") for name in NAMES])

_PRIORS = tomllib.loads(Path(__file__).with_name("priors.toml").read_text(encoding="utf-8"))
PRIOR_RATES = np.array([0 if name.startswith("exact") else _PRIORS["rates"][name] for name in NAMES])
PRIOR_LABELS: float = _PRIORS["worth_labels"]


def part_stratum(grade: PartGrade, marks: Marks, has_exact_key: bool) -> int | None:
    """None for a person's grade, which is the truth."""
    if grade.by == "person":
        return None
    if grade.by == "judge":
        tier = "judge_rubric" if grade.rubric else "judge"
    elif grade.by == "caller" or grade.verbatim or (grade.sure and (has_exact_key or marks.refused)):
        tier = "exact"
    else:
        unsure = "lexical" if marks.grader == _RULES_ALONE else "unsure"
        tier = ("sure" if grade.sure else unsure) + ("_long" if marks.long else "")
    return NUMBERS[f"{tier}_wrong"] + grade.correct


def claim_stratum(claim: ClaimMark, marks: Marks) -> int | None:
    if claim.by == "person":
        return None
    if claim.by == "caller" or (claim.verbatim and claim.supported):
        tier = "exact"
    elif claim.by == "judge" or (marks.checker == "judge" and not claim.judge_failed):
        tier = "judge"
    elif claim.sure:
        tier = "sure" if claim.entailment else "rules"
    else:
        tier = "unsure"
    return NUMBERS[f"{tier}_unsupported"] + claim.supported
