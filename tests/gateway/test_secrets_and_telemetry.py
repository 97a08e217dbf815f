"""What the gateway tells about its calls, and what it never tells."""

import json
import logging

import asyncpg
import pytest
from aiohttp import web
from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support.processes import Process, environment
from tests.support.upstream import completion
from tests.support.waiting import eventually
from windvane.chassis.server import listen, own_url

KEY = "sk-very/secret+0123456789"
TOKEN = "another-secret-token"


async def test_a_key_that_is_echoed_goes_nowhere(start, provider, database_url, caplog):
    caplog.set_level(logging.DEBUG, "windvane")
    entry = {"api_key_env": "KEY", "headers": {"X-Team": "Token ${TOKEN}"}, "max_attempts": 1}
    gateway = await start(env={"KEY": f" {KEY}\n", "TOKEN": TOKEN}, **entry)
    said = []
    for step in [
        (401, {"error": {"message": f"Wrong key {KEY}, or token {TOKEN}"}}),
        (500, ("x" * 390 + KEY).encode()),
        (400, json.dumps({"headers": KEY}).replace("/", "\\/").encode()),
        {"error": {"message": KEY}},
        completion(f"<think>{TOKEN}</think>Your key is {KEY}.", model=KEY),
    ]:
        provider.script = [step]
        said.append((await gateway.post("k")).text)
    assert provider.seen[0].headers["authorization"] == f"Bearer {KEY}"
    assert provider.seen[0].headers["x-team"] == f"Token {TOKEN}"
    assert all("[redacted]" in text for text in said)
    database = await asyncpg.connect(database_url)
    stored = await database.fetchval("SELECT generation FROM gateway.generations")
    await database.close()
    everything = "".join([*said, stored.decode(), caplog.text])
    assert "sk-very" not in everything
    assert TOKEN not in everything


async def test_a_key_with_a_line_break_is_not_sent_or_shown(start, provider):
    problem = await (await start(env={"KEY": f"{KEY}\nmore"}, api_key_env="KEY")).generate()
    assert (problem["code"], "sk-very" in problem["detail"], provider.seen) == ("missing_key", False, [])


async def test_a_proxy_is_used_for_other_hosts_only(start, provider):
    remote = {"protocol": "openai", "base_url": "http://models.invalid/v1"}
    gateway = await start(env={"HTTP_PROXY": provider.url}, others={"remote": remote})
    for model in ("remote/m", "lab/m"):
        assert (await gateway.generate(model=model))["text"] == "Hello."
    assert [seen.path for seen in provider.seen] == [
        "http://models.invalid/v1/chat/completions",
        "/v1/chat/completions",
    ]


@pytest.fixture
async def collector():
    """An OTLP receiver: its address, and the spans and metrics that it got."""
    spans, metrics = [], {}

    async def receive_spans(request):
        for resource in ExportTraceServiceRequest.FromString(await request.read()).resource_spans:
            spans.extend(span for scope in resource.scope_spans for span in scope.spans)
        return web.Response()

    async def receive_metrics(request):
        for resource in ExportMetricsServiceRequest.FromString(await request.read()).resource_metrics:
            metrics.update({each.name: each for scope in resource.scope_metrics for each in scope.metrics})
        return web.Response()

    app = web.Application()
    app.router.add_post("/v1/traces", receive_spans)
    app.router.add_post("/v1/metrics", receive_metrics)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    listener = listen("127.0.0.1", 0)
    await web.SockSite(runner, listener).start()
    yield own_url(listener), spans, metrics
    await runner.cleanup()


@pytest.mark.parametrize(("with_content", "pushes_metrics"), [(False, False), (True, True)])
async def test_spans_and_metrics(
    start, provider, providers_file, collector, database_url, tmp_path, with_content, pushes_metrics
):
    address, spans, metrics = collector
    client = await start()
    env = environment(
        WINDVANE_DATABASE_URL=database_url,
        WINDVANE_CONFIG=providers_file(
            api_key_env="KEY", models={"m": {"price": {"input": 2, "output": 10}}}
        ),
        KEY=KEY,
        OTEL_EXPORTER_OTLP_ENDPOINT=address,
        OTEL_METRICS_EXPORTER="otlp" if pushes_metrics else "none",
        OTEL_METRIC_EXPORT_INTERVAL=50,
        OTEL_BSP_SCHEDULE_DELAY=50,
        OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=with_content,
    )
    process = Process("gateway", tmp_path, env)
    try:
        client.http.base_url = (await process.start()).url
        provider.script = [
            (503, {}, {"retry-after": "0"}),
            completion(f"Riddle {KEY}", "m-1"),
            (401, {"error": KEY}),
        ]
        await client.generate(messages=[{"role": "user", "content": "Sphinx"}], params={"temperature": 0.5})
        await client.generate(model="lab/made-up-by-a-caller")
        await eventually(lambda: sum(span.name.startswith("chat ") for span in spans) == 2)

        answered = next(span for span in spans if span.name == "chat m")
        attributes = {pair.key: pair.value for pair in answered.attributes}
        assert attributes["gen_ai.provider.name"].string_value == "openai"
        assert attributes["gen_ai.request.temperature"].double_value == 0.5
        assert attributes["gen_ai.response.model"].string_value == "m-1"
        assert attributes["gen_ai.usage.input_tokens"].int_value == 100
        assert ("Sphinx" in str(spans), "Riddle" in str(spans)) == (with_content, with_content)
        assert "upstream_auth" in str(spans)
        assert "sk-very" not in str(spans) + process.log.read_text()

        assert await client.metric("windvane_gateway_calls_total", model="m", outcome="answered") == 1
        assert (
            await client.metric("windvane_gateway_calls_total", model="other", outcome="upstream_auth") == 1
        )
        assert await client.metric("windvane_gateway_retries_total", code="upstream_unavailable") == 1
        assert await client.metric("windvane_gateway_tokens_total", type="input") == 100
        assert await client.metric("windvane_gateway_cost_usd_total") == pytest.approx(300 / 1e6)
        assert await client.metric("windvane_gateway_limit_wait_seconds_total") > 0
        labels = {"gen_ai_operation_name": "chat", "gen_ai_provider_name": "openai", "provider": "lab"}
        labels |= {"gen_ai_request_model": "m", "server_address": "127.0.0.1"}
        assert await client.metric("gen_ai_client_operation_duration_seconds_count", **labels) == 1
        assert await client.metric("gen_ai_client_operation_duration_seconds_bucket", le="81.92") == 1
        assert "made-up" not in (await client.http.get("/metrics")).text
        if pushes_metrics:
            await eventually(lambda: "gen_ai.client.operation.duration" in metrics)
            (point,) = metrics["gen_ai.client.operation.duration"].histogram.data_points
            assert (point.count, point.explicit_bounds[-1]) == (1, 81.92)
    finally:
        process.kill()
