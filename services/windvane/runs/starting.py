"""A run's first job: fix its paraphrases, and deal its trials out to lanes."""

from collections.abc import Mapping, Sequence
from math import ceil

import msgspec
from msgspec.structs import replace

from windvane.runs import preflight
from windvane.runs.budget import budget_stop
from windvane.runs.jobs import Ask, Outcome, Pace, Start, Then
from windvane.runs.layout import Layout
from windvane.runs.store import runs, studies
from windvane.runs.turn import Turn
from windvane_api.designs import ContentDesign
from windvane_api.generations import ModelCard
from windvane_api.trials import Paraphrased, ParaphraseRequest

_CHUNK_TRIALS = 250
_LEAST_LANES, _MOST_LANES = 3, 24
_PARAPHRASED_AT_ONCE = 100


async def start(turn: Turn) -> Outcome:
    layout = turn.layout
    cards = await preflight.check_models(turn.backend, layout.study, turn.run.budget_usd)
    preflight.require_keys(cards.values())
    if layout.content and layout.content.paraphraser:
        done, warnings = await studies.preparation(turn.backend.db, turn.run)
        if done < len(layout.questions):
            if turn.run.budget_spent:
                return budget_stop(turn.run)
            await _paraphrase(turn, layout.content, cards[layout.content.paraphraser], done, warnings)
            return Then([Start()])
    return Then(open_lanes([_pace(layout, subject, cards) for subject in range(len(layout.subjects))]))


def open_lanes(paces: Sequence[Pace]) -> list[Ask]:
    """The first job of each lane. Models that share a server's memory queue up in one lane."""
    shared: dict[str, list[Pace]] = {}
    for pace in paces:
        if pace.holds_server:
            shared.setdefault(pace.provider, []).append(pace)
    lines = [*shared.values(), *([pace] for pace in paces if not pace.holds_server)]
    run_lanes = sum(line[0].lanes for line in lines)
    return [
        Ask(pace=first, chunk=lane, run_lanes=run_lanes, then=tuple(rest))
        for lane in range(max(pace.lanes for pace in paces))
        for first, *rest in lines
        if lane < first.lanes
    ]


def _pace(layout: Layout, subject: int, cards: Mapping[str, ModelCard]) -> Pace:
    """Enough calls to keep the provider busy while a lane changes chunks, and no long queue at it."""
    card = cards[layout.subjects[subject].model]
    round_calls = min(card.concurrency, ceil(card.requests_per_minute or card.concurrency))
    chunk_trials = min(_CHUNK_TRIALS, max(16, 4 * round_calls))
    lanes = min(_MOST_LANES, max(_LEAST_LANES, ceil(2 * round_calls / chunk_trials)))
    judge = cards.get(layout.study.analysis.judge or "")
    return Pace(
        subject=subject,
        provider=card.provider,
        lanes=1 if card.one_model_at_a_time else min(lanes, ceil(layout.subject_trials / chunk_trials)),
        chunk_trials=chunk_trials,
        round_calls=round_calls,
        holds_server=card.one_model_at_a_time,
        judge_waits=judge is not None and judge.one_model_at_a_time and judge.model != card.model,
    )


async def _paraphrase(
    turn: Turn, design: ContentDesign, card: ModelCard, done: int, warnings: list[str]
) -> None:
    """Reword the next few questions, and store them in the study."""
    backend, run, questions = turn.backend, turn.run, design.questions
    if run.budget_usd is None:
        end = done + max(_PARAPHRASED_AT_ONCE, len(questions) // 50)  # Each time, the whole study is written.
    else:
        end = done + max(1, card.concurrency // max(1, design.variants))
    request = ParaphraseRequest(
        design=replace(design, questions=questions[done:end]),
        seed=turn.layout.study.seed,
        idempotency_scope=f"{run.id}:paraphrases:{done}",
    )
    reworded = await backend.prompts.post("/v1/paraphrases", request, Paraphrased)
    design = replace(design, questions=[*questions[:done], *reworded.questions, *questions[end:]])
    study = msgspec.json.encode(replace(turn.layout.study, design=design))
    async with backend.locked(run) as (connection, _):
        if await studies.revise(connection, run, study):
            await studies.set_preparation(
                connection, run, end, list(dict.fromkeys(warnings + reworded.warnings))
            )
            turn.stored(await runs.record_change(connection, run, reworded.spend))
