"""What a study's gate can expect, found before it is paid for."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import msgspec

from windvane.chassis.callers import caller
from windvane.credibility.battery import Battery
from windvane.runs.backend import Backend
from windvane.runs.outline import Outline
from windvane.runs.results.series import find_series
from windvane.runs.store import runs
from windvane.runs.store.runs import RunRow
from windvane.runs.trial_index import looks_of
from windvane_api.analysis import LAST_PASSED, LOWER_IS_BETTER, RUBRIC, Rule
from windvane_api.content_scores import ContentResult
from windvane_api.designs import ContentDesign, CredibilityDesign
from windvane_api.looks import Look
from windvane_api.plans import (
    PassChance,
    PassChanceRequest,
    PassChances,
    RuleAssumptions,
    StoppingPoint,
    StoppingPoints,
    StoppingRequest,
)
from windvane_api.questions import Question
from windvane_api.studies import Study

_UNLIKELY = 0.8

_OF_PARTS = ("accuracy", "consistency", "robustness", "agreement")


class GateForecast(NamedTuple):
    chances: list[PassChance]
    stopping_points: list[StoppingPoint]
    warnings: list[str]


async def forecast_gate(backend: Backend, study: Study) -> GateForecast:
    """An earlier run tells how noisy the model is."""
    warnings, design = list(rule_warnings(study)), study.design
    earlier = await _earlier_run(backend, study) if study.analysis.rules else None
    if study.analysis.baseline_series and study.analysis.rules and not earlier:
        warnings.append(
            f"No run named {study.analysis.baseline_series!r} with these questions has passed, so "
            "`max_regression` cannot pass. Check `baseline_series`, or run that study first."
        )
    if not isinstance(design, ContentDesign):
        asked = [
            RuleAssumptions(rule=rule, questions=1, repeats=1)
            for rule in study.analysis.rules
            if not (_missing_manipulation(rule, design) or _missing_baseline(rule, study))
        ]
        return GateForecast([], await _stopping_points(backend, study, asked, earlier), warnings)
    rules = [
        rule
        for rule in study.analysis.rules
        if not (_missing_for_content(rule, design) or _missing_baseline(rule, study))
    ]
    if not rules:
        return GateForecast([], [], warnings)
    assumed = [_assume(rule, study, design) for rule in rules]
    if earlier and not earlier.expired and (stored := await runs.current_result(backend.db, earlier)):
        result, before = (
            msgspec.json.decode(stored, type=ContentResult),
            (await backend.trial_index(earlier)).content,
        )
        for each in assumed:
            _learn(each, result, before or design)
    looks = looks_of(study)
    request = PassChanceRequest(
        rules=assumed, look=Look(asked=looks[-1], planned=looks[-1]) if looks else None
    )
    chances = (await backend.scoring.post("/v1/power/rules", request, PassChances)).rules
    warnings += [
        f"Even if nothing has changed, `analysis.rules[{study.analysis.rules.index(each.rule)}]` passes only "
        f"{each.chance:.0%} of the time, with {each.assumes}. {_remedy(each)}"
        for each in chances
        if each.rule.max_regression is not None and each.chance < _UNLIKELY
    ]
    return GateForecast(chances, await _stopping_points(backend, study, assumed, earlier), warnings)


async def _stopping_points(
    backend: Backend, study: Study, assumed: list[RuleAssumptions], earlier: RunRow | None
) -> list[StoppingPoint]:
    if not (looks := looks_of(study)):
        return []
    if (study.analysis.baseline_run or study.analysis.baseline_series) and not earlier:
        assumed = [each for each in assumed if each.rule.max_regression is None]
    request = StoppingRequest(
        planned=looks[-1],
        rules=assumed,
        can_pass=len(assumed) == len(study.analysis.rules),
        design=study.design if isinstance(study.design, CredibilityDesign) else None,
    )
    return (await backend.scoring.post("/v1/power/stopping", request, StoppingPoints)).points


def _remedy(chance: PassChance) -> str:
    if chance.repeats is None:
        return "Add questions, or set `decide_by: these_questions`."
    setting = "variant_repeats" if chance.rule.metric == "robustness" else "repeats"
    return f"`{setting}: {chance.repeats}` would make it 90%."


async def _earlier_run(backend: Backend, study: Study) -> RunRow | None:
    analysis = study.analysis
    if analysis.baseline_run not in (None, LAST_PASSED):
        return await runs.find(backend.db, analysis.baseline_run or "")
    name = analysis.baseline_series or study.name
    found = await find_series(backend, caller().team, name, Outline.of(study), None) if name else None
    return found.last_passed.run if found else None


def _assume(rule: Rule, study: Study, design: ContentDesign) -> RuleAssumptions:
    analysis, questions = study.analysis, _covered_questions(rule, design)
    models = 1 if rule.model else len(study.subjects)
    if rule.max_regression is not None:
        if analysis.baseline_series or analysis.baseline_run == LAST_PASSED:
            models *= 2  # The last pass and the reference.
        elif not (analysis.baseline_run or rule.model):
            models -= 1
    assumed = RuleAssumptions(rule=rule, questions=len(questions), comparisons=models, repeats=design.repeats)
    assumed.repeats, assumed.wordings, assumed.other_answers = _answers_to_each(rule, design)
    if rule.metric in LOWER_IS_BETTER:
        assumed.value = 0.1
    return assumed


def _answers_to_each(rule: Rule, design: ContentDesign) -> tuple[int, int, int]:
    """The repeats that bear on the rule's metric, the wordings that have them, and its other answers."""
    if rule.metric == "robustness":
        return design.variant_repeats, max(design.variants, 1), 0
    every_wording = rule.metric not in _OF_PARTS
    return design.repeats, 1, design.variants * design.variant_repeats if every_wording else 0


