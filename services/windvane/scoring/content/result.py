"""Puts a content result together: figures, comparisons, gate and warnings."""

from collections.abc import Iterator, Mapping

from windvane.scoring.content.collector import ModelKey, ResponseCollector
from windvane.scoring.content.comparisons import PairedScores, compare
from windvane.scoring.content.group_scores import group_scores, observe
from windvane.scoring.content.metrics import MetricScores, compute_metrics
from windvane.scoring.content.warnings import (
    comparison_warnings,
    earlier_run_warnings,
    model_warnings,
    unchecked_claims_warnings,
)
from windvane.scoring.gates import MetricKey, Observation, decide_gate
from windvane.scoring.validation import ordered_models
from windvane_api.analysis import METRICS
from windvane_api.content_scores import ContentComparison, ContentResult, GroupScores


def content_result(collector: ResponseCollector) -> ContentResult:
    """Lists the baseline first and the other models by name, so that the order of rows shows nowhere."""
    answered = [each.model for each in collector.records if not each.earlier_run]
    builder = _ResultBuilder(collector, ordered_models(collector.request.analysis, answered))
    for group in collector.index.groups:
        builder.add_group(group)
    return builder.result()


class _ResultBuilder:
    def __init__(self, collector: ResponseCollector, models: list[str]) -> None:
        self._collector = collector
        self._analysis = collector.request.analysis
        self._baseline = models[0]
        self._answers = {
            each: record.builder.finish(each.model) for each, record in collector.records.items()
        }
        self._scores: dict[str, list[GroupScores]] = {model: [] for model in models}
        self._comparisons: list[ContentComparison] = []
        self._gated = {(rule.group or "all", rule.metric) for rule in self._analysis.rules}
        self._levels: dict[MetricKey, Observation | None] = {}
        self._changes: dict[MetricKey, Observation | None] = {}

    def add_group(self, group: str) -> None:
        span, questions = self._collector.index.groups[group], self._collector.index.as_given(group)
        answers = {each: of_one.within(span) for each, of_one in self._answers.items()}
        sampled = self._analysis.sample_size is not None
        metrics = {each: compute_metrics(of_one, claims_sampled=sampled) for each, of_one in answers.items()}
        for model, scores in self._scores.items():
            now = ModelKey(model, earlier_run=False)
            scores.append(group_scores(model, group, answers[now], metrics[now], questions))
        for metric in METRICS["content"]:
            self._add_metric(group, metric, {each: of_one[metric] for each, of_one in metrics.items()})

    def _add_metric(self, group: str, metric: str, metrics: Mapping[ModelKey, MetricScores]) -> None:
        baseline = metrics[ModelKey(self._baseline, earlier_run=False)]
        with_baseline, with_earlier = {}, {}
        for model in self._scores:
            key, now = MetricKey(model, group, metric), metrics[ModelKey(model, earlier_run=False)]
            if model != self._baseline:
                with_baseline[key] = PairedScores(now, baseline, self._baseline)
            if earlier := metrics.get(ModelKey(model, earlier_run=True)):
                with_earlier[key] = PairedScores(now, earlier, None)
            if (group, metric) in self._gated:
                self._levels[key] = observe(now)
                if pairing := with_earlier.get(key) or with_baseline.get(key):
                    self._changes[key] = pairing.observe()
        for family in (with_baseline, with_earlier):
            self._comparisons += compare(family, self._analysis.margin)

    def result(self) -> ContentResult:
        collector, place = self._collector, list(self._scores).index
        checkers = {checker for record in collector.records.values() for checker in record.checkers}
        return ContentResult(
            results=[each for scores in self._scores.values() for each in scores],
            comparisons=sorted(self._comparisons, key=lambda each: (each.earlier_run, place(each.model))),
            gate=decide_gate(collector.request, self._levels, self._changes),
            warnings=[*collector.request.warnings, *self._warnings(), *sorted(collector.warnings)],
            checker=min(checkers, default=None),
            judge_spend=collector.judge_spend,
            partial=collector.request.partial,
        )

    def _warnings(self) -> Iterator[str]:
        records = self._collector.records
        for model in self._scores:
            now = ModelKey(model, earlier_run=False)
            yield from model_warnings(model, records[now], self._answers[now])
            if self._collector.request.document and not self._analysis.sample_size:
                yield from unchecked_claims_warnings(model, records[now])
            if model != self._baseline:
                yield from comparison_warnings(model, self._baseline, self._overall(now))
        for earlier in sorted(each for each in records if each.earlier_run):
            if record := records.get(ModelKey(earlier.model, earlier_run=False)):
                yield from earlier_run_warnings(earlier.model, record, records[earlier])
                yield from comparison_warnings(earlier.model, "its earlier run", self._overall(earlier))
            else:
                yield f"{earlier.model} answered only in the earlier run, so nothing is compared with it."

    def _overall(self, pair: ModelKey) -> list[ContentComparison]:
        return [
            each for each in self._comparisons if (each.model, each.earlier_run, each.group) == (*pair, "all")
        ]
