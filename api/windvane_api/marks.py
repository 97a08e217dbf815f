"""Marks: everything that scoring needs to know of a reply, without its text."""

from typing import Annotated, Literal

from msgspec import Meta

from windvane_api.analysis import Checker, ChosenChecker
from windvane_api.wire import Count, Share, Span, Strict

# Raise it with every change that can give a reply other marks.
GRADER_VERSION = "2"

Entailment = Annotated[bool, Meta(description="The built-in entailment model took part.")]
Cause = Literal["not_retrieved", "misread"]
DecidedBy = Literal["rule", "judge", "person", "caller"]


def grader_version(checker: ChosenChecker) -> str:
    """What fresh marks hold as `grader`. The rules alone are another grader than the rules and the model."""
    return f"{GRADER_VERSION}-lexical" if checker == "lexical" else GRADER_VERSION


class PartGrade(Strict, kw_only=True):
    """The grade of one part of one reply."""

    label: Annotated[str, Meta(description="The part's label.")]
    correct: Annotated[bool, Meta(description="Whether the reply gets it right.")]
    sure: Annotated[bool, Meta(description="False where a judge or a person should have a look.")]
    by: Annotated[DecidedBy, Meta(description="Who decided.")]
    span: Annotated[
        Span | None, Meta(description="Start and end, in code points, of the words that decided.")
    ]
    value_hash: Annotated[
        str | None, Meta(description="For a wrong answer: equal in replies that give the same value.")
    ] = None
    verdict_key: Annotated[
        str | None, Meta(description="What the judge was asked. Its verdict is reused while that holds.")
    ] = None
    judge_failed: Annotated[bool, Meta(description="The judge was asked and gave no verdict.")] = False
    entailment: Entailment = False
    verbatim: Annotated[bool, Meta(description="The reply is the key's own words, or is empty.")] = False
    rubric: Annotated[str | None, Meta(description="Set for a rubric: equal for one criterion.")] = None
    reason: Annotated[str | None, Meta(description="The judge's, for its verdict on a rubric.")] = None


class ClaimMark(Strict, kw_only=True):
    """One claim of a reply, held against the document."""

    span: Annotated[Span, Meta(description="Where the claim stands in the reply, in code points.")]
    supported: Annotated[bool, Meta(description="Whether the document bears it out.")]
    sure: Annotated[bool | None, Meta(description="As for a grade. Old marks lack it.")] = None
    by: Annotated[DecidedBy | None, Meta(description="Who decided. Old marks lack it.")] = None
    entailment: Entailment = False
    verbatim: Annotated[bool, Meta(description="The source holds the claim word for word.")] = False
    page: Annotated[Count | None, Meta(description="The page that comes nearest, from 1.")] = None
    file: Annotated[str | None, Meta(description="In a corpus, the file that `page` counts in.")] = None
    verdict_key: Annotated[
        str | None, Meta(description="What the judge was asked. Its verdict is reused while that holds.")
    ] = None
    judge_failed: Annotated[
        bool, Meta(description="The judge gave no verdict, so the checker's own stands.")
    ] = False


class Retrieval(Strict, kw_only=True):
    """What an application retrieved for one reply, held against the question's evidence or else its key."""

    recall: Annotated[Share | None, Meta(description="The share of that which was retrieved.")] = None
    precision: Annotated[Share | None, Meta(description="The share of passages that hold some.")] = None
    found: Annotated[
        list[bool | None], Meta(description="For each part but rubrics, whether its answer was retrieved.")
    ] = []
    passages_hash: Annotated[str, Meta(description="Equal for the same passages, in any order.")]


class Marks(Strict, kw_only=True):
    """The grades of one reply. Sent in place of its text, they give the same result."""

    parts: Annotated[list[PartGrade], Meta(description="One grade for each part of the question.")]
    failed: Annotated[bool, Meta(description="The call failed, so there was nothing to grade.")] = False
    refused: Annotated[bool, Meta(description="The model declined to answer.")] = False
    truncated: Annotated[bool, Meta(description="The reply was cut off at the token limit.")] = False
    long: Annotated[bool, Meta(description="It has over 30 words, and is misgraded more often.")] = False
    exact_keys: Annotated[
        list[bool], Meta(description="For each key, whether it is a number, an option, a date, or yes or no.")
    ] = []
    text_hash: Annotated[str | None, Meta(description="Equal for identical replies.")] = None
    claims: Annotated[list[ClaimMark] | None, Meta(description="Left out where claims were not checked.")] = (
        None
    )
    checker: Annotated[Checker | None, Meta(description="What checked the claims.")] = None
    source_hash: Annotated[str | None, Meta(description="Equal for one source of its claims.")] = None
    grader: Annotated[str | None, Meta(description="The version of the grader. Old marks lack it.")] = None

    retrieval: Annotated[Retrieval | None, Meta(description="Set where the reply has a `context`.")] = None

    @property
    def keyed(self) -> list[PartGrade]:
        """The grades that make up accuracy: all but the rubrics'."""
        return [part for part in self.parts if not part.rubric]

    @property
    def wrong_because(self) -> Cause | None:
        """None for a right reply, and where no passage could hold the answer."""
        found = self.retrieval.found if self.retrieval else []
        of_wrong = [each for part, each in zip(self.keyed, found, strict=False) if not part.correct]
        return "not_retrieved" if False in of_wrong else "misread" if True in of_wrong else None

    @property
    def audit_weight(self) -> int:
        """How strongly an audit draws the reply: about as its stratum's errors spread."""
        weight = 0
        for verdict in self.keyed or self.claims or ():
            if verdict.by in ("person", "caller"):
                return 0
            is_right = verdict.correct if isinstance(verdict, PartGrade) else verdict.supported
            weight = max(weight, 1 if verdict.sure and is_right and verdict.by != "judge" else 3)
        return weight
