"""Google Cloud's Vertex AI, where Claude speaks Anthropic's protocol and the other models Gemini's."""

from typing import Any
from urllib.parse import quote

from windvane.gateway.protocols import anthropic, gemini
from windvane.gateway.protocols.base import Json, Protocol, ProviderReply, ProviderRequest
from windvane.gateway.protocols.lenient_json import at
from windvane_api.generations import Usage

_ANTHROPIC_VERSION = "vertex-2023-10-16"


def is_claude(model: str) -> bool:
    return model.startswith("claude")


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    if not is_claude(request.model):
        return _path(request, "v1beta1", "google", "generateContent"), gemini.build_request(request)[1]
    _, body = anthropic.build_request(request)
    del body["model"]
    return _path(request, "v1", "anthropic", "rawPredict"), body | {"anthropic_version": _ANTHROPIC_VERSION}


def _path(request: ProviderRequest, version: str, publisher: str, method: str) -> str:
    entry = request.provider
    place = f"projects/{quote(entry.project or '', safe=':')}/locations/{entry.region}"
    model = f"publishers/{publisher}/models/{quote(request.model, safe='@')}"
    return f"/{quote(entry.api_version or version)}/{place}/{model}:{method}"


def read_usage(body: Any) -> Usage:
    return anthropic.read_usage(body) if at(body, "usage") else gemini.read_usage(body)


def read_reply(body: Any, request: ProviderRequest) -> ProviderReply:
    if not is_claude(request.model):
        return gemini.read_reply(body, request)
    reply = anthropic.read_reply(body, request)
    reply.ignored = anthropic.PROTOCOL.unsupported
    return reply


PROTOCOL = Protocol(
    build_request,
    read_reply,
    read_usage,
    vendor="gcp.vertex_ai",
    operation="generate_content",
    key_headers=gemini.PROTOCOL.key_headers,
    unsupported=gemini.PROTOCOL.unsupported,
    needs_cache_marks=is_claude,
    probe_path="",
    path_prefixes=("/v1beta1", "/v1"),
)
