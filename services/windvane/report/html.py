"""The report as one HTML file."""

from markupsafe import Markup

from windvane.report.markdown import render_markdown
from windvane.report.model import Report


def render_html(report: Report) -> str:
    return str.__str__(
        Markup("<!doctype html><meta charset=utf-8><pre>{}</pre>").format(render_markdown(report))
    )
