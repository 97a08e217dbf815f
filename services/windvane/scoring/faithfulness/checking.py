"""The claims of many replies, checked by word or by a judge."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from windvane.chassis.model_calls import ask_model
from windvane.chassis.service_client import ServiceClient
from windvane.language.passages import Passage
from windvane.scoring.faithfulness.claims import Claim, question_for_part
from windvane.scoring.faithfulness.judging import case_key, claim_call, read_support
from windvane.scoring.faithfulness.lexical import Support, check_reply
from windvane.scoring.faithfulness.source import Source
from windvane.scoring.judges import JUDGE_PARAMS
from windvane_api.analysis import Checker
from windvane_api.generations import Call, Spend
from windvane_api.problems import invalid

_JUDGED_CLAIMS = 100  # Of one reply. A model that runs on must not run up the judge's bill.


@dataclass
class Checked:
    """A claim with what the lexical checker found, and the judge's verdict once it is in."""

    claim: Claim
    finding: Support
    evidence: list[Passage]
    call: Call | None = None
    verdict: bool | None = None
    verdict_key: str | None = None

    @property
    def supported(self) -> bool:
        return self.finding.supported if self.verdict is None else self.verdict


class Judged(NamedTuple):
    spend: Spend | None = None
    warning: str | None = None


def chosen_judge(checker: Checker, judge: str | None) -> str | None:
    if checker == "judge" and judge is None:
        raise invalid("judge: `checker: judge` needs a model. Name one as `provider/model`.")
    return judge if checker == "judge" else None


def check_claims(
    claims: Sequence[Claim], question: str, source: Source, *, for_judge: bool, key: str = ""
) -> list[Checked]:
    asked = {part: question_for_part(question, part) for part in {claim.part for claim in claims}}
    findings = check_reply(((claim.text, asked[claim.part]) for claim in claims), source, key)
    checked = [
        Checked(claim, finding, [source.index.passages[at] for at in finding.evidence])
        for claim, finding in zip(claims, findings, strict=True)
    ]
    for each in checked[: _JUDGED_CLAIMS if for_judge else 0]:
        each.call = claim_call(each.claim.text, asked[each.claim.part], source, each.finding.evidence)
    return checked


async def judge_claims(
    claims: Sequence[Checked],
    judge: str,
    gateway: ServiceClient,
    *,
    known: Mapping[str, bool],
    scope: str | None,
) -> Judged:
    """Fill in the verdicts. Those `known` by their keys are not asked for again."""
    cases = [(each, each.call, case_key(each.call, judge)) for each in claims if each.call]
    calls = {key: call for _, call, key in cases if key not in known}
    asked = await ask_model(
        gateway, judge, list(calls.values()), read_support, params=JUDGE_PARAMS, scope=scope
    )
    verdicts = dict(zip(calls, asked.answers, strict=True)) | dict(known)
    for each, _, key in cases:
        each.verdict = verdicts[key]
        each.verdict_key = None if each.verdict is None else key
    spend = asked.spend if calls else None
    if all(each.verdict is not None for each in claims):
        return Judged(spend)
    cause = asked.first_failure or f"It sees only the first {_JUDGED_CLAIMS} claims of a reply."
    return Judged(
        spend, f"The judge gave no verdict on some claims, so the lexical checker's stands. {cause}"
    )
