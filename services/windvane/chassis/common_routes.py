"""The routes that every service has: probes, metrics and its own description."""

import asyncio
import json
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from jinja2 import Environment, FileSystemLoader
from litestar import MediaType, Request, get
from litestar.handlers import HTTPRouteHandler
from markupsafe import Markup, escape
from msgspec import Meta
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from windvane.chassis.database import CONNECTION_ERRORS, outage_problem
from windvane.chassis.openapi import openapi_document, openapi_extras
from windvane.chassis.service import Service
from windvane_api.problems import unavailable
from windvane_api.wire import Reply

_READY_WITHIN_S = 2


class Health(Reply):
    """A probe's answer."""

    status: Annotated[Literal["ok"], Meta(description="Anything else is answered with a problem.")]


def common_routes(services: Sequence[Service], started: asyncio.Event) -> list[HTTPRouteHandler]:
    described = cache(openapi_document)  # It takes a second to make.

    @get("/healthz", operation_id="checkHealth", opt={"probe": True})
    async def healthz() -> Health:
        """Say that the process is alive. This depends on no other service."""
        return Health("ok")

    @get("/readyz", operation_id="checkReadiness", opt={"probe": True})
    async def readyz() -> Health:
        """Say whether the service can do its work now."""
        for service in services:
            if not (started.is_set() and await _is_ready(service)):
                cause = f"The {service.name} service is starting, stopping or without its database."
                raise unavailable("not_ready", cause)
        return Health("ok")

    @get(
        "/metrics",
        operation_id="getMetrics",
        media_type=CONTENT_TYPE_PLAIN_0_0_4.removesuffix("; charset=utf-8"),
        opt=openapi_extras(reply={"text/plain": str}),
    )
    async def prometheus_metrics() -> bytes:
        """Read this process's metrics, in Prometheus's format."""
        return generate_latest()

    @get("/openapi.json", operation_id="getOpenApi")
    async def openapi(request: Request[Any, Any, Any]) -> dict[str, Any]:
        """Read this description."""
        return described(request.app)

    @get(
        "/docs",
        operation_id="getDocs",
        media_type=MediaType.HTML,
        opt=openapi_extras(reply={"text/html": str}),
    )
    async def docs(request: Request[Any, Any, Any]) -> str:
        """Read this description as a page, which needs no network."""
        return render_docs(described(request.app))

    return [healthz, readyz, prometheus_metrics, openapi, docs]


async def _is_ready(service: Service) -> bool:
    try:
        return await asyncio.wait_for(service.ready(), _READY_WITHIN_S)
    except CONNECTION_ERRORS as error:
        outage = outage_problem(error).problem
        raise unavailable("not_ready", outage.cause or "", outage.remedy or "") from None
    except Exception:
        return False


def render_docs(document: dict[str, Any]) -> str:
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True)
    pages.filters["prose"] = _prose
    pages.filters["example"] = lambda value: value if isinstance(value, str) else json.dumps(value, indent=2)
    return pages.get_template("docs_page.html").render(document)


def _prose(text: str) -> Markup:
    """Text with its `code` marked up."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
