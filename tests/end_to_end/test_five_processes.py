"""Prompts, gateway, scoring, runs and a worker, each a process of its own, over PostgreSQL."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx
import pytest
from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.processes import SERVICES, five_processes
from tests.support.studies import PAGE, content_study, credibility_study, shop_model
from tests.support.waiting import eventually
from windvane.chassis.server import listen, own_url
from windvane_api import AsyncClient

KEYS = {"WINDVANE_API_KEYS": "old-key,new-key", "WINDVANE_API_KEY": "new-key"}


@asynccontextmanager
async def trace_receiver():
    """Its address, and the spans that it has been sent, each with its service's name."""
    spans = []

    async def receive(request):
        for batch in ExportTraceServiceRequest.FromString(await request.read()).resource_spans:
            service = attributes(batch.resource)["service.name"].string_value
            spans.extend((service, span) for scope in batch.scope_spans for span in scope.spans)
        return web.Response(content_type="application/x-protobuf")

    app = web.Application()
    app.router.add_post("/v1/traces", receive)
    runner, listener = web.AppRunner(app, shutdown_timeout=0.1), listen("127.0.0.1", 0)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    try:
        yield own_url(listener), spans
    finally:
        await runner.cleanup()


def attributes(holder):
    return {each.key: each.value for each in holder.attributes}


@pytest.fixture
def variables(tmp_path, database_url, upstream):
    upstream.reply = shop_model
    return KEYS | {
        "WINDVANE_DATABASE_URL": database_url,
        "WINDVANE_CONFIG": upstream.providers_file(tmp_path),
    }


async def test_both_kinds_of_study_run_and_every_process_stops_cleanly(tmp_path, variables):
    async with (
        five_processes(tmp_path, **variables) as processes,
        AsyncClient(processes["runs"].url, "old-key") as client,
    ):
        runs = [await client.submit(study) for study in (content_study(), credibility_study())]
        assert [(await client.wait(run.id)).status for run in runs] == ["succeeded", "succeeded"]
        content, credibility = [await client.result(run.id) for run in runs]
        assert content.results[0].accuracy.value == pytest.approx(2 / 3)
        assert [round(each.anad.value, 2) for each in credibility.results] == [0.75, 0.75]

        stored = [response async for response in client.responses(runs[0].id)]
        assert len({response.seed for response in stored}) == len(stored) == 6
        assert all(PAGE in response.messages[0].content for response in stored)
        assert all(each.served_by.model == "m" and each.created_at and each.marks.parts for each in stored)

        assert await asyncio.gather(*(process.terminate() for process in processes.values())) == [0] * 5
    for process in processes.values():
        assert {json.loads(line)["level"] for line in process.log.read_text().splitlines()} <= {
            "info",
            "warning",
        }


async def test_one_trace_spans_all_services_and_holds_no_prompt(tmp_path, variables):
    trace_id = "0af7651916cd43dd8448eb211c80319c"
    headers = {"Authorization": "Bearer new-key", "traceparent": f"00-{trace_id}-b7ad6b7169203331-01"}
    async with (
        trace_receiver() as (collector, spans),
        five_processes(
            tmp_path, OTEL_EXPORTER_OTLP_ENDPOINT=collector, OTEL_BSP_SCHEDULE_DELAY=100, **variables
        ) as processes,
        httpx.AsyncClient(headers=headers, trust_env=False) as http,
    ):
        (await http.post(f"{processes['runs'].url}/v1/runs", json=content_study())).raise_for_status()

        def traced():
            return [(service, span) for service, span in spans if span.trace_id.hex() == trace_id]

        def model_calls():
            return [attributes(span) for _, span in traced() if span.name == "chat m"]

        await eventually(
            lambda: {service for service, _ in traced()} == {f"windvane-{each}" for each in SERVICES}
        )
        await eventually(lambda: len(model_calls()) == 6)
    assert {call["gen_ai.usage.input_tokens"].int_value for call in model_calls()} == {100}
    assert not any("shop open" in str(span) for _, span in spans)
