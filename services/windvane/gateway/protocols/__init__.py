"""The protocols that providers speak. A new one is a module with a `PROTOCOL`, and a row here."""

from windvane.gateway.protocols import (
    anthropic,
    application,
    azure,
    gemini,
    ollama,
    openai_chat,
    openai_completions,
    openai_responses,
)
from windvane.gateway.protocols.shapes import Protocol
from windvane.gateway.providers_file import ProtocolName

PROTOCOLS: dict[ProtocolName, Protocol] = {
    "openai": openai_chat.PROTOCOL,
    "openai_completions": openai_completions.PROTOCOL,
    "openai_responses": openai_responses.PROTOCOL,
    "azure": azure.PROTOCOL,
    "anthropic": anthropic.PROTOCOL,
    "gemini": gemini.PROTOCOL,
    "ollama": ollama.PROTOCOL,
    "http": application.PROTOCOL,
}
