"""All of Windvane with a keys file. Each key's text is its name."""

from contextlib import AsyncExitStack
from hashlib import sha256

import httpx
import pytest
import yaml

from tests.support.runs import CENT_A_CALL, Runs, right_answer
from windvane.cli.hosting import ALL_SERVICES, build

KEYS = {
    "ann": ("support", "runner"),
    "amy": ("support", "runner"),
    "viewer": ("support", "reader"),
    "bob": ("billing", "runner"),
    "root": ("platform", "admin"),
}


def services(names):
    return [lambda settings, name=name: build(name, settings) for name in names]


class Platform:
    def __init__(self, file):
        self.file = file
        self.write()

    def write(self, keys=KEYS, **teams):
        listed = [
            {"name": name, "team": team, "role": role, "sha256": sha256(name.encode()).hexdigest()}
            for name, (team, role) in keys.items()
        ]
        self.file.write_text(yaml.safe_dump({"keys": listed, "teams": teams}))


@pytest.fixture
async def platform(serve, database_url, upstream, tmp_path):
    """`server = await platform.start()`, and then `server("ann")` is the runs routes with that key."""
    upstream.reply = right_answer
    models = dict.fromkeys(["m", "n", "judge"], CENT_A_CALL)
    config = upstream.providers_file(tmp_path, max_attempts=1, models=models, limits={"concurrency": 4})
    platform = Platform(tmp_path / "keys.yaml")
    usual = {"WINDVANE_DATABASE_URL": database_url, "WINDVANE_CONFIG": config}

    async with AsyncExitStack() as stack:

        async def start(names=ALL_SERVICES, **variables):
            http = await serve(*services(names), WINDVANE_KEYS_FILE=platform.file, **usual, **variables)
            transport = await stack.enter_async_context(httpx.AsyncHTTPTransport(verify=False))

            def with_key(key):
                headers = {"Authorization": f"Bearer {key}"} if key else {}
                return Runs(
                    httpx.AsyncClient(
                        base_url=http.base_url, headers=headers, timeout=120, transport=transport
                    )
                )

            return with_key

        platform.start = start
        yield platform
