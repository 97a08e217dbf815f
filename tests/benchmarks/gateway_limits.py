"""How fully gateways use a limit: one that is stated for three replicas, and one that five have to learn.

python -m tests.benchmarks.gateway_limits
"""

import asyncio
import sys
import tempfile
import time
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import asyncpg
import httpx
import uvloop
from aiohttp import web

from tests.support.processes import Process, environment
from tests.support.rate_limiters import FixedWindow, SlidingWindow, TokenBucket
from tests.support.upstream import serving_upstream
from windvane.local.postgres import EmbeddedPostgres

PER_SECOND = 40
TOKENS_A_CALL = 110  # What the upstream reports.
LATENCY_S = 0.05
STATED = {
    "requests a minute": {"requests_per_minute": PER_SECOND * 60},
    "tokens a minute": {"tokens_per_minute": PER_SECOND * 60 * TOKENS_A_CALL},
}
UNSTATED = {
    "token bucket": (TokenBucket, {}),
    "fixed window": (FixedWindow, {"Retry-After": "1"}),
    "sliding window": (SlidingWindow, {}),
}


@asynccontextmanager
async def replicas(count, folder, database_url, config):
    env = environment(WINDVANE_DATABASE_URL=database_url, WINDVANE_CONFIG=config)
    processes = [Process("gateway", folder, env) for _ in range(count)]
    try:
        yield await asyncio.gather(*(process.start() for process in processes))
    finally:
        for process in processes:
            process.kill()


async def answered(replica, calls):
    call = {"model": "lab/m", "messages": [{"role": "user", "content": "Hi"}], "params": {"max_tokens": 200}}
    body = {"requests": [call | {"id": str(number)} for number in range(calls)]}
    async with httpx.AsyncClient(trust_env=False, timeout=600) as http:
        return (await http.post(f"{replica.url}/v1/generations/batch", json=body)).text.count('"generation"')


async def stated(name, upstream, folder, database_url):
    times = []

    async def reply(_):
        times.append(time.monotonic())
        await asyncio.sleep(LATENCY_S)
        return "Hello."

    upstream.reply = reply
    config = upstream.providers_file(folder, limits=STATED[name])
    await empty("replicas", database_url)  # Those that were just killed would count, and slow the start.
    async with replicas(3, folder, database_url, config) as three:
        assert await asyncio.gather(*(answered(replica, 200) for replica in three)) == [200] * 3
    later = [at for at in times if at > times[0] + 1]
    burst = max(count - PER_SECOND * (at - times[0]) for count, at in enumerate(times, 1)) / PER_SECOND
    used = (len(later) - 1) / (later[-1] - later[0]) / PER_SECOND
    print(f"Three replicas, {name}: {used:.1%} of the limit, after a burst of {burst:.2f} s of it.")
    return 0.95 <= used <= 1.02 and burst <= 1


async def unstated(name, upstream, folder, database_url):
    limiter, headers = UNSTATED[name]
    accepts = limiter(PER_SECOND)

    async def reply(_):
        if not accepts(time.monotonic()):
            return web.json_response({"error": {"message": "Slow down."}}, status=429, headers=headers)
        await asyncio.sleep(LATENCY_S)
        return "Hello."

    upstream.reply, upstream.calls = reply, []
    await empty("rates", database_url)
    async with replicas(5, folder, database_url, upstream.providers_file(folder)) as five:
        began = time.monotonic()
        count = sum(await asyncio.gather(*(answered(replica, 300) for replica in five)))
        used = count / (time.monotonic() - began) / PER_SECOND
    refusals = len(upstream.calls) / count - 1
    print(f"Five replicas, unstated {name}: {used:.0%} of the limit, and {refusals:.3f} refusals an answer.")
    return count == 1500 and used >= 0.9 and refusals <= 0.05


async def empty(table, database_url):
    connection = await asyncpg.connect(database_url)
    with suppress(asyncpg.UndefinedTableError):
        await connection.execute(f"DELETE FROM gateway.{table}")
    await connection.close()


async def main():
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        postgres = EmbeddedPostgres(folder / "home")
        with postgres.in_use():
            async with serving_upstream() as upstream:
                met = [await stated(name, upstream, folder, postgres.url) for name in STATED]
                met += [await unstated(name, upstream, folder, postgres.url) for name in UNSTATED]
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if uvloop.run(main()) else 1)
