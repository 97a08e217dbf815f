"""Puts each request into the work queue, and drops it when its caller hangs up."""

import asyncio
from collections.abc import Iterator
from weakref import WeakSet

from litestar.datastructures import Headers
from litestar.types import ASGIApp, Message, Receive, ReceiveMessage, Scope, Send
from opentelemetry import metrics
from opentelemetry.metrics import CallbackOptions, Observation

from windvane.scoring.work_queue import WorkQueue

_queues: WeakSet[WorkQueue] = WeakSet()


def _observe_depth(_: CallbackOptions) -> Iterator[Observation]:
    yield Observation(sum(queue.depth for queue in list(_queues)))


metrics.get_meter(__name__).create_observable_gauge(
    "windvane.scoring.queue_depth", [_observe_depth], description="Requests that use a core or wait for one."
)


class AdmissionMiddleware:
    """It refuses before the body is read, so a request that is turned away takes no memory."""

    def __init__(self, app: ASGIApp, queue: WorkQueue) -> None:
        self._app = app
        self._queue = queue
        _queues.add(queue)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        body_read = asyncio.Event()

        async def receive_body() -> ReceiveMessage:
            message = await receive()
            if message["type"] == "http.request" and not message.get("more_body"):
                body_read.set()
            return message

        async def send_reply(message: Message) -> None:
            watching.cancel()  # The server also reports a disconnect once the reply is complete.
            await send(message)

        async def watch_caller() -> None:
            await body_read.wait()
            await receive()
            wanted.reschedule(0)

        length = Headers.from_scope(scope).get("content-length")
        with self._queue.admit(int(length) if length else None):
            watching = asyncio.create_task(watch_caller())
            try:
                async with asyncio.timeout(None) as wanted:
                    await self._app(scope, receive_body, send_reply)
            except TimeoutError:
                if not wanted.expired():
                    raise
            finally:
                watching.cancel()
