"""Trials that are asked together: through the gateway, and back through prompts until each is finished."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from zlib import crc32

from windvane.chassis.pagination import batches
from windvane.chassis.service_client import UNAVAILABLE
from windvane.runs import hindrances
from windvane.runs.recording import Recorder, response_of
from windvane.runs.store.responses import NewResponse
from windvane.runs.turn import Turn
from windvane_api.designs import CredibilityDesign
from windvane_api.generations import NOT_STORED, BatchCall, BatchOutcome, BatchRequest, Call, Generation
from windvane_api.problems import Problem, ProblemError
from windvane_api.trials import ContinueRequest, FinishedTrial, Steps, Trial, TrialSoFar

# The gateway sends a blank line while it waits. A machine that vanishes closes no connection.
_SILENCE_S = 60


@dataclass(slots=True, eq=False)
class OpenTrial:
    number: int
    trial: Trial
    packed_prompt: bytes
    failed_in: int  # The attempt in which it failed before, or 0. Its calls then are not replayed.
    calls: int = 0
    settled: int = 0  # Calls that were answered, or failed for good.
    generations: dict[int, Generation] = field(default_factory=dict)
    error: str | None = None

    def in_order(self) -> list[Generation]:
        return [generation for _, generation in sorted(self.generations.items())]


class Wave:
    def __init__(
        self, turn: Turn, subject: int, trials: Sequence[OpenTrial], *, replay_only: bool = False
    ) -> None:
        """With `replay_only` no model is called, and a trial that needs a new call is left as it is."""
        self._turn = turn
        self._replay_only = replay_only
        self._trials = {each.number: each for each in trials}
        self._subject = turn.layout.subjects[subject]
        self._params = turn.layout.study.params_for(self._subject)
        self._recorder = Recorder(turn)
        self._hindrance: Problem | None = None
        self.answered = 0
        self._cost_usd = 0.0
        left_usd = turn.run.budget_left_usd
        self._allowed_usd = inf if left_usd is None or replay_only else left_usd

    async def ask(self) -> float:
        """Store each trial's response and return their cost. Raises what kept some from having one."""
        async with self._recorder:
            single = [each for each in self._trials.values() if not each.trial.multi_step]
            await self._send([self._call(each, each.trial) for each in single])
            while self._trials and not (self._hindrance or self.overspent):
                await self._send(await self._next_steps())
        if self._hindrance:
            raise ProblemError(self._hindrance)
        return self._cost_usd

    def _call(self, asked: OpenTrial, call: Call | Trial) -> BatchCall:
        step, asked.calls = asked.calls, asked.calls + 1
        wording = crc32(asked.packed_prompt)  # An upgrade in the middle of a run may change it.
        return BatchCall(
            id=f"{asked.number}:{step}",
            idempotency_key=f"{self._turn.run.id}:{asked.number}:{asked.failed_in}:{step}:{wording:x}",
            model=self._subject.model,
            params=self._params,
            messages=call.messages,
            seed=call.seed,
            short_reply=call.short_reply,
            prefix=call.prefix if isinstance(call, Call) else None,
            top_tokens=call.top_tokens if isinstance(call, Call) else None,
        )

    async def _next_steps(self) -> list[BatchCall]:
        design = self._turn.layout.study.design_for(self._subject)
        calls = []
        for under_way in batches(list(self._trials.values()), _reply_characters):
            request = ContinueRequest(
                design=design if isinstance(design, CredibilityDesign) else None,
                trials=[TrialSoFar(trial=each.trial, generations=each.in_order()) for each in under_way],
            )
            steps = await self._turn.backend.prompts.post("/v1/prompts/continue", request, Steps)
            for asked, step in zip(under_way, steps.steps, strict=True):
                if step.response:
                    self._finish(asked, step.response)
                calls += [self._call(asked, call) for call in step.calls]
        return calls

    async def _send(self, calls: list[BatchCall]) -> None:
        gateway, now = self._turn.backend.gateway, asyncio.get_running_loop().time
        for piece in batches(calls, _call_characters):
            batch = BatchRequest(requests=piece, keep_alive=True, replay_only=self._replay_only)
            missing = len(piece)
            try:
                async with (
                    asyncio.timeout(_SILENCE_S) as silence,
                    gateway.stream("/v1/generations/batch", batch, BatchOutcome) as groups,
                ):
                    async for outcomes in groups:
                        silence.reschedule(now() + _SILENCE_S)
                        missing -= len(outcomes)
                        for outcome in outcomes:
                            self._take(outcome)
                        if self.overspent:
                            return  # Calls that have not started are dropped.
            except TimeoutError:
                pass
            if missing:
                detail = "The gateway stopped answering in the middle of a batch."
                raise ProblemError.of(503, UNAVAILABLE, detail, retryable=True, retry_after_s=1)

    def _take(self, outcome: BatchOutcome) -> None:
        number, _, step = outcome.id.partition(":")
        if outcome.problem and outcome.problem.code == NOT_STORED:
            self._trials.pop(int(number), None)
        if (asked := self._trials.get(int(number))) is None:
            return
        if outcome.generation:
            asked.generations[int(step)] = outcome.generation
            self._cost_usd += outcome.generation.cost_usd or 0
        elif problem := outcome.problem:
            spared = hindrances.spares_the_trial(problem)
            if (spared or problem.code in hindrances.NEVER_WORKS) and not self._is_stopped():
                self._hindrance = problem
            if spared:
                return
            asked.error = problem.detail
        asked.settled += 1
        if asked.settled == asked.calls and (asked.error is not None or not asked.trial.multi_step):
            self._finish(asked, None)

    def _finish(self, asked: OpenTrial, finished: FinishedTrial | None) -> None:
        del self._trials[asked.number]
        response = response_of(asked.number, finished or asked.trial, asked.in_order(), asked.error)
        response.model, response.params = self._subject.id, self._params
        self._recorder.add(NewResponse(asked.number, asked.packed_prompt, response))
        self.answered += response.error is None
        asked.generations.clear()  # Long replies must not pile up until the chunk ends.

    def _is_stopped(self) -> bool:
        return self._hindrance is not None and self._hindrance.retry_after_s is None

    @property
    def overspent(self) -> bool:
        """Whether this wave alone has cost more than was left, because prices rose midway."""
        return len(self._trials) > 1 and self._cost_usd > self._allowed_usd


def _call_characters(call: BatchCall) -> int:
    return sum(len(message.content) for message in call.messages) + len(call.prefix or "")


def _reply_characters(asked: OpenTrial) -> int:
    return sum(len(each.text) + len(each.reasoning or "") for each in asked.generations.values())
