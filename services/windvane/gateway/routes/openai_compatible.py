"""OpenAI's routes, so that a tool can use the gateway by changing its base URL."""

import random
import time
from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from litestar import MediaType, Request, Response, get, post

from windvane.chassis.callers import caller
from windvane.chassis.decoding import convert, decode
from windvane.chassis.error_handler import as_problem, problem_headers
from windvane.chassis.openapi import IdempotencyKey, openapi_extras
from windvane.chassis.service import Injected
from windvane.gateway.calls.runner import CallRunner
from windvane.gateway.limits.teams import Ledger
from windvane.gateway.providers.registry import ProviderRegistry
from windvane.gateway.routes.generations import CALL_ERRORS, generate_while_connected
from windvane_api.generations import Generation, GenerationRequest, Image, Message, Params
from windvane_api.openai_format import (
    ChatCacheUsage,
    ChatChoice,
    ChatCompletion,
    ChatMessage,
    ChatReply,
    ChatRequest,
    ChatUsage,
    ListedModel,
    ModelList,
    OpenAiError,
    OpenAiFailure,
)
from windvane_api.problems import ProblemError, errors_at, invalid

_EVENT_STREAM = "text/event-stream"
_ERROR_BODY = {"application/json": OpenAiFailure}
_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}

_ROLES: dict[str, Literal["system", "user", "assistant"]] = {
    "system": "system",
    "developer": "system",
    "user": "user",
    "assistant": "assistant",
}
# Fields whose answers a generation cannot hold, with the values that ask for nothing.
_UNSUPPORTED: dict[str, tuple[object, ...]] = {
    "tools": ([],),
    "functions": ([],),
    "tool_choice": ("none", "auto"),
    "function_call": ("none", "auto"),
    "parallel_tool_calls": (False, True),
    "n": (1,),
    "logprobs": (False,),
    "top_logprobs": (0,),
    "modalities": (["text"],),
    "audio": (),
}
_OWN_FIELDS = frozenset(ChatRequest.__struct_fields__)


def openai_error_response(request: Request[Any, Any, Any], error: Exception) -> Response[OpenAiFailure]:
    problem = as_problem(request, error)
    kind = _ERROR_TYPES.get(
        problem.status, "server_error" if problem.status >= 500 else "invalid_request_error"
    )
    headers = problem_headers(problem)
    if problem.status in (502, 504):
        headers["x-should-retry"] = "false"  # An SDK's retries would multiply the gateway's own.
    body = OpenAiFailure(error=OpenAiError(message=problem.detail, type=kind, param=None, code=problem.code))
    return Response(body, status_code=problem.status, media_type=MediaType.JSON, headers=headers)


@post(
    "/v1/chat/completions",
    operation_id="createChatCompletion",
    status_code=200,
    exception_handlers={Exception: openai_error_response},
    opt=openapi_extras(
        request={"application/json": ChatRequest},
        reply={"application/json": ChatCompletion, _EVENT_STREAM: str},
        errors=CALL_ERRORS,
        error_body=_ERROR_BODY,
    ),
)
async def create_chat_completion(
    request: Request[Any, Any, Any], runner: Injected[CallRunner], idempotency_key: IdempotencyKey = None
) -> Response[bytes]:
    """Call a model in OpenAI's format.

    With `stream`, the reply comes as events once it is whole. Tools and several choices are refused.
    Fields that are not listed here go to the provider as they are.
    """
    fields = decode(await request.body(), dict[str, Any])
    chat, generation_request = _to_request(fields)
    generation = await generate_while_connected(request, runner, generation_request, idempotency_key)
    completion = _to_completion(generation, chat)
    if chat.stream:
        return Response(_to_events(completion, chat), media_type=_EVENT_STREAM)
    return Response(msgspec.json.encode(completion), media_type=MediaType.JSON)


@get(
    "/v1/models",
    operation_id="listModels",
    exception_handlers={Exception: openai_error_response},
    opt=openapi_extras(error_body=_ERROR_BODY),
)
async def list_models(registry: Injected[ProviderRegistry], ledger: Injected[Ledger]) -> ModelList:
    """List the local models and those in the providers file. Other names may work too."""
    team = ledger.team(caller().team)
    listed = [
        ListedModel(id=f"{name}/{model}", object="model", created=0, owned_by=name)
        for name, provider in registry.providers.items()
        for model in provider.models
        if team.allows(f"{name}/{model}")
    ]
    return ModelList(object="list", data=listed)


