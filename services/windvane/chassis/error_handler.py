"""The one mapping from exceptions to problem details."""

import logging
from http import HTTPStatus
from math import ceil
from typing import Any

import asyncpg
from litestar import Request, Response
from litestar.exceptions import HTTPException, ValidationException

from windvane.chassis import database
from windvane.chassis.decoding import no_body
from windvane.chassis.validation import validation_problem
from windvane_api import limits
from windvane_api.problems import Problem, ProblemError, invalid, not_found, too_large

MEDIA_TYPE = "application/problem+json"

log = logging.getLogger(__name__)


def problem_response(request: Request[Any, Any, Any], error: Exception) -> Response[Problem]:
    problem = as_problem(request, error)
    headers = problem_headers(problem) | dict(getattr(error, "headers", None) or {})
    return Response(problem, status_code=problem.status, media_type=MEDIA_TYPE, headers=headers)


def problem_headers(problem: Problem) -> dict[str, str]:
    if problem.status == HTTPStatus.UNAUTHORIZED:
        return {"WWW-Authenticate": "Bearer"}
    if problem.retry_after_s is not None:
        return {"Retry-After": str(max(1, ceil(problem.retry_after_s)))}
    return {}


def as_problem(request: Request[Any, Any, Any], error: BaseException) -> Problem:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return _translate(request, error).problem


def _translate(request: Request[Any, Any, Any], error: BaseException) -> ProblemError:
    match error:
        case ProblemError():
            return error
        case ValidationException(extra=[{"key": "data"}, *_]):  # Any other body reaches our own decoder.
            return no_body()
        case ValidationException(extra=[{"key": key, "message": message}, *_]):
            parameter = request.route_handler.parsed_fn_signature.parameters.get(key)
            return validation_problem(message, parameter.annotation if parameter else Any).at(path=(key,))
        case HTTPException(status_code=404):
            return not_found("There is no such route here.", "/docs lists this service's routes.")
        case HTTPException(status_code=413):
            limit = request.route_handler.resolve_request_max_body_size() or limits.BODY_BYTES
            return too_large("The request body", limit, "Send it in several parts.")
        case HTTPException(status_code=400, detail=detail):
            return invalid(f"{detail.rstrip('.')}.", "/docs says what this route takes.")
        case HTTPException(status_code=status, detail=detail) if status < 500:
            return ProblemError.of(
                status, HTTPStatus(status).name.lower(), f"{detail.rstrip('.')}.", "See /docs."
            )
        case HTTPException(detail="client disconnected prematurely"):
            return invalid("The request ended before its body did.", "Send it again.")
        case _ if isinstance(error, database.CONNECTION_ERRORS) and not isinstance(error, asyncpg.DataError):
            log.warning("The database is down: %r", error)
            return database.outage_problem(error)
    log.error("A request failed", exc_info=error)
    return ProblemError.of(
        500, "internal_error", "Windvane failed.", "Its log has the cause: please report it."
    )
