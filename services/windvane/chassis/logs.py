"""Logs as one JSON object a line, with the ids of the current trace."""

import json
import logging
from datetime import UTC, datetime

from opentelemetry import trace

from windvane.chassis.settings import Settings
from windvane_api.problems import invalid


class JsonFormatter(logging.Formatter):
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
