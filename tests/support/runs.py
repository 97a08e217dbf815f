"""Small studies, a model that can do sums, and a way to control runs over HTTP."""

import asyncio
import re

from aiohttp import web

from tests.support.upstream import completion, prompt_of
from tests.support.waiting import eventually

# With the upstream's 100 input tokens, a call costs one cent.
CENT_A_CALL = {"price": {"input": 100, "output": 0}}


def question(number, **fields):
    text, expected = f"What is {number} plus 1000?", str(number + 1000)
    return {"id": f"q{number}", "text": text, "parts": [{"expected": [expected]}], **fields}


def study(questions=4, *, models=("lab/m",), repeats=1, design=None, **fields):
    asked = [question(number) for number in range(questions)]
    return {
        "models": list(models),
        "design": {
            "kind": "content",
            "questions": asked,
            "repeats": repeats,
            "variants": 0,
            **(design or {}),
        },
        **fields,
    }


def number_in(body):
    return int(re.search(r"(\d+) plus", prompt_of(body))[1])


def right_answer(body):
    return f"The answer is {number_in(body) + 1000}."


def completion_of(text, input_tokens):
    return web.json_response(
        completion(text) | {"usage": {"prompt_tokens": input_tokens, "completion_tokens": 1}}
    )


def error(status, message, code=None):
    return web.json_response({"error": {"message": message, "code": code}}, status=status)


class HeldReplies:
    """Answers the first `free` calls at once, and the others when `release` is set."""

    def __init__(self, free=0):
        self.free = free
        self.waiting = 0
        self.release = asyncio.Event()

    async def __call__(self, body):
        self.free -= 1
        if self.free < 0:
            self.waiting += 1
            await self.release.wait()
        return right_answer(body)


class Runs:
    """The runs routes. Each method fails the test unless the request succeeds."""

    def __init__(self, http):
        self.http = http

    async def submit(self, study):
        reply = await self.http.post("/v1/runs", json=study)
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    async def get(self, run_id, path="", **query):
        reply = await self.http.get(f"/v1/runs/{run_id}/{path}".rstrip("/"), params=query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    async def post(self, run_id, action, **body):
        reply = await self.http.post(f"/v1/runs/{run_id}/{action}", json=body or None)
        assert reply.status_code == 200, reply.text
        return reply.json()

    async def until(self, run_id, check):
        async def checked():
            run = await self.get(run_id)
            return check(run) and run

        return await eventually(checked)

    async def answered(self, run_id, count):
        return await self.until(run_id, lambda run: run["progress"]["answered"] >= count)

    async def stopped(self, run_id):
        return await self.until(run_id, lambda run: run["status"] not in ("queued", "running"))

    async def finish(self, study):
        return await self.stopped(await self.submit(study))

    async def responses(self, run_id, **filters):
        items, cursor = [], ""
        while cursor is not None:
            page = await self.get(run_id, "responses", **{"limit": 1000, "cursor": cursor} | filters)
            items, cursor = items + page["items"], page["next_cursor"]
        return items

    async def accuracy(self, run_id):
        return (await self.get(run_id, "result"))["results"][0]["accuracy"]["value"]
