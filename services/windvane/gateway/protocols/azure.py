"""Azure OpenAI: the Chat protocol at another path, where the model's name is that of its deployment."""

from urllib.parse import quote

from windvane.gateway.protocols import openai_chat
from windvane.gateway.protocols.shapes import Ask, Json, Protocol


def build(ask: Ask) -> tuple[str, Json]:
    path, body = openai_chat.build(ask)
    if version := ask.provider.api_version:
        return f"/openai/deployments/{quote(ask.model, safe='')}{path}?api-version={quote(version)}", body
    return f"/openai/v1{path}", body


PROTOCOL = Protocol(
    build=build,
    read=openai_chat.read,
    vendor="azure.ai.openai",
    key_headers=lambda key: {"api-key": key},
    continues_prefix=False,
    free_path="/openai/v1/models",
    own_suffixes=("/openai/v1", "/openai"),
)
