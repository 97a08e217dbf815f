"""A provider's HTTP response as a reply or a failure, for a live call or a line of a batch file."""

from collections.abc import Mapping

from windvane.gateway.protocols.base import Protocol, ProviderReply, ProviderRequest
from windvane.gateway.protocols.errors import ProviderError, malformed_reply, raise_embedded_error, read_error
from windvane.gateway.protocols.lenient_json import parse
from windvane.language.reasoning import split_reasoning


def read_response(
    protocol: Protocol, request: ProviderRequest, status: int, headers: Mapping[str, str], body: bytes
) -> ProviderReply:
    """A refusal or a cut-off reply is a reply, also where it comes as an error."""
    parsed = parse(body)
    usage = protocol.read_usage(parsed)
    try:
        if not 200 <= status < 300:
            raise read_error(status, headers, body)
        if parsed is None:
            raise malformed_reply("it is not JSON")
        raise_embedded_error(parsed, headers)
        reply = protocol.read_reply(parsed, request)
        if reply.finish == "stop":
            _require_answer(reply)
    except ProviderError as error:
        error.usage = usage
        if error.finish is None:
            raise
        reply = ProviderReply(text="", finish=error.finish)
    reply.usage = usage
    return reply


def _require_answer(reply: ProviderReply) -> None:
    """Reasoning weighs right and wrong answers, so it cannot be graded in the answer's place."""
    inline, answer = split_reasoning(reply.text)
    if (inline or (reply.reasoning or "").strip()) and not answer.strip():
        raise ProviderError(
            "upstream_rejected",
            "sent reasoning and no answer",
            remedy="Check the server's reasoning parser, and that no `stop` ends the reply early.",
        )
