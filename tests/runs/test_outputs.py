"""What leaves a run: events, exports, the report and deliveries."""

import base64
import csv
import io
import json
from xml.etree import ElementTree

from aiohttp import web
from aiohttp.test_utils import RawTestServer
from standardwebhooks import Webhook

from tests.support.runs import HeldReplies, number_in, right_answer, study
from tests.support.waiting import eventually
from windvane.runs.jobs import retry_policy
from windvane.runs.store import marks, responses

HOSTILE = ["=1+1", " @SUM(A1)", "-2;=cmd()", '<script>alert("x")</script>', "bell\x07\0\x1b[31m", 'a,\r\n"b"']


async def read_events(lines):
    fields = {}
    async for line in lines:
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        else:
            yield fields
            fields = {}


async def test_events_follow_a_run_from_any_replica(start_runs, upstream):
    working, idle = await start_runs(), await start_runs(workers=0)
    upstream.reply = held = HeldReplies(free=2)
    path = f"/v1/runs/{await working.submit(study(5))}/events"

    seen = []
    async with idle.http.stream("GET", path) as stream:
        async for event in read_events(stream.aiter_lines()):
            seen.append((event["event"], json.loads(event["data"])["progress"]["answered"]))
            if seen[-1] == ("progress", 2):
                held.release.set()

    assert stream.headers["Content-Type"].startswith("text/event-stream")
    assert seen[-1] == ("end", 5)
    assert (await idle.http.get(path, headers={"Last-Event-ID": event["id"]})).status_code == 204


async def test_exports_keep_text_as_text(runs, upstream):
    upstream.reply = lambda body: HOSTILE[number_in(body)]
    run = await runs.finish(
        study(len(HOSTILE), analysis={"rules": [{"metric": "accuracy", "at_least": 0.9}]})
    )

    async def export(format):
        return (await runs.http.get(f"/v1/runs/{run['id']}/export", params={"format": format})).text

    assert [json.loads(line)["text"] for line in (await export("jsonl")).splitlines()] == HOSTILE
    rows = list(csv.DictReader(io.StringIO(await export("csv"), newline="")))
    assert [row["text"] for row in rows] == [
        *(f"'{text}" for text in HOSTILE[:3]),
        *(HOSTILE[3], "bell␇␀␛[31m", 'a,\n"b"'),
    ]
    assert (rows[0]["question"], rows[0]["correct"], rows[0]["cost_usd"]) == ("q0", "false", "0.01")
    assert ElementTree.fromstring(await export("junit")).get("failures") == "1"
    report = await runs.http.get(f"/v1/runs/{run['id']}/report")
    assert "&lt;script&gt;" in report.text
    assert "<script>" not in report.text


async def test_long_replies_come_in_shorter_pages_and_none_is_lost(runs, upstream, monkeypatch):
    for table in (responses, marks):
        monkeypatch.setattr(table, "PAGE_BYTES", 8_000)
    upstream.reply = lambda body: f"{right_answer(body)} {'.' * 3_000}"
    run = await runs.finish(study(7))

    page = await runs.get(run["id"], "responses")
    export = await runs.http.get(f"/v1/runs/{run['id']}/export")

    assert len(page["items"]) == 3
    assert [each["id"] for each in await runs.responses(run["id"])] == list("0123456")
    assert export.content.count(b"\n") == 7
    assert (await runs.get(run["id"], "result"))["results"][0]["counts"]["graded"] == 7


async def test_a_webhook_is_retried_from_the_queue_and_never_fails_the_run(start_runs, upstream, monkeypatch):
    monkeypatch.setattr(retry_policy, "delivery_delay_s", lambda *_: 0)
    secret = f"whsec_{base64.b64encode(bytes(range(32))).decode()}"
    received = []

    async def receive(request):
        received.append(
            (request.headers["webhook-id"], Webhook(secret).verify(await request.read(), request.headers))
        )
        return web.Response(status=500 if len(received) < 3 else 204)

    async with RawTestServer(receive) as receiver:
        url = receiver.make_url("/hook")
        runs = await start_runs(variables={"WINDVANE_WEBHOOK_URL": url, "WINDVANE_WEBHOOK_SECRET": secret})
        run = await runs.finish(study(2))
        await eventually(lambda: len(received) == 3)

    assert received[0] == received[1] == received[2]
    assert (received[0][1]["type"], received[0][1]["data"]) == ("run.succeeded", run)
    assert await runs.get(run["id"]) == run
