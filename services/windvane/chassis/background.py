"""Work that goes on beside the requests, for as long as a block lasts."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, asynccontextmanager

from windvane.chassis import database

log = logging.getLogger(__name__)


@asynccontextmanager
async def background_task(work: Coroutine[None, None, None]) -> AsyncIterator[None]:
    task = asyncio.create_task(work)
    try:
        yield
    finally:
        while not task.done():  # A cancellation is lost if the work is failing at that very moment.
            task.cancel()
            await asyncio.wait([task], timeout=1)
        if not task.cancelled():
            task.result()  # Work that crashed must not pass unseen.


def periodic_task(
    action: Callable[[], Awaitable[None]], every_s: float, *, outage_log_level: int = logging.DEBUG
) -> AbstractAsyncContextManager[None]:
    """Call it at once and then again and again, whatever goes wrong."""

    async def repeat() -> None:
        while True:
            try:
                await action()
            except database.CONNECTION_ERRORS as error:
                log.log(outage_log_level, "The database is down: %r", error)
            except Exception:
                log.exception("A background task failed, and will be tried again")
            await asyncio.sleep(every_s)

    return background_task(repeat())
