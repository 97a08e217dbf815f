"""The earlier runs that a run is held against, and their responses as scoring takes them."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from dataclasses import dataclass, field

import msgspec

from windvane.chassis.callers import caller
from windvane.chassis.ndjson import encode_lines
from windvane.runs.backend import Backend, JobContext
from windvane.runs.outline import Outline
from windvane.runs.results.grading import grade_remaining
from windvane.runs.results.regrading import regrade
from windvane.runs.results.series import Member, find_series, load_member
from windvane.runs.review.audit import audited_lines
from windvane.runs.store import marks, responses, runs, series
from windvane.runs.store.runs import RunRow
from windvane_api.analysis import LAST_PASSED, MissingBaseline
from windvane_api.marks import grader_version
from windvane_api.problems import invalid
from windvane_api.studies import Study

_decode = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode
_decode_name = msgspec.json.Decoder(str).decode


@dataclass
class Baselines:
    later: JobContext
    earlier: Member
    reference: Member | None = None
    stand_ins: Sequence[Member] = ()
    regraded: dict[str, str] = field(default_factory=dict)
    """For the id of each run, the later one included, that is compared by other marks than its own: whose."""

    @property
    def members(self) -> list[Member]:
        """Each run once."""
        return list({each.run.id: each for each in (self.earlier, *self._references)}.values())

    @property
    def _references(self) -> list[Member]:
        is_apart = self.reference and self.reference.run.id != self.earlier.run.id
        return [self.reference, *self.stand_ins] if self.reference and is_apart else []

    async def prepare(self) -> MissingBaseline | None:
        """Give every answer marks, all by one grader. Says why, if that cannot be done."""
        backend, checker = self.later.backend, self.later.trials.study.analysis.checker
        stored = [await JobContext.load(backend, run) for run, _ in self.members if not run.expired]
        for context in stored:
            await grade_remaining(context)
        graders = {run.id: outline.grader for run, outline in self.members}
        for context in [self.later, *stored]:
            graders[context.run.id] = await marks.grader(backend.db, context.run)
        if len(set(graders.values())) == 1 or not self.later.run.answered:
            return None
        wanted = grader_version(checker)
        for run, _ in self.members:
            if run.expired and graders[run.id] != wanted:
                return MissingBaseline(
                    reason=f"The baseline run {run.id} was graded by another grader, and its texts have "
                    f"expired. {_start_afresh(self.later.run)}"
                )
        for context in [self.later, *stored]:
            if graders[context.run.id] != wanted:
                await regrade(context, checker, self.later)
                self.regraded[context.run.id] = wanted
        return None

    async def lines(self) -> AsyncIterator[bytes]:
        """The earlier responses as NDJSON, each under the name of the model that it is a baseline for."""
        trials = self.later.trials
        ours, due = trials.outline, {each.id for each in trials.questions_until(self.later.run.look_at)}
        label, not_due = ("question", ours.questions.keys() - due) if due else ("manipulation", set())
        for members, origin in (([self.earlier], {}), (self._references, {"reference_run": True})):
            lacking, paired, sent = ours.cells, set(), set()
            for member in members:
                own = lacking & ours.paired_cells(member.outline)
                lacking = lacking - own
                for model, position in ours.paired_models(member.outline).items():
                    async for lines in await self._model_lines(member, position):
                        rows = [(_decode_name(row[label]), row) for row in map(_decode, lines)]
                        rows = [(name, row) for name, row in rows if (model, name) in own]
                        paired |= {model} if rows else set()
                        if wanted := [row for name, row in rows if name not in not_due]:
                            sent.add(model)
                            yield encode_lines(
                                {**row, "model": model, "earlier_run": True, **origin} for row in wanted
                            )
            # A baseline that has only later questions must still count, or a look would go on without it.
            for model in sorted(paired - sent):
                missing = {"question": min(due), "error": "It was not asked."}
                yield encode_lines([{**missing, "model": model, "earlier_run": True, **origin}])

    async def _model_lines(self, member: Member, position: int) -> AsyncIterator[list[bytes]]:
        backend, run, each = self.later.backend, member.run, member.run.total // len(member.outline.models)
        if run.expired:
            return series.kept_lines(backend.db, run, position)
        span, grader = range(position * each, (position + 1) * each), self.regraded.get(run.id)
        audited = {} if grader else await audited_lines(await JobContext.load(backend, run))
        return responses.lines_to_score(backend.db, run, span, grader, audited)

    async def still_whole(self) -> bool:
        """False where one was erased since it was found, so that only part of it may have been read."""
        db = self.later.backend.db
        return all([await runs.find(db, run.id, or_expired=run.expired) for run, _ in self.members])

    def warnings(self) -> Iterator[str]:
        ours = self.later.trials.outline
        for run_id in self.regraded:
            yield f"{run_id} had another grader, so it was graded again for this comparison."
        for run, theirs in self.members[:1]:
            paired = ours.paired_models(theirs)
            for model in ours.models:
                if model not in paired:
                    yield f"The baseline run {run.id} has no model {model} to compare it with."
                elif (other := theirs.models[paired[model]]) != model:
                    yield f"{model} is compared with {other}, the only model of {run.id}."
            shared = ours.questions.keys() & theirs.questions.keys()
            if changed := len(shared - ours.paired_questions(theirs)):
                yield (
                    f"The text or the expected answers of {changed:,} of the questions differ in {run.id}, "
                    "so they are left out of the comparison. Rescore that run with these answers."
                )
            if run.unasked:
                yield f"The baseline run {run.id} lacks {run.unasked:,} of its {run.total:,} trials."


async def check_baseline_run(backend: Backend, study: Study) -> None:
    """Refuse a study whose `baseline_run` is no run that it could be compared with."""
    name = study.analysis.baseline_run
    if name is not None and name != LAST_PASSED:
        run, path = await runs.find(backend.db, name), ("analysis", "baseline_run")
        if run is None or run.team != caller().team:  # Its figures would reach all of this team.
            remedy = f"Use the id of an earlier run, or `{LAST_PASSED}`."
            raise invalid(f"there is no run {name!r}.", remedy, path=path)
        if run.cut_short:
            raise invalid(
                f"{name} stopped early.", "Resume it to its end first, or name another run.", path=path
            )
        earlier = await backend.trial_index(run)
        if why := await asyncio.to_thread(lambda: Outline.of(study).why_incomparable(earlier.outline)):
            raise invalid(f"{name} {why}.", "Name another run.", path=path)


async def find_baselines(context: JobContext, name: str) -> Baselines | MissingBaseline:
    """`name` is a run's id, or `last_passed`."""
    if name == LAST_PASSED:
        return await _in_series(context)
    run = await runs.find(context.backend.db, name)
    member = run and await load_member(context.backend, run)
    if not member:
        return MissingBaseline(reason=f"The baseline run {name} does not exist, or no longer does.")
    if member.run.cut_short:
        return MissingBaseline(reason=f"The baseline run {name} stopped early. Resume it to its end first.")
    why = context.trials.outline.why_incomparable(member.outline) if member.run.answered else "has no answers"
    return MissingBaseline(reason=f"The baseline run {name} {why}.") if why else Baselines(context, member)


async def _in_series(context: JobContext) -> Baselines | MissingBaseline:
    backend, run, ours = context.backend, context.run, context.trials.outline
    other = context.trials.study.analysis.baseline_series
    found = await find_series(backend, run.team, other or run.name, ours, None if other else run.key)
    if found is None and not (other or run.passed or run.had_baseline):
        found = await find_series(
            backend, run.team, run.name, ours, None
        )  # Later runs may have overtaken it.
    if found is None:
        none = f"No earlier run named {other or run.name!r} with these questions has passed"
        if other:
            return MissingBaseline(reason=f"{none}. Check `baseline_series`, or run that study first.")
        if run.had_baseline:
            return MissingBaseline(reason="The run that it was held against is gone, or no longer passes.")
        return MissingBaseline(reason=f"{none}, so there is nothing to regress from.", first_run=True)
    if why := ours.why_incomparable(found.last_passed.outline):
        remedy = _start_afresh(run)
        return MissingBaseline(reason=f"The baseline run {found.last_passed.run.id} {why}. {remedy}")
    return Baselines(context, *found)


def _start_afresh(run: RunRow) -> str:
    return f"To start afresh from this run, use `windvane runs reference {run.id}`."
