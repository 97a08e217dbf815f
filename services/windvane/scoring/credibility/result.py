"""Puts a credibility result together: figures, verdicts, comparisons, gate and warnings."""

from collections.abc import Iterator, Sequence

from windvane.scoring.credibility import caveats
from windvane.scoring.credibility.figures import Figures
from windvane.scoring.credibility.intake import Intake, SeriesKey
from windvane.scoring.credibility.verdicts import Pairing, compare, observe_change, versus_baseline
from windvane.scoring.gates import MetricKey, Observation, decide_gate
from windvane.scoring.validation import ordered_models
from windvane_api.analysis import Gate
from windvane_api.credibility_scores import CredibilityResult, ManipulationScores


def credibility_result(intake: Intake) -> CredibilityResult:
    """Lists the baseline first and the other models by name, so that the order of rows shows nowhere."""
    request, battery = intake.request, intake.battery
    answered = list(dict.fromkeys(key.model for key in intake.series if not key.earlier_run))
    models = ordered_models(request.analysis, answered)
    baseline = models[0]
    figures = {key: Figures(series, battery) for key, series in intake.series.items()}
    keys = [key for model in models for name in battery.known if (key := SeriesKey(model, name)) in figures]

    rows: list[ManipulationScores] = []
    warnings = list(request.warnings)
    for model in models:
        own = {key.manipulation: figures[key] for key in keys if key.model == model}
        versus = versus_baseline(own, request.analysis.anad_threshold)
        scores = [each.scores(model, versus.get(name)) for name, each in own.items()]
        warnings += [*caveats.about_scores(model, scores, battery), *caveats.about_model(model, own)]
        rows += scores

    with_baseline = list(_pairings(figures, keys, [key._replace(model=baseline) for key in keys]))
    with_earlier = list(_pairings(figures, keys, [key._replace(earlier_run=True) for key in keys]))
    return CredibilityResult(
        results=rows,
        comparisons=compare(with_baseline) + compare(with_earlier),
        gate=_gate(intake, {key: figures[key] for key in keys}, with_baseline + with_earlier),
        warnings=list(dict.fromkeys([*warnings, *caveats.about_pairings(with_baseline + with_earlier)])),
        partial=request.partial,
    )


def _pairings(
    figures: dict[SeriesKey, Figures], keys: Sequence[SeriesKey], others: Sequence[SeriesKey]
) -> Iterator[Pairing]:
    for key, other in zip(keys, others, strict=True):
        if other != key and other in figures:
            yield Pairing(key, figures[key], other, figures[other])


def _gate(intake: Intake, figures: dict[SeriesKey, Figures], pairings: Sequence[Pairing]) -> Gate | None:
    """Of two pairings for one figure, the later counts: an earlier run outranks another model."""
    analysis = intake.request.analysis
    levels: dict[MetricKey, Observation | None] = {}
    changes: dict[MetricKey, Observation | None] = {}
    for metric in sorted({rule.metric for rule in analysis.rules}):
        wanted = {rule.manipulation for rule in analysis.rules if rule.metric == metric}
        for key, each in figures.items():
            # A rule for every manipulation passes over those in which there is no change to follow.
            if metric == "anad" or each.has_change or key.manipulation in wanted:
                levels[MetricKey(key.model, key.manipulation, metric)] = each.observe(metric)
            for name in intake.battery.design.manipulations or ():
                if SeriesKey(key.model, name) not in figures:
                    levels[MetricKey(key.model, name, metric)] = None
        for pairing in pairings:
            changes[MetricKey(*pairing.key[:2], metric)] = observe_change(pairing, metric)
    return decide_gate(intake.request, levels, changes)
