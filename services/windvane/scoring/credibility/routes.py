"""The route that scores a credibility study."""

from typing import Any

from litestar import Request, post

from windvane.chassis import ndjson
from windvane.chassis.openapi import openapi_extras
from windvane.scoring.credibility.collector import ResponseCollector
from windvane.scoring.credibility.result import credibility_result
from windvane.scoring.validation import check_analysis
from windvane.scoring.work_queue import compute
from windvane_api import limits
from windvane_api.credibility_scores import CredibilityResult, CredibilityScoreRequest
from windvane_api.responses import CredibilityResponse


@post(
    "/v1/scores/credibility",
    operation_id="scoreCredibility",
    status_code=200,
    request_max_body_size=limits.STREAMED_BODY_BYTES,
    opt=openapi_extras(
        request={"application/json": CredibilityScoreRequest, ndjson.MEDIA_TYPE: CredibilityResponse}
    ),
)
async def score_credibility(request: Request[Any, Any, Any]) -> CredibilityResult:
    """Score continuations of a track record: ANAD with its interval, verdicts, comparisons and a gate.

    For a large batch, send NDJSON: the request without its responses, then one response a line.
    """
    head, pages = await ndjson.read_batch(request, CredibilityScoreRequest, CredibilityResponse)
    check_analysis(head.analysis, "credibility")
    collector = await compute(ResponseCollector, head)
    async for page in pages:
        await compute(collector.add, page)
    return await compute(credibility_result, collector)


ROUTES = [score_credibility]
