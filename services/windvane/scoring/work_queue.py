"""Shares the cores among the requests under way.

A request computes in short steps, and each step waits for a core. The request that has had the least time
goes next, so a long one holds nobody up, and one whose caller has gone stops after its current step.
"""

import asyncio
import os
import signal
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from time import monotonic, thread_time
from typing import Literal, NamedTuple, TypeVar, TypeVarTuple

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process

from windvane_api import limits
from windvane_api.problems import ProblemError, unavailable

T = TypeVar("T")
Item = TypeVar("Item")
Arguments = TypeVarTuple("Arguments")

STEP_CHARACTERS = 20_000
"""About as much text as the rules read in a fifth of a second."""

_SMALL_BYTES = 4_096
_MOST_SMALL_REQUESTS = 1_024
_MOST_BYTES = 2 * limits.BODY_BYTES
_PROCESS_WORTH_S = 2  # A process takes a second to start, so the first steps do without.


@dataclass(eq=False)
class _Request:
    queue: "WorkQueue"
    size: int | None  # Of its body. None for one that is streamed.
    used_s: float = 0
    steps: int = 0  # Those that wait or run.

    @property
    def is_small(self) -> bool:
        return self.kind == "small"

    @property
    def kind(self) -> Literal["small", "large", "streamed"]:
        """Each has its own places. A stream ends work that is paid for, and cannot simply be sent again."""
        return "streamed" if self.size is None else "small" if self.size <= _SMALL_BYTES else "large"


class _Waiter(NamedTuple):
    request: _Request
    turn: asyncio.Future[None]


_current = ContextVar[_Request | None]("request", default=None)


class WorkQueue:
    """`capacity` counts large requests. Small ones have far more places, and a thread of their own."""

    def __init__(self, cores: int, capacity: int, processes: int = 0) -> None:
        self.cores = cores
        self._capacity = capacity
        self._requests: set[_Request] = set()
        self._waiting: list[_Waiter] = []
        self._running = Counter[bool]()  # By whether the request is small.
        self._clock_s = 0.0  # The time that the last request to get a core had used.
        self._threads = ThreadPoolExecutor(cores + 1, "scoring")
        self._processes = CapacityLimiter(cores)
        self._free_processes = processes
        self._portable_s = 0.0  # What this process has spent on steps that others could have taken.

    @property
    def depth(self) -> int:
        """The requests that use a core or wait for one, and not those that wait for a judge."""
        return sum(request.steps > 0 for request in list(self._requests))

    @contextmanager
    def admit(self, size: int | None) -> Iterator[None]:
        """The block's calls of `compute` are one request's. Raises a 429 if there is no room for it."""
        request = _Request(self, size)
        if self._is_full_for(request):
            cause, remedy = "Scoring has more work than it can queue.", "Try again shortly, or add replicas."
            raise ProblemError.of(429, "queue_full", cause, remedy, retryable=True, retry_after_s=2)
        self._requests.add(request)
        token = _current.set(request)
        try:
            yield
        finally:
            _current.reset(token)
            self._requests.remove(request)

    def _is_full_for(self, request: _Request) -> bool:
        sizes = [each.size or 0 for each in self._requests if each.kind == request.kind]
        if request.is_small:
            return len(sizes) >= _MOST_SMALL_REQUESTS
        held = sum(min(size, limits.BODY_BYTES) for size in [*sizes, request.size or 0])
        return len(sizes) >= self._capacity or held > _MOST_BYTES

    async def run(self, request: _Request, step: Callable[[], T], *, portable: bool) -> T:
        request.steps += 1
        try:
            await self._wait_for_core(request)
            began = monotonic()

            def finished(_: object) -> None:
                request.used_s += monotonic() - began
                self._release(request)

            # A thread cannot be stopped, so the core is taken until the step ends, wanted or not.
            work = self._start_portable(step) if portable and not request.is_small else self._in_thread(step)
            work.add_done_callback(finished)
            return await asyncio.shield(work)
        finally:
            request.steps -= 1

    async def _wait_for_core(self, request: _Request) -> None:
        request.used_s = max(request.used_s, self._clock_s)  # Being new or idle earns no credit.
        waiter = _Waiter(request, asyncio.get_running_loop().create_future())
        self._waiting.append(waiter)
        self._dispatch()
        try:
            await waiter.turn
        except asyncio.CancelledError:
            if not waiter.turn.cancelled():
                self._release(request)
            raise

    def _release(self, request: _Request) -> None:
        self._running[request.is_small] -= 1
        # Later, so that the request can queue its next step and be weighed against the others.
        asyncio.get_running_loop().call_later(0.001, self._dispatch)

    def _dispatch(self) -> None:
        self._waiting = [each for each in self._waiting if not each.turn.cancelled()]
        while self._running.total() <= self.cores:
            has_core = self._running[False] < self.cores
            ready = [each for each in self._waiting if has_core or each.request.is_small]
            if not ready:
                return
            chosen = min(ready, key=lambda each: (each.request.used_s, each.request.size or _MOST_BYTES))
            self._waiting.remove(chosen)
            self._running[chosen.request.is_small] += 1
            self._clock_s = max(self._clock_s, chosen.request.used_s)
            chosen.turn.set_result(None)

    def _in_thread(self, step: Callable[[], T]) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._threads, step)

    def _start_portable(self, step: Callable[[], T]) -> asyncio.Future[T]:
        """Python runs on one core at a time, so the other cores need processes."""
        if self._free_processes and self._portable_s > _PROCESS_WORTH_S:
            self._free_processes -= 1
            return asyncio.ensure_future(self._in_process(step))

        def timed() -> T:
            began = thread_time()
            result = step()
            self._portable_s += thread_time() - began
            return result

        return self._in_thread(timed)

    async def _in_process(self, step: Callable[[], T]) -> T:
        os.environ["PYTHONSAFEPATH"] = "1"  # Or it would import modules from the user's working directory.
        try:
            return await to_process.run_sync(_without_interrupts, step, limiter=self._processes)
        except (BrokenWorkerProcess, KeyboardInterrupt) as error:
            cause = "A process of the scoring service was ended in the middle of its work."
            raise unavailable("service_unavailable", cause, "Try again, and check its memory.") from error
        finally:
            self._free_processes += 1


def _without_interrupts(step: Callable[[], T]) -> T:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches all processes, and is the parent's to heed.
    return step()


async def compute(function: Callable[[*Arguments], T], *arguments: *Arguments, portable: bool = False) -> T:
    """One step of the current request. A `portable` one can be pickled, and changes nothing it is given."""
    if (request := _current.get()) is None:
        return await asyncio.to_thread(function, *arguments)
    return await request.queue.run(request, partial(function, *arguments), portable=portable)


async def map_on_cores(step: Callable[[Item], Awaitable[T]], items: Sequence[Item]) -> list[T]:
    """Take a step for each item, on as many cores as the current request can get. The results keep order."""
    request, left, results = _current.get(), enumerate(items), dict[int, T]()

    async def work() -> None:
        for position, item in left:
            results[position] = await step(item)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(min(len(items), request.queue.cores if request else os.cpu_count() or 1)):
                workers.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [results[position] for position in range(len(items))]


def in_steps(items: Iterable[Item], characters: Callable[[Item], int]) -> list[list[Item]]:
    """Runs of items that each make one step."""
    steps: list[list[Item]] = []
    room = 0
    for item in items:
        if room <= 0:
            steps.append([])
            room = STEP_CHARACTERS
        steps[-1].append(item)
        room -= characters(item)
    return steps
