"""A run's result: its stored marks, streamed through the scoring service, which also decides the gate."""

from collections.abc import AsyncIterator

import msgspec
from msgspec.structs import replace

from windvane.runs.backend import Backend, JobContext
from windvane.runs.results.baselines import Baselines, find_baselines
from windvane.runs.results.grading import grade_remaining
from windvane.runs.results.series import raises_reference
from windvane.runs.review import audit
from windvane.runs.store import Connection, audits, marks, responses, runs, series, studies
from windvane.runs.store.overviews import Figures
from windvane.runs.store.runs import RunRow
from windvane_api.analysis import LAST_PASSED, Analysis, MissingBaseline
from windvane_api.content_scores import ContentResult, ContentScoreRequest
from windvane_api.credibility_scores import CredibilityResult, CredibilityScoreRequest
from windvane_api.designs import ContentDesign
from windvane_api.problems import ProblemError, invalid
from windvane_api.runs import Result


def has_result(run: RunRow) -> bool:
    return not run.active and run.unasked < run.total


async def result_json(backend: Backend, run: RunRow) -> bytes:
    """A result that is out of date is computed here, so reading it needs no worker."""
    require_result(run)
    stored = await runs.current_result(backend.db, run)
    return stored or await refresh_result(await JobContext.load(backend, run))


async def refresh_result(context: JobContext) -> bytes:
    """Grade by rule what is left, and store the result. This pays for nothing."""
    await grade_remaining(context)
    return await store_result(context)


async def gate_is_settled(context: JobContext) -> bool:
    """Whether the trials up to this look are enough: all rules pass, or one fails."""
    result, _ = await _compute(context, _baseline_name(context), at_look=True)
    return result.gate is not None and result.gate.verdict != "inconclusive"


def _baseline_name(context: JobContext) -> str | None:
    analysis = context.trials.study.analysis
    return LAST_PASSED if analysis.baseline_series else analysis.baseline_run


async def store_result(context: JobContext) -> bytes:
    """Compute the result from the marks as they stand, and keep it."""
    result, baselines = await _compute(context, _baseline_name(context))
    encoded, verdict = msgspec.json.encode(result), result.gate.verdict if result.gate else None
    own = (
        [each for each in result.audits if not each.earlier_run] if isinstance(result, ContentResult) else []
    )
    setups = await audit.setups(context) if own else {}
    async with context.backend.transaction() as connection:
        if await runs.save_result(connection, context.run, encoded, verdict, Figures.of(result)):
            await audits.save(connection, context.run, [(setups[each.model], each) for each in own])
            await _take_place_in_series(connection, context, result, baselines)
    return encoded


async def _take_place_in_series(
    connection: Connection, context: JobContext, result: Result, baselines: Baselines | MissingBaseline | None
) -> None:
    """An open verdict changes nothing, so a run that has passed serves until it is known to fail."""
    run, reference = context.run, baselines.reference if isinstance(baselines, Baselines) else None
    if reference:
        await series.note_baseline(connection, run)
    verdict = result.gate.verdict if result.gate else "pass"
    if verdict == "fail":
        await series.settle(connection, run, passed=False, gated=True, raised_reference=False)
    elif verdict == "pass" and run.answered and not (result.partial or result.stopped_early):
        raised = reference is not None and raises_reference(result, context.trials.outline, reference.outline)
        await series.settle(connection, run, passed=True, gated=bool(result.gate), raised_reference=raised)


async def compare(backend: Backend, run: RunRow, baseline_run: str) -> Result:
    require_result(run)
    context = await JobContext.load(backend, run)
    await grade_remaining(context)
    result, baselines = await _compute(context, baseline_run, list_changes=True)
    if isinstance(baselines, MissingBaseline):
        raise invalid(baselines.reason, "Name another run.", path=("baseline_run",))
    return result


