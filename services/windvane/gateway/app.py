"""The gateway service, put together."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path

from windvane.chassis.background import background_task, periodic_task
from windvane.chassis.database import Database
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.gateway import openai_routes, routes, tally
from windvane.gateway.catalogue import Catalogue
from windvane.gateway.jobs import Jobs
from windvane.gateway.replay import Replay
from windvane.gateway.spans import captures_content
from windvane.gateway.store import FAULTS, Store
from windvane_api.problems import invalid

_HEARTBEAT_S = 2
_SWEEP_S = 60
_LAST_WRITE_S = 2


def service(settings: Settings) -> Service:
    database = Database(settings, "gateway", Path(__file__).with_name("migrations"))
    store = Store(database, _keep_for(settings))
    catalogue = Catalogue(settings, store)
    replay = Replay(store)
    jobs = Jobs(catalogue, replay, trace_content=captures_content(settings.env))

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        if settings.database_url is None:
            raise invalid("The gateway needs PostgreSQL. Set WINDVANE_DATABASE_URL.", code="not_configured")
        async with database, catalogue.local, AsyncExitStack() as stack:
            await store.heartbeat()
            stack.push_async_callback(_sign_off, store, replay)
            chores = [
                background_task(replay.write_forever()),
                periodic_task(store.heartbeat, _HEARTBEAT_S, outage_log_level=logging.WARNING),
                periodic_task(store.sweep, _SWEEP_S, outage_log_level=logging.WARNING),
            ]
            for provider in catalogue.providers.values():
                chores += [background_task(gate.keep_up()) for gate in provider.queue.gates]
                stack.push_async_callback(provider.aclose)
                tally.watched.add(provider)
                stack.callback(tally.watched.discard, provider)
            for chore in chores:
                await stack.enter_async_context(chore)
            stack.push_async_callback(jobs.aclose)
            yield

    async def ready() -> bool:
        return not jobs.draining and await database.ready()

    handlers = [*routes.ROUTES, *openai_routes.ROUTES]
    given = {"jobs": jobs, "catalogue": catalogue, "store": store}
    return Service("gateway", handlers, given, lifespan, ready, jobs.drain)


def _keep_for(settings: Settings) -> timedelta:
    try:
        days = float(settings.env.get("WINDVANE_IDEMPOTENCY_DAYS", 7))
    except ValueError:
        days = math.nan
    if not 0 < days <= 3650:
        raise invalid("WINDVANE_IDEMPOTENCY_DAYS is not a number of days. Set it above 0 and up to 3650.")
    return timedelta(days=days)


async def _sign_off(store: Store, replay: Replay) -> None:
    with suppress(*FAULTS):
        async with asyncio.timeout(_LAST_WRITE_S):
            await replay.write()
            await store.leave()
