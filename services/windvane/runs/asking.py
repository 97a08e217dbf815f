"""A lane's job: ask one chunk of one model's trials, and grade the answers."""

from collections.abc import AsyncIterator

from msgspec.structs import replace

from windvane.runs import hindrances
from windvane.runs.budget import affordable
from windvane.runs.grading import grade_outdated
from windvane.runs.jobs import Ask, Collect, Outcome, Refresh, Then
from windvane.runs.store import prompts, responses
from windvane.runs.turn import Turn
from windvane.runs.waves import OpenTrial, Wave
from windvane_api.problems import ProblemError
from windvane_api.trials import TrialPage


async def ask(turn: Turn, job: Ask) -> Outcome:
    pace = job.pace
    span = _chunk(turn, job)
    try:
        async for trials in _trials_to_ask(turn, span):
            while trials:
                if turn.run.budget_spent:
                    return Then()  # The other lanes finish their calls, and the last one pauses the run.
                size = _wave_size(turn, job, trials)
                wave = Wave(turn, pace.subject, trials[:size])
                cost_usd = await wave.ask()
                if wave.overspent:
                    return Then([Collect(job)])
                if turn.run.budget_usd is not None and wave.answered:
                    cost_usd += await grade_outdated(turn, span, with_judge=not pace.judge_waits)
                    job = replace(job, trial_cost_usd=cost_usd / wave.answered)
                del trials[:size]
        await grade_outdated(turn, span, with_judge=not pace.judge_waits)
    except ProblemError as error:
        if error.problem.code == "internal_error":
            raise
        return hindrances.outcome_of(error.problem, replace(job, down_since=None) if turn.progressed else job)
    return Then(_following(turn, job))


async def collect(turn: Turn, job: Collect) -> Outcome:
    async for trials in _trials_to_ask(turn, _chunk(turn, job.stopped)):
        await Wave(turn, job.stopped.pace.subject, trials, replay_only=True).ask()
    return Then([Refresh()] if turn.progressed else [])


def _chunk(turn: Turn, job: Ask) -> range:
    pace = job.pace
    return turn.layout.of_subject(pace.subject)[pace.start_of(job.chunk) : pace.start_of(job.chunk + 1)]


def _following(turn: Turn, job: Ask) -> list[Ask]:
    following = replace(job, chunk=job.chunk + job.pace.lanes, down_since=None)
    if _chunk(turn, following):
        return [following]
    return [Ask(pace=job.then[0], chunk=0, run_lanes=job.run_lanes, then=job.then[1:])] if job.then else []


def _wave_size(turn: Turn, job: Ask, trials: list[OpenTrial]) -> int:
    # A later step is cheap only while the server still holds the prompt of the one before.
    step_by_step = job.pace.holds_server and trials[0].trial.multi_step
    careful = step_by_step or turn.run.budget_usd is not None
    most = min(len(trials), job.pace.round_calls) if careful else len(trials)
    return affordable(turn.run, job.trial_cost_usd, job.run_lanes, most)


async def _trials_to_ask(turn: Turn, span: range) -> AsyncIterator[list[OpenTrial]]:
    """Those that are missing or failed in an earlier attempt, in pages of a bounded size."""
    backend = turn.backend
    failed_in = await responses.to_ask(backend.db, turn.run, span)
    while failed_in:
        left = range(min(failed_in), max(failed_in) + 1)
        request, first = turn.layout.trials_request(left)
        query = {"cursor": left.start - first, "limit": len(left)}
        page = await backend.prompts.post("/v1/prompts", request, TrialPage, query)
        if not page.items:
            raise RuntimeError("The prompts service has fewer trials for this design than when the run began")
        wanted = {
            number: trial for number, trial in zip(left, page.items, strict=False) if number in failed_in
        }
        packed = await prompts.pack(backend.db, turn.run, [trial.messages for trial in wanted.values()])
        yield [
            OpenTrial(number, trial, prompt, failed_in.pop(number))
            for (number, trial), prompt in zip(wanted.items(), packed, strict=True)
        ]
