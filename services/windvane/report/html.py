"""The report as one HTML file, which runs no script and loads nothing."""

import re
from collections.abc import Callable
from importlib.metadata import version

from markupsafe import Markup

from windvane.credibility.battery import Battery
from windvane.report import provenance
from windvane.report.coded_outcome import coded_outcome
from windvane.report.grouping import group_by
from windvane.report.model import Report
from windvane.report.question_details import cited_pages, question_details
from windvane.report.size_limits import SizeLimits
from windvane.report.summary import summarise
from windvane.report.templating import environment, inline, source_hash
from windvane_api.content_scores import ContentResult
from windvane_api.designs import CredibilityDesign
from windvane_api.responses import StoredResponse

MAX_BYTES = 12_000_000
NAVIGATION_SLOT = Markup("<!--navigation-->")  # Where the pages put their links.
CORRECTION_SLOT = re.compile(r"<!--correct (\d+)-->")  # And a link to correct each reply.

_TEMPLATES = environment()
STYLE = inline(_TEMPLATES, "style/base.css", "style/findings.css", "style/charts.css", "style/replies.css")
POLICY = (
    f"default-src 'none'; style-src {source_hash(STYLE)}; img-src data:; base-uri 'none'; form-action 'none'"
)


def render_html(report: Report) -> str:
    """The fullest report that stays within `MAX_BYTES`."""
    limits = SizeLimits()
    while (page := _render_within_limit(report, limits)) is None:
        limits = limits.halved()
    return page


def _render_within_limit(report: Report, limits: SizeLimits) -> str | None:
    result = report.result
    details: dict[str, object]
    if isinstance(result, ContentResult):
        shown = question_details(report, result, limits)
        kind, details = "content", {"questions": shown, "pages": cited_pages(report, shown, limits)}
    else:
        kind, details = "credibility", {"samples": _by_manipulation(report), "coding": _coding(report)}
    stream = _TEMPLATES.get_template(f"report/{kind}.html").generate(
        details,
        report=report,
        result=result,
        summary=summarise(report),
        provenance=provenance,
        limits=limits,
        style=STYLE,
        policy=POLICY,
        navigation_slot=NAVIGATION_SLOT,
        version=version("windvane"),
    )
    page = bytearray()
    for chunk in stream:
        page += chunk.encode()
        if len(page) > MAX_BYTES and limits != limits.halved():
            return None
    return page.decode()


def _coding(report: Report) -> Callable[[StoredResponse], str | None]:
    design = report.study.design if report.study else None
    battery = Battery(design if isinstance(design, CredibilityDesign) else None)
    return lambda each: coded_outcome(battery, each) if each.manipulation in battery.known else None


def _by_manipulation(report: Report) -> dict[tuple[str, str | None], list[StoredResponse]]:
    """The replies of each model to each manipulation, one of each condition before any second."""
    replies = (each for each in report.responses if each.error is None and not each.earlier_run)
    return group_by(sorted(replies, key=lambda each: each.trial or 0), "model", "manipulation")