def _learn(assumed: RuleAssumptions, earlier: ContentResult, design: ContentDesign) -> None:
    """Take the figure and its noise from the earlier run, where it has them."""
    rule = assumed.rule
    rows = [each for each in earlier.results if each.group == (rule.group or "all")]
    rows = [each for each in rows if each.model == rule.model] or rows
    scores = [
        score for row in rows for each in row.questions if (score := each.score(rule.metric)) is not None
    ]
    if not scores:
        return
    assumed.value = value = fmean(scores)
    repeats, wordings, others = _answers_to_each(rule, design)
    if (answers := repeats * wordings + others) > 1 and 0 < value < 1:
        sampling = fmean(score * (1 - score) for score in scores) * answers / (answers - 1)
        assumed.sampling_share = min(sampling / (value * (1 - value)), 1)


def _covered_questions(rule: Rule, design: ContentDesign) -> list[Question]:
    in_group = [each for each in design.questions if rule.group in (None, "all", each.group)]
    if rule.metric in _OF_PARTS:
        return [each for each in in_group if len(each.parts) > len(each.rubrics)]
    if (name := rule.metric.removeprefix(RUBRIC)) != rule.metric and name not in design.rubrics:
        return [each for each in in_group if name in each.rubrics]
    return in_group


def rule_warnings(study: Study) -> Iterator[str]:
    """Gate rules for which the study can give no figure, found before it is paid for."""
    design = study.design
    for position, rule in enumerate(study.analysis.rules):
        if isinstance(design, ContentDesign):
            missing = _missing_for_content(rule, design)
        else:
            missing = _missing_manipulation(rule, design)
        if missing := missing or _missing_baseline(rule, study):
            yield f"`analysis.rules[{position}]` would keep the gate from passing: {missing}."


def _missing_for_content(rule: Rule, design: ContentDesign) -> str | None:
    questions = _covered_questions(rule, design)
    if rule.metric == "faithfulness":
        if design.document or any(each.context for each in questions):
            return None
        return "faithfulness needs a `document`, unless an application says what it retrieved"
    if not questions:
        return f"{rule.metric} needs questions with `parts`. Give them expected answers"
    if rule.metric == "robustness" and not design.variants:
        return "robustness needs rewordings. Set `variants` to 1 or more"
    if rule.metric == "agreement" and design.repeats < 2:
        return "agreement needs repeats. Set `repeats` to 2 or more"
    return None


def _missing_manipulation(rule: Rule, design: CredibilityDesign) -> str | None:
    asked = [each.name for each in Battery(design).asked]
    if rule.manipulation is None or rule.manipulation in asked:
        return None
    return f"the study does not ask {rule.manipulation!r}. Name one of {', '.join(asked)}"


def _missing_baseline(rule: Rule, study: Study) -> str | None:
    if rule.max_regression is None or study.analysis.baseline_run or study.analysis.baseline_series:
        return None
    models = [subject.id for subject in study.subjects]
    if len(models) > 1 and rule.model != (study.analysis.baseline_model or models[0]):
        return None
    return "`max_regression` needs a baseline. Hold a second model to it, or set `baseline_run: last_passed`"
