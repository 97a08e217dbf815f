"""Work beside the requests."""

import asyncio

import pytest

from windvane.chassis.background import background_task


async def test_work_that_crashed_is_raised_when_the_block_ends():
    async def crash():
        raise RuntimeError("lost")

    with pytest.raises(RuntimeError, match="lost"):
        async with background_task(crash()):
            await asyncio.sleep(0)
