"""Waiting for something to become true, on a machine of any speed."""

import asyncio
import inspect


async def eventually(check, within_s=120):
    """The first truthy value of `check`, which may be async."""
    async with asyncio.timeout(within_s):
        while True:
            value = check()
            if inspect.isawaitable(value):
                value = await value
            if value:
                return value
            await asyncio.sleep(0.05)
