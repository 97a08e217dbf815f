"""A span for each call, after OpenTelemetry's conventions for generative AI."""

from collections.abc import Awaitable, Mapping

import msgspec
from opentelemetry import trace

from windvane.gateway.calls.call import Call
from windvane.gateway.metrics import operation_attributes
from windvane.gateway.protocols.base import drop_none
from windvane_api.generations import Generation
from windvane_api.problems import ProblemError

_tracer = trace.get_tracer(__name__)


def captures_content(env: Mapping[str, str]) -> bool:
    setting = env.get("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "").lower()
    return setting in ("true", "span_only", "span_and_event")


def generate_in_span(call: Call, *, with_content: bool) -> Awaitable[Generation]:
    return _traced(call, with_content) if trace.get_current_span().is_recording() else call.generate()


async def _traced(call: Call, with_content: bool) -> Generation:
    name = f"{call.provider.protocol.operation} {call.request.model}"
    with _tracer.start_as_current_span(
        name, kind=trace.SpanKind.CLIENT, record_exception=False, set_status_on_exception=False
    ) as span:
        span.set_attributes(drop_none(**_request_attributes(call)))
        if with_content:
            turns = [_message(turn.role, turn.text) for turn in call.request.turns()]
            span.set_attribute("gen_ai.input.messages", msgspec.json.encode(turns).decode())
        try:
            generation = await call.generate()
        except ProblemError as error:
            # Only the code: a provider's words may quote the prompt.
            span.set_attribute("error.type", error.problem.code)
            span.set_status(trace.StatusCode.ERROR)
            raise
        finally:
            span.set_attribute("windvane.attempts", call.retries.attempts)
        span.set_attributes(drop_none(**_reply_attributes(generation)))
        if with_content:
            reply = _message("assistant", generation.text) | {"finish_reason": generation.finish}
            span.set_attribute("gen_ai.output.messages", msgspec.json.encode([reply]).decode())
        return generation


def _request_attributes(call: Call) -> dict[str, object]:
    request, provider = call.request, call.provider
    return {
        **operation_attributes(provider, request.model),
        "gen_ai.request.max_tokens": request.max_tokens,
        "gen_ai.request.temperature": request.temperature,
        "gen_ai.request.top_p": request.top_p,
        "gen_ai.request.seed": request.seed,
        "gen_ai.request.stop_sequences": request.stop,
        "windvane.provider": provider.name,
    }


def _reply_attributes(generation: Generation) -> dict[str, object]:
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
