"""Requests to grade replies and to check their claims."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Self

from msgspec import UNSET, Meta
from msgspec.structs import replace

from windvane_api.analysis import Analysis, Checker, ChosenChecker, Judge
from windvane_api.generations import Spend
from windvane_api.marks import DecidedBy, Entailment, Marks
from windvane_api.problems import invalid_value
from windvane_api.questions import Document, Question, Questions, require_within_limit
from windvane_api.responses import ContentResponse, QuestionId, Repeat, Variant
from windvane_api.wire import Count, Estimate, Name, Reply, Strict, Warnings, require_distinct

_TEXTS = ("text", "statement")

JudgeSpend = Annotated[Spend | None, Meta(description="What the judge cost, where one was called.")]


class GradeRequest(Strict, kw_only=True):
    """Replies to grade. One with both `text` and `marks` is graded afresh, but keeps people's
    grades and every judge's verdict that still applies."""

    questions: Questions
    responses: Annotated[list[ContentResponse], Meta(description="The replies.")]
    judge: Judge = None
    document: Annotated[Document | None, Meta(description="With it, claims are checked too.")] = None
    checker: ChosenChecker = UNSET
    check_claims_of: Annotated[
        list[Count] | None, Meta(description="Positions of the responses to check. Default: all.")
    ] = None
    judge_later: Annotated[
        bool, Meta(description="Without a `judge`, leave rubrics unsure. Otherwise they are refused.")
    ] = False
    idempotency_scope: Annotated[
        Name | None, Meta(description="Within one scope, a repeated request pays for no verdict twice.")
    ] = None

    def __post_init__(self) -> None:
        require_distinct("question id", (question.id for question in self.questions))
        _require_judge(self.checker, self.judge)
        require_within_limit(self.document, self.questions)

    @classmethod
    def for_page(
        cls,
        responses: Sequence[ContentResponse],
        find_question: Callable[[str], Question],
        document: Document | None,
        analysis: Analysis,
        check_claims_of: list[int] | None = None,
    ) -> Self:
        """Some of a study's answers, with only the questions and the fields that grading them takes."""
        return cls(
            questions=[find_question(id) for id in dict.fromkeys(each.question for each in responses)],
            responses=[each.for_grading() for each in responses],
            judge=analysis.judge,
            document=document,
            checker=analysis.checker,
            check_claims_of=check_claims_of,
        )


class Grades(Reply, kw_only=True):
    """The marks of each reply."""

    grades: Annotated[list[Marks], Meta(description="One entry for each response, in order.")]
    judge_spend: JudgeSpend = None
    warnings: Warnings = []


class ModelNeedRequest(Strict, kw_only=True):
    """What is about to be graded."""

    questions: Annotated[list[Question], Meta(description="Those whose keys may be text.")] = []
    checks_claims: Annotated[bool, Meta(description="Claims are checked, with `checker` left out.")] = False
    load: Annotated[bool, Meta(description="False only asks whether the model is needed.")] = True

    @classmethod
    def of(cls, questions: Iterable[Question], checker: ChosenChecker, *, has_source: bool) -> Self | None:
        """None where it plainly is not needed. `has_source` is for a document or retrieved contexts."""
        if checker == "lexical":
            return None
        worded = []
        for question in questions:
            if not checker and (has_source or question.context):
                return cls(checks_claims=True)
            keyed = (part for part in question.parts if not part.options and part.kind != "rubric")
            answers = (answer for part in keyed for answer in part.expected)
            if any(map(str.isalpha, "".join(answers))) or any(part.kind in _TEXTS for part in question.parts):
                worded.append(replace(question, context=None, rewordings=[], paraphrases=[]))
        return cls(questions=worded) if worded else None


class ModelNeed(Reply, kw_only=True):
    """Whether the built-in entailment model is needed."""

    needed: Annotated[bool, Meta(description="False for numbers and options without a source.")]


class AnswerLabel(Strict, kw_only=True):
    """Which answer is meant, in the fields of a response."""

    model: Annotated[Name, Meta(description="The subject that answered.")] = "model"
    earlier_run: Annotated[bool, Meta(description="From an earlier run, with a sample of its own.")] = False
    question: QuestionId
    variant: Variant = 0
    repeat: Repeat = 0


