"""What a content study shows: how models compare, and how far each can be relied on."""

from collections import Counter
from collections.abc import Iterator, Sequence

from windvane.report.findings import MAX_DESCRIBED_MODELS, Finding, tone_of
from windvane.report.findings.retrieval import retrieval_findings, rubric_findings
from windvane.report.formatting import (
    interval,
    join_words,
    p_value,
    percent,
    pluralise,
    points,
    with_interval,
)
from windvane.report.grouping import asked_once, group_by_pair
from windvane.report.labels import baseline_name, checker_of
from windvane.report.model import overall
from windvane_api.content_scores import ContentComparison, ContentResult, GroupScores


def findings(result: ContentResult) -> list[Finding]:
    models = overall(result)
    compared = list(comparison_findings(result.comparisons))
    if len(models) > MAX_DESCRIBED_MODELS:
        return [*_metric_range(models), *compared]
    described = [finding for scores in models for finding in _model_findings(scores)]
    lead = _metric_range(models) if len(models) > 2 else []
    return [*lead, *compared, *described, *_faithfulness(models, checker_of(result))]


def comparison_findings(comparisons: Sequence[ContentComparison]) -> Iterator[Finding]:
    """For each pair, the verdict on these questions and then on others. Of many pairs, the worse first."""
    pairs = group_by_pair(each for each in comparisons if each.group == "all")
    ranked = sorted(
        pairs.values(), key=lambda pair: (not _on_asked(pair, "worse"), not _on_asked(pair, "better"))
    )
    for pair in ranked[:MAX_DESCRIBED_MODELS]:
        yield _on_these_questions(pair)
        yield _on_questions_like_these(pair)
    if rest := ranked[MAX_DESCRIBED_MODELS:]:
        yield Finding(f"The tables hold {pluralise(len(rest), 'more comparison')}.")


def _on_these_questions(pair: list[ContentComparison]) -> Finding:
    better, worse = _on_asked(pair, "better"), _on_asked(pair, "worse")
    model, baseline = pair[0].model, baseline_name(pair[0])
    number = max(each.questions for each in pair)
    these = "On this one question" if number == 1 else f"On these {number:,} questions"
    if better and worse:
        claim = f"{these}, {model} beats {baseline} in {_metrics(better)} and trails in {_metrics(worse)}."
    elif moved := better or worse:
        # A model can agree with itself more, or stay closer to the source, and be right no more often.
        scope = "" if any(each.metric == "accuracy" for each in moved) else f" in {_metrics(moved)}"
        claim = f"{these}, {model} does {'better' if better else 'worse'} than {baseline}{scope}."
    else:
        claim = f"{these}, no difference between {model} and {baseline} stands out from chance."
    evidence = join_words(
        [
            f"{each.metric} {points(each.difference.value)} points "
            f"({p_value(each.on_these_questions.p_adjusted)})"
            for each in [*worse, *better] or pair[:1]
        ]
    )
    evidence = f"{evidence[0].upper()}{evidence[1:]}."
    if left_out := pair[0].left_out:
        evidence += f" This leaves out {pluralise(left_out, 'question')} that only one of them answered."
    return Finding(claim, evidence, tone_of(bool(better), bool(worse)))


def _on_questions_like_these(pair: list[ContentComparison]) -> Finding:
    better, worse, equivalent = (
        [each for each in pair if each.verdict == verdict] for verdict in ("better", "worse", "equivalent")
    )
    equivalent = [each for each in equivalent if each.metric != "refusal_rate"]  # It nearly always is.
    lead = (worse or better or equivalent or _on_asked(pair, "worse") or _on_asked(pair, "better") or pair)[0]
    evidence = (
        f"There, the difference in {lead.metric} could be anywhere from "
        f"{interval(lead.difference, points)} points ({p_value(lead.p_adjusted)})."
    )
    verdicts = [
        f"{word} in {_metrics(found)}"
        for word, found in [("worse", worse), ("better", better), ("equivalent", equivalent)]
        if found
    ]
    if verdicts:
        claim = f"On other questions like them, expect {lead.model} to be {'; '.join(verdicts)}."
        return Finding(claim, evidence, tone_of(bool(better), bool(worse)) if better or worse else "plain")
    too_few = "One question is" if lead.questions == 1 else f"{lead.questions:,} questions are"
    return Finding(f"{too_few} too few to tell them apart on other questions like these.", evidence, "open")


