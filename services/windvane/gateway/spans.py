"""A span for each call, after OpenTelemetry's conventions for generative AI."""

from collections.abc import Mapping
from urllib.parse import urlsplit

import msgspec
from opentelemetry import trace
from opentelemetry.util.types import AttributeValue

from windvane.gateway.calling import Call
from windvane_api.generations import Generation
from windvane_api.problems import ProblemError

_tracer = trace.get_tracer(__name__)


def captures_content(env: Mapping[str, str]) -> bool:
    asked = env.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "").lower()
    return asked in ("true", "span_only", "span_and_event")


async def generate_in_span(call: Call, *, with_content: bool) -> Generation:
    if not trace.get_current_span().is_recording():
        return await call.generate()
    name = f"{call.provider.protocol.operation} {call.asked.model}"
    with _tracer.start_as_current_span(
        name, kind=trace.SpanKind.CLIENT, record_exception=False, set_status_on_exception=False
    ) as span:
        span.set_attributes(_given(_request_attributes(call)))
        if with_content:
            turns = [_message(message.role, message.content) for message in call.asked.messages]
            span.set_attribute("gen_ai.input.messages", msgspec.json.encode(turns).decode())
        try:
            generation = await call.generate()
        except ProblemError as error:
            # Only the code: a provider's words may quote the prompt.
            span.set_attribute("error.type", error.problem.code)
            span.set_status(trace.StatusCode.ERROR)
            raise
        finally:
            span.set_attribute("windvane.attempts", call.attempts)
        span.set_attributes(_given(_reply_attributes(generation)))
        if with_content:
            reply = _message("assistant", generation.text) | {"finish_reason": generation.finish}
            span.set_attribute("gen_ai.output.messages", msgspec.json.encode([reply]).decode())
        return generation


def _request_attributes(call: Call) -> dict[str, AttributeValue | None]:
    ask, provider = call.asked, call.provider
    server = urlsplit(provider.entry.base_url or "")
    return {
        "gen_ai.operation.name": provider.protocol.operation,
        "gen_ai.provider.name": provider.protocol.vendor,
        "gen_ai.request.model": ask.model,
        "gen_ai.request.max_tokens": ask.max_tokens,
        "gen_ai.request.temperature": ask.temperature,
        "gen_ai.request.top_p": ask.top_p,
        "gen_ai.request.seed": ask.seed,
        "gen_ai.request.stop_sequences": ask.stop,
        "server.address": server.hostname,
        "server.port": server.port or {"http": 80, "https": 443}.get(server.scheme),
        "windvane.provider": provider.name,
    }


def _reply_attributes(generation: Generation) -> dict[str, AttributeValue | None]:
    return {
        "gen_ai.response.model": generation.served_by.model,
        "gen_ai.response.finish_reasons": [generation.finish],
        "gen_ai.usage.input_tokens": generation.usage.input_tokens,
        "gen_ai.usage.output_tokens": generation.usage.output_tokens,
        "openai.response.system_fingerprint": generation.served_by.fingerprint,
        "windvane.cost_usd": generation.cost_usd,
    }


def _message(role: str, text: str) -> dict[str, object]:
    return {"role": role, "parts": [{"type": "text", "content": text}]}


def _given(attributes: dict[str, AttributeValue | None]) -> dict[str, AttributeValue]:
    return {name: value for name, value in attributes.items() if value is not None}
