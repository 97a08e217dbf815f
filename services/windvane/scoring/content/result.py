"""Puts a content result together: figures, comparisons, gate and warnings."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from windvane.scoring.content.answer_arrays import ABSENT, Answers, select
from windvane.scoring.content.collector import ModelKey, ModelRecord, ResponseCollector
from windvane.scoring.content.comparisons import PairedScores, compare, question_changes
from windvane.scoring.content.group_scores import count_outcomes, group_scores, observe, varies
from windvane.scoring.content.identical_replies import graded_alike
from windvane.scoring.content.metrics import MetricScores, compute_metrics
from windvane.scoring.gates import decide_gate
from windvane.scoring.grader_error.strata import IS_EXACT
from windvane.scoring.observations import EARLIER_RUNS, MetricKey, Observation
from windvane.scoring.sequential import at_look
from windvane.scoring.validation import ordered_models
from windvane.scoring.warnings import join_names, model_change_warnings, serving_warnings
from windvane_api.audits import Audit
from windvane_api.content_scores import ContentComparison, ContentResult, GroupScores, QuestionChange
from windvane_api.responses import Origin

_GRADED = ("accuracy", "consistency", "robustness", "agreement", "faithfulness")

Families = dict[Origin, dict[MetricKey, PairedScores]]


def content_result(collector: ResponseCollector) -> ContentResult:
    """Lists the baseline first and the other models by name, so that the order of rows shows nowhere."""
    answered = [each.model for each in collector.records if each.origin == "now"]
    with at_look("content", collector.request.look):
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
        self._share_audits()
        # Each model with each of its baselines, and their answers if a comparison needs other grades.
        self._pairs = {
            (model, other): graded_alike(self._answers[ModelKey(model)], self._answers[other])
            for model in models
            for other in (ModelKey(self._baseline), *(ModelKey(model, origin) for origin in EARLIER_RUNS))
            if other in self._answers and other != ModelKey(model)
        }
        self._scores: dict[str, list[GroupScores]] = {model: [] for model in models}
        self._comparisons: list[ContentComparison] = []
        self._reference_comparisons: list[ContentComparison] = []
        self._question_changes: list[QuestionChange] = []
        self._gated = {(rule.group or "all", rule.metric) for rule in self._analysis.rules}
        self._levels: dict[MetricKey, Observation | None] = {}
        self._changes: dict[MetricKey, list[Observation | None]] = {}

    def add_group(self, group: str) -> None:
        span, questions = self._collector.index.groups[group], self._collector.index.as_given(group)
        answers = {each: of_one.within(span) for each, of_one in self._answers.items()}
        sampled = self._analysis.sample_size is not None
        metrics = {each: compute_metrics(of_one, claims_sampled=sampled) for each, of_one in answers.items()}
        for model, scores in self._scores.items():
            now = ModelKey(model)
            scores.append(group_scores(model, group, answers[now], metrics[now], questions))
        sides = {
            (model, other): [compute_metrics(each.within(span), claims_sampled=sampled) for each in alike]
            if alike
            else [metrics[ModelKey(model)], metrics[other]]
            for (model, other), alike in self._pairs.items()
        }
        for metric in metrics[ModelKey(self._baseline)]:
            families: Families = {"now": {}, "earlier": {}, "reference": {}}
            for (model, other), (ours, theirs) in sides.items():
                families[other.origin][MetricKey(model, group, metric)] = PairedScores(
                    ours[metric], theirs[metric], *other, one_model=self._is_one_model(model, other)
                )
            if (group, metric) in self._gated:
                for model in self._scores:
                    self._observe(MetricKey(model, group, metric), metrics[ModelKey(model)][metric], families)
            if group == "all" and self._collector.request.list_changes:
                self._question_changes += question_changes(families["earlier"], self._collector.index.ids)
            self._compare(families)

    def _observe(self, key: MetricKey, scores: MetricScores, families: Families) -> None:
        pairings = [family[key] for family in families.values() if key in family]
        in_time = [each for each in pairings if each.origin != "now"]  # These outrank another model.
        self._levels[key] = observe(scores)
        self._changes[key] = [
            each.observe() if self._comparable(key, each.origin) else None for each in in_time or pairings
        ]

    def _is_one_model(self, model: str, other: ModelKey) -> bool:
        """By what answered, where that is known. Otherwise only a model's own earlier run is."""
        ours, theirs = (self._collector.records[each].served_models for each in (ModelKey(model), other))
        return ours == theirs if ours and theirs else other.origin != "now"

    def _share_audits(self) -> None:
        """A baseline without an audit borrows this run's, or only one side would be corrected."""
        audits = list(self._audits())
        for key, answers in self._answers.items():
            own = [each for each in audits if each.model == key.model]
            if key.origin == "now":
                answers.rates.borrowed = [each for each in own if each.earlier_run]
            elif not answers.rates.replies:
                answers.rates.borrowed = own
        caught = any(each.rates.with_borrowed().mistaken[IS_EXACT].any() for each in self._answers.values())
        for answers in self._answers.values():
            answers.rates.doubts_exact = caught

    def _audits(self) -> Iterator[Audit]:
        for key, record in sorted(self._collector.records.items()):
            if key.origin == "now":
                if record.builder.rates.replies:
                    yield record.builder.rates.to_wire(key.model, record.served_models)
                for each in self._collector.request.earlier_audits:
                    if (each.model, each.served_models) == (key.model, sorted(record.served_models)):
                        yield replace(each, earlier_run=True)

    def _compare(self, families: Families) -> None:
        self._reference_comparisons += compare(families.pop("reference"), self._analysis.margin)
        for family in families.values():
            self._comparisons += compare(family, self._analysis.margin)

    def _comparable(self, key: MetricKey, origin: Origin) -> bool:
        """A baseline that a harsher grader saw would hide any regression."""
        ours, theirs = (self._collector.records[ModelKey(key.model, each)] for each in ("now", origin))
        if key.metric == "faithfulness" and ours.checkers != theirs.checkers:
            return False
        return key.metric not in _GRADED or not ours.has_judge_unlike(theirs)

    def result(self) -> ContentResult:
        collector, place = self._collector, list(self._scores).index
        checkers = {checker for record in collector.records.values() for checker in record.checkers}
        return ContentResult(
            results=[each for scores in self._scores.values() for each in scores],
            comparisons=sorted(self._comparisons, key=lambda each: (each.earlier_run, place(each.model))),
            reference_comparisons=self._reference_comparisons,
            gate=decide_gate(collector.request, self._levels, self._changes),
            warnings=[*collector.request.warnings, *self._warnings(), *sorted(collector.warnings)],
            checker=min(checkers, default=None),
            entailment=any(record.entailment for record in collector.records.values()),
            question_changes=self._question_changes,
            served_models={
                key.model: sorted(each.served_models)
                for key, each in sorted(collector.records.items())
                if key.origin == "now" and each.served_models
            },
            audits=list(self._audits()),
            judge_spend=collector.judge_spend,
            partial=collector.request.partial,
            look=collector.request.look,
        )

    def _warnings(self) -> Iterator[str]:
        records = self._collector.records
        for model in self._scores:
            now = ModelKey(model)
            yield from _model_warnings(model, records[now], self._answers[now])
            expects_claims = self._collector.request.document and not self._analysis.sample_size
            if expects_claims and (unchecked := records[now].unchecked):
                yield (
                    f"{model}: faithfulness leaves out {unchecked:,} of the answers, whose claims were never "
                    "checked. Send their `text`, or `marks` for which /v1/grades was given the `document`."
                )
            if model != self._baseline:
                yield from _comparison_warnings(model, self._baseline, self._overall(now))
        for earlier in sorted(each for each in records if each.origin == "earlier"):
            if record := records.get(ModelKey(earlier.model)):
                yield from _earlier_run_warnings(earlier.model, record, records[earlier])
                yield from _comparison_warnings(earlier.model, "its earlier run", self._overall(earlier))
            else:
                yield f"{earlier.model} answered only in the earlier run, so nothing is compared with it."

    def _overall(self, pair: ModelKey) -> list[ContentComparison]:
        wanted = (pair.model, pair.origin == "earlier", "all")
        return [each for each in self._comparisons if (each.model, each.earlier_run, each.group) == wanted]


