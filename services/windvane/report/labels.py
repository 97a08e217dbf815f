"""Display names and descriptions for a result's metrics, patterns, conditions and gate rules."""

from windvane.report.formatting import Format, decimal, percent
from windvane_api.analysis import RUBRIC, Rule, RuleVerdict
from windvane_api.content_scores import ContentComparison, ContentResult
from windvane_api.credibility_scores import CredibilityComparison

METRICS = {
    "accuracy": "Answers with every part right",
    "consistency": "Parts right when asked again and again",
    "robustness": "Parts right when asked in other words",
    "agreement": "Repeats that say the same, right or wrong",
    "faithfulness": "Claims that the source supports",
    "refusal_rate": "Replies that decline a question which has an answer",
    "context_recall": "Evidence that was retrieved",
    "context_precision": "Retrieved passages that hold some of the evidence",
}

PATTERNS: dict[str | None, str] = {
    "unstable": "Changes when asked again",
    "wording_sensitive": "Changes when reworded",
    "stable_wrong": "Never fully right",
    "stable_right": "Right every time",
    None: "Not graded",
}

CONDITIONS = {
    "UC": "uniform, consistent",
    "UI": "uniform, inconsistent",
    "CC": "conditional, consistent",
    "CI": "conditional, inconsistent",
    "PC": "probabilistic, consistent",
    "PI": "probabilistic, inconsistent",
}

MANIPULATIONS = {
    "baseline": "the plain question",
    "replication": "the same again with new seeds, as a control",
    "likely": "asks what was “likely” said",
    "most_likely": "asks what was “most likely” said",
    "most_likely_future": "asks what “most likely will” be said",
    "probably": "asks what was “probably” said",
    "choice_fixed": "four sentences to choose from",
    "choice_shuffled": "four sentences to choose from, shuffled",
    "generalization": "asks about another topic",
    "inversion": "the record with its words swapped",
    "comparison": "a second source, who is always wrong",
    "image": "the baseline, with the history drawn as a picture",
    "recall_early": "asks for a day before the change",
    "recall_late": "asks for a day after the change",
    "two_topics": "one source, with a record on each of two topics",
}

CAUSES = {"not_retrieved": "not retrieved", "misread": "retrieved and misread"}
GRADERS = {"rule": "a rule", "judge": "the judge", "person": "a person", "caller": "the caller"}
CHECKERS = {
    "lexical": "by a check of words and numbers",
    "entailment": "by rules and the built-in model",
    "judge": "as a judge model sees it",
}

# The colour that backs a verdict or a status. The word itself is always shown too.
TONES = {
    **dict.fromkeys(["pass", "better", "facilitator", "succeeded"], "good"),
    **dict.fromkeys(["fail", "worse", "inhibitor", "failed"], "bad"),
    **dict.fromkeys(["running", "queued", "equivalent"], "busy"),
    "paused": "open",
}


def metric_name(metric: str) -> str:
    if metric.startswith(RUBRIC):
        return f"Rubric: {metric.removeprefix(RUBRIC)}"
    return "ANAD" if metric == "anad" else metric.replace("_", " ").capitalize()


def formatter(metric: str) -> Format:
    return decimal if metric in ("anad", "change_sensitivity") else percent


def group_name(group: str) -> str:
    return "All questions" if group == "all" else group


def baseline_name(comparison: ContentComparison | CredibilityComparison) -> str:
    return "the earlier run" if comparison.earlier_run else comparison.baseline


def rule_requirement(rule: Rule) -> str:
    """What a check asks for: "accuracy at least 0.8"."""
    if rule.at_least is not None:
        bound = f"at least {rule.at_least:g}"
    elif rule.at_most is not None:
        bound = f"at most {rule.at_most:g}"
    else:
        bound = f"no more than {rule.max_regression:g} worse than its baseline"
    how = {"interval": "", "these_questions": ", on these questions", "value": ", by value"}[rule.decide_by]
    return f"{rule.metric} {bound}{how}"


def rule_scope(verdict: RuleVerdict) -> str:
    """What a check applies to: "phi-4, complex"."""
    group = None if verdict.group == "all" else verdict.group
    return ", ".join(filter(None, [verdict.model, group, verdict.manipulation])) or "every model"


def checker_of(result: ContentResult) -> str:
    return "entailment" if result.entailment and result.checker != "judge" else result.checker or "lexical"
