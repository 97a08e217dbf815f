"""A result in plain sentences, which say only what the data supports."""

from dataclasses import dataclass

from windvane.report.findings import content, credibility
from windvane.report.findings.cautions import cautions
from windvane.report.findings.finding import Finding
from windvane.report.findings.gate import gate_finding
from windvane.report.model import Report
from windvane_api.content_scores import ContentResult
from windvane_api.runs import Run

__all__ = ["Finding", "Summary", "summarise", "summarise_change"]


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
        found.insert(0, gate_finding(result.gate))
    headline, *rest = found or [Finding("There are no answers to score.", tone="open")]
    return Summary(headline, cautions(report), rest)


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
    gaps = cautions(report)
    if (answered := earlier.progress.answered) < earlier.progress.total:
        gaps.append(
            f"The earlier run has answers to only {answered:,} of its {earlier.progress.total:,} trials."
        )
    return Summary(headline, gaps, rest)