def _model_findings(scores: GroupScores) -> Iterator[Finding]:
    if scores.counts.graded == 0:
        yield Finding(f"{scores.model} gave no answer that could be graded.", tone="open")
        return
    if any(question.pattern for question in scores.questions):
        yield _reliability(scores)
    yield from retrieval_findings(scores)
    yield from rubric_findings(scores)


def _faithfulness(models: list[GroupScores], checker: str) -> Iterator[Finding]:
    estimates = {scores.model: scores.faithfulness for scores in models if scores.faithfulness}
    if not estimates:
        return
    by_model = {"judge": "A judge model", "entailment": "The built-in model"}
    who = by_model.get(checker, "A check of words and numbers")
    shares = join_words(
        [f"{percent(each.value)} of what {model} claimed" for model, each in estimates.items()]
    )
    expected = ", and ".join(map(interval, estimates.values()))
    yield Finding(f"{who} finds the source behind {shares}.", f"On questions like these, expect {expected}.")


def _reliability(scores: GroupScores) -> Finding:
    patterns: Counter[str] = Counter(question.pattern for question in scores.questions if question.pattern)
    right, asked = patterns["stable_right"], patterns.total()
    share = _share_of_questions(right, asked)
    evidence = []
    if asked_once(scores):
        claim = f"{scores.model} got {share} fully right."
        evidence.append("Each was answered once, which says nothing of how stable the answers are.")
    else:
        claim = f"{scores.model} got {share} right every time."
        evidence.append(_failure_patterns(patterns))
    if accuracy := scores.accuracy:
        evidence.append(f"Its accuracy is {percent(accuracy.value)}.")
        evidence.append(f"On questions like these, expect {interval(accuracy)}.")
    return Finding(claim, " ".join(filter(None, evidence)))


def _share_of_questions(some: int, asked: int) -> str:
    if asked > 1 and some in (0, asked):
        return f"{'all' if some else 'none of the'} {asked:,} questions"
    return f"{some:,} of {pluralise(asked, 'question')}"


def _failure_patterns(patterns: Counter[str]) -> str:
    kinds = {
        "unstable": "changed grade when asked again",
        "wording_sensitive": "changed grade when reworded",
        "stable_wrong": "never came out fully right",
    }
    found = [f"{patterns[pattern]:,} {what}" for pattern, what in kinds.items() if patterns[pattern]]
    return f"Of the questions, {join_words(found)}." if found else ""


def _metric_range(models: list[GroupScores]) -> Iterator[Finding]:
    for metric in ("accuracy", "robustness", "faithfulness"):
        estimates = {scores.model: estimate for scores in models if (estimate := getattr(scores, metric))}
        if len(estimates) > 1:
            lowest, *_, highest = sorted(estimates, key=lambda model: estimates[model].value)
            low, high = percent(estimates[lowest].value), percent(estimates[highest].value)
            span = f"is {low}" if low == high else f"runs from {low} to {high}"
            yield Finding(
                f"Across {len(estimates):,} models, the measured {metric} {span}.",
                f"{highest} has {with_interval(estimates[highest])}, "
                f"and {lowest} has {with_interval(estimates[lowest])}.{_unequal_questions(models, metric)}",
            )
            return


def _unequal_questions(models: list[GroupScores], metric: str) -> str:
    scored = {
        frozenset(each.id for each in scores.questions if getattr(each, metric) is not None)
        for scores in models
        if getattr(scores, metric)
    }
    return " The models did not all answer the same questions." if len(scored) > 1 else ""


def _on_asked(pair: list[ContentComparison], verdict: str) -> list[ContentComparison]:
    """The comparisons with this verdict on exactly the questions that were asked."""
    return [each for each in pair if each.on_these_questions.verdict == verdict]


def _metrics(comparisons: list[ContentComparison]) -> str:
    return join_words([each.metric.replace("_", " ") for each in comparisons])
