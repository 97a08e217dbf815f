"""A result in plain sentences: its findings, the gate's verdict, and cautions about gaps in the data."""

from collections.abc import Iterator
from dataclasses import dataclass

from windvane.report.findings import Finding, content, credibility
from windvane.report.formatting import join_words, percent, pluralise, with_interval
from windvane.report.grouping import grader_figure, reply_counts
from windvane.report.model import Report, overall
from windvane.report.stopping import early_stop
from windvane_api.analysis import Gate
from windvane_api.content_scores import ContentResult, GroupScores
from windvane_api.credibility_scores import CredibilityResult
from windvane_api.runs import Run


@dataclass(frozen=True)
class Summary:
    """The answer to "can I rely on it?". Names in it are raw text, to be escaped where it is shown."""

    headline: Finding
    cautions: list[str]
    findings: list[Finding]


def summarise(report: Report) -> Summary:
    result = report.result
    found = content.findings(result) if isinstance(result, ContentResult) else credibility.findings(result)
    if result.gate:
        found.insert(0, _gate_finding(result.gate))
    headline, *rest = found or [Finding("There are no answers to score.", tone="open")]
    return Summary(headline, _cautions(report), rest)


def summarise_change(report: Report, earlier: Run) -> Summary:
    """What changed since an earlier run, from a result that was compared with it."""
    result = report.result
    if isinstance(result, ContentResult):
        found = content.comparison_findings([each for each in result.comparisons if each.earlier_run])
    else:
        found = credibility.comparison_findings([each for each in result.comparisons if each.earlier_run])
    nothing = Finding(
        "These two runs have nothing to compare.",
        "They need a model with the same id, and some of the same questions or manipulations.",
        "open",
    )
    headline, *rest = list(found) or [nothing]
    gaps = _cautions(report)
    if (answered := earlier.progress.answered) < earlier.progress.total:
        gaps.append(
            f"The earlier run has answers to only {answered:,} of its {earlier.progress.total:,} trials."
        )
    return Summary(headline, gaps, rest)


def _gate_finding(gate: Gate) -> Finding:
    missed = [rule for rule in gate.rules if rule.verdict == "fail"]
    unsettled = [rule for rule in gate.rules if rule.verdict == "inconclusive"]
    checks = pluralise(len(gate.rules), "check")
    if missed:
        return Finding(f"The gate fails on {len(missed):,} of {checks}.", missed[0].reason, "bad")
    if gate.verdict == "pass" and not unsettled:
        reason = gate.rules[0].reason if gate.rules else ""
        return Finding(f"The gate passes on {len(gate.rules):,} of {checks}.", reason, "good")
    cause, reason = "not every trial was asked", "The answers so far meet every check."
    if unsettled:
        cause, reason = f"the data leaves {len(unsettled):,} of {checks} open", unsettled[0].reason
    if gate.verdict == "inconclusive":
        return Finding(f"The gate is inconclusive: {cause}.", reason, "open")
    claim = f"The gate counts as a {gate.verdict}, as this study asks when {cause}."
    return Finding(claim, reason, "bad" if gate.verdict == "fail" else "open")


def _cautions(report: Report) -> list[str]:
    result = report.result
    gaps = _content_cautions(result) if isinstance(result, ContentResult) else _credibility_cautions(result)
    return [*filter(None, [unfinished_reason(report), early_stop(report)]), *gaps]


def unfinished_reason(report: Report) -> str | None:
    """Why the figures do not cover the whole study, where they do not."""
    run = report.run
    if run is None:
        return "These figures are partial: not every trial was asked." if report.result.partial else None
    if not report.result.partial and run.status != "failed":
        return None
    state = {"cancelled": "was cancelled", "failed": "failed", "paused": "is paused"}.get(
        run.status, "is not finished"
    )
    answered = f"{run.progress.answered:,} of {pluralise(run.progress.total, 'trial')} answered"
    return f"These figures are partial: the run {state}, with {answered}. {run.reason or ''}".rstrip()


def _content_cautions(result: ContentResult) -> Iterator[str]:
    models = overall(result)
    graded, failed, unsure, unjudged, truncated, refused = (
        sum(getattr(scores.counts, name) for scores in models)
        for name in ("graded", "failed", "unsure", "judge_failed", "truncated", "refused")
    )
    if failed:
        yield _failures(failed, graded + failed) + _failure_bounds(models)
    if unsure:
        judge = f" The judge gave no verdict on {unjudged:,}." if unjudged else ""
        yield f"The grader is unsure of {pluralise(unsure, 'grade')}, which a person should check.{judge}"
    yield from _grader_error(result)
    if truncated:
        yield f"The token limit cut off {truncated:,} of {_replies(graded)}, graded as far as they got."
    if refused:
        yield f"Refusals count as wrong, and make up {refused:,} of {_replies(graded)}."


def _grader_error(result: ContentResult) -> Iterator[str]:
    for audit in [each for each in result.audits if not each.earlier_run][:4] or result.audits[-2:]:
        if audit.agreement:
            who = "The judge" if audit.by_judge else "A person"
            when = " in earlier runs" if audit.earlier_run else ""
            yield (
                f"{who} audited {_replies(audit.replies)} of {audit.model}{when}, and agreed with "
                f"{with_interval(audit.agreement)} of their grades. The figures are corrected by that."
            )
    figures = [
        (getattr(each, name), name, each.model) for each in overall(result) if (name := grader_figure(each))
    ]
    if figures:
        figure, name, model = max(figures, key=lambda each: each[0].grader_share)
        yield (
            f"The grader's own errors make up {percent(figure.grader_share)} of the interval for the {name} "
            f"of {model}. An audit of {_replies(figure.checks_to_halve)} would halve that."
        )


def _failure_bounds(models: list[GroupScores]) -> str:
    hit = max(models, key=lambda scores: scores.counts.failed)
    if hit.accuracy is None:
        return ""
    low, high = map(percent, hit.accuracy.failure_bounds)
    if low == high:
        return ""
    return f" With every call answered, the accuracy of {hit.model} would lie between {low} and {high}."


def _credibility_cautions(result: CredibilityResult) -> Iterator[str]:
    coded, uncoded, failed = reply_counts(result.results)
    if failed:
        yield _failures(failed, coded + uncoded + failed)
    if uncoded:
        yield f"The rates leave out {uncoded:,} of {_replies(coded + uncoded)} for naming no outcome."
    if blank := sorted({scores.manipulation for scores in result.results if scores.anad is None}):
        names = join_words(blank) if len(blank) <= 4 else pluralise(len(blank), "manipulation")
        yield f"An ANAD is missing for {names}, where a condition has no coded reply."


def _failures(failed: int, total: int) -> str:
    return f"{failed:,} of {pluralise(total, 'call')} failed, and failed calls are left out."


def _replies(number: int) -> str:
    return pluralise(number, "reply", "replies")
