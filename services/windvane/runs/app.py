"""The runs service: the API for studies and their results. Workers do the work."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from windvane.chassis.background import periodic_task
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.runs.backend import Backend
from windvane.runs.routes import audit_log, commands, drafts, events, imports, queries, review, sessions
from windvane.runs.worker import maintenance


def service(settings: Settings) -> Service:
    backend = Backend(settings)

    @asynccontextmanager
    async def lifespan() -> AsyncIterator[None]:
        # The queue is measured here too, so that an autoscaler sees it while there is no worker.
        measuring = periodic_task(partial(maintenance.measure_queue, backend), maintenance.MEASURE_EVERY_S)
        async with backend.opened(), measuring:
            yield

    return Service(
        "runs",
        routes=[
            *commands.ROUTES,
            *imports.ROUTES,
            *queries.ROUTES,
            *review.ROUTES,
            *events.ROUTES,
            *drafts.ROUTES,
            *audit_log.ROUTES,
            *sessions.ROUTES,
        ],
        dependencies={"backend": backend},
        lifespan=lifespan,
        ready=backend.database.ready,
        drain=backend.stopping.set,
    )
