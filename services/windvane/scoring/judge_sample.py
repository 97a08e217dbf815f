"""Which answers have their claims checked by a judge, where `judge_sample` limits how many."""

from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter
from typing import Any, Generic, TypeVar

from litestar import Request, post

from windvane.chassis import ndjson
from windvane.chassis.openapi import openapi_extras
from windvane.chassis.seeds import derive_seed
from windvane.scoring.work_queue import compute
from windvane_api import limits
from windvane_api.grading import AnswerLabel, JudgeSample, JudgeSampleRequest
from windvane_api.responses import ContentResponse

Item = TypeVar("Item")
_Rank = tuple[int, str, int, int]


class JudgeSampler(Generic[Item]):
    """Keeps each model's answers whose labels hash lowest: the same in any order, and for any model.

    A paused run draws its sample again when it resumes, so the hash must never change.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._candidates: defaultdict[tuple[str, bool], list[tuple[_Rank, Item]]] = defaultdict(list)

    def offer(self, answers: Iterable[tuple[Item, AnswerLabel | ContentResponse]]) -> list[Item]:
        """Returns the items that are now out of the sample for good."""
        rejected = []
        for item, answer in answers:
            labels = (answer.question, answer.variant, answer.repeat)
            candidates = self._candidates[answer.model, answer.earlier_run]
            candidates.append(((derive_seed("judge_sample", *labels), *labels), item))
            if len(candidates) >= 2 * self._size:
                rejected += self._trim(candidates)
        return rejected

    def finish(self) -> tuple[list[Item], list[Item]]:
        """The sample, and the last of the rejected items."""
        rejected = [item for candidates in self._candidates.values() for item in self._trim(candidates)]
        return [item for candidates in self._candidates.values() for _, item in candidates], rejected

    def _trim(self, candidates: list[tuple[_Rank, Item]]) -> list[Item]:
        candidates.sort(key=itemgetter(0))
        rejected = [item for _, item in candidates[self._size :]]
        del candidates[self._size :]
        return rejected


@post(
    "/v1/judge-samples",
    operation_id="drawJudgeSample",
    status_code=200,
    request_max_body_size=limits.STREAMED_BODY_BYTES,
    opt=openapi_extras(request={"application/json": JudgeSampleRequest, ndjson.MEDIA_TYPE: AnswerLabel}),
)
async def draw_judge_sample(request: Request[Any, Any, Any]) -> JudgeSample:
    """Draw the sample that `/v1/scores/content` would, for a caller that grades page by page."""
    head, pages = await ndjson.read_batch(request, JudgeSampleRequest, AnswerLabel)
    sampler, offered = JudgeSampler[int](head.size), 0
    async for page in pages:
        await compute(sampler.offer, enumerate(page, offered))
        offered += len(page)
    chosen, _ = await compute(sampler.finish)
    return JudgeSample(positions=sorted(chosen))


ROUTES = [draw_judge_sample]
