"""Puts a content result together: figures, comparisons, gate and warnings."""

from collections.abc import Iterator, Mapping

from windvane.scoring.content import caveats
from windvane.scoring.content.comparisons import Pairing, compare
from windvane.scoring.content.figures import group_scores, observe
from windvane.scoring.content.intake import Intake, Respondent
from windvane.scoring.content.measures import Measure, measure
from windvane.scoring.gates import FigureKey, Observation, decide_gate, ordered_models
from windvane_api.analysis import METRICS
from windvane_api.content_scores import ContentComparison, ContentResult, GroupScores


def content_result(intake: Intake) -> ContentResult:
    """Lists the baseline first and the other models by name, so that the order of rows shows nowhere."""
    answered = [each.model for each in intake.records if not each.earlier_run]
    scoring = _Scoring(intake, ordered_models(intake.request.analysis, answered))
    for group in intake.index.groups:
        scoring.add_group(group)
    return scoring.result()


class _Scoring:
    def __init__(self, intake: Intake, models: list[str]) -> None:
        self._intake = intake
        self._analysis = intake.request.analysis
        self._baseline = models[0]
        self._answers = {each: record.sheet.finish(each.model) for each, record in intake.records.items()}
        self._scores: dict[str, list[GroupScores]] = {model: [] for model in models}
        self._comparisons: list[ContentComparison] = []
        self._gated = {(rule.group or "all", rule.metric) for rule in self._analysis.rules}
        self._levels: dict[FigureKey, Observation | None] = {}
        self._changes: dict[FigureKey, Observation | None] = {}

    def add_group(self, group: str) -> None:
        span, questions = self._intake.index.groups[group], self._intake.index.as_given(group)
        answers = {each: of_one.within(span) for each, of_one in self._answers.items()}
        sampled = self._intake.sample_size is not None
        measures = {each: measure(of_one, claims_sampled=sampled) for each, of_one in answers.items()}
        for model, scores in self._scores.items():
            now = Respondent(model, earlier_run=False)
            scores.append(group_scores(model, group, answers[now], measures[now], questions))
        for metric in METRICS["content"]:
            self._add_metric(group, metric, {each: of_one[metric] for each, of_one in measures.items()})

    def _add_metric(self, group: str, metric: str, measures: Mapping[Respondent, Measure]) -> None:
        baseline = measures[Respondent(self._baseline, earlier_run=False)]
        with_baseline, with_earlier = {}, {}
        for model in self._scores:
            key, now = FigureKey(model, group, metric), measures[Respondent(model, earlier_run=False)]
            if model != self._baseline:
                with_baseline[key] = Pairing(now, baseline, self._baseline)
            if earlier := measures.get(Respondent(model, earlier_run=True)):
                with_earlier[key] = Pairing(now, earlier, None)
            if (group, metric) in self._gated:
                self._levels[key] = observe(now)
                if pairing := with_earlier.get(key) or with_baseline.get(key):
                    self._changes[key] = pairing.observe()
        for family in (with_baseline, with_earlier):
            self._comparisons += compare(family, self._analysis.margin)

    def result(self) -> ContentResult:
        intake, place = self._intake, list(self._scores).index
        checkers = {checker for record in intake.records.values() for checker in record.checkers}
        return ContentResult(
            results=[each for scores in self._scores.values() for each in scores],
            comparisons=sorted(self._comparisons, key=lambda each: (each.earlier_run, place(each.model))),
            gate=decide_gate(
                self._analysis, "content", self._levels, self._changes, partial=intake.request.partial
            ),
            warnings=[*intake.request.warnings, *self._caveats(), *sorted(intake.warnings)],
            checker=min(checkers, default=None),
            judge_spend=intake.judge_spend,
            partial=intake.request.partial,
        )

    def _caveats(self) -> Iterator[str]:
        records = self._intake.records
        for model in self._scores:
            now = Respondent(model, earlier_run=False)
            yield from caveats.about_model(model, records[now], self._answers[now])
            if self._intake.request.document and not self._intake.sample_size:
                yield from caveats.about_claims(model, records[now])
            if model != self._baseline:
                yield from caveats.about_pair(model, self._baseline, self._overall(now))
        for earlier in sorted(each for each in records if each.earlier_run):
            if record := records.get(Respondent(earlier.model, earlier_run=False)):
                yield from caveats.about_earlier_run(earlier.model, record, records[earlier])
                yield from caveats.about_pair(earlier.model, "its earlier run", self._overall(earlier))
            else:
                yield f"{earlier.model} answered only in the earlier run, so nothing is compared with it."

    def _overall(self, pair: Respondent) -> list[ContentComparison]:
        return [
            each for each in self._comparisons if (each.model, each.earlier_run, each.group) == (*pair, "all")
        ]
