"""Callers that each send the same request again as soon as it is answered."""

import asyncio
import time
from dataclasses import dataclass, field
from statistics import median, quantiles

import aiohttp

from tests.benchmarks.instant_upstream import ANSWER


@dataclass
class Load:
    seconds: float = 0
    failed: int = 0
    latencies_ms: list[float] = field(default_factory=list)

    @property
    def answered(self):
        return len(self.latencies_ms)

    @property
    def median_ms(self):
        return median(self.latencies_ms)

    @property
    def p99_ms(self):
        return quantiles(self.latencies_ms, n=100, method="inclusive")[-1]


async def put_load(url, body, headers, *, connections, calls):
    load = Load()
    tickets = iter(range(calls))

    async def caller(session):
        for _ in tickets:
            began = time.perf_counter()
            try:
                async with session.post(url, json=body, headers=headers) as reply:
                    answered = ANSWER in await reply.text()
            except (aiohttp.ClientError, TimeoutError):
                answered = False
            if answered:
                load.latencies_ms.append((time.perf_counter() - began) * 1000)
            else:
                load.failed += 1

    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        began = time.perf_counter()
        await asyncio.gather(*(caller(session) for _ in range(connections)))
        load.seconds = time.perf_counter() - began
    return load
