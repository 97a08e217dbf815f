"""A run's first job: generate its paraphrases, and split its trials into lanes. It follows each look too."""

from collections.abc import Mapping, Sequence
from math import ceil

import msgspec
from msgspec.structs import replace

from windvane.runs.backend import JobContext
from windvane.runs.job_types import AskJob, Done, LanePlan, Outcome, StartJob
from windvane.runs.jobs.ask import first_chunk
from windvane.runs.jobs.retry_policy import after_budget_spent
from windvane.runs.planning import preflight
from windvane.runs.store import runs, studies
from windvane.runs.trial_index import TrialIndex
from windvane_api.designs import ContentDesign
from windvane_api.generations import ModelCard
from windvane_api.trials import Paraphrased, ParaphraseRequest

_CHUNK_TRIALS = 250
_MIN_LANES, _MAX_LANES = 3, 24
_PARAPHRASE_BATCH = 100


async def start(context: JobContext) -> Outcome:
    index = context.trials
    cards = await preflight.check_models(context.backend, index.study, context.run.budget_usd)
    preflight.require_keys(cards.values())
    await runs.note_prices(context.backend.db, context.run, cards.values())
    await preflight.check_entailment_model(context.backend, index.study, cards.values())
    if index.content and index.content.paraphraser:
        done, warnings = await studies.paraphrase_progress(context.backend.db, context.run)
        if done < len(index.questions):
            if context.run.budget_spent:
                return after_budget_spent(context.run)
            await _paraphrase(context, index.content, cards[index.content.paraphraser], done, warnings)
            return Done([StartJob()])
    return Done(
        _first_jobs(context, [_plan_lanes(index, subject, cards) for subject in range(len(index.subjects))])
    )


def _first_jobs(context: JobContext, plans: Sequence[LanePlan]) -> list[AskJob]:
    """The first job of each lane. Models that share a server's memory queue up in one lane."""
    shared: dict[str, list[LanePlan]] = {}
    for plan in plans:
        if plan.one_model_at_a_time:
            shared.setdefault(plan.provider, []).append(plan)
    chains = [*shared.values(), *([plan] for plan in plans if not plan.one_model_at_a_time)]
    run_lanes = sum(chain[0].lanes for chain in chains)
    return [
        AskJob(
            plan=first, chunk=first_chunk(context, first) + lane, run_lanes=run_lanes, next_plans=tuple(rest)
        )
        for lane in range(max(plan.lanes for plan in plans))
        for first, *rest in chains
        if lane < first.lanes
    ]


def _plan_lanes(index: TrialIndex, subject: int, cards: Mapping[str, ModelCard]) -> LanePlan:
    """Enough calls to keep the provider busy while a lane changes chunks, and no long queue at it."""
    card = cards[index.subjects[subject].model]
    concurrency = min(card.concurrency, ceil(card.requests_per_minute or card.concurrency))
    chunk_trials = min(_CHUNK_TRIALS, max(16, 4 * concurrency))
    lanes = min(_MAX_LANES, max(_MIN_LANES, ceil(6 * concurrency / chunk_trials)))
    judge = cards.get(index.study.analysis.judge or "")
    return LanePlan(
        subject=subject,
        provider=card.provider,
        lanes=1 if card.one_model_at_a_time else min(lanes, ceil(index.trials_per_subject / chunk_trials)),
        chunk_trials=chunk_trials,
        concurrency=concurrency,
        one_model_at_a_time=card.one_model_at_a_time,
        defers_judge=judge is not None and judge.one_model_at_a_time and judge.model != card.model,
        application=card.application,
    )


async def _paraphrase(
    context: JobContext, design: ContentDesign, card: ModelCard, done: int, warnings: list[str]
) -> None:
    """Reword the next few questions, and store them in the study."""
    backend, run, questions = context.backend, context.run, design.questions
    if run.budget_usd is None:
        end = done + max(_PARAPHRASE_BATCH, len(questions) // 50)  # Each time, the whole study is written.
    else:
        end = done + max(1, card.concurrency // max(1, design.variants))
    request = ParaphraseRequest(
        design=replace(design, questions=questions[done:end]),
        seed=context.trials.study.seed,
        idempotency_scope=f"{run.id}:paraphrases:{done}",
    )
    reworded = await backend.prompts.post("/v1/paraphrases", request, Paraphrased)
    design = replace(design, questions=[*questions[:done], *reworded.questions, *questions[end:]])
    study = msgspec.json.encode(replace(context.trials.study, design=design))
    async with backend.lock_run(run) as (connection, _):
        if await studies.revise(connection, run, study):
            await studies.set_paraphrase_progress(
                connection, run, end, list(dict.fromkeys(warnings + reworded.warnings))
            )
            context.record_progress(await runs.record_change(connection, run, reworded.spend))
