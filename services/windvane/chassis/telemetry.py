"""Traces, metrics and logs, set up once for a process. The first two follow the `OTEL_*` variables."""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from threading import Thread

from opentelemetry import metrics, trace
from opentelemetry.exporter.prometheus import PrometheusMetricReader
from opentelemetry.sdk.metrics import AlwaysOffExemplarFilter, MeterProvider
from opentelemetry.sdk.metrics.export import MetricReader, PeriodicExportingMetricReader
from opentelemetry.sdk.resources import OTELResourceDetector, Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.sampling import DEFAULT_OFF

from windvane.chassis.settings import Settings
from windvane_api.problems import invalid

_LAST_FLUSH_S = 1

log = logging.getLogger(__name__)


@contextmanager
def telemetry(service_name: str) -> Iterator[None]:
    own = Resource.create({"service.name": service_name, "service.version": version("windvane")})
    resource = own.merge(OTELResourceDetector().detect())
    tracing, metering = _tracing(resource), _metering(resource)
    trace.set_tracer_provider(tracing)
    metrics.set_meter_provider(metering)
    try:
        yield
    finally:
        # A collector that is down would hold up the exit for as long as the exporters retry.
        flush = Thread(target=lambda: (tracing.shutdown(), metering.shutdown()), daemon=True)  # type: ignore[func-returns-value]
        flush.start()
        flush.join(_LAST_FLUSH_S)


def _tracing(resource: Resource) -> TracerProvider:
    if not is_exported("TRACES"):
        # Spans are not recorded, but still give the logs their trace ids.
        return TracerProvider(DEFAULT_OFF, resource, shutdown_on_exit=False)
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter

    provider = TracerProvider(resource=resource, shutdown_on_exit=False)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider


def _metering(resource: Resource) -> MeterProvider:
    readers: list[MetricReader] = [PrometheusMetricReader()]
    if is_exported("METRICS"):
        from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter

        readers.append(PeriodicExportingMetricReader(OTLPMetricExporter()))
    return MeterProvider(readers, resource, AlwaysOffExemplarFilter(), shutdown_on_exit=False)


def is_exported(signal: str) -> bool:
    def setting(name: str) -> str | None:
        return os.getenv(f"OTEL_EXPORTER_OTLP_{signal}_{name}") or os.getenv(f"OTEL_EXPORTER_OTLP_{name}")

    exporters = os.getenv(f"OTEL_{signal}_EXPORTER") or ("otlp" if setting("ENDPOINT") else "none")
    if "otlp" not in exporters:
        return False
    if setting("PROTOCOL") == "grpc":
        log.warning("OTLP is sent over HTTP, not gRPC. Name the collector's HTTP port, usually 4318.")
    return True


class JsonFormatter(logging.Formatter):
    """One JSON object a line, with the ids of the current trace."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        span = trace.get_current_span().get_span_context()
        if span.is_valid:
            entry["trace_id"] = trace.format_trace_id(span.trace_id)
            entry["span_id"] = trace.format_span_id(span.span_id)
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry)


def log_to(handler: logging.Handler, settings: Settings) -> None:
    level = settings.env.get("WINDVANE_LOG_LEVEL", "info").upper()
    if level not in logging.getLevelNamesMapping():
        raise invalid("WINDVANE_LOG_LEVEL is not a level.", "Use debug, info, warning or error.")
    handler.setFormatter(JsonFormatter())
    # Libraries stay at warnings: below that they log addresses and headers.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("windvane").setLevel(level)
    logging.captureWarnings(True)