async def _compute(
    context: JobContext, baseline_run: str | None, *, list_changes: bool = False, at_look: bool = False
) -> tuple[Result, Baselines | MissingBaseline | None]:
    """Responses are read page by page, so whatever was erased meanwhile must not count as whole."""
    async with context.backend.reading(context.run):
        while True:
            baselines = await find_baselines(context, baseline_run) if baseline_run else None
            if not isinstance(baselines, Baselines):
                return await _score(context, baselines, at_look=at_look), baselines
            try:
                usable = await baselines.prepare() or baselines
                result = await _score(context, usable, list_changes=list_changes, at_look=at_look)
            except ProblemError:
                if await baselines.still_whole():
                    raise
            else:
                if await baselines.still_whole():
                    return result, usable


def require_result(run: RunRow) -> None:
    if run.active:
        cause = f"The run is {run.status}, and has no result yet."
        raise ProblemError.of(409, "no_result", cause, "Wait for it, or cancel it for a partial one.")
    if not has_result(run):
        cause = f"The run is {run.status}, with no response to score."
        raise ProblemError.of(409, "no_result", cause, run.reason or "Resume it.")


async def _score(
    context: JobContext,
    baseline: Baselines | MissingBaseline | None,
    *,
    list_changes: bool = False,
    at_look: bool = False,
) -> Result:
    design, scoring = context.trials.study.design, context.backend.scoring
    head: ContentScoreRequest | CredibilityScoreRequest
    if isinstance(design, ContentDesign):
        head = ContentScoreRequest(
            questions=context.trials.questions_until(context.run.look_at),
            list_changes=list_changes,
            earlier_audits=await audit.earlier_audits(context),
        )
    else:
        head = CredibilityScoreRequest(design=design)
    head.analysis = await _analysis_for_scoring(context)
    head.look = context.trials.look(context.run.look_at)
    head.warnings = await _why_partial(context, at_look=at_look)
    head.partial = bool(head.warnings)
    head.missing_baseline = baseline if isinstance(baseline, MissingBaseline) else None

    async def lines() -> AsyncIterator[bytes]:
        yield msgspec.json.encode(head) + b"\n"
        run = context.run
        grader = baseline.regraded.get(run.id) if isinstance(baseline, Baselines) else None
        audited = {} if grader else await audit.audited_lines(context)
        async for own in responses.lines_to_score(context.backend.db, run, range(run.total), grader, audited):
            yield b"\n".join(own) + b"\n"
        if isinstance(baseline, Baselines):
            async for earlier in baseline.lines():
                yield earlier

    result: Result
    if isinstance(design, ContentDesign):
        result = await scoring.post("/v1/scores/content", lines(), ContentResult)
    else:
        result = await scoring.post("/v1/scores/credibility", lines(), CredibilityResult)
    result.stopped_early = context.run.stopped_early
    if isinstance(baseline, Baselines):
        result.baseline_run = baseline.earlier.run.id
        result.reference_run = baseline.reference and baseline.reference.run.id
        result.warnings += baseline.warnings()
    elif baseline:
        result.warnings.append(baseline.reason)
    for rule in result.gate.rules if result.gate else ():
        if rule.checks:
            run_id = context.run.id
            rule.reason += f" Check them at /ui/runs/{run_id}/audit, or with `windvane runs audit {run_id}`."
    result.warnings += await studies.warnings(context.backend.db, context.run)
    return result


async def _analysis_for_scoring(context: JobContext) -> Analysis:
    """Without what scoring cannot look up: a run by its name, or a model that the run stopped before."""
    analysis = replace(context.trials.study.analysis, baseline_run=None, baseline_series=None, audit=None)
    if analysis.baseline_model is not None:
        spans = context.trials.spans(model=analysis.baseline_model)
        if not await responses.find_numbers(context.backend.db, context.run, spans, 1):
            analysis.baseline_model = None
    return analysis


async def _why_partial(context: JobContext, *, at_look: bool) -> list[str]:
    run, has_judge = context.run, context.trials.study.analysis.judge is not None
    reasons = []
    if run.unasked and not (at_look or run.stopped_early):
        reasons.append(f"This result is partial: {run.unasked:,} of {run.total:,} trials were not asked.")
    if has_judge and (waiting := await marks.count_provisional(context.backend.db, run)):
        reasons.append(f"This result is partial: {waiting:,} of the answers still need the judge.")
    return reasons
