"""Trials that are asked together: through the gateway, and back through prompts until each is finished."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from math import inf
from typing import Self
from zlib import crc32

from windvane.chassis.messages import message_size
from windvane.chassis.model_calls import total_cost, total_usage
from windvane.chassis.pagination import batches
from windvane.chassis.service_client import UNAVAILABLE
from windvane.chassis.shared_texts import sharing_texts
from windvane.runs.backend import JobContext
from windvane.runs.job_types import LanePlan
from windvane.runs.jobs import retry_policy
from windvane.runs.store import responses
from windvane.runs.store.responses import NewResponse
from windvane_api.designs import CredibilityDesign
from windvane_api.generations import NOT_STORED, BatchCall, BatchOutcome, BatchRequest, Call, Generation
from windvane_api.problems import Problem, ProblemError, unavailable
from windvane_api.responses import StoredResponse, shared_fields
from windvane_api.trials import ContinueRequest, FinishedTrial, Steps, Trial, TrialSoFar

# The gateway sends a blank line while it waits. A machine that vanishes closes no connection.
_READ_TIMEOUT_S = 60
_COMMIT_EVERY_S = 0.25
# The prompt is stored apart, and the flags only say how to call the model.
_NOT_IN_RESPONSE = frozenset({"messages", "multi_step", "short_reply"})


@dataclass(slots=True, eq=False)
class PendingTrial:
    number: int
    trial: Trial
    packed_prompt: bytes
    failed_in: int  # The attempt in which it failed before, or 0. Its calls then are not replayed.
    calls: int = 0
    settled: int = 0  # Calls that were answered, or failed for good.
    generations: dict[int, Generation] = field(default_factory=dict)
    error: str | None = None
    failures_cost_usd: float | None = None

    def in_order(self) -> list[Generation]:
        return [self.generations[step] for step in sorted(self.generations)]


class TrialBatch:
    def __init__(
        self,
        context: JobContext,
        plan: LanePlan,
        trials: Sequence[PendingTrial],
        *,
        replay_only: bool = False,
    ) -> None:
        """With `replay_only` no model is called, and a trial that needs a new call is left as it is."""
        self._context = context
        self._replay_only = replay_only
        self._trials = {each.number: each for each in trials}
        self._subject = context.trials.subjects[plan.subject]
        content = context.trials.content
        # Every trial has a seed. That an application takes none matters only to a study that fixes it.
        self._seed_is_optional = plan.application and not (content and content.repeat_seeds == "fixed")
        self._params = context.trials.study.params_for(self._subject)
        self._writer = ResponseWriter(context)
        self._problem: Problem | None = None
        self.answered = 0
        self._cost_usd = 0.0
        left_usd = context.run.budget_left_usd
        self._allowed_usd = inf if left_usd is None or replay_only else left_usd

    async def ask(self) -> float:
        """Store each trial's response and return their cost. Raises what kept some from having one."""
        async with self._writer:
            single = [each for each in self._trials.values() if not each.trial.multi_step]
            await self._send([self._call(each, each.trial) for each in single])
            while self._trials and not (self._problem or self.overspent):
                await self._send(await self._next_steps())
        if self._problem:
            raise ProblemError(self._problem)
        return self._cost_usd

    def _call(self, asked: PendingTrial, call: Call | Trial) -> BatchCall:
        step, asked.calls = asked.calls, asked.calls + 1
        wording = crc32(asked.packed_prompt)  # An upgrade in the middle of a run may change it.
        return BatchCall(
            id=f"{asked.number}:{step}",
            idempotency_key=f"{self._context.run.id}:{asked.number}:{asked.failed_in}:{step}:{wording:x}",
            model=self._subject.model,
            params=self._params,
            messages=call.messages,
            seed=call.seed,
            short_reply=call.short_reply,
            prefix=call.prefix if isinstance(call, Call) else None,
            top_tokens=call.top_tokens if isinstance(call, Call) else None,
        )

    async def _next_steps(self) -> list[BatchCall]:
        design = self._context.trials.study.design_for(self._subject)
        calls = []
        for group in batches(list(self._trials.values()), _trial_characters):
            request = ContinueRequest(
                design=design if isinstance(design, CredibilityDesign) else None,
                trials=[TrialSoFar(trial=each.trial, generations=each.in_order()) for each in group],
            )
            steps = await self._context.backend.prompts.post("/v1/prompts/continue", request, Steps)
            for asked, step in zip(group, steps.steps, strict=True):
                if step.response:
                    self._finish(asked, step.response)
                calls += [self._call(asked, call) for call in step.calls]
        return calls

    async def _send(self, calls: list[BatchCall]) -> None:
        gateway, now = self._context.backend.gateway, asyncio.get_running_loop().time
        for piece, shared in sharing_texts(calls):
            batch = BatchRequest(
                requests=piece,
                shared_texts=shared,
                keep_alive=True,
                replay_only=self._replay_only,
                group=self._context.run.id,  # Lanes that took turns would all stop to grade at once.
            )
            missing = len(piece)
            try:
                async with (
                    asyncio.timeout(_READ_TIMEOUT_S) as timeout,
                    gateway.stream("/v1/generations/batch", batch, BatchOutcome) as groups,
                ):
                    async for outcomes in groups:
                        timeout.reschedule(now() + _READ_TIMEOUT_S)
                        missing -= len(outcomes)
                        for outcome in outcomes:
                            self._on_outcome(outcome)
                        if self.overspent:
                            return  # Calls that have not started are dropped.
            except TimeoutError:
                pass
            if missing:
                cause = "The gateway stopped answering in the middle of a batch."
                raise unavailable(UNAVAILABLE, cause, "Check that it is running.")

    def _on_outcome(self, outcome: BatchOutcome) -> None:
        number, _, step = outcome.id.partition(":")
        if outcome.problem and outcome.problem.code == NOT_STORED:
            self._trials.pop(int(number), None)
        if (asked := self._trials.get(int(number))) is None:
            return
        if outcome.generation:
            asked.generations[int(step)] = outcome.generation
            self._cost_usd += outcome.generation.cost_usd or 0
        elif problem := outcome.problem:
            # A problem that stops the run outranks one that only delays it.
            is_stopped = self._problem is not None and self._problem.retry_after_s is None
            if retry_policy.interrupts_job(problem) and not is_stopped:
                self._problem = problem
            if retry_policy.retries_trial(problem):
                return
            asked.error = problem.detail
            asked.failures_cost_usd = total_cost([asked.failures_cost_usd, problem.cost_usd])
            self._cost_usd += problem.cost_usd or 0
        asked.settled += 1
        if asked.settled == asked.calls and (asked.error is not None or not asked.trial.multi_step):
            self._finish(asked, None)

    def _finish(self, asked: PendingTrial, finished: FinishedTrial | None) -> None:
        del self._trials[asked.number]
        response = _build_response(asked, finished, self._subject.id)
        response.params = self._params
        if self._seed_is_optional:
            response.refused_params = [name for name in response.refused_params if name != "seed"]
        self._writer.add(NewResponse(asked.number, asked.packed_prompt, response))
        self.answered += response.error is None
        asked.generations.clear()  # Long replies must not pile up until the chunk ends.

    @property
    def overspent(self) -> bool:
        """Whether this batch alone has cost more than was left, because prices rose midway."""
        return len(self._trials) > 1 and self._cost_usd > self._allowed_usd


