"""A scripted provider on loopback, and gateways in front of it."""

import inspect
import json
from contextlib import suppress
from dataclasses import dataclass

import asyncpg
import pytest
import yaml
from aiohttp import web

from tests.support.upstream import completion
from windvane.chassis.server import listen, own_url
from windvane.gateway.app import service
from windvane.gateway.calls import retry_policy

HELLO = [{"role": "user", "content": "Hi"}]


@dataclass
class Seen:
    method: str
    path: str
    headers: dict
    body: dict | None


def _json(request, data):
    return json.loads(data) if data and "urlencoded" not in request.content_type else None


class ScriptedProvider:
    """Answers on every path with the next of `script`, and with its last one from then on.

    A step is JSON, a `(status, JSON or bytes, headers)` tuple, or a function of the request that gives one.
    """

    def __init__(self, url):
        self.url = url
        self.script = [completion("Hello.")]
        self.seen = []

    async def answer(self, request):
        data = await request.read()
        headers = {name.lower(): value for name, value in request.headers.items()}
        self.seen.append(Seen(request.method, request.raw_path, headers, _json(request, data)))
        step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        step = step(request) if callable(step) else step
        step = await step if inspect.isawaitable(step) else step
        if isinstance(step, web.StreamResponse):
            return step
        status, body, *headers = step if isinstance(step, tuple) else (200, step)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        return web.Response(status=status, body=body, headers=dict(*headers), content_type="application/json")


class Gateway:
    def __init__(self, http):
        self.http = http
        self.url = str(http.base_url).rstrip("/")

    async def post(self, key=None, url="", **fields):
        body = {"model": "lab/m", "messages": HELLO} | fields
        return await self.http.post(
            f"{url}/v1/generations", json=body, headers={"Idempotency-Key": key} if key else {}
        )

    async def generate(self, key=None, **fields):
        """The generation or the problem."""
        return (await self.post(key, **fields)).json()

    async def batch(self, count, keys=None, **fields):
        """The outcomes, in the order in which they came."""
        calls = [{"id": str(n), "model": "lab/m", "messages": HELLO} | fields for n in range(count)]
        calls = [call | {"idempotency_key": keys + call["id"]} for call in calls] if keys else calls
        reply = await self.http.post("/v1/generations/batch", json={"requests": calls})
        return [json.loads(line) for line in reply.content.splitlines()]

    async def metric(self, name, **labels):
        lines = (await self.http.get("/metrics")).text.splitlines()
        wanted = [f'{label}="{value}"' for label, value in labels.items()]
        found = [
            line for line in lines if line.startswith(name + "{") and all(each in line for each in wanted)
        ]
        return sum(float(line.rpartition(" ")[2]) for line in found)


@pytest.fixture
async def database_url(postgres_url):
    """The same database for every test, emptied. A new one would cost more than most of these tests do."""
    connection = await asyncpg.connect(postgres_url)
    with suppress(asyncpg.DuplicateDatabaseError):
        await connection.execute("CREATE DATABASE gateway_tests")
    await connection.close()
    url = postgres_url.replace("@/postgres?", "@/gateway_tests?")
    connection = await asyncpg.connect(url, server_settings={"search_path": "gateway"})
    with suppress(asyncpg.UndefinedTableError):
        await connection.execute("DELETE FROM replicas; DELETE FROM rates; DELETE FROM generations")
    await connection.close()
    return url


@pytest.fixture
async def provider():
    listener = listen("127.0.0.1", 0)
    scripted = ScriptedProvider(own_url(listener))
    app = web.Application(client_max_size=2**28)
    app.router.add_route("*", "/{path:.*}", scripted.answer)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    yield scripted
    await runner.cleanup()


@pytest.fixture
def providers_file(provider, tmp_path):
    def write(others=None, **lab):
        lab = {"protocol": "openai", "base_url": f"{provider.url}/v1"} | lab
        path = tmp_path / "providers.yaml"
        path.write_text(yaml.safe_dump({"providers": {"lab": lab} | (others or {})}))
        return path

    return write


@pytest.fixture
def start(providers_file, database_url, serve, monkeypatch):
    """`gateway = await start(timeout_s=1)`: one more replica, with these fields for the provider `lab`."""
    monkeypatch.setattr(retry_policy, "_FIRST_BACKOFF_S", 0.01)

    async def start_replica(env=None, **fields):
        variables = {"WINDVANE_DATABASE_URL": database_url, "WINDVANE_CONFIG": providers_file(**fields)}
        return Gateway(await serve(service, **variables | (env or {})))

    return start_replica
