"""A model on loopback that speaks the OpenAI protocol and says what a test tells it to."""

import inspect
import json
from contextlib import asynccontextmanager

import yaml
from aiohttp import web

from windvane.chassis.server import listen, own_url
from windvane.gateway.providers.registry import built_in_providers
from windvane.local.models import BUILT_IN

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
PIXEL_URL = f"data:image/png;base64,{PIXEL}"


class Upstream:
    """Set `reply` to a text, or to a function (plain or async) of the request's body.

    The function gives a text, or an aiohttp response that is sent as it is. `calls` keeps each body.
    """

    def __init__(self, url):
        self.url = url
        self.reply = "Hello."
        self.calls = []

    def providers_file(self, folder, **provider):
        """Write a file that names this server `lab`, and return its path."""
        path = folder / "providers.yaml"
        lab = {"protocol": "openai", "base_url": self.url, **provider}
        path.write_text(yaml.safe_dump({"providers": {"lab": lab}}))
        return path

    def stands_in_for_all(self, folder, models=()):
        """The same, with this server behind every built-in provider, these models priced and none local."""
        priced = {model: {"price": {"input": 0.1, "output": 0.4}} for model in models}
        entry = {"protocol": "openai", "base_url": self.url, "api_key_env": "LAB_KEY", "models": priced}
        path = folder / "providers.yaml"
        providers = dict.fromkeys(["lab", *built_in_providers({})], entry)
        providers["local"] = {"models": {name: {"gguf": "none"} for name in BUILT_IN}}
        path.write_text(json.dumps({"providers": providers}))
        return {"WINDVANE_CONFIG": path, "LAB_KEY": "not-a-real-key"}

    async def answer(self, request):
        body = await request.json()
        self.calls.append(body)
        reply = self.reply(body) if callable(self.reply) else self.reply
        if inspect.isawaitable(reply):
            reply = await reply
        return web.json_response(completion(reply, body["model"])) if isinstance(reply, str) else reply


def completion(text, model="m", finish="stop"):
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "model": model,
        "choices": [{"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
    }


def prompt_of(body):
    return body["messages"][-1]["content"]


@asynccontextmanager
async def serving_upstream():
    listener = listen("127.0.0.1", 0)
    upstream = Upstream(f"{own_url(listener)}/v1")
    app = web.Application(client_max_size=2**28)
    app.router.add_post("/v1/chat/completions", upstream.answer)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    try:
        yield upstream
    finally:
        await runner.cleanup()
