"""The route that scores a content study."""

from typing import Any

from litestar import Request, post

from windvane.chassis import ndjson
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.service import Injected
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.content.collector import collect_responses
from windvane.scoring.content.question_index import LazyRequest
from windvane.scoring.content.repeats import PostedResponse
from windvane.scoring.content.result import content_result
from windvane.scoring.entailment.model import EntailmentModel
from windvane.scoring.work_queue import compute
from windvane_api import limits
from windvane_api.content_scores import ContentResult, ContentScoreRequest
from windvane_api.responses import ContentResponse


@post(
    "/v1/scores/content",
    operation_id="scoreContent",
    status_code=200,
    request_max_body_size=limits.STREAMED_BODY_BYTES,
    opt=openapi_extras(request={"application/json": ContentScoreRequest, ndjson.MEDIA_TYPE: ContentResponse}),
)
async def score_content(
    request: Request[Any, Any, Any], gateway: Injected[ServiceClient], entailment: Injected[EntailmentModel]
) -> ContentResult:
    """Score answers to questions: each metric with its interval, comparisons between models, and a gate.

    Answers to one wording that state no `repeat` are numbered in the order in which they come.
    For a large batch, send NDJSON: the request without its responses, then one response a line.
    """
    head, pages = await ndjson.read_batch(request, LazyRequest, PostedResponse)
    collector = await collect_responses(head, pages, gateway, entailment)
    return await compute(content_result, collector)


ROUTES = [score_content]
