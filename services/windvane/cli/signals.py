"""Ctrl-C and SIGTERM, as a request to stop in good order."""

import asyncio
import signal
from collections.abc import Awaitable

_STOPPING = (signal.SIGINT, signal.SIGTERM)


async def run_until_signal(work: Awaitable[object]) -> bool:
    """Do the work, and say whether a signal cut it short. A second signal ends the process at once."""
    loop = asyncio.get_running_loop()
    task = asyncio.ensure_future(work)
    for number in _STOPPING:
        loop.add_signal_handler(number, _stop, task)
    await asyncio.wait([task])
    if task.cancelled():
        return True
    for number in _STOPPING:
        loop.remove_signal_handler(number)
    task.result()
    return False


def _stop(task: asyncio.Future[object]) -> None:
    task.cancel()
    for number in _STOPPING:
        signal.signal(number, signal.SIG_DFL)
