"""The earlier run that a run is compared with, and which of its models and questions are comparable."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field

import msgspec
from msgspec.structs import replace

from windvane.chassis.ndjson import encode_lines
from windvane.runs.backend import Backend, JobContext
from windvane.runs.results.grading import grade_remaining
from windvane.runs.store import responses, runs
from windvane_api.analysis import MissingBaseline
from windvane_api.designs import ContentDesign, CredibilityDesign, Design
from windvane_api.problems import invalid
from windvane_api.studies import Study

LAST_PASSED = "last_passed"

_decode = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_decode_name = msgspec.json.Decoder(str).decode


@dataclass
class Baseline:
    earlier: JobContext
    models: dict[str, int] = field(default_factory=dict)
    """For each model of the later run, the position of its counterpart in the earlier one."""
    questions: set[str] | None = None
    warnings: list[str] = field(default_factory=list)

    async def lines(self) -> AsyncIterator[bytes]:
        """The earlier responses as NDJSON, each under the name of the model that it is a baseline for."""
        earlier = self.earlier
        for model, position in self.models.items():
            span = earlier.trials.subject_span(position)
            async for lines in responses.lines_to_score(earlier.backend.db, earlier.run, span):
                yield encode_lines(
                    {**row, "model": model, "earlier_run": True}
                    for row in map(_decode, lines)
                    if self.questions is None or _decode_name(row["question"]) in self.questions
                )


async def check_baseline_run(backend: Backend, study: Study) -> None:
    """Refuse a study whose `baseline_run` is no run that it could be compared with."""
    name = study.analysis.baseline_run
    if name is not None and name != LAST_PASSED:
        run, path = await runs.find(backend.db, name), ("analysis", "baseline_run")
        if run is None:
            remedy = f"Use the id of an earlier run, or `{LAST_PASSED}`."
            raise invalid(f"there is no run {name!r}.", remedy, path=path)
        if why := _why_incomparable(study, (await backend.trial_index(run)).study):
            raise invalid(f"{name} {why}.", "Name another run.", path=path)


async def find_baseline(context: JobContext, name: str) -> Baseline | MissingBaseline:
    db, study = context.backend.db, context.trials.study
    run = await (runs.last_passed(db, context.run) if name == LAST_PASSED else runs.find(db, name))
    if run is None and name == LAST_PASSED:
        first = f"No earlier run named {context.run.name!r} has passed, so there is nothing to regress from."
        return MissingBaseline(reason=first, first_run=True)
    if run is None:
        return MissingBaseline(reason=f"The baseline run {name} does not exist, or no longer does.")
    earlier = await JobContext.load(context.backend, run)
    why = _why_incomparable(study, earlier.trials.study) if run.answered else "has no answers"
    if why:
        remedy = " Give the study a new name to start a new series." if name == LAST_PASSED else ""
        return MissingBaseline(reason=f"The baseline run {run.id} {why}.{remedy}")
    await grade_remaining(earlier)

    baseline = Baseline(earlier)
    _pair_models(baseline, study)
    _pair_questions(baseline, study.design)
    if run.unasked:
        baseline.warnings.append(
            f"The baseline run {run.id} lacks {run.unasked:,} of its {run.total:,} trials."
        )
    return baseline


def _why_incomparable(study: Study, earlier: Study) -> str | None:
    """Why the two cannot be compared, as the end of a sentence about the earlier one."""
    match study.design, earlier.design:
        case ContentDesign() as design, ContentDesign() as before:
            if not _ids_with_same_key(design, before):
                return "has no question with the same id and expected answers as this study"
        case CredibilityDesign() as design, CredibilityDesign() as before:
            if _histories(design) != _histories(before):
                return "has another scenario, or other conditions, days or wordings"
        case _:
            return "is another kind of study"
    return None if _counterparts(study, earlier) else "has several models, and none with an id of this study"


def _histories(design: CredibilityDesign) -> CredibilityDesign:
    """The design without what may differ between two runs."""
    return replace(design, manipulations=None, trials=1, readout="guided", system=None)


def _ids_with_same_key(design: ContentDesign, before: ContentDesign) -> set[str]:
    keys = {question.id: question.parts for question in before.questions}
    return {question.id for question in design.questions if keys.get(question.id) == question.parts}


def _counterparts(study: Study, earlier: Study) -> dict[str, int]:
    """A model's counterpart has its id, or else is the earlier run's only model."""
    positions = {subject.id: position for position, subject in enumerate(earlier.subjects)}
    if len(positions) == 1:
        return {subject.id: 0 for subject in study.subjects}
    return {subject.id: positions[subject.id] for subject in study.subjects if subject.id in positions}


def _pair_models(baseline: Baseline, study: Study) -> None:
    index, run_id = baseline.earlier.trials, baseline.earlier.run.id
    baseline.models = _counterparts(study, index.study)
    for subject in study.subjects:
        position = baseline.models.get(subject.id)
        if position is None:
            baseline.warnings.append(
                f"The baseline run {run_id} has no model {subject.id} to compare it with."
            )
        elif (other := index.subjects[position].id) != subject.id:
            baseline.warnings.append(f"{subject.id} is compared with {other}, the only model of {run_id}.")


def _pair_questions(baseline: Baseline, design: Design) -> None:
    index = baseline.earlier.trials
    if isinstance(design, ContentDesign) and index.content:
        baseline.questions = _ids_with_same_key(design, index.content)
        shared = sum(question.id in index.question_positions for question in design.questions)
        if changed := shared - len(baseline.questions):
            baseline.warnings.append(
                f"The expected answers of {changed:,} of the questions differ in {baseline.earlier.run.id}, "
                "so they are left out of the comparison. Rescore that run with these answers."
            )
