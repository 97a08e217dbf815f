"""Marks: everything that scoring needs to know of a reply, without its text."""

from typing import Annotated, Literal

from msgspec import Meta

from windvane_api.analysis import Checker
from windvane_api.wire import Count, Span, Strict


class PartGrade(Strict, kw_only=True):
    """The grade of one part of one reply."""

    label: Annotated[str, Meta(description="The part's label.")]
    correct: Annotated[bool, Meta(description="Whether the reply gets it right.")]
    sure: Annotated[bool, Meta(description="False where a judge or a person should have a look.")]
    by: Annotated[Literal["rule", "judge", "person", "caller"], Meta(description="Who decided.")]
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


class ClaimMark(Strict, kw_only=True):
    """One claim of a reply, held against the document."""

    span: Annotated[Span, Meta(description="Where the claim stands in the reply, in code points.")]
    supported: Annotated[bool, Meta(description="Whether the document bears it out.")]
    page: Annotated[Count | None, Meta(description="The page that comes nearest, from 1.")] = None
    verdict_key: Annotated[
        str | None, Meta(description="What the judge was asked. Its verdict is reused while that holds.")
    ] = None
    judge_failed: Annotated[
        bool, Meta(description="The judge gave no verdict, so the lexical one stands.")
    ] = False


class Marks(Strict, kw_only=True):
    """The grades of one reply. Sent in place of its text, they give the same result."""

    parts: Annotated[list[PartGrade], Meta(description="One grade for each part of the question.")]
    failed: Annotated[bool, Meta(description="The call failed, so there was nothing to grade.")] = False
    refused: Annotated[bool, Meta(description="The model declined to answer.")] = False
    truncated: Annotated[bool, Meta(description="The reply was cut off at the token limit.")] = False
    text_hash: Annotated[str | None, Meta(description="Equal for identical replies.")] = None
    claims: Annotated[list[ClaimMark] | None, Meta(description="Left out where claims were not checked.")] = (
        None
    )
    checker: Annotated[Checker | None, Meta(description="What checked the claims.")] = None
