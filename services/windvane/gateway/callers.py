"""Waiting for jobs on a caller's behalf, and letting go of them when the caller has gone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Any

from litestar import Request

from windvane.chassis import ndjson
from windvane.gateway.jobs import Job, Jobs
from windvane_api.generations import BatchOutcome, BatchRequest, Generation, GenerationRequest
from windvane_api.problems import Problem, ProblemError

_KEEP_ALIVE_S = 10
_GATHER_S = 0.005  # Between two writes, so that a busy batch sends many lines in each.


async def generate_for(
    caller: Request[Any, Any, Any], jobs: Jobs, request: GenerationRequest, key: str | None
) -> Generation:
    job = jobs.join(request, key)
    # The body has been read, so the only message left to receive is that the caller has gone.
    hung_up = asyncio.ensure_future(caller.receive())
    try:
        await asyncio.wait((job.task, hung_up), return_when=asyncio.FIRST_COMPLETED)
    finally:
        hung_up.cancel()
        if not job.task.done():
            jobs.leave(job)
    if not job.task.done():
        raise ProblemError.of(408, "caller_gone", "The caller hung up before the answer.")
    outcome = job.outcome()
    if isinstance(outcome, Problem):
        raise ProblemError(outcome)
    return outcome


class Batch:
    """Many calls for one caller."""

    def __init__(self, jobs: Jobs, request: BatchRequest) -> None:
        self._jobs = jobs
        self._calls = request.requests
        self._keep_alive_s = _KEEP_ALIVE_S if request.keep_alive else None
        self._open: dict[int, Job] = {}
        self._ended: list[BatchOutcome] = []
        self._news = asyncio.Event()

    async def lines(self) -> AsyncIterator[bytes]:
        try:
            self._start()
            while self._open or self._ended:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._keep_alive_s):
                        await self._news.wait()
                self._news.clear()
                ended, self._ended = self._ended, []
                yield ndjson.encode_lines(ended) or b"\n"
                if self._open:
                    await asyncio.sleep(_GATHER_S)
        finally:
            await self.leave()

    async def leave(self) -> None:
        while self._open:
            self._jobs.leave(self._open.pop(next(iter(self._open))))

    def _start(self) -> None:
        for place, call in enumerate(self._calls):
            try:
                job = self._open[place] = self._jobs.join(call, call.idempotency_key, self)
                job.task.add_done_callback(partial(self._job_ended, place))
            except ProblemError as error:
                self._report(place, error.problem)

    def _job_ended(self, place: int, _: object) -> None:
        if job := self._open.pop(place, None):
            self._report(place, job.outcome())

    def _report(self, place: int, outcome: Generation | Problem) -> None:
        call_id = self._calls[place].id
        if isinstance(outcome, Problem):
            self._ended.append(BatchOutcome(id=call_id, problem=outcome))
        else:
            self._ended.append(BatchOutcome(id=call_id, generation=outcome))
        self._news.set()
