"""Azure OpenAI: the Chat protocol at another path, where the model's name is that of its deployment."""

from urllib.parse import quote

from windvane.gateway.protocols import openai_chat
from windvane.gateway.protocols.base import Json, Protocol, ProviderRequest


def build_request(request: ProviderRequest) -> tuple[str, Json]:
    path, body = openai_chat.build_request(request)
    if version := request.provider.api_version:
        return f"/openai/deployments/{quote(request.model, safe='')}{path}?api-version={quote(version)}", body
    return f"/openai/v1{path}", body


PROTOCOL = Protocol(
    build_request,
    openai_chat.read_reply,
    vendor="azure.ai.openai",
    key_headers=lambda key: {"api-key": key},
    continues_prefix=False,
    probe_path="/openai/v1/models",
    path_prefixes=("/openai/v1", "/openai"),
)
