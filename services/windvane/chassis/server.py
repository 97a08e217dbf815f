"""One Litestar app out of one service or several: serving it on a port, and stopping it in good order."""

import asyncio
import inspect
import logging
import socket
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import uvicorn
from litestar import Litestar, Request, Response, Router
from litestar.di import Provide
from litestar.exceptions import NotFoundException
from litestar.plugins import PluginProtocol

from windvane.chassis.common_routes import common_routes
from windvane.chassis.error_handler import problem_response
from windvane.chassis.middleware import RequestMiddleware, StrictRequest
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane_api import limits
from windvane_api.problems import invalid

# Draining and open requests share this time, which leaves room for the rest within 25 s.
_STOP_WITHIN_S = 20

log = logging.getLogger(__name__)


def create_app(services: Sequence[Service], settings: Settings, started: asyncio.Event) -> Litestar:
    """Requests wait until `started` is set, but for the probes."""
    return _App(
        [*map(_router, services), *common_routes(services, started)],
        middleware=[partial(RequestMiddleware, settings=settings, started=started)],
        exception_handlers={Exception: partial(_error_response, services)},
        request_class=StrictRequest,
        request_max_body_size=limits.BODY_BYTES,
        multipart_form_part_limit=2 * limits.CORPUS_FILES,
        openapi_config=None,
        logging_config=None,
    )


def _error_response(
    services: Sequence[Service], request: Request[Any, Any, Any], error: Exception
) -> Response[Any]:
    is_browser = "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith(
        "/v1/"
    )
    pages = [service.error_page for service in services if service.error_page and is_browser]
    return (pages[0] if pages and isinstance(error, NotFoundException) else problem_response)(request, error)


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=4096)
    except (OSError, OverflowError) as error:
        raise invalid(
            f"Cannot listen on {host}:{port} ({error}).", "Choose another --host or --port."
        ) from None


def own_url(listener: socket.socket) -> str:
    """Where this process reaches its own port."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def with_service_urls(url: str, names: Sequence[str], settings: Settings) -> Settings:
    """The settings of a process that serves the named services at `url`, and so calls them there."""
    addresses = {f"{name}_url": url for name in names if hasattr(settings, f"{name}_url")}
    return replace(settings, own_urls=(*settings.own_urls, url), **addresses)  # type: ignore[arg-type]


@asynccontextmanager
async def serving(
    services: Sequence[Service], settings: Settings, listener: socket.socket
) -> AsyncIterator[None]:
    """Serve until the block is left. The port opens first, so that liveness never waits for a database."""
    started = asyncio.Event()
    config = uvicorn.Config(
        create_app(services, settings, started),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,
        server_header=False,
        backlog=4096,
        timeout_keep_alive=75,  # Longer than callers and load balancers keep a connection.
    )
    server = _Server(config)
    http = asyncio.create_task(server.serve([listener]))
    async with AsyncExitStack() as lifespans:
        try:
            for service in services:
                await lifespans.enter_async_context(service.lifespan())
            started.set()
            yield
        finally:
            now = asyncio.get_running_loop().time
            deadline = now() + _STOP_WITHIN_S
            if started.is_set():
                await asyncio.gather(*map(drain, services))
            config.timeout_graceful_shutdown = max(1, int(deadline - now())) if started.is_set() else 1
            server.should_exit = True
            await http


async def drain(service: Service) -> None:
    try:
        if inspect.isawaitable(draining := service.drain()):
            await asyncio.wait_for(draining, _STOP_WITHIN_S)
    except TimeoutError:
        log.warning("The %s service did not finish its work within %d s", service.name, _STOP_WITHIN_S)


class _App(Litestar):
    @staticmethod
    def _get_default_plugins(plugins: list[PluginProtocol]) -> list[PluginProtocol]:
        """Litestar's own would import pydantic wherever it is installed, which slows every command."""
        return plugins


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals belong to whoever started the server."""
        yield


def _router(service: Service) -> Router:
    dependencies = {name: _provide(value) for name, value in service.dependencies.items()}
    return Router(
        "/", route_handlers=service.routes, dependencies=dependencies, opt={"service": service.name}
    )


def _provide(value: object) -> Provide:
    def given() -> object:
        return value

    return Provide(given, sync_to_thread=False)
