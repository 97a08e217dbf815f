"""Calls as tasks that the gateway owns, so that one which is paid for outlives its caller."""

import asyncio
import logging
from dataclasses import dataclass

from windvane.gateway.calling import Call
from windvane.gateway.catalogue import Catalogue
from windvane.gateway.replay import Replay, hash_request, key_reused
from windvane.gateway.spans import generate_in_span
from windvane.gateway.tally import Tally, tally_of
from windvane_api.generations import Generation, GenerationRequest
from windvane_api.problems import Problem, ProblemError

log = logging.getLogger(__name__)


@dataclass(slots=True, eq=False)
class Job:
    call: Call
    task: asyncio.Task[Generation | Problem]
    key: str | None
    request_hash: bytes
    callers: int = 1

    def outcome(self) -> Generation | Problem:
        return _stopping().problem if self.task.cancelled() else self.task.result()


class Jobs:
    def __init__(self, catalogue: Catalogue, replay: Replay, *, trace_content: bool) -> None:
        self.draining = False
        self._catalogue = catalogue
        self._replay = replay
        self._trace_content = trace_content
        self._running: dict[asyncio.Task[Generation | Problem], Job] = {}
        self._by_key: dict[str, Job] = {}

    def join(self, request: GenerationRequest, key: str | None, batch: object = None) -> Job:
        """Start a call, or join the one that runs under its key. A caller that gives up must `leave`."""
        if self.draining:
            raise _stopping()
        request_hash = hash_request(request) if key else b""
        if key and (job := self._by_key.get(key)):
            if job.request_hash != request_hash:
                raise key_reused()
            job.callers += 1
            job.call.wanted = True
            return job
        provider, model = self._catalogue.find(request.model)
        tally = tally_of(provider, model)
        call = Call(request, provider, model, tally, batch)
        task = asyncio.create_task(self._run(call, tally, key, request_hash))
        task.add_done_callback(self._forget)
        job = self._running[task] = Job(call, task, key, request_hash)
        if key:
            self._by_key[key] = job
        return job

    def leave(self, job: Job) -> None:
        job.callers -= 1
        if not job.callers:
            self._stop(job, may_finish=job.key is not None)

    async def drain(self) -> None:
        """Hand back what waits, and finish what is in flight."""
        self.draining = True
        for job in self._running.values():
            self._stop(job, may_finish=True)
        if self._running:
            await asyncio.wait(list(self._running))

    async def aclose(self) -> None:
        for task in self._running:
            task.cancel()
        await self.drain()

    def _stop(self, job: Job, *, may_finish: bool) -> None:
        job.call.wanted = False
        if not (may_finish and job.call.paying):
            job.task.cancel()
            self._free_key(job)

    def _forget(self, task: asyncio.Task[Generation | Problem]) -> None:
        self._free_key(self._running.pop(task))

    def _free_key(self, job: Job) -> None:
        if job.key and self._by_key.get(job.key) is job:
            del self._by_key[job.key]

    async def _run(
        self, call: Call, tally: Tally, key: str | None, request_hash: bytes
    ) -> Generation | Problem:
        try:
            if key is None:
                return await self._generate(call, tally)
            return await self._once(call, tally, key, request_hash)
        except ProblemError as error:
            problem = error.problem
        except Exception:
            log.exception("A call to the provider %s failed", call.provider.name)
            detail = "The gateway failed. Its log has the cause: please report it."
            problem = ProblemError.of(500, "internal_error", detail).problem
        tally.calls[problem.code] += 1
        return problem

    async def _once(self, call: Call, tally: Tally, key: str, request_hash: bytes) -> Generation:
        try:
            if stored := await self._replay.claim(key, request_hash):
                tally.calls["replayed"] += 1
                return stored
            generation = await self._generate(call, tally)
        except BaseException:
            self._replay.release(key)
            raise
        await self._replay.save(key, request_hash, generation)
        return generation

    async def _generate(self, call: Call, tally: Tally) -> Generation:
        generation = await generate_in_span(call, with_content=self._trace_content)
        tally.answered(generation)
        return generation


def _stopping() -> ProblemError:
    detail = "This replica of the gateway is stopping. Send the call again."
    return ProblemError.of(503, "service_unavailable", detail, retryable=True, retry_after_s=1)