def _to_request(fields: dict[str, Any]) -> tuple[ChatRequest, GenerationRequest]:
    chat = convert(fields, ChatRequest)
    others = {name: value for name, value in fields.items() if name not in _OWN_FIELDS and value is not None}
    for name, value in others.items():
        if name in _UNSUPPORTED and value not in _UNSUPPORTED[name]:
            raise _unsupported("this field", name)
    params = Params(
        temperature=chat.temperature,
        top_p=chat.top_p,
        max_tokens=chat.max_completion_tokens or chat.max_tokens,
        stop=[chat.stop] if isinstance(chat.stop, str) else chat.stop,
        extra={name: value for name, value in others.items() if name not in _UNSUPPORTED} or None,
    )
    if any(turn.get("tool_calls") for turn in fields["messages"]):
        raise _unsupported("tool calls", "messages")
    messages = [each for index, message in enumerate(chat.messages) for each in _messages(message, index)]
    return chat, GenerationRequest(model=chat.model, messages=messages, params=params, seed=chat.seed)


def _messages(message: ChatMessage, index: int) -> Iterator[Message]:
    """A message shows its images first, so an image after text starts another of the same role."""
    if (role := _ROLES.get(message.role)) is None:
        raise _unsupported(f"the role {message.role!r}", "messages", index, "role")
    if not isinstance(message.content, list):
        yield Message(role=role, content=message.content or "")
        return
    texts: list[str] = []
    images: list[Image] = []
    for position, part in enumerate(message.content):
        path = "messages", index, "content", position
        if part.type == "text":
            texts.append(part.text)
            continue
        if part.type != "image_url":
            raise _unsupported(f"parts of type {part.type!r}", *path)
        if role != "user":
            raise _unsupported(f"an image from the {message.role}", *path)
        if texts:
            yield Message(role=role, content="\n".join(texts), images=images)
            texts, images = [], []
        with errors_at(path=(*path, "image_url")):
            images.append(convert(msgspec.to_builtins(part.image_url), Image))
    yield Message(role=role, content="\n".join(texts), images=images)


def _unsupported(what: str, *path: str | int) -> ProblemError:
    remedy = "Ask for one text reply to text and a user's images."
    return invalid(f"The gateway does not support {what}.", remedy, code="unsupported", path=path)


def _to_completion(generation: Generation, chat: ChatRequest) -> ChatCompletion:
    usage = generation.usage
    cache = ChatCacheUsage(
        cached_tokens=usage.cached_input_tokens, cache_write_tokens=usage.cache_write_tokens
    )
    choice = ChatChoice(
        index=0,
        message=ChatReply(role="assistant", content=generation.text, reasoning_content=generation.reasoning),
        finish_reason="content_filter" if generation.finish == "refusal" else generation.finish,
    )
    return ChatCompletion(
        id=f"chatcmpl-{random.getrandbits(96):024x}",
        object="chat.completion",
        created=int(time.time()),
        model=generation.served_by.model or chat.model,
        choices=[choice],
        usage=ChatUsage(
            prompt_tokens=usage.input_tokens,
            completion_tokens=usage.output_tokens,
            total_tokens=usage.input_tokens + usage.output_tokens,
            prompt_tokens_details=cache if cache.cached_tokens or cache.cache_write_tokens else None,
        ),
        system_fingerprint=generation.served_by.fingerprint,
        cost_usd=generation.cost_usd,
        refused_params=generation.refused_params,
    )


def _to_events(completion: ChatCompletion, chat: ChatRequest) -> bytes:
    head = msgspec.to_builtins(completion) | {"object": "chat.completion.chunk", "usage": None}
    (choice,) = completion.choices
    chunks = [
        head | {"choices": [{"index": 0, "delta": choice.message, "finish_reason": None}]},
        head | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice.finish_reason}]},
    ]
    if chat.stream_options and chat.stream_options.include_usage:
        chunks.append(head | {"choices": [], "usage": completion.usage})
    return b"".join(b"data: %s\n\n" % data for data in (*map(msgspec.json.encode, chunks), b"[DONE]"))


ROUTES = [create_chat_completion, list_models]