def _model_warnings(model: str, record: ModelRecord, answers: Answers) -> Iterator[str]:
    counts = count_outcomes(answers)
    if counts.failed:
        yield (
            f"{model}: {counts.failed:,} of {len(answers.rows):,} calls failed and are left out. "
            "`failure_bounds` shows how far they could move each figure."
        )
    if counts.truncated:
        yield (
            f"{model}: {counts.truncated:,} of {counts.graded:,} replies were truncated at the token limit, "
            "and are graded as they stand. Raise `max_tokens`."
        )
    if counts.judge_failed:
        yield (
            f"{model}: the judge gave no verdict on {counts.judge_failed:,} of the parts sent to it. "
            "They keep the rules' unsure grades."
        )
    if unjudged := int(answers.rows["claims_unjudged"].sum()):
        yield f"{model}: the judge gave no verdict on {unjudged:,} claims, which keep the checker's own."
    if unasked := np.count_nonzero(answers.total(answers.rows) == 0):
        yield f"{model}: there is no response to {unasked:,} of the {len(answers.parts):,} questions."
    yield from serving_warnings(model, record.served_models, record.refused_params)
    if len(record.checkers) > 1:
        yield f"{model}: faithfulness mixes two checkers, {join_names(record.checkers)}."
    if record.has_temperature:
        yield from _identical_repeats(model, answers)


def _earlier_run_warnings(model: str, record: ModelRecord, earlier: ModelRecord) -> Iterator[str]:
    yield from model_change_warnings(model, record.served_models, earlier.served_models)
    if record.checkers and earlier.checkers and record.checkers != earlier.checkers:
        yield f"{model}: the earlier run used another checker, so faithfulness is not comparable."
    if record.has_judge_unlike(earlier):
        yield (
            f"{model}: no judge settled the earlier run's unsure grades, so it is not comparable. "
            "Rescore it with this judge, or name this run the reference."
        )


def _comparison_warnings(
    model: str, baseline: str, comparisons: Sequence[ContentComparison]
) -> Iterator[str]:
    """`comparisons` are those of this pair over all questions."""
    if not comparisons:
        yield f"{model} is not compared with {baseline}: no question has a score from both."
    elif left_out := max(comparison.left_out for comparison in comparisons):
        yield (
            f"{model} is compared with {baseline} on the questions that both answered, "
            f"which leaves out {left_out:,}."
        )


def _identical_repeats(model: str, answers: Answers) -> Iterator[str]:
    rows = select(answers.rows, (answers.rows["variant"] == 0) & (answers.rows["text"] != ABSENT))
    repeated = answers.total(rows) > 1
    identical = np.count_nonzero(repeated & ~varies(answers, rows, "text"))
    # A sure model repeats a short answer now and then. A fixed seed or a cache does it throughout.
    if identical and 2 * identical >= repeated.sum():
        yield (
            f"{model}: the repeats came back identical for {identical:,} of {repeated.sum():,} questions. "
            "If a fixed seed, a cache or a temperature of 0 is the cause, they are one answer counted "
            "several times, and agreement and `on_these_questions` claim too much."
        )
