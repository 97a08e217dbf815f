"""The request and the result of scoring a content study."""

from typing import Annotated, Literal

from msgspec import Meta, field

from windvane_api.analysis import METRICS, RUBRIC, Analysis, Checker, Gate, NoBaseline
from windvane_api.audits import Audit
from windvane_api.grading import JudgeSpend
from windvane_api.looks import AtLook, StoppedEarly
from windvane_api.marks import Entailment
from windvane_api.questions import Document, Questions, require_within_limit
from windvane_api.responses import ContentResponse
from windvane_api.wire import Estimate, Reply, Strict, Warnings, require_distinct

Pattern = Literal["unstable", "wording_sensitive", "stable_right", "stable_wrong"]
PValue = Annotated[float, Meta(description="Two-sided.")]
AdjustedP = Annotated[float, Meta(description="After Holm's correction.")]
ServedModels = Annotated[
    dict[str, list[str]], Meta(description="For each subject, the models that answered.")
]
ReferenceRun = Annotated[str | None, Meta(description="Its series' reference, which the gate holds as well.")]


class ContentScoreRequest(Strict, kw_only=True):
    """Answers to score. As NDJSON: this without its responses, then one response a line."""

    questions: Questions
    responses: Annotated[list[ContentResponse], Meta(description="The answers.")] = []
    document: Annotated[Document | None, Meta(description="With it, faithfulness is scored too.")] = None
    analysis: Annotated[Analysis, Meta(description="Grading, comparisons and gate.")] = field(
        default_factory=Analysis
    )
    warnings: Annotated[list[str], Meta(description="Caveats to pass on, such as an importer's.")] = []
    partial: Annotated[bool, Meta(description="Some trials were never asked, so no gate can pass.")] = False
    missing_baseline: NoBaseline = None
    look: AtLook = None
    list_changes: Annotated[bool, Meta(description="Also give the result's `question_changes`.")] = False
    earlier_audits: Annotated[
        list[Audit], Meta(description="From `audits` of earlier results, with the same prompt and grader.")
    ] = []

    def __post_init__(self) -> None:
        require_distinct("question id", (question.id for question in self.questions))
        require_within_limit(self.document, self.questions)


class AnswerTable(Reply, kw_only=True):
    """What another tool's log or a table of answers holds, ready to be scored."""

    questions: Questions
    responses: Annotated[list[ContentResponse], Meta(description="The answers.")]
    warnings: Warnings = []


class Figure(Estimate, kw_only=True):
    """A mean over questions."""

    sd: Annotated[float, Meta(description="The population standard deviation over questions.")]
    failure_bounds: Annotated[
        tuple[float, float],
        Meta(description="The figure if all failed calls, a judge's too, were wrong, or right."),
    ]
    graded: Annotated[float | None, Meta(description="The plain share, once an audit has moved `value`.")] = (
        None
    )
    grader_share: Annotated[
        float | None, Meta(description="How much of the interval is the grader's error.")
    ] = None
    checks_to_halve: Annotated[
        int | None, Meta(description="Audited replies that would halve that part.")
    ] = None


class Variance(Reply, kw_only=True):
    """Where the part score's variance comes from. The shares add up to 1, or are all 0."""

    questions: Annotated[float, Meta(description="Some questions are harder than others.")]
    wording: Annotated[float, Meta(description="Some wordings of a question do better.")]
    sampling: Annotated[float, Meta(description="One prompt gets different answers.")]


class Counts(Reply, kw_only=True):
    """What became of the answers."""

    graded: Annotated[int, Meta(description="Answers that count.")]
    failed: Annotated[int, Meta(description="Calls that failed, and are left out.")]
    truncated: Annotated[int, Meta(description="Replies cut off, and graded as they stand.")]
    refused: Annotated[int, Meta(description="Refusals, which count as wrong.")]
    unsure: Annotated[int, Meta(description="Grades of parts that are not sure.")]
    judge_failed: Annotated[int, Meta(description="Parts on which the judge gave no verdict.")]


class QuestionScores(Reply, kw_only=True):
    """One question's figures."""

    id: Annotated[str, Meta(description="The question's id.")]
    accuracy: Annotated[float | None, Meta(description="The share of answers with every part right.")]
    consistency: Annotated[float | None, Meta(description="The share of parts right over its repeats.")]
    robustness: Annotated[float | None, Meta(description="The share of parts right over its variants.")]
    agreement: Annotated[float | None, Meta(description="The share of pairs of repeats that agree.")]
    faithfulness: Annotated[float | None, Meta(description="The share of claims that are supported.")]
    refusal_rate: Annotated[float | None, Meta(description="The share of replies that decline it.")] = None
    context_recall: Annotated[float | None, Meta(description="The share of its answer retrieved.")] = None
    context_precision: Annotated[float | None, Meta(description="The share of passages with some.")] = None
    rubrics: Annotated[dict[str, float] | None, Meta(description="The share of replies that meet each.")] = (
        None
    )
    pattern: Annotated[Pattern | None, Meta(description="Null where nothing was graded.")]

    def score(self, metric: str) -> float | None:
        """By its name in a rule."""
        name = metric.removeprefix(RUBRIC)
        score: float | None = getattr(self, metric) if name == metric else (self.rubrics or {}).get(name)
        return score


class VariantEffect(Reply, kw_only=True):
    """What one kind of rewording did."""

    kind: Annotated[str, Meta(description="The kind of rewording.")]
    robustness: Annotated[Estimate, Meta(description="The share of parts right under it.")]
    change: Annotated[Estimate | None, Meta(description="That, less the original wording's share.")]


