"""Responses on their way into the database."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

from windvane.runs.store import responses
from windvane.runs.store.responses import NewResponse
from windvane.runs.turn import Turn
from windvane_api.generations import Generation, Usage
from windvane_api.responses import StoredResponse
from windvane_api.trials import FinishedTrial, Trial

_COMMIT_EVERY_S = 0.25


class Recorder:
    """Commits responses in groups, which costs PostgreSQL a fraction of a commit for each.

    Leaving the block stores the rest, also when the job is being cancelled.
    """

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._held: list[NewResponse] = []
        self._closed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._writer = asyncio.create_task(self._write())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closed.set()
        try:
            await asyncio.shield(self._writer)
        except asyncio.CancelledError:
            await self._writer
            raise

    def add(self, response: NewResponse) -> None:
        if self._writer.done():
            self._writer.result()  # Stops the calls while nothing can be stored.
        self._held.append(response)

    async def _write(self) -> None:
        while self._held or not self._closed.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closed.wait(), _COMMIT_EVERY_S)
            group, self._held = self._held, []
            if group and (run := await responses.add(self._turn.backend.db, self._turn.run, group)):
                self._turn.stored(run)


def response_of(
    number: int, trial: Trial, generations: Sequence[Generation], error: str | None
) -> StoredResponse:
    """A trial's labels, its outcome and what its calls came to."""
    response = StoredResponse(
        id=str(number),
        model="",
        error=error,
        seed=trial.seed,
        question=trial.question,
        variant=trial.variant,
        repeat=trial.repeat,
        variant_kind=trial.variant_kind,
        manipulation=trial.manipulation,
        condition=trial.condition,
        trial=trial.trial,
        options=trial.options,
        readout=trial.readout,
        created_at=datetime.now(UTC),
    )
    if generations:
        _add_calls(response, generations)
    if trial.multi_step:
        response.generations = list(generations)
    if isinstance(trial, FinishedTrial):
        response.text, response.finish, response.error = trial.text, trial.finish, trial.error
        response.p_correct, response.outside_mass = trial.p_correct, trial.outside_mass
    elif error is None:
        (only,) = generations
        response.text, response.finish = only.text, only.finish
        response.reasoning, response.context = only.reasoning, only.context
    return response


def _add_calls(response: StoredResponse, generations: Sequence[Generation]) -> None:
    first, *later = generations
    response.served_by, response.refused_params = first.served_by, first.refused_params
    usage, cost_usd, latency_ms = first.usage, first.cost_usd, first.latency_ms
    for generation in later:
        usage = Usage(
            input_tokens=usage.input_tokens + generation.usage.input_tokens,
            output_tokens=usage.output_tokens + generation.usage.output_tokens,
        )
        if generation.cost_usd is not None:
            cost_usd = (cost_usd or 0) + generation.cost_usd
        latency_ms += generation.latency_ms
    response.usage, response.cost_usd, response.latency_ms = usage, cost_usd, latency_ms
