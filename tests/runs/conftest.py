"""All four services and a worker on one port, over real PostgreSQL and a model on loopback."""

import asyncpg
import pytest
import yaml

from tests.support.runs import CENT_A_CALL, Runs, right_answer
from windvane.gateway import app as gateway
from windvane.prompts import app as prompts
from windvane.runs import app
from windvane.runs.worker import app as worker
from windvane.scoring import app as scoring


@pytest.fixture
def start_runs(serve, database_url, upstream, tmp_path):
    """`runs = await start_runs(lab={...}, other={...})` gives each provider's settings."""
    upstream.reply = right_answer

    async def start(*, workers=1, variables=None, **providers):
        usual = {"protocol": "openai", "base_url": upstream.url, "max_attempts": 1}
        usual["models"] = {"m": CENT_A_CALL, "n": CENT_A_CALL, "judge": CENT_A_CALL}
        listed = {name: usual | own for name, own in ({"lab": {}} | providers).items()}
        config = tmp_path / "providers.yaml"
        config.write_text(yaml.safe_dump({"providers": listed}))
        services = [prompts.service, gateway.service, scoring.service, app.service]
        variables = {"WINDVANE_DATABASE_URL": database_url, "WINDVANE_CONFIG": config} | (variables or {})
        return Runs(await serve(*services, *[worker.service] * workers, **variables))

    return start


@pytest.fixture
async def runs(start_runs):
    return await start_runs()


@pytest.fixture
async def sql(database_url):
    connection = await asyncpg.connect(database_url, server_settings={"search_path": "runs"})
    yield connection
    await connection.close()
