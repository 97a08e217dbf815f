"""A run's result: its stored marks, streamed through the scoring service."""

from collections.abc import AsyncIterator

import msgspec
from msgspec.structs import replace

from windvane.runs import baselines
from windvane.runs.backend import Backend
from windvane.runs.baselines import Baseline, NoBaseline
from windvane.runs.grading import grade_outdated
from windvane.runs.store import marks, responses, results, studies
from windvane.runs.store.runs import RunRow
from windvane.runs.turn import Turn
from windvane_api.analysis import Analysis, Gate, Rule, RuleVerdict
from windvane_api.content_scores import ContentResult, ContentScoreRequest
from windvane_api.credibility_scores import CredibilityResult, CredibilityScoreRequest
from windvane_api.designs import ContentDesign
from windvane_api.problems import ProblemError, invalid
from windvane_api.runs import Result


async def result_of(backend: Backend, run: RunRow) -> bytes:
    """The result as JSON. One that is out of date is computed here, so it needs no worker."""
    _require_result(run)
    return await results.current(backend.db, run) or await refresh(await Turn.of(backend, run))


async def refresh(turn: Turn) -> bytes:
    """Compute the result and keep it. This pays for nothing."""
    result = await _score(turn, await _own_baseline(turn))
    encoded = msgspec.json.encode(result)
    await results.save(turn.backend.db, turn.run, encoded, result.gate.verdict if result.gate else None)
    return encoded


async def compare(backend: Backend, run: RunRow, baseline_run: str) -> Result:
    _require_result(run)
    turn = await Turn.of(backend, run)
    baseline = await baselines.find(turn, baseline_run)
    if isinstance(baseline, NoBaseline):
        raise invalid(f"baseline_run: {baseline.reason} Name another run.")
    return await _score(turn, baseline)


def has_result(run: RunRow) -> bool:
    return not run.active and run.unasked < run.total


def _require_result(run: RunRow) -> None:
    if run.active:
        detail = (
            f"The run is {run.status}, and has no result yet. Wait for it, or cancel it for a partial one."
        )
        raise ProblemError.of(409, "no_result", detail)
    if not has_result(run):
        detail = f"The run is {run.status}, with no response to score. {run.reason or 'Resume it.'}"
        raise ProblemError.of(409, "no_result", detail)


async def _own_baseline(turn: Turn) -> Baseline | NoBaseline | None:
    name = turn.layout.study.analysis.baseline_run
    return None if name is None else await baselines.find(turn, name)


async def _score(turn: Turn, baseline: Baseline | NoBaseline | None) -> Result:
    if not turn.run.scored:
        await grade_outdated(turn, range(turn.run.total), with_judge=False)
    analysis, set_aside = await _analysis(turn, baseline)
    gaps = await _gaps(turn)
    lines = _request_lines(turn, analysis, baseline, partial=bool(gaps))
    result: Result
    if turn.layout.content:
        result = await turn.backend.scoring.post("/v1/scores/content", lines, ContentResult)
    else:
        result = await turn.backend.scoring.post("/v1/scores/credibility", lines, CredibilityResult)

    if isinstance(baseline, Baseline):
        result.baseline_run = baseline.earlier.run.id
        result.warnings += baseline.warnings
    elif baseline:
        result.warnings.append(baseline.reason)
        _add_verdicts(result, set_aside, baseline)
        if result.gate and (result.gate.verdict, analysis.on_inconclusive) == ("inconclusive", "fail"):
            result.gate.verdict = "fail"
    result.warnings = [*gaps, *result.warnings, *await studies.warnings(turn.backend.db, turn.run)]
    return result


async def _analysis(turn: Turn, baseline: Baseline | NoBaseline | None) -> tuple[Analysis, list[Rule]]:
    """The analysis as scoring takes it, and the rules that it cannot decide for want of a baseline."""
    analysis = replace(turn.layout.study.analysis, baseline_run=None)
    if analysis.baseline_model is not None:
        spans = turn.layout.spans(model=analysis.baseline_model)
        if not await responses.numbers(turn.backend.db, turn.run, spans, 1):  # It stopped before that model.
            analysis = replace(analysis, baseline_model=None)
    if not isinstance(baseline, NoBaseline):
        return analysis, []
    kept = [rule for rule in analysis.rules if rule.max_regression is None]
    return replace(analysis, rules=kept), [rule for rule in analysis.rules if rule not in kept]


async def _request_lines(
    turn: Turn, analysis: Analysis, baseline: Baseline | NoBaseline | None, *, partial: bool
) -> AsyncIterator[bytes]:
    design = turn.layout.study.design
    head: ContentScoreRequest | CredibilityScoreRequest
    if isinstance(design, ContentDesign):
        head = ContentScoreRequest(questions=turn.layout.questions, analysis=analysis, partial=partial)
    else:
        head = CredibilityScoreRequest(design=design, analysis=analysis, partial=partial)
    yield msgspec.json.encode(head) + b"\n"
    async for lines in responses.lines_to_score(turn.backend.db, turn.run, range(turn.run.total)):
        yield b"\n".join(lines) + b"\n"
    if isinstance(baseline, Baseline):
        async for page in baseline.lines():
            yield page


def _add_verdicts(result: Result, rules: list[Rule], missing: NoBaseline) -> None:
    for rule in rules:
        result.gate = result.gate or Gate(verdict="inconclusive" if result.partial else "pass", rules=[])
        result.gate.rules.append(
            RuleVerdict(
                rule=rule,
                metric=rule.metric,
                model=rule.model,
                group=rule.group,
                manipulation=rule.manipulation,
                observed=None,
                verdict=missing.verdict,
                reason=missing.reason,
            )
        )
        if result.gate.verdict == "pass":
            result.gate.verdict = missing.verdict


async def _gaps(turn: Turn) -> list[str]:
    """What makes the result partial."""
    run = turn.run
    gaps = []
    if run.unasked:
        gaps.append(f"This result is partial: {run.unasked:,} of {run.total:,} trials were not asked.")
    if turn.layout.study.analysis.judge and (waiting := await marks.count_provisional(turn.backend.db, run)):
        gaps.append(f"This result is partial: {waiting:,} of the answers still need the judge.")
    return gaps
