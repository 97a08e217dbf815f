"""The gateway's metrics. Callers choose the names of models, so the number that become labels is bounded."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from urllib.parse import urlsplit
from weakref import WeakSet

import prometheus_client
from opentelemetry import metrics
from opentelemetry.metrics import CallbackOptions, Observation

from windvane.chassis.telemetry import is_exported
from windvane.gateway.providers.provider import Provider
from windvane_api.generations import Generation

OTHER_MODEL = "other"
_MAX_UNLISTED_MODELS = 20

_DURATION = "gen_ai.client.operation.duration"
_DURATION_HELP = "How long the provider took over an answered call."
_DURATION_LABELS = (
    *("provider", "model", "server.address", "server.port"),
    *("gen_ai.operation.name", "gen_ai.provider.name", "gen_ai.request.model"),
)
_DURATION_BUCKETS_S = [0.01 * 2**step for step in range(14)]

_meter = metrics.get_meter(__name__)

watched: WeakSet[Provider] = WeakSet()
"""The providers whose queues are reported."""


class ModelMetrics:
    """One model's running totals. They are read when scraped, which costs a call next to nothing."""

    def __init__(self, provider: str, model: str) -> None:
        self.labels = {"provider": provider, "model": model}
        self.calls: Counter[str] = Counter()
        self.retries: Counter[str] = Counter()
        self.tokens = {"input": 0, "output": 0}
        self.cost_usd = 0.0
        self.waited_s = 0.0

    def answered(self, generation: Generation) -> None:
        self.calls["answered"] += 1
        self.tokens["input"] += generation.usage.input_tokens
        self.tokens["output"] += generation.usage.output_tokens
        self.cost_usd += generation.cost_usd or 0


_by_model: dict[tuple[str, str], ModelMetrics] = {}


def metrics_for(provider: Provider, model: str) -> ModelMetrics:
    key = provider.name, model if model in provider.models else OTHER_MODEL
    return _by_model.get(key) or _by_model.setdefault(key, ModelMetrics(*key))


def operation_attributes(provider: Provider, model: str) -> dict[str, str | int]:
    """What OpenTelemetry's conventions for generative AI ask of spans and metrics alike."""
    attributes: dict[str, str | int] = {
        "gen_ai.operation.name": provider.protocol.operation,
        "gen_ai.provider.name": provider.protocol.vendor,
        "gen_ai.request.model": model,
    }
    server = urlsplit(provider.entry.base_url or "")
    if server.hostname:
        port = server.port or (443 if server.scheme == "https" else 80)
        attributes |= {"server.address": server.hostname, "server.port": port}
    return attributes


_recorders: defaultdict[str, dict[str, Callable[[float], None]]] = defaultdict(dict)


def record_duration(provider: Provider, model: str, seconds: float) -> None:
    """Only a model that has answered gets here, so the first few that are not listed keep their names."""
    known = _recorders[provider.name]
    if model not in known and model not in provider.models and len(known) >= _MAX_UNLISTED_MODELS:
        model = OTHER_MODEL
    if model not in known:
        known[model] = _recorder(metrics_for(provider, model).labels | operation_attributes(provider, model))
    known[model](seconds)


def _recorder(labels: dict[str, str | int]) -> Callable[[float], None]:
    """The SDK checks the labels at every record, for 7% of a run's CPU. Only OTLP needs it."""
    if is_exported("METRICS"):
        pushed = _meter.create_histogram(
            _DURATION, "s", _DURATION_HELP, explicit_bucket_boundaries_advisory=_DURATION_BUCKETS_S
        )
        return partial(pushed.record, attributes=labels)
    return _scraped_durations().labels(*(labels.get(name, "") for name in _DURATION_LABELS)).observe


@cache
def _scraped_durations() -> prometheus_client.Histogram:
    name, *labels = (each.replace(".", "_") for each in (_DURATION, *_DURATION_LABELS))
    return prometheus_client.Histogram(
        name, _DURATION_HELP, labels, unit="seconds", buckets=_DURATION_BUCKETS_S
    )


def _counter(
    name: str, description: str, read: Callable[[ModelMetrics], Iterable[tuple[dict[str, str], float]]]
) -> None:
    def observe(_: CallbackOptions) -> Iterator[Observation]:
        for each in list(_by_model.values()):
            yield from (Observation(value, each.labels | labels) for labels, value in read(each))

    _meter.create_observable_counter(f"windvane.gateway.{name}", [observe], description=description)


def _gauge(name: str, description: str, read: Callable[[Provider], int]) -> None:
    def observe(_: CallbackOptions) -> list[Observation]:
        return [Observation(read(provider), {"provider": provider.name}) for provider in list(watched)]

    _meter.create_observable_gauge(f"windvane.gateway.{name}", [observe], description=description)


def _by(label: str, counts: dict[str, int]) -> list[tuple[dict[str, str], float]]:
    return [({label: value}, count) for value, count in list(counts.items())]


_counter(
    "calls", "Calls that ended: answered, replayed, or by code.", lambda each: _by("outcome", each.calls)
)
_counter("retries", "Failed attempts that were retried.", lambda each: _by("code", each.retries))
_counter("tokens", "Tokens, as providers counted them.", lambda each: _by("type", each.tokens))
_counter("cost_usd", "What priced models have cost.", lambda each: [({}, each.cost_usd)])
_counter("limit_wait_seconds", "Time that calls waited for a limit.", lambda each: [({}, each.waited_s)])
_gauge("waiting_calls", "Calls in the queue.", lambda each: each.scheduler.waiting)
_gauge("calls_in_flight", "Calls that a provider is working on.", lambda each: each.scheduler.in_flight)
