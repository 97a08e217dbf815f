import re

import yaml

from tests.support.processes import SERVICES
from tests.support.shared import ROOT


def services(name):
    return yaml.safe_load((ROOT / "infra" / name).read_text())["services"]


def test_each_variable_for_deliveries_reaches_runs_and_the_worker():
    manual = (ROOT / "docs/pipelines.md").read_text().partition("## Webhooks and MLflow")[2]
    named = set(re.findall(r"`([A-Z_]+)`", "".join(re.findall(r"^\|[^|]+", manual, re.MULTILINE))))
    assert {"WINDVANE_WEBHOOK_URL", "MLFLOW_TRACKING_TOKEN"} <= named
    for service in ("runs", "worker"):
        assert named <= set(services("compose.yaml")[service]["environment"])


def test_only_the_gateway_gets_the_variables_of_providers():
    for variable in ("OLLAMA_HOST", "OPENAI_API_KEY"):
        given = [
            name for name, each in services("compose.yaml").items() if variable in each.get("environment", ())
        ]
        assert given == ["gateway"]


def test_every_service_gets_the_folder_of_the_keys_file():
    teams = services("compose.teams.yaml")
    assert set(teams) == set(SERVICES)
    for service in teams.values():
        folder = service["environment"]["WINDVANE_KEYS_FILE"].removesuffix("/keys.yaml")
        assert service["volumes"][0].endswith(f":{folder}:ro")
