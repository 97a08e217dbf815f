"""OpenAI's routes, so that a tool can use the gateway by changing its base URL."""

from typing import Any

import msgspec
from litestar import MediaType, Request, Response, get, post

from windvane.chassis.decoding import decode
from windvane.chassis.error_handler import as_problem, problem_headers
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.gateway.callers import generate_for
from windvane.gateway.catalogue import Catalogue
from windvane.gateway.jobs import Jobs
from windvane.gateway.openai_format import as_completion, as_events, as_request
from windvane.gateway.routes import CALL_ERRORS, IdempotencyKey
from windvane_api.openai_format import (
    ChatCompletion,
    ChatRequest,
    ListedModel,
    ModelList,
    OpenAiError,
    OpenAiFailure,
)

_EVENT_STREAM = "text/event-stream"
_ERROR_BODY = {"application/json": OpenAiFailure}
_ERROR_TYPES = {401: "authentication_error", 403: "permission_error", 429: "rate_limit_error"}


def answer_as_openai(request: Request[Any, Any, Any], error: Exception) -> Response[OpenAiFailure]:
    problem = as_problem(request, error)
    kind = _ERROR_TYPES.get(
        problem.status, "server_error" if problem.status >= 500 else "invalid_request_error"
    )
    headers = problem_headers(problem)
    if problem.status in (502, 504):
        headers["x-should-retry"] = (
            "false"  # The gateway has retried, and an SDK's retries would multiply that.
        )
    body = OpenAiFailure(error=OpenAiError(message=problem.detail, type=kind, param=None, code=problem.code))
    return Response(body, status_code=problem.status, media_type=MediaType.JSON, headers=headers)


@post(
    "/v1/chat/completions",
    operation_id="createChatCompletion",
    status_code=200,
    exception_handlers={Exception: answer_as_openai},
    opt=openapi_extras(
        request={"application/json": ChatRequest},
        reply={"application/json": ChatCompletion, _EVENT_STREAM: str},
        errors=CALL_ERRORS,
        error_body=_ERROR_BODY,
    ),
)
async def create_chat_completion(
    request: Request[Any, Any, Any], jobs: Injected[Jobs], idempotency_key: IdempotencyKey = None
) -> Response[bytes]:
    """Call a model in OpenAI's format.

    With `stream`, the reply comes as events once it is whole. Tools, images and several choices are refused.
    Fields that are not listed here go to the provider as they are.
    """
    fields = decode(await request.body(), dict[str, Any])
    chat, asked = as_request(fields)
    generation = await generate_for(request, jobs, asked, idempotency_key)
    completion = as_completion(generation, chat)
    if chat.stream:
        return Response(as_events(completion, chat), media_type=_EVENT_STREAM)
    return Response(msgspec.json.encode(completion), media_type=MediaType.JSON)


@get(
    "/v1/models",
    operation_id="listModels",
    exception_handlers={Exception: answer_as_openai},
    opt=openapi_extras(error_body=_ERROR_BODY),
)
async def list_models(catalogue: Injected[Catalogue]) -> ModelList:
    """List the local models and those in the providers file. Other names may work too."""
    listed = [
        ListedModel(id=f"{name}/{model}", object="model", created=0, owned_by=name)
        for name, provider in catalogue.providers.items()
        for model in provider.models
    ]
    return ModelList(object="list", data=listed)


ROUTES = [create_chat_completion, list_models]
