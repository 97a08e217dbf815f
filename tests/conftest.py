"""Real PostgreSQL and real HTTP for every test that asks."""

import asyncio
import gc
from contextlib import AsyncExitStack
from uuid import uuid4

import asyncpg
import httpx
import pytest
from hypothesis import HealthCheck
from hypothesis import settings as hypothesis_settings
from platformdirs import user_cache_path

from tests.support.upstream import serving_upstream
from windvane.chassis.server import listen, own_url, serving, with_service_urls
from windvane.chassis.settings import Settings
from windvane.formats.keys_file import with_keys_file
from windvane.local.postgres import EmbeddedPostgres

hypothesis_settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
hypothesis_settings.load_profile("seeded")

SLOWEST_FIRST = ("docs", "contract", "end_to_end", "cli", "runs", "web", "deployment", "scoring")


def pytest_collection_modifyitems(items):
    """With the quick ones last, all processes end together."""
    ranks = {folder: rank for rank, folder in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: ranks.get(item.nodeid.removeprefix("tests/").partition("/")[0], len(ranks)))


def pytest_collection_finish():
    """Otherwise a tenth of the time goes into walking the imported libraries."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def postgres_url(tmp_path_factory):
    server = EmbeddedPostgres(tmp_path_factory.mktemp("postgres"))
    with server.in_use():
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:  # Leaves the tests' loop alone.
            runner.run(_stop_syncing(server.url))
        yield server.url


async def _stop_syncing(url):
    """Hundreds of databases would take long to flush. A crash of the server alone still loses nothing."""
    connection = await asyncpg.connect(url)
    await connection.execute("ALTER SYSTEM SET fsync = off")
    await connection.execute("SELECT pg_reload_conf()")
    await connection.close()


@pytest.fixture
async def database_url(postgres_url):
    """An empty database."""
    name = f"test_{uuid4().hex}"
    connection = await asyncpg.connect(postgres_url)
    await connection.execute(f"CREATE DATABASE {name}")
    await connection.close()
    return postgres_url.replace("@/postgres?", f"@/{name}?")


@pytest.fixture
async def upstream():
    async with serving_upstream() as upstream:
        yield upstream


@pytest.fixture
async def serve(tmp_path):
    """`http = await serve(gateway.service, scoring.service, WINDVANE_CONFIG=path)`

    Serves them together on a loopback port, with these variables, and gives a client for that port.
    """
    async with AsyncExitStack() as stack:

        async def start(*services, **variables):
            env = {name: str(value) for name, value in ({"WINDVANE_HOME": tmp_path} | variables).items()}
            listener = listen("127.0.0.1", 0)
            url = own_url(listener)
            settings = with_keys_file(Settings.from_env(env))
            unplaced = [
                name
                for name in ("prompts", "gateway", "scoring", "runs")
                if not getattr(settings, f"{name}_url")
            ]
            settings = with_service_urls(url, unplaced, settings)
            await stack.enter_async_context(
                serving([each(settings) for each in services], settings, listener)
            )
            return await stack.enter_async_context(
                httpx.AsyncClient(base_url=url, timeout=120, trust_env=False)
            )

        yield start


@pytest.fixture(scope="session")
def local_models():
    """Where converted models are kept from one test run to the next. Link a home's `models` to it."""
    return user_cache_path("windvane-tests", ensure_exists=True)
