"""An audit by the judge, which grades every part of a reply without seeing its first grade."""

import math
from collections import defaultdict
from collections.abc import Iterable

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.model_calls import ask_model
from windvane.chassis.seeds import derive_seed
from windvane.chassis.service import Injected
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.grading.judge import judge_call, read_verdict
from windvane.scoring.llm_judge import JUDGE_PARAMS
from windvane.scoring.validation import check_response
from windvane_api.audits import JudgeAudits
from windvane_api.grading import GradeRequest
from windvane_api.marks import Marks
from windvane_api.problems import invalid
from windvane_api.responses import ContentResponse

Marked = tuple[ContentResponse, Marks]


@post("/v1/grades/audit", operation_id="auditByJudge", status_code=200)
async def audit_by_judge(data: JSONBody[GradeRequest], gateway: Injected[ServiceClient]) -> JudgeAudits:
    """Have the judge grade every part of these replies, for their `audit`. Draw them at random."""
    return await judge_audits(data, gateway)


ROUTES = [audit_by_judge]


async def judge_audits(request: GradeRequest, gateway: ServiceClient) -> JudgeAudits:
    if request.judge is None:
        raise invalid("An audit needs a judge.", "Name one as `provider/model`.", path=("judge",))
    questions = {question.id: question for question in request.questions}
    calls = []
    for position, response in enumerate(request.responses):
        question = questions.get(response.question)
        check_response(position, response, len(question.parts) if question else None)
        if question is None or response.text is None:
            raise invalid("it has no `text`.", "Send the reply.", path=("responses", position))
        calls.append(
            [
                judge_call(question, part, response.text, response.context)
                for part in range(len(question.parts))
            ]
        )
    flat, scope = [call for own in calls for call in own], request.idempotency_scope
    asked = await ask_model(gateway, request.judge, flat, read_verdict, params=JUDGE_PARAMS, scope=scope)
    verdicts = iter(asked.answers)
    audits = [[next(verdicts) for _ in own] for own in calls]
    whole = [None if None in each else each for each in audits]
    warning = f"The judge gave no verdict on some replies of its audit. {asked.first_failure or ''}".rstrip()
    return JudgeAudits(audits=whole, judge_spend=asked.spend, warnings=[warning] if None in whole else [])


class AuditSampler:
    """Holds back the answers of each model that come first in a seeded, weighted draw."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._drawn: defaultdict[str, list[Marked]] = defaultdict(list)

    def offer(self, answers: Iterable[Marked]) -> list[Marked]:
        """Returns those that are out of the sample for good."""
        rejected: list[Marked] = []
        for response, marks in answers:
            is_open = response.text is not None and response.origin == "now" and response.audit is None
            (
                self._drawn[response.model] if is_open and marks.parts and marks.audit_weight else rejected
            ).append((response, marks))
        for drawn in self._drawn.values():
            drawn.sort(key=_place)
            rejected += drawn[self._size :]
            del drawn[self._size :]
        return rejected

    def finish(self) -> list[Marked]:
        return [answer for drawn in self._drawn.values() for answer in drawn]


def _place(answer: Marked) -> float:
    """An exponential waiting time, which draws without replacement in proportion to the weights."""
    response, marks = answer
    uniform = (derive_seed("audit", response.question, response.variant, response.repeat) % 2**31 + 1) / 2**31
    return -math.log(uniform) / marks.audit_weight