class ResponseWriter:
    """Commits responses in groups, which costs PostgreSQL a fraction of a commit for each.

    Leaving the block stores the rest, also when the job is being cancelled.
    """

    def __init__(self, context: JobContext) -> None:
        self._context = context
        self._buffer: list[NewResponse] = []
        self._closed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._write())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._closed.set()
        try:
            await asyncio.shield(self._task)
        except asyncio.CancelledError:
            await self._task
            raise

    def add(self, response: NewResponse) -> None:
        if self._task.done():
            self._task.result()  # Stops the calls while nothing can be stored.
        self._buffer.append(response)

    async def _write(self) -> None:
        while self._buffer or not self._closed.is_set():
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closed.wait(), _COMMIT_EVERY_S)
            group, self._buffer = self._buffer, []
            if group and (run := await responses.add(self._context.backend.db, self._context.run, group)):
                self._context.record_progress(run)


def _build_response(asked: PendingTrial, finished: FinishedTrial | None, model: str) -> StoredResponse:
    """The trial's labels, its outcome and the totals of its calls."""
    generations = asked.in_order()
    fields = shared_fields(finished or asked.trial, StoredResponse, _NOT_IN_RESPONSE)
    if generations and not asked.trial.multi_step:
        fields |= shared_fields(generations[0], StoredResponse)
    fields.setdefault("error", asked.error)
    fields.update(id=str(asked.number), model=model, created_at=datetime.now(UTC))
    response = StoredResponse(**fields)
    if generations and asked.trial.multi_step:
        response.generations = generations
        response.served_by, response.refused_params = generations[0].served_by, generations[0].refused_params
        response.usage = total_usage([each.usage for each in generations])
        response.cost_usd = total_cost(each.cost_usd for each in generations)
        response.latency_ms = sum(each.latency_ms for each in generations)
    if asked.failures_cost_usd is not None:
        response.cost_usd = total_cost([response.cost_usd, asked.failures_cost_usd])
    return response


def _trial_characters(asked: PendingTrial) -> int:
    replies = sum(len(each.text) + len(each.reasoning or "") for each in asked.generations.values())
    return replies + sum(map(message_size, asked.trial.messages))
