"""A result in plain sentences, which say only what the data supports."""

from dataclasses import dataclass

from windvane.report.findings.cautions import cautions
from windvane.report.findings.content import content_findings
from windvane.report.findings.credibility import credibility_findings
from windvane.report.findings.finding import Finding
from windvane.report.findings.gate import gate_finding
from windvane.report.model import Report
from windvane_api.content_scores import ContentResult

__all__ = ["Finding", "Summary", "summarise"]


@dataclass(frozen=True)
class Summary:
    """The answer to "can I rely on it?". Names in it are raw text, to be escaped where it is shown."""

    headline: Finding
    cautions: list[str]
    findings: list[Finding]


def summarise(report: Report) -> Summary:
    result = report.result
    found = content_findings(result) if isinstance(result, ContentResult) else credibility_findings(result)
    if result.gate:
        found.insert(0, gate_finding(result.gate))
    headline, *rest = found or [Finding("There are no answers to score.", tone="open")]
    return Summary(headline, cautions(report), rest)
