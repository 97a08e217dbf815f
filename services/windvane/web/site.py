"""What every page is given: the services to call, and a way to answer."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Literal

from litestar import Response

from windvane.chassis.service_client import not_configured
from windvane.chassis.settings import Settings
from windvane.web.rendering import page
from windvane_api import AsyncClient

_PATIENCE_S = 3  # Someone is waiting for the page.


class Site:
    def __init__(self, settings: Settings) -> None:
        self.keys = settings.api_keys
        addresses = {
            "runs": settings.runs_url,
            "prompts": settings.prompts_url,
            "gateway": settings.gateway_url,
        }
        self._clients = {
            name: AsyncClient(url, _key_for(url, settings), patience_s=_PATIENCE_S)
            for name, url in addresses.items()
            if url
        }

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for client in self._clients.values():
                await stack.enter_async_context(client)
            yield

    @property
    def runs(self) -> AsyncClient:
        return self.client("runs")

    def client(self, name: Literal["runs", "prompts", "gateway"]) -> AsyncClient:
        if name not in self._clients:
            raise not_configured(name)
        return self._clients[name]

    async def page(self, template: str, status: int = 200, **values: object) -> Response[str]:
        """A large result takes a while to put into words, so this stays off the event loop."""
        return await asyncio.to_thread(page, template, status, can_sign_out=bool(self.keys), **values)


def _key_for(url: str, settings: Settings) -> str:
    """Runs is this very process, so its address takes this process's own keys."""
    if url == settings.runs_url and settings.api_keys:
        return settings.api_keys[0]
    return settings.api_key or ""
