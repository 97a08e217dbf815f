"""Runs calls as tasks that the gateway owns, so that one which is paid for outlives its caller."""

import asyncio
import logging
from dataclasses import dataclass

from windvane.gateway.calls.call import Call
from windvane.gateway.calls.replay import Replay, hash_request, key_reused
from windvane.gateway.calls.tracing import generate_in_span
from windvane.gateway.limits.teams import BUDGET_SPENT, Ledger
from windvane.gateway.providers.registry import ProviderRegistry
from windvane.gateway.store import TeamKey, team_key
from windvane_api.generations import Generation, GenerationRequest
from windvane_api.problems import Problem, ProblemError, unavailable

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class RunningCall:
    call: Call
    task: asyncio.Task[Generation | Problem]
    key: TeamKey | None
    request_hash: bytes
    callers: int = 1
    dropped_for: Problem | None = None

    def outcome(self) -> Generation | Problem:
        return (self.dropped_for or _stopping().problem) if self.task.cancelled() else self.task.result()


class CallRunner:
    def __init__(
        self, registry: ProviderRegistry, replay: Replay, ledger: Ledger, *, trace_content: bool
    ) -> None:
        self.draining = False
        self._registry = registry
        self._replay = replay
        self._ledger = ledger
        self._trace_content = trace_content
        self._running: dict[asyncio.Task[Generation | Problem], RunningCall] = {}
        self._by_key: dict[str, RunningCall] = {}

    def join(
        self, request: GenerationRequest, idempotency_key: str | None, batch: object = None
    ) -> RunningCall:
        """Start a call, or join the one that runs under its key. A caller that gives up must `leave`."""
        if self.draining:
            raise _stopping()
        key = team_key(idempotency_key) if idempotency_key else None
        request_hash = hash_request(request) if key else b""
        if key and (running := self._by_key.get(key)):
            if running.request_hash != request_hash:
                raise key_reused()
            running.callers += 1
            running.call.retries.abandoned = False
            return running
        provider, model = self._registry.find(request.model)
        account = self._ledger.account(f"{provider.name}/{model}", provider.price(model))
        call = Call(request, provider, model, batch, account)
        task = asyncio.create_task(self._run(call, key, request_hash))
        task.add_done_callback(self._forget)
        running = self._running[task] = RunningCall(call, task, key, request_hash)
        if key:
            self._by_key[key] = running
        return running

    def leave(self, running: RunningCall) -> None:
        running.callers -= 1
        if not running.callers:
            # The provider bills a call that is cut off too, and only its reply tells a budget how much.
            self._stop(running, may_finish=running.key is not None or running.call.account.has_budget)

    async def drain(self) -> None:
        """Fail the queued calls as retryable, and finish those in flight."""
        self.draining = True
        for running in self._running.values():
            self._stop(running, may_finish=True)
        if self._running:
            await asyncio.wait(list(self._running))

    async def aclose(self) -> None:
        for task in self._running:
            task.cancel()
        await self.drain()

    def _stop(self, running: RunningCall, *, may_finish: bool) -> None:
        running.call.retries.abandoned = True
        if not (may_finish and running.call.billable):
            running.task.cancel()
            self._free_key(running)

    def _forget(self, task: asyncio.Task[Generation | Problem]) -> None:
        self._free_key(self._running.pop(task))

    def _free_key(self, running: RunningCall) -> None:
        if running.key and self._by_key.get(running.key) is running:
            del self._by_key[running.key]

    async def _run(self, call: Call, key: TeamKey | None, request_hash: bytes) -> Generation | Problem:
        try:
            if key is None:
                return await self._generate(call)
            return await self._generate_or_replay(call, key, request_hash)
        except ProblemError as error:
            problem = error.problem
        except Exception:
            log.exception("A call to the provider %s failed", call.provider.name)
            remedy = "Its log has the cause: please report it."
            problem = ProblemError.of(500, "internal_error", "The gateway failed.", remedy).problem
        call.metrics.calls[problem.code] += 1
        if problem.code == BUDGET_SPENT:
            self._drop_queued(call, problem)
        return problem

    def _drop_queued(self, refused: Call, problem: Problem) -> None:
        """Its team's calls would each use up a share of the provider's limits, only to be refused."""
        for running in self._running.values():
            call = running.call
            is_alike = call.account.has_budget and call.account.caller.team == refused.account.caller.team
            if is_alike and call.is_queued:
                call.is_queued, running.dropped_for = False, problem
                self._stop(running, may_finish=False)

    async def _generate_or_replay(self, call: Call, key: TeamKey, request_hash: bytes) -> Generation:
        try:
            if stored := await self._replay.claim(key, request_hash):
                call.metrics.calls["replayed"] += 1
                return stored
            generation = await self._generate(call)
        except BaseException:
            self._replay.release(key)
            raise
        await self._replay.save(key, request_hash, generation)
        return generation

    async def _generate(self, call: Call) -> Generation:
        try:
            generation = await generate_in_span(call, with_content=self._trace_content)
        finally:
            await call.account.settle()
        call.metrics.answered(generation)
        return generation


def _stopping() -> ProblemError:
    return unavailable("service_unavailable", "This replica of the gateway is stopping.", "Send it again.")
