"""Gate rules for which a study can give no figure, found before it is paid for."""

from collections.abc import Iterator

from windvane.credibility.battery import Battery
from windvane_api.analysis import Rule
from windvane_api.designs import ContentDesign, CredibilityDesign
from windvane_api.studies import Study


def about_rules(study: Study) -> Iterator[str]:
    design = study.design
    for position, rule in enumerate(study.analysis.rules):
        lack = _content_lack(rule, design) if isinstance(design, ContentDesign) else _unasked(rule, design)
        if lack := lack or _baseline_lack(rule, study):
            yield f"`analysis.rules[{position}]` would keep the gate from passing: {lack}."


def _content_lack(rule: Rule, design: ContentDesign) -> str | None:
    questions = [each for each in design.questions if rule.group in (None, "all", each.group)]
    if rule.metric == "faithfulness":
        if design.document or any(each.context for each in questions):
            return None
        return "faithfulness needs a `document`, unless an application says what it retrieved"
    if not any(each.parts for each in questions):
        return f"{rule.metric} needs questions with `parts`. Give them expected answers"
    if rule.metric == "robustness" and not design.variants:
        return "robustness needs rewordings. Set `variants` to 1 or more"
    if rule.metric == "agreement" and design.repeats < 2:
        return "agreement needs repeats. Set `repeats` to 2 or more"
    return None


def _unasked(rule: Rule, design: CredibilityDesign) -> str | None:
    asked = [each.name for each in Battery(design).asked]
    if rule.manipulation is None or rule.manipulation in asked:
        return None
    return f"the study does not ask {rule.manipulation!r}. Name one of {', '.join(asked)}"


def _baseline_lack(rule: Rule, study: Study) -> str | None:
    if rule.max_regression is None or study.analysis.baseline_run:
        return None
    models = [subject.id for subject in study.subjects]
    if len(models) > 1 and rule.model != (study.analysis.baseline_model or models[0]):
        return None
    return "`max_regression` needs a baseline. Hold a second model to it, or set `baseline_run: last_passed`"
