"""A study's document goes into the provider's cache once, and the run shows what that saved."""

import asyncio

import pytest
from aiohttp import web

from tests.support.runs import study
from tests.support.upstream import completion

PRICE = {"input": 3, "output": 0, "cached_input": 0.3, "cache_write": 3.75}


async def test_one_call_writes_the_document_and_all_others_read_it(start_runs, upstream):
    cached = set()

    async def claude(body):
        document, _ = body["messages"][0]["content"]
        assert "cache_control" in document
        use = "cached_tokens" if document["text"] in cached else "cache_write_tokens"
        await asyncio.sleep(0.05)
        cached.add(document["text"])
        usage = {"prompt_tokens": 1510, "completion_tokens": 1, "prompt_tokens_details": {use: 1500}}
        return web.json_response(completion("1000") | {"usage": usage})

    runs = await start_runs(lab={"models": {"claude": {"price": PRICE}}, "limits": {"concurrency": 4}})
    upstream.reply = claude
    design = {"document": {"pages": ["Sums are easy to do. " * 300]}}
    run = await runs.finish(
        study(4, models=["lab/claude"], repeats=10, design=design, analysis={"checker": "lexical"})
    )
    expected = {"input_tokens": 60_400, "output_tokens": 40}
    assert run["usage"] == expected | {"cached_input_tokens": 39 * 1500, "cache_write_tokens": 1500}
    assert run["cost_usd"] == pytest.approx((40 * 10 * 3 + 39 * 1500 * 0.3 + 1500 * 3.75) / 1e6)
    assert "58,500 of those in were read" in (await runs.http.get(f"/v1/runs/{run['id']}/report")).text
