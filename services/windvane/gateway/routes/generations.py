"""The routes that make calls. When a caller hangs up, its calls are dropped or left to finish."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from litestar import Request, delete, post
from litestar.background_tasks import BackgroundTask
from litestar.params import JSONBody, QueryParameter
from litestar.response import Stream

from windvane.chassis import ndjson
from windvane.chassis.decoding import convert
from windvane.chassis.openapi import IdempotencyKey, openapi_extras
from windvane.chassis.service import Injected
from windvane.chassis.shared_texts import put_back
from windvane.gateway.calls.replay import batch_outcome, replay_batch
from windvane.gateway.calls.runner import CallRunner, RunningCall
from windvane.gateway.store import Store, team_key
from windvane_api.generations import BatchOutcome, BatchRequest, Generation, GenerationRequest
from windvane_api.problems import Problem, ProblemError
from windvane_api.wire import Name

CALL_ERRORS = (402, 422, 429, 502, 504)

_KEEP_ALIVE_S = 10
_WRITE_INTERVAL_S = 0.02  # Between two writes, so that a busy batch sends many lines in each.


@post("/v1/generations", operation_id="generate", status_code=200, opt=openapi_extras(errors=CALL_ERRORS))
async def generate(
    request: Request[Any, Any, Any],
    data: JSONBody[GenerationRequest],
    runner: Injected[CallRunner],
    idempotency_key: IdempotencyKey = None,
) -> Generation:
    """Call a model, within its provider's limits and with retries."""
    return await generate_while_connected(request, runner, data, idempotency_key)


@post(
    "/v1/generations/batch",
    operation_id="generateBatch",
    status_code=200,
    opt=openapi_extras(reply={ndjson.MEDIA_TYPE: BatchOutcome}),
)
async def generate_batch(
    data: JSONBody[BatchRequest], runner: Injected[CallRunner], store: Injected[Store]
) -> Stream:
    """Make many calls, and get a line for each as it ends.

    Hanging up drops the calls that have not started. Those in flight with an idempotency key are stored.
    """
    put_back(data.requests, data.shared_texts)
    if data.replay_only:
        lines = replay_batch(store, data.requests, keep_alive=data.keep_alive)
        return Stream(lines, media_type=ndjson.MEDIA_TYPE)
    batch = Batch(runner, data)
    return Stream(batch.lines(), media_type=ndjson.MEDIA_TYPE, background=BackgroundTask(batch.leave))


@delete("/v1/idempotency-keys", operation_id="forgetIdempotencyKeys")
async def forget_keys(
    store: Injected[Store],
    prefix: Annotated[str, QueryParameter(min_length=1, max_length=300, description="How the keys start.")],
) -> None:
    """Erase the generations stored under some keys, before they expire."""
    await store.forget(team_key(convert(prefix, Name, path=("prefix",))))


async def generate_while_connected(
    caller: Request[Any, Any, Any], runner: CallRunner, request: GenerationRequest, key: str | None
) -> Generation:
    running = runner.join(request, key)
    # The body has been read, so the only message left to receive is that the caller has gone.
    hung_up = asyncio.ensure_future(caller.receive())
    try:
        await asyncio.wait((running.task, hung_up), return_when=asyncio.FIRST_COMPLETED)
    finally:
        hung_up.cancel()
        if not running.task.done():
            runner.leave(running)
    if not running.task.done():
        raise ProblemError.of(
            408, "caller_gone", "The caller hung up before the answer.", "Send the call again."
        )
    outcome = running.outcome()
    if isinstance(outcome, Problem):
        raise ProblemError(outcome)
    return outcome


class Batch:
    """Many calls for one caller."""

    def __init__(self, runner: CallRunner, request: BatchRequest) -> None:
        self._runner = runner
        self._calls = request.requests
        self._group = team_key(request.group) if request.group else self
        self._keep_alive_s = _KEEP_ALIVE_S if request.keep_alive else None
        self._open: dict[int, RunningCall] = {}
        self._ended: list[BatchOutcome] = []
        self._has_ended = asyncio.Event()

    async def lines(self) -> AsyncIterator[bytes]:
        try:
            self._start()
            while self._open or self._ended:
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._keep_alive_s):
                        await self._has_ended.wait()
                self._has_ended.clear()
                ended, self._ended = self._ended, []
                yield ndjson.encode_lines(ended) or b"\n"
                if self._open:
                    await asyncio.sleep(_WRITE_INTERVAL_S)
        finally:
            await self.leave()

    async def leave(self) -> None:
        while self._open:
            self._runner.leave(self._open.pop(next(iter(self._open))))

    def _start(self) -> None:
        for index, call in enumerate(self._calls):
            try:
                running = self._open[index] = self._runner.join(call, call.idempotency_key, self._group)
                running.task.add_done_callback(partial(self._call_ended, index))
            except ProblemError as error:
                self._report(index, error.problem)

    def _call_ended(self, index: int, _: object) -> None:
        if running := self._open.pop(index, None):
            self._report(index, running.outcome())

    def _report(self, index: int, outcome: Generation | Problem) -> None:
        self._ended.append(batch_outcome(self._calls[index], outcome))
        self._has_ended.set()


ROUTES = [generate, generate_batch, forget_keys]