class JudgeSampleRequest(Strict, kw_only=True):
    """Answers to draw from. As NDJSON: this without its responses, then one label a line."""

    size: Annotated[int, Meta(ge=1, le=2**31 - 1, description="An analysis's `judge_sample`.")]
    responses: Annotated[list[AnswerLabel], Meta(description="All answers, asked yet or not.")] = []


class JudgeSample(Reply, kw_only=True):
    """The answers whose claims a judge is to check."""

    positions: Annotated[list[int], Meta(description="Among the request's responses, from 0, ascending.")]


class Statement(Strict, kw_only=True):
    """A reply to split into claims, or claims to check as they are."""

    text: Annotated[str | None, Meta(description="A reply.")] = None
    claims: Annotated[list[str] | None, Meta(description="Its claims, in place of `text`.")] = None
    question: Annotated[str, Meta(description="What was asked. It helps to place a short answer.")] = ""
    context: Annotated[
        str | list[str] | None, Meta(description="What was retrieved for it. It takes the document's place.")
    ] = None

    def __post_init__(self) -> None:
        if (self.text is None) == (self.claims is None):
            raise invalid_value("A response needs either `text` or `claims`.", "Give exactly one of them.")


class FaithfulnessRequest(Strict, kw_only=True):
    """Replies to hold against a document."""

    document: Annotated[
        Document | None, Meta(description="The truth, for responses without a `context`.")
    ] = None
    responses: Annotated[list[Statement], Meta(description="The replies.")]
    checker: ChosenChecker = UNSET
    judge: Judge = None

    def __post_init__(self) -> None:
        _require_judge(self.checker, self.judge)
        require_within_limit(self.document)
        for position, response in enumerate(self.responses):
            if response.context is None and self.document is None:
                cause, remedy = (
                    "there is nothing to hold it against.",
                    "Give it a `context`, or send a `document`.",
                )
                raise invalid_value(cause, remedy, path=("responses", position))


class Evidence(Reply, kw_only=True):
    """A passage that bears on a claim."""

    file: Annotated[str | None, Meta(description="In a corpus, the file that `page` counts in.")] = None
    page: Annotated[int, Meta(description="Its page, from 1.")]
    quote: Annotated[str, Meta(description="Its words, as they stand on that page.")]


class CheckedClaim(Reply, kw_only=True):
    """A claim and what the document says to it."""

    text: Annotated[str, Meta(description="The claim.")]
    supported: Annotated[bool, Meta(description="Whether the document bears it out.")]
    sure: Annotated[bool, Meta(description="False where a judge or a person should have a look.")]
    by: Annotated[DecidedBy, Meta(description="Who decided.")]
    entailment: Entailment = False
    score: Annotated[float, Meta(description="The strength of the support, from 0 to 1.")]
    evidence: Annotated[list[Evidence], Meta(description="The nearest passages, best first.")]
    note: Annotated[
        str | None, Meta(description="What disagrees with the document, or how a figure follows from it.")
    ] = None


class CheckedResponse(Reply, kw_only=True):
    """One reply's claims."""

    value: Annotated[float | None, Meta(description="The share that is supported. Null with no claims.")]
    claims: Annotated[list[CheckedClaim], Meta(description="In the order of the reply.")]


class FaithfulnessResult(Reply, kw_only=True):
    """How much of what was said the document supports."""

    faithfulness: Annotated[Estimate | None, Meta(description="The mean over replies that hold claims.")]
    checker: Annotated[Checker, Meta(description="`judge` if that was asked for, else `lexical`.")]
    entailment: Entailment = False
    responses: Annotated[list[CheckedResponse], Meta(description="One entry for each response, in order.")]
    judge_spend: JudgeSpend = None
    warnings: Warnings = []


def _require_judge(checker: ChosenChecker, judge: str | None) -> None:
    if checker == "judge" and judge is None:
        raise invalid_value(
            "`checker: judge` needs a model.", "Name one as `provider/model`.", path=("judge",)
        )
