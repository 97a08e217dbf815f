"""The gateway service, put together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import timedelta
from pathlib import Path

from windvane.chassis.background import background_task, periodic_task
from windvane.chassis.database import Database
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.gateway import metrics
from windvane.gateway.calls.replay import Replay
from windvane.gateway.calls.runner import CallRunner
from windvane.gateway.calls.tracing import captures_content
from windvane.gateway.limits.teams import Ledger
from windvane.gateway.providers.registry import ProviderRegistry
from windvane.gateway.routes import generations, model_cards, openai_compatible, usage
from windvane.gateway.store import DATABASE_ERRORS, Store
from windvane_api.problems import invalid

_HEARTBEAT_S = 1
_SWEEP_S = 60
_SHUTDOWN_WRITE_S = 2


def service(settings: Settings) -> Service:
    database = Database(settings, "gateway", Path(__file__).with_name("migrations"))
    store = Store(database, settings.days("WINDVANE_IDEMPOTENCY_DAYS", at_most=3650) or timedelta(days=7))
    registry = ProviderRegistry(settings, store)
    replay = Replay(store)
    ledger = Ledger(settings, store)
    runner = CallRunner(registry, replay, ledger, trace_content=captures_content(settings.env))

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        if settings.database_url is None:
            raise invalid(
                "The gateway needs PostgreSQL.", "Set WINDVANE_DATABASE_URL.", code="not_configured"
            )
        async with database, registry.local, AsyncExitStack() as stack:
            await store.heartbeat()
            stack.push_async_callback(_deregister, store, replay, ledger)
            tasks = [
                background_task(replay.write_forever()),
                background_task(ledger.write_forever()),
                periodic_task(store.heartbeat, _HEARTBEAT_S, outage_log_level=logging.WARNING),
                periodic_task(store.sweep, _SWEEP_S, outage_log_level=logging.WARNING),
            ]
            for provider in registry.providers.values():
                tasks += [background_task(each.sync_forever()) for each in provider.scheduler.shared_limits]
                stack.push_async_callback(provider.aclose)
                metrics.watched.add(provider)
                stack.callback(metrics.watched.discard, provider)
            for task in tasks:
                await stack.enter_async_context(task)
            stack.push_async_callback(runner.aclose)
            yield

    async def ready() -> bool:
        return not runner.draining and await database.ready()

    handlers = [*generations.ROUTES, *model_cards.ROUTES, *openai_compatible.ROUTES, *usage.ROUTES]
    dependencies = {"runner": runner, "registry": registry, "store": store, "ledger": ledger}
    return Service("gateway", handlers, dependencies, lifespan, ready, runner.drain)


async def _deregister(store: Store, replay: Replay, ledger: Ledger) -> None:
    with suppress(*DATABASE_ERRORS):
        async with asyncio.timeout(_SHUTDOWN_WRITE_S):
            await replay.write()
            await ledger.write()
            await store.deregister()
