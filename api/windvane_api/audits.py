"""Audits: replies that were drawn at random and graded again, which measure the grader's error."""

from typing import Annotated

from msgspec import Meta

from windvane_api.grading import JudgeSpend
from windvane_api.problems import invalid_value
from windvane_api.wire import Count, Estimate, Name, Reply, Warnings


class StratumAudit(Reply, kw_only=True):
    """The audit of grades that were decided alike."""

    audited: Annotated[Count, Meta(description="Grades that were checked.")]
    mistaken: Annotated[Count, Meta(description="Those that the audit overturned.")]
    share: Annotated[float, Meta(ge=0, description="The stratum's grades for each answer, checked or not.")]

    def __post_init__(self) -> None:
        if self.mistaken > self.audited:
            raise invalid_value(
                "More grades are `mistaken` than were `audited`.", "Send an audit as it was given."
            )


class Audit(Reply, kw_only=True):
    """What one model's audited replies show of the grader."""

    model: Annotated[Name, Meta(description="The subject.")]
    replies: Annotated[Count, Meta(description="Replies that were audited.")]
    by_judge: Annotated[bool, Meta(description="The judge audited some of them, and not a person.")] = False
    agreement: Annotated[
        Estimate | None, Meta(description="The share of grades upheld. The draw favours the doubtful ones.")
    ] = None
    strata: Annotated[dict[str, StratumAudit], Meta(description="By who decided, how surely and which way.")]
    served_models: Annotated[list[str], Meta(description="What answered. It counts only for the same.")] = []
    earlier_run: Annotated[bool, Meta(description="It was carried over from earlier runs.")] = False


class JudgeAudits(Reply, kw_only=True):
    """The judge's own grades."""

    audits: Annotated[
        list[list[bool | None] | None],
        Meta(description="For each response, its `audit`. Null where the judge failed."),
    ]
    judge_spend: JudgeSpend = None
    warnings: Warnings = []
