"""What the result's names mean, in a reader's words."""

from windvane_api.content_scores import ContentComparison
from windvane_api.credibility_scores import CredibilityComparison

METRICS = {
    "accuracy": "Answers with every part right",
    "consistency": "Parts right when asked again and again",
    "robustness": "Parts right when asked in other words",
    "agreement": "Repeats that say the same, right or wrong",
    "faithfulness": "Claims that the source supports",
}

PATTERNS = {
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


def baseline_name(comparison: ContentComparison | CredibilityComparison) -> str:
    if not comparison.earlier_run:
        return comparison.baseline
    same = comparison.baseline == comparison.model
    return "its earlier run" if same else f"{comparison.baseline} in the earlier run"
