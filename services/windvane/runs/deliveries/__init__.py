"""Tells the operator's destinations when a run ends or pauses. A caller can never name one."""

from windvane.chassis.settings import Settings
from windvane.runs.deliveries.events import Destination, Event, GiveUp, RetryLater, retry_gap_s
from windvane.runs.deliveries.mlflow import mlflow_servers
from windvane.runs.deliveries.webhooks import webhooks

__all__ = ["Destination", "Event", "GiveUp", "RetryLater", "destinations", "retry_gap_s"]


def destinations(settings: Settings) -> dict[str, Destination]:
    """Each by a name that is safe to store and to log, and the same in every process."""
    return {**webhooks(settings.env), **mlflow_servers(settings.env)}
