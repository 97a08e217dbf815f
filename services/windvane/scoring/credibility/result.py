"""Puts a credibility result together: metrics, verdicts, comparisons, gate and warnings."""

from collections.abc import Iterator, Sequence

from windvane.scoring.credibility.collector import ArmKey, ResponseCollector
from windvane.scoring.credibility.comparisons import Pairing, compare, observe_change, versus_baseline
from windvane.scoring.credibility.metrics import ArmMetrics
from windvane.scoring.credibility.warnings import coverage_warnings, model_warnings, pairing_warnings
from windvane.scoring.gates import decide_gate
from windvane.scoring.observations import MetricKey, Observation
from windvane.scoring.sequential import at_look
from windvane.scoring.validation import ordered_models
from windvane_api.analysis import Gate
from windvane_api.credibility_scores import CredibilityResult, ManipulationScores


def credibility_result(collector: ResponseCollector) -> CredibilityResult:
    """Lists the baseline first and the other models by name, so that the order of rows does not matter."""
    with at_look("credibility", collector.request.look):
        return _result(collector)


def _result(collector: ResponseCollector) -> CredibilityResult:
    request, battery = collector.request, collector.battery
    answered = list(dict.fromkeys(key.model for key in collector.arms if key.origin == "now"))
    models = ordered_models(request.analysis, answered)
    baseline = models[0]
    metrics = {key: ArmMetrics(arm, battery) for key, arm in collector.arms.items()}
    keys = [key for model in models for name in battery.known if (key := ArmKey(model, name)) in metrics]

    rows: list[ManipulationScores] = []
    warnings = list(request.warnings)
    for model in models:
        own = {key.manipulation: metrics[key] for key in keys if key.model == model}
        versus = versus_baseline(own, request.analysis.anad_threshold)
        scores = [each.scores(model, versus.get(name)) for name, each in own.items()]
        warnings += [*coverage_warnings(model, scores, battery), *model_warnings(model, own)]
        rows += scores

    with_baseline = list(_pairings(metrics, keys, [key._replace(model=baseline) for key in keys]))
    with_earlier = list(_pairings(metrics, keys, [key._replace(origin="earlier") for key in keys]))
    with_reference = list(_pairings(metrics, keys, [key._replace(origin="reference") for key in keys]))
    in_time = with_earlier + with_reference
    paired_in_time = {each.key for each in in_time}  # An earlier run outranks another model.
    gated = in_time + [each for each in with_baseline if each.key not in paired_in_time]
    return CredibilityResult(
        results=rows,
        comparisons=compare(with_baseline) + compare(with_earlier),
        reference_comparisons=compare(with_reference),
        gate=_gate(collector, {key: metrics[key] for key in keys}, gated),
        warnings=list(dict.fromkeys([*warnings, *pairing_warnings(with_baseline + in_time)])),
        served_models={
            model: served
            for model in models
            if (
                served := sorted(
                    {name for key in keys if key.model == model for name in metrics[key].arm.served_models}
                )
            )
        },
        partial=request.partial,
        look=request.look,
    )


def _pairings(
    metrics: dict[ArmKey, ArmMetrics], keys: Sequence[ArmKey], others: Sequence[ArmKey]
) -> Iterator[Pairing]:
    for key, other in zip(keys, others, strict=True):
        if other != key and other in metrics:
            yield Pairing(key, metrics[key], other, metrics[other])


def _gate(
    collector: ResponseCollector, metrics: dict[ArmKey, ArmMetrics], pairings: Sequence[Pairing]
) -> Gate | None:
    analysis = collector.request.analysis
    levels: dict[MetricKey, Observation | None] = {}
    changes: dict[MetricKey, list[Observation | None]] = {}
    for metric in sorted({rule.metric for rule in analysis.rules}):
        wanted = {rule.manipulation for rule in analysis.rules if rule.metric == metric}
        for key, each in metrics.items():
            # A rule for every manipulation skips those in which there is no change to follow.
            if metric == "anad" or each.has_change or key.manipulation in wanted:
                levels[MetricKey(key.model, key.manipulation, metric)] = each.observe(metric)
            for name in collector.battery.design.manipulations or ():
                if ArmKey(key.model, name) not in metrics:
                    levels[MetricKey(key.model, name, metric)] = None
        for pairing in pairings:
            changes.setdefault(MetricKey(*pairing.key[:2], metric), []).append(
                observe_change(pairing, metric)
            )
    return decide_gate(collector.request, levels, changes)
