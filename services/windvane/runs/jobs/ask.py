"""A lane's job: ask one chunk of one model's trials, and grade the answers."""

from bisect import bisect_right
from collections.abc import AsyncIterator

from msgspec.structs import replace

from windvane.chassis.shared_texts import put_back
from windvane.runs.backend import JobContext
from windvane.runs.job_types import AskJob, CollectJob, Done, LanePlan, Outcome, RefreshJob
from windvane.runs.jobs import retry_policy
from windvane.runs.jobs.trial_batch import PendingTrial, TrialBatch
from windvane.runs.planning.preflight import for_application
from windvane.runs.results.grading import grade_outdated
from windvane.runs.store import prompts, responses
from windvane_api.problems import ProblemError
from windvane_api.trials import TrialPage


async def ask(context: JobContext, job: AskJob) -> Outcome:
    plan = job.plan
    span = _chunk_span(context, job)
    try:
        async for trials in _pending_trials(context, plan, span):
            while trials:
                if context.run.budget_spent:
                    return Done()  # The other lanes finish their calls, and the last one pauses the run.
                size = _batch_size(context, job, trials)
                batch = TrialBatch(context, plan, trials[:size])
                cost_usd = await batch.ask()
                if batch.overspent:
                    return Done([CollectJob(job)])
                if context.run.budget_usd is not None and batch.answered:
                    cost_usd += await grade_outdated(context, span, with_judge=not plan.defers_judge)
                    job = replace(job, trial_cost_usd=cost_usd / batch.answered)
                del trials[:size]
        await grade_outdated(context, span, with_judge=not plan.defers_judge)
    except ProblemError as error:
        return retry_policy.after_problem(error, replace(job, down_since=None) if context.progressed else job)
    return Done(_next_in_lane(context, job))


async def collect(context: JobContext, job: CollectJob) -> Outcome:
    async for trials in _pending_trials(context, job.stopped.plan, _chunk_span(context, job.stopped)):
        await TrialBatch(context, job.stopped.plan, trials, replay_only=True).ask()
    return Done([RefreshJob()] if context.progressed else [])


def first_chunk(context: JobContext, plan: LanePlan) -> int:
    """What an earlier look has seen is done, unless a resume has its failed trials asked again."""
    run, index = context.run, context.trials
    seen = run.stopped_at or max((each for each in index.looks if each < (run.look_at or 0)), default=0)
    if not seen or (run.failed and run.attempt > 1):
        return 0
    done = index.trials_until(seen)
    return bisect_right(range(done + 1), done, key=plan.chunk_start) - 1


def _chunk_span(context: JobContext, job: AskJob) -> range:
    """No call runs ahead of the next look."""
    start, stop = job.plan.chunk_start(job.chunk), job.plan.chunk_start(job.chunk + 1)
    due = context.trials.trials_until(context.run.look_at)
    return context.trials.subject_span(job.plan.subject)[:due][start:stop]


def _next_in_lane(context: JobContext, job: AskJob) -> list[AskJob]:
    following = replace(job, chunk=job.chunk + job.plan.lanes, down_since=None)
    if _chunk_span(context, following):
        return [following]
    if not job.next_plans:
        return []
    plan, *rest = job.next_plans
    return [
        AskJob(plan=plan, chunk=first_chunk(context, plan), run_lanes=job.run_lanes, next_plans=tuple(rest))
    ]


def _batch_size(context: JobContext, job: AskJob, trials: list[PendingTrial]) -> int:
    # A later step is cheap only while the server still holds the prompt of the one before.
    step_by_step = job.plan.one_model_at_a_time and trials[0].trial.multi_step
    in_rounds = step_by_step or context.run.budget_usd is not None
    limit = min(len(trials), job.plan.concurrency) if in_rounds else len(trials)
    return context.run.affordable_trials(job.trial_cost_usd, job.run_lanes, limit)


async def _pending_trials(
    context: JobContext, plan: LanePlan, span: range
) -> AsyncIterator[list[PendingTrial]]:
    """Those that are missing or failed in an earlier attempt, in pages of a bounded size."""
    backend = context.backend
    failed_in = await responses.pending(backend.db, context.run, span)
    while failed_in:
        left = range(min(failed_in), max(failed_in) + 1)
        request, first = context.trials.trials_request(left)
        if plan.application:
            request.design = for_application(request.design)
        request.share_texts = True
        query = {"cursor": left.start - first, "limit": len(left)}
        async with context.trials.fetching:
            page = await backend.prompts.post("/v1/prompts", request, TrialPage, query)
        put_back(page.items, page.shared_texts)
        if not page.items:
            raise RuntimeError("The prompts service has fewer trials for this design than when the run began")
        wanted = {
            number: trial for number, trial in zip(left, page.items, strict=False) if number in failed_in
        }
        packed = await prompts.pack(backend.db, context.run, [trial.messages for trial in wanted.values()])
        yield [
            PendingTrial(number, trial, prompt, failed_in.pop(number))
            for (number, trial), prompt in zip(wanted.items(), packed, strict=True)
        ]
