"""Events to deliver, and a server on loopback that receives them."""

from contextlib import asynccontextmanager
from datetime import UTC, datetime

from aiohttp import web

from windvane.chassis.server import listen, own_url
from windvane.chassis.settings import Settings
from windvane.runs.deliveries.by_team import configured_destinations
from windvane.runs.deliveries.destination import Event
from windvane_api.generations import Usage
from windvane_api.runs import Progress, Run

NOON = datetime(2026, 1, 2, 12, tzinfo=UTC)


def run(**fields):
    usual = {
        "id": "run1",
        "name": "nightly",
        "kind": "content",
        "status": "succeeded",
        "progress": Progress(total=8, answered=8, failed=0),
        "usage": Usage(input_tokens=800, output_tokens=80),
        "elapsed_s": 1.5,
        "created_at": NOON,
    }
    return Run(**usual | fields)


def event(run, report=None):
    async def load():
        return report

    return Event(id="msg_1", occurred_at=NOON, run=run, report=load)


def configured(**variables):
    return configured_destinations(Settings.from_env(variables))


class Receiver:
    """`reply` holds the arguments of a response, or is a function from the body to them."""

    def __init__(self, url):
        self.url = url
        self.reply = {"status": 204}
        self.requests = []

    async def receive(self, request):
        body = await request.read()
        self.requests.append((dict(request.headers), body))
        return web.Response(**self.reply(body) if callable(self.reply) else self.reply)


@asynccontextmanager
async def receiving():
    listener = listen("127.0.0.1", 0)
    receiver = Receiver(own_url(listener))
    app = web.Application()
    app.router.add_route("*", "/{path:.*}", receiver.receive)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    try:
        yield receiver
    finally:
        await runner.cleanup()
