"""Services inside this process: for `serve`, and for the commands that are given no server."""

import logging
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, nullcontext
from dataclasses import dataclass, field, replace
from importlib import import_module
from logging.handlers import RotatingFileHandler

from windvane.chassis.server import drain, listen, own_url, serving, with_service_urls
from windvane.chassis.service import Service
from windvane.chassis.settings import Settings
from windvane.chassis.telemetry import log_to
from windvane.formats.keys_file import with_keys_file
from windvane.local.postgres import embedded_postgres
from windvane_api import AsyncClient

# A process imports only the services that it runs.
_MODULES = {
    "prompts": "windvane.prompts.app",
    "gateway": "windvane.gateway.app",
    "scoring": "windvane.scoring.app",
    "runs": "windvane.runs.app",
    "web": "windvane.web.app",
    "worker": "windvane.runs.worker.app",
}
_NEED_DATABASE = {"gateway", "runs", "worker"}

ALL_SERVICES = tuple(_MODULES)
API_SERVICES = ("prompts", "gateway", "scoring", "runs")


def build(name: str, settings: Settings, **options: object) -> Service:
    service: Service = import_module(_MODULES[name]).service(settings, **options)
    return service


@asynccontextmanager
async def hosting(
    names: Sequence[str], settings: Settings, listener: socket.socket
) -> AsyncIterator[Settings]:
    """Serve these services, on the embedded database if they need one and none is set."""
    settings = with_keys_file(settings)
    async with AsyncExitStack() as stack:
        if settings.database_url is None and _NEED_DATABASE.intersection(names):
            url = await stack.enter_async_context(embedded_postgres(settings.home))
            settings = replace(settings, database_url=url)
        settings = with_service_urls(own_url(listener), names, settings)
        await stack.enter_async_context(
            serving([build(name, settings) for name in names], settings, listener)
        )
        yield settings


@dataclass(frozen=True)
class Connected:
    """What a command talks to: a server elsewhere, or services of its own."""

    client: AsyncClient
    own_settings: Settings | None = None
    deferred: AbstractAsyncContextManager[object] = field(default_factory=nullcontext)
    """Entering it starts the services that `connect` only kept a port for."""

    @asynccontextmanager
    async def with_worker(self, run_id: str) -> AsyncIterator[None]:
        """A worker for this run alone, so that no command spends money on a run that was left behind."""
        if self.own_settings is None:
            yield
            return
        worker = build("worker", self.own_settings, only_run=run_id)
        async with worker.lifespan():
            try:
                yield
            finally:
                await drain(worker)


@asynccontextmanager
async def connect(
    server: str | None, needed: Sequence[str] = API_SERVICES, *, deferred: Sequence[str] = ()
) -> AsyncIterator[Connected]:
    if server:
        async with AsyncClient(server) as client:
            yield Connected(client)
        return
    settings = Settings.from_env()
    key = settings.own_key  # Other users of this machine can reach the port too.
    settings = replace(settings, api_keys=(key,), api_key=key, database_patience_s=3)
    log_to(_log_handler(settings), settings)
    with (
        listen("127.0.0.1", 0) as listener,
        listen("127.0.0.1", 0) if deferred else nullcontext(listener) as spare,
    ):
        url, settings = own_url(listener), with_service_urls(own_url(spare), deferred, settings)
        async with hosting(needed, settings, listener) as settings, AsyncClient(url, key) as client:
            yield Connected(client, settings, hosting(deferred, settings, spare))


def _log_handler(settings: Settings) -> logging.Handler:
    """The terminal belongs to the progress bar, unless a log level is asked for."""
    if "WINDVANE_LOG_LEVEL" in settings.env:
        return logging.StreamHandler()
    try:
        settings.home.mkdir(parents=True, exist_ok=True)
        return RotatingFileHandler(settings.home / "windvane.log", maxBytes=5_000_000, backupCount=1)
    except OSError:
        return logging.NullHandler()
