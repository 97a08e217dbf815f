"""The prompts service: designs into trials, and files into documents and questions. It keeps no state."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from windvane.chassis.service import Service
from windvane.chassis.service_client import ServiceClient
from windvane.chassis.settings import Settings
from windvane.formats.pdf.reader import PdfReader
from windvane.prompts import file_routes, routes
from windvane.prompts.writing import routes as writing_routes


def service(settings: Settings) -> Service:
    gateway, scoring = ServiceClient(settings, "gateway"), ServiceClient(settings, "scoring")

    @asynccontextmanager
    async def connected() -> AsyncIterator[None]:
        async with gateway, scoring:
            yield

    return Service(
        name="prompts",
        routes=[*routes.ROUTES, *file_routes.ROUTES, *writing_routes.ROUTES],
        dependencies={"gateway": gateway, "scoring": scoring, "pdf_reader": PdfReader()},
        lifespan=connected,
    )
