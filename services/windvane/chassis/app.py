"""One Litestar app out of one service or several."""

import asyncio
from collections.abc import Sequence
from functools import partial

from litestar import Litestar, Router
from litestar.di import Provide

from windvane.chassis.common_routes import common_routes
from windvane.chassis.error_handler import problem_response
from windvane.chassis.middleware import RequestMiddleware, StrictRequest
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane_api import limits


def create_app(services: Sequence[Service], settings: Settings, started: asyncio.Event) -> Litestar:
    """Requests wait until `started` is set, but for the probes."""
    return Litestar(
        [*map(_router, services), *common_routes(services, started)],
        middleware=[partial(RequestMiddleware, settings=settings, started=started)],
        exception_handlers={Exception: problem_response},
        request_class=StrictRequest,
        request_max_body_size=limits.BODY_BYTES,
        openapi_config=None,
        logging_config=None,
    )


def _router(service: Service) -> Router:
    dependencies = {name: _provide(value) for name, value in service.dependencies.items()}
    return Router(
        "/", route_handlers=service.routes, dependencies=dependencies, opt={"service": service.name}
    )


def _provide(value: object) -> Provide:
    def given() -> object:
        return value

    return Provide(given, sync_to_thread=False)
