"""What teams have spent, and who did what."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from windvane_api.wire import Reply

DEFAULT_TEAM = "default"

Action = Literal[
    "started",
    "cancelled",
    "resumed",
    "rescored",
    "corrected",
    "undid_correction",
    "exported",
    "named_reference",
    "deleted",
    "expired",
]

Team = Annotated[str, Meta(description="The team's name.")]
Key = Annotated[str | None, Meta(description="The key's name. Null where the server had no keys.")]


class KeySpend(Reply, kw_only=True):
    """What one key has spent on one model."""

    team: Team
    key: Key
    model: Annotated[str, Meta(description="`provider/model`.")]
    calls: Annotated[int, Meta(description="Replies from the provider. A replayed one does not count.")]
    input_tokens: Annotated[int, Meta(description="Tokens of their prompts.")]
    output_tokens: Annotated[int, Meta(description="Tokens of the replies.")]
    cost_usd: Annotated[float | None, Meta(description="Null where the model has no price.")]


class TeamSpend(Reply, kw_only=True):
    """What a team has spent."""

    team: Team
    cost_usd: Annotated[float, Meta(description="On all models that have a price.")]
    monthly_budget_usd: Annotated[float | None, Meta(description="Its present budget, if it has one.")]


class MonthlyUsage(Reply, kw_only=True):
    """The spend of one calendar month, in UTC."""

    month: Annotated[str, Meta(description="As YYYY-MM.")]
    teams: Annotated[list[TeamSpend], Meta(description="By team.")]
    items: Annotated[list[KeySpend], Meta(description="By team, key and model.")]


class AuditLogEntry(Reply, kw_only=True):
    """Something that was done to a run."""

    time: Annotated[datetime, Meta(description="When.")]
    team: Annotated[str, Meta(description="The run's team.")]
    key: Key
    action: Annotated[Action, Meta(description="What was done.")]
    run_id: Annotated[str, Meta(description="To which run.")]
    detail: Annotated[str | None, Meta(description="The response's id, or the export's format.")] = None
