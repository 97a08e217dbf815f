"""Where each team's runs are delivered."""

from collections.abc import Mapping

from windvane.chassis.settings import Settings
from windvane.runs.deliveries.destination import Destination
from windvane.runs.deliveries.mlflow import mlflow_servers
from windvane.runs.deliveries.webhooks import webhooks
from windvane_api.teams import DEFAULT_TEAM

_MLFLOW_CREDENTIALS = ("MLFLOW_TRACKING_USERNAME", "MLFLOW_TRACKING_TOKEN", "MLFLOW_WORKSPACE")


def configured_destinations(settings: Settings, team: str = DEFAULT_TEAM) -> dict[str, Destination]:
    """Each by a name that is safe to store and to log, and the same in every process."""
    variables = _variables(settings, team)
    return {**webhooks(variables), **mlflow_servers(variables)}


def _variables(settings: Settings, name: str) -> Mapping[str, str]:
    """The environment as it stands for one team. Its own destinations are those of `default` alone."""
    team, env = settings.keys_file().team(name), dict(settings.env)
    unset = []
    if name != DEFAULT_TEAM:
        unset += ["WINDVANE_WEBHOOK_URL", "WINDVANE_MLFLOW_EXPERIMENT"]
        unset += [] if team.mlflow_experiment else ["WINDVANE_MLFLOW_URL"]
    if team.mlflow_url or team.mlflow_token:  # The operator's credentials go to the operator's server only.
        unset += _MLFLOW_CREDENTIALS
    own = {
        "WINDVANE_WEBHOOK_URL": team.webhook_url,
        "WINDVANE_WEBHOOK_SECRET": team.webhook_url and team.webhook_secret,
        "WINDVANE_MLFLOW_URL": team.mlflow_url,
        "WINDVANE_MLFLOW_EXPERIMENT": team.mlflow_experiment,
        "MLFLOW_TRACKING_TOKEN": team.mlflow_token,
    }
    kept = {variable: value for variable, value in env.items() if variable not in unset}
    return kept | {variable: value for variable, value in own.items() if value}
