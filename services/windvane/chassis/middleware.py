"""What happens around every request: authentication, a span, a metric, and strict decoding."""

import asyncio
from collections import Counter
from contextlib import suppress
from functools import cache
from time import perf_counter
from typing import Any, cast
from urllib.parse import parse_qsl

from litestar import Request
from litestar.params import QueryParameter
from litestar.types import ASGIApp, HTTPScope, Message, Receive, RouteHandlerType, Scope, Send
from opentelemetry import metrics, propagate, trace

from windvane.chassis import callers
from windvane.chassis.auth import admit
from windvane.chassis.decoding import decode
from windvane.chassis.settings import Settings
from windvane_api import limits
from windvane_api.problems import ProblemError, invalid, unavailable

_START_WAIT_S = 10

_tracer = trace.get_tracer(__name__)
_durations = metrics.get_meter(__name__).create_histogram(
    "http.server.request.duration",
    unit="s",
    description="How long requests take.",
    explicit_bucket_boundaries_advisory=[0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600],
)


class StrictRequest(Request[Any, Any, Any]):
    """Decodes a body straight into its handler's type. Litestar alone would take "5" for 5."""

    async def json(self) -> Any:
        into = self.route_handler.parsed_fn_signature.parameters["data"].annotation
        body = await self.body()
        self._body = self._connection_state.body = b""  # Or it would be held until the reply has been sent.
        if len(body) > limits.MIB:  # The probes must be answered meanwhile.
            return await asyncio.to_thread(decode, body, into)
        return decode(body, into)


class RequestMiddleware:
    """ASGI middleware. Routes marked `probe` pass untouched."""

    def __init__(self, app: ASGIApp, settings: Settings, started: asyncio.Event) -> None:
        self._app = app
        self._settings = settings
        self._started = started

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        options = scope["route_handler"].opt
        if options.get("probe"):
            return await self._app(scope, receive, send)

        method, route = cast(HTTPScope, scope)["method"], scope["path_template"]
        headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
        status = 499  # Stands if the caller leaves before the answer.

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
            await send(message)

        began = perf_counter()
        parent = propagate.extract(headers) if "traceparent" in headers else None
        with _tracer.start_as_current_span(
            f"{method} {route}", parent, trace.SpanKind.SERVER, record_exception=False
        ) as span:
            try:
                callers.current.set(admit(method, headers, options, self._settings))
                if route.startswith("/v1/"):
                    _check_query(scope)
                if not self._started.is_set():
                    await self._wait_for_start()
                await self._app(scope, receive, send_noting_status)
            except ProblemError as error:
                status = error.problem.status
                raise
            finally:
                labels: dict[str, str | int] = {
                    "windvane.service": options.get("service", "chassis"),
                    "http.request.method": method,
                    "http.route": route,
                    "http.response.status_code": status,
                }
                _durations.record(perf_counter() - began, labels)
                span.set_attributes(labels)
                if status >= 500:
                    span.set_status(trace.StatusCode.ERROR)

    async def _wait_for_start(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._started.wait(), _START_WAIT_S)
            return
        raise unavailable("service_unavailable", "The service is still starting, or waits for its database.")


def _check_query(scope: Scope) -> None:
    """A mistyped filter would otherwise return everything."""
    given = Counter(name for name, _ in parse_qsl(scope["query_string"].decode("latin-1"), True))
    known = _query_parameters(scope["route_handler"]) if given else {}
    for name, times in given.items():
        if name not in known:
            remedy = f"Use {', '.join(known)}." if known else "This route takes none."
            raise invalid(f"There is no query parameter {name[:100]!r}.", remedy)
        if times > 1 and not known[name]:
            raise invalid(f"it is given {times} times.", "Give it once.", path=(name,))


@cache
def _query_parameters(handler: RouteHandlerType) -> dict[str, bool]:
    """Each by name, with whether it may be repeated."""
    return {
        each.kwarg_definition.name or name: any(
            inner.is_non_string_sequence for inner in (each, *each.inner_types)
        )
        for name, each in handler.parsed_fn_signature.parameters.items()
        if isinstance(each.kwarg_definition, QueryParameter)
    }
