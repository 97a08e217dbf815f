"""The route that holds replies against a document."""

from litestar import post
from litestar.params import JSONBody

from windvane.chassis.service import Injected
from windvane.chassis.service_client import ServiceClient
from windvane.scoring.entailment.model import EntailmentModel
from windvane.scoring.faithfulness.corpus_files import name_files_of_evidence
from windvane.scoring.faithfulness.pipeline import ClaimCheck, check_replies, settle_claims
from windvane.scoring.faithfulness.replies import stated_replies
from windvane.scoring.statistics import mean_interval
from windvane.scoring.work_queue import compute
from windvane_api.generations import Spend
from windvane_api.grading import (
    CheckedClaim,
    CheckedResponse,
    Evidence,
    FaithfulnessRequest,
    FaithfulnessResult,
)


@post("/v1/scores/faithfulness", operation_id="scoreFaithfulness", status_code=200)
async def score_faithfulness(
    data: JSONBody[FaithfulnessRequest],
    gateway: Injected[ServiceClient],
    entailment: Injected[EntailmentModel],
) -> FaithfulnessResult:
    """Split replies into claims, and say of each whether the document supports it, with page and quote."""
    replies = await check_replies(await compute(list, stated_replies(data)), data)
    spend, warnings = await settle_claims(replies, data, gateway, entailment)
    return await compute(_result, data, replies, spend, warnings)


def _result(
    request: FaithfulnessRequest, replies: list[list[ClaimCheck]], spend: Spend | None, warnings: list[str]
) -> FaithfulnessResult:
    responses = [
        CheckedResponse(
            value=sum(claim.verdict.supported for claim in reply) / len(reply) if reply else None,
            claims=[_as_checked_claim(claim) for claim in reply],
        )
        for reply in replies
    ]
    name_files_of_evidence(request, responses)
    values = [response.value for response in responses if response.value is not None]
    return FaithfulnessResult(
        faithfulness=mean_interval(values, sum(map(len, replies))) if values else None,
        checker=request.checker or "lexical",
        entailment=any(claim.verdict.entailment for reply in replies for claim in reply),
        responses=responses,
        judge_spend=spend,
        warnings=[*(request.document.warnings if request.document else ()), *warnings],
    )


def _as_checked_claim(checked: ClaimCheck) -> CheckedClaim:
    return CheckedClaim(
        text=checked.claim.text,
        supported=checked.verdict.supported,
        sure=checked.verdict.sure,
        by=checked.verdict.by,
        entailment=checked.verdict.entailment,
        score=checked.verdict.score,
        evidence=[Evidence(page=passage.page, quote=passage.text) for passage in checked.evidence],
        note=checked.rules.note if checked.verdict.supported == checked.rules.supported else None,
    )


ROUTES = [score_faithfulness]