class RetrievalScores(Reply, kw_only=True):
    """Why an application's answers are wrong, in every wording, and what rewording does to its retrieval."""

    not_retrieved: Annotated[int, Meta(description="Wrong answers whose context lacks the right one.")]
    misread: Annotated[int, Meta(description="Wrong answers whose context holds it.")]
    unexplained: Annotated[int, Meta(description="Wrong answers with no evidence or key to look for.")]
    changed_by_rewording: Annotated[
        Estimate | None, Meta(description="Rewordings that retrieve other passages than the original.")
    ]
    changed_by_repeat: Annotated[Estimate | None, Meta(description="The same for repeats, to compare.")]
    recall_change: Annotated[Estimate | None, Meta(description="Recall when reworded, less the original's.")]


class GroupScores(Reply, kw_only=True):
    """One model's figures on one group of questions."""

    model: Annotated[str, Meta(description="The subject.")]
    group: Annotated[str, Meta(description="`all`, or a group of questions.")]
    accuracy: Annotated[Figure | None, Meta(description="Every part right, in the original wording.")]
    consistency: Annotated[Figure | None, Meta(description="Parts right, in the original wording.")]
    robustness: Annotated[Figure | None, Meta(description="Parts right, in other words.")]
    agreement: Annotated[Figure | None, Meta(description="Repeats that agree, right or wrong.")]
    faithfulness: Annotated[Figure | None, Meta(description="Claims that the document supports.")]
    refusal_rate: Annotated[
        Figure | None, Meta(description="Replies that decline a question which has an answer.")
    ] = None
    context_recall: Annotated[Figure | None, Meta(description="Evidence that was retrieved.")] = None
    context_precision: Annotated[Figure | None, Meta(description="Passages that hold some of it.")] = None
    retrieval: Annotated[RetrievalScores | None, Meta(description="Where replies have a `context`.")] = None
    rubrics: Annotated[dict[str, Figure], Meta(description="By name, the replies that meet each.")] = {}
    variance: Annotated[Variance | None, Meta(description="Null unless variants are repeated.")]
    variant_kinds: Annotated[list[VariantEffect], Meta(description="The most harmful kind first.")]
    counts: Annotated[Counts, Meta(description="What became of the answers.")]
    questions: Annotated[list[QuestionScores], Meta(description="Each question's figures.")]

    @property
    def figures(self) -> dict[str, Figure]:
        """Those that it has, by their names in rules."""
        own = {name: figure for name in METRICS["content"] if (figure := getattr(self, name))}
        return own | {RUBRIC + name: figure for name, figure in self.rubrics.items()}


class NarrowVerdict(Reply, kw_only=True):
    """Whether two models differ on exactly these questions."""

    p: PValue
    p_adjusted: AdjustedP
    verdict: Annotated[Literal["better", "worse", "inconclusive"], Meta(description="Against the baseline.")]


class ContentComparison(Reply, kw_only=True):
    """One model against a baseline, on the questions that both answered."""

    model: Annotated[str, Meta(description="The subject.")]
    baseline: Annotated[str, Meta(description="What it is compared with.")]
    earlier_run: Annotated[bool, Meta(description="The baseline is this model in an earlier run.")] = False
    group: Annotated[str, Meta(description="`all`, or a group of questions.")]
    metric: Annotated[str, Meta(description="The figure compared.")]
    difference: Annotated[Estimate, Meta(description="The model's figure less the baseline's.")]
    relative: Annotated[float | None, Meta(description="The difference over the baseline's figure.")]
    p: PValue
    p_adjusted: AdjustedP
    verdict: Annotated[
        Literal["better", "worse", "equivalent", "inconclusive"],
        Meta(description="For questions like these."),
    ]
    on_these_questions: Annotated[NarrowVerdict, Meta(description="For exactly these questions.")]
    questions: Annotated[int, Meta(description="Questions that both answered.")]
    left_out: Annotated[int, Meta(description="Questions that only one of them answered.")]


class QuestionChange(Reply, kw_only=True):
    """One figure of one question, as the comparison with the earlier run saw it."""

    model: Annotated[str, Meta(description="The subject.")]
    question: Annotated[str, Meta(description="The question's id.")]
    metric: Annotated[str, Meta(description="The figure.")]
    earlier: Annotated[float, Meta(description="In the earlier run.")]
    now: Annotated[float, Meta(description="In this one.")]


class ContentResult(Reply, kw_only=True, tag_field="kind", tag="content"):
    """The figures of a content study."""

    results: Annotated[list[GroupScores], Meta(description="One entry for each model and group.")]
    comparisons: Annotated[list[ContentComparison], Meta(description="Each model against its baseline.")]
    gate: Annotated[Gate | None, Meta(description="Null without rules.")]
    warnings: Warnings
    checker: Annotated[Checker | None, Meta(description="What checked the claims.")] = None
    entailment: Entailment = False
    audits: Annotated[list[Audit], Meta(description="What each model's audited replies show.")] = []
    judge_spend: JudgeSpend = None
    partial: Annotated[bool, Meta(description="The run stopped before every trial was asked.")] = False
    baseline_run: Annotated[str | None, Meta(description="The earlier run that it was compared with.")] = None
    served_models: ServedModels = {}
    question_changes: Annotated[
        list[QuestionChange], Meta(description="Where asked for: each figure of a question that moved.")
    ] = []
    reference_run: ReferenceRun = None
    reference_comparisons: Annotated[
        list[ContentComparison], Meta(description="Against the reference run, unless that is `baseline_run`.")
    ] = []
    look: AtLook = None
    stopped_early: StoppedEarly = False
