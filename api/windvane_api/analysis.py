"""What to compare, and what a gate requires."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from windvane_api.generations import ModelName
from windvane_api.problems import FieldPath, invalid_value
from windvane_api.wire import Count, Estimate, Name, Reply, Share, Strict

GateVerdict = Literal["pass", "fail", "inconclusive"]
Checker = Literal["lexical", "judge"]
ChosenChecker = Annotated[
    Checker | UnsetType,
    Meta(
        description="Left out, the rules and the built-in model check claims, and a judge the unsure ones. "
        "`lexical` asks for the rules alone, for grades too. `judge` sends every claim to the judge."
    ),
]
Judge = Annotated[ModelName | None, Meta(description="The model that decides where the rules are unsure.")]

StudyKind = Literal["content", "credibility"]
METRICS: dict[StudyKind, tuple[str, ...]] = {
    "content": (
        "accuracy",
        "consistency",
        "robustness",
        "agreement",
        "faithfulness",
        "refusal_rate",
        "context_recall",
        "context_precision",
    ),
    "credibility": ("anad", "change_sensitivity"),
}
RUBRIC = "rubric:"  # Before a rubric's name, it is a metric.
LOWER_IS_BETTER = frozenset({"anad", "refusal_rate"})

LAST_PASSED = "last_passed"


class Rule(Strict, kw_only=True):
    """One requirement of a gate."""

    metric: Annotated[Name, Meta(description="The figure to look at.", examples=["accuracy", "anad"])]
    model: Annotated[Name | None, Meta(description="Default: every model.")] = None
    group: Annotated[Name | None, Meta(description="For content. Default: `all`.")] = None
    manipulation: Annotated[Name | None, Meta(description="For credibility. Default: every one.")] = None
    at_least: Annotated[float | None, Meta(description="The lowest figure that passes.")] = None
    at_most: Annotated[float | None, Meta(description="The highest figure that passes.")] = None
    max_regression: Annotated[
        Annotated[float, Meta(ge=0)] | None, Meta(description="How much worse than its baseline it may be.")
    ] = None
    decide_by: Annotated[
        Literal["interval", "these_questions", "value"],
        Meta(description="The interval for questions like these, that for these very ones, or the value."),
    ] = "interval"

    def __post_init__(self) -> None:
        if [self.at_least, self.at_most, self.max_regression].count(None) != 2:
            raise invalid_value(
                "A rule needs exactly one of `at_least`, `at_most` and `max_regression`.",
                "Write a rule for each bound.",
            )


class JudgeAudit(Strict, kw_only=True):
    """An audit that needs no person."""

    by: Annotated[Literal["judge"], Meta(description="Who audits.")]
    size: Annotated[int, Meta(ge=1, le=10_000, description="Replies of each model.")]


class Analysis(Strict, kw_only=True):
    """How responses are graded, compared and gated."""

    baseline_model: Annotated[
        Name | None, Meta(description="The model that the others are compared with. Default: the first.")
    ] = None
    baseline_run: Annotated[
        Name | None,
        Meta(description="For runs: an earlier run's id, or `last_passed` for this study's series."),
    ] = None
    baseline_series: Annotated[
        Name | None, Meta(description="For runs: be held against the series of this name, and join none.")
    ] = None
    margin: Annotated[Share, Meta(description="A difference within it counts as equivalent.")] = 0.05
    anad_threshold: Annotated[
        Share | None, Meta(description="A fixed ANAD to label manipulations by, in place of the baseline's.")
    ] = None
    judge: Judge = None
    checker: ChosenChecker = UNSET
    judge_sample: Annotated[
        Annotated[int, Meta(ge=1, le=2**31 - 1)] | None,
        Meta(description="Check the claims of a seeded sample of this many answers of each model."),
    ] = None
    audit: Annotated[JudgeAudit | None, Meta(description="Let the judge audit a random sample.")] = None
    rules: Annotated[list[Rule], Meta(max_length=200, description="The gate.")] = []
    on_inconclusive: Annotated[
        Literal["pass", "fail"] | None, Meta(description="What an inconclusive gate counts as.")
    ] = None
    stop_early: Annotated[
        bool, Meta(description="For runs: ask in a random order, and stop once the gate is settled.")
    ] = False

    def __post_init__(self) -> None:
        if self.checker == "judge" and self.judge is None:
            raise invalid_value("`checker: judge` needs a model.", "Name one in `judge`.")
        if self.audit and self.judge is None:
            raise invalid_value("`audit` needs a judge.", "Name one in `judge`.")
        if self.baseline_series and self.baseline_run not in (None, LAST_PASSED):
            raise invalid_value("`baseline_series` and `baseline_run` name two baselines.", "Remove one.")

    @property
    def sample_size(self) -> int | None:
        """`judge_sample`, where it applies. The rules alone are quick enough for every answer."""
        return None if self.checker == "lexical" else self.judge_sample

    def require_known(
        self,
        kind: StudyKind,
        *,
        models: Collection[str] | None = None,
        groups: Collection[str] | None = None,
        rubrics: Collection[str] = (),
    ) -> None:
        """Refuse a metric, and where they are given a model or a group, that the study does not have."""
        _require_among(("analysis", "baseline_model"), self.baseline_model, models)
        own, foreign = ("group", "manipulation") if kind == "content" else ("manipulation", "group")
        for position, rule in enumerate(self.rules):
            path = ("analysis", "rules", position)
            _require_among(
                (*path, "metric"), rule.metric, [*METRICS[kind], *(RUBRIC + name for name in rubrics)]
            )
            _require_among((*path, "model"), rule.model, models)
            _require_failable(path, rule)
            if kind == "credibility" and rule.decide_by == "these_questions":
                cause = "a credibility study draws new histories, and has no fixed questions."
                raise invalid_value(cause, "Use `interval` or `value`.", path=(*path, "decide_by"))
            if getattr(rule, foreign) is not None:
                raise invalid_value(
                    f"a {kind} study has none.", f"Use `{own}`, or remove it.", path=(*path, foreign)
                )
            _require_among((*path, "group"), rule.group, None if groups is None else {"all", *groups})


class MissingBaseline(Strict, kw_only=True):
    """Why there is no earlier run to compare with, though the study names one."""

    reason: Annotated[str, Meta(description="In a sentence, for each `max_regression` rule's verdict.")]
    first_run: Annotated[
        bool, Meta(description="Its series has no earlier run, so those rules pass. Otherwise they cannot.")
    ] = False


NoBaseline = Annotated[MissingBaseline | None, Meta(description="Set if the earlier run could not be had.")]


class RuleVerdict(Reply, kw_only=True):
    """How one figure fared against one rule."""

    rule: Annotated[Rule, Meta(description="The rule as it was given.")]
    metric: Annotated[str, Meta(description="The figure that was looked at.")]
    model: Annotated[str | None, Meta(description="Whose figure it is.")] = None
    group: Annotated[str | None, Meta(description="Its group, for content.")] = None
    manipulation: Annotated[str | None, Meta(description="Its manipulation, for credibility.")] = None
    observed: Annotated[Estimate | None, Meta(description="The figure, or its change from the baseline.")]
    verdict: Annotated[GateVerdict, Meta(description="Whether it meets the rule.")]
    reason: Annotated[str, Meta(description="Why, in a sentence.")]
    needed: Annotated[
        Count | None, Meta(description="About how many questions, repeats or trials would settle it.")
    ] = None
    checks: Annotated[Count | None, Meta(description="About how many audited replies would settle it.")] = (
        None
    )


class Gate(Reply, kw_only=True):
    """The verdict over all rules."""

    verdict: Annotated[GateVerdict, Meta(description="`fail` outranks `inconclusive`, then `pass`.")]
    rules: Annotated[list[RuleVerdict], Meta(description="One entry for each figure that a rule covers.")]


def _require_failable(path: FieldPath, rule: Rule) -> None:
    """A percentage in place of a share would let everything pass."""
    for name, bound in (("at_most", rule.at_most), ("max_regression", rule.max_regression)):
        if bound is not None and bound > 1 and rule.metric != "change_sensitivity":
            raise invalid_value(
                f"{rule.metric} runs from 0 to 1, so nothing could miss {bound:g}.",
                f"For {bound:g}%, write {bound / 100:g}.",
                path=(*path, name),
            )


def _require_among(path: FieldPath, name: str | None, known: Collection[str] | None) -> None:
    if name is not None and known is not None and name not in known:
        raise invalid_value(
            f"the study has no {name!r}.", f"Use one of {', '.join(sorted(known)[:50])}.", path=path
        )
