"""`windvane serve`."""

import asyncio
import gc
import logging
import sys
from collections.abc import Sequence

from windvane.chassis.auth import check_binding
from windvane.chassis.server import listen, own_url
from windvane.chassis.settings import Settings
from windvane.chassis.telemetry import log_to
from windvane.cli.hosting import ALL_SERVICES, hosting
from windvane.cli.signals import run_until_signal
from windvane.cli.terminal import print_status

_TOGETHER: dict[str, Sequence[str]] = {"all": ALL_SERVICES, "runs": ("runs", "web")}

log = logging.getLogger(__name__)


async def serve_until_stopped(name: str, host: str, port: int) -> None:
    await run_until_signal(_serve(name, host, port))


async def _serve(name: str, host: str, port: int) -> None:
    settings = Settings.from_env()
    check_binding(host, settings)
    log_to(logging.StreamHandler(), settings)
    with listen(host, port) as listener:
        url = own_url(listener)
        async with hosting(_TOGETHER.get(name, [name]), settings, listener):
            gc.freeze()  # What was made at start-up stays, so the collector need not walk it again.
            if sys.stderr.isatty():
                print_status(
                    f"Windvane is at {url}, and its API is described at {url}/docs. Ctrl-C stops it."
                )
            else:
                log.info("Serving %s at %s", name, url)
            await asyncio.Event().wait()
