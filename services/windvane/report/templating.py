"""The Jinja environment of the report, which the pages build on."""

import re
from base64 import b64encode
from collections.abc import Callable
from hashlib import sha256

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec.structs import asdict

from windvane.report import arranging, charts, formats, marked_text, terms
from windvane.report.cases import answer_key
from windvane.report.findings import gate
from windvane.report.plain_text import harmless, shortened
from windvane_api.content_scores import ContentResult

LONGEST_TEXT = 12_000

_FILTERS: list[Callable[..., object]] = [
    arranging.by_pair,
    arranging.grouped,
    arranging.lead_metric,
    arranging.leading_scores,
    arranging.overall_first,
    asdict,
    formats.change,
    formats.counted,
    formats.decimal,
    formats.duration,
    formats.interval,
    formats.moment,
    formats.money,
    formats.p_value,
    formats.percent,
    formats.points,
    formats.with_interval,
    answer_key,
    gate.checked,
    gate.requirement,
    marked_text.both_ends,
    marked_text.pieces,
    shortened,
]


def environment(*packages: str) -> Environment:
    """Templates of the report and of these packages. All that they print is escaped and harmless."""
    made = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in ("windvane.report", *packages)]),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.filters.update({function.__name__: function for function in _FILTERS})
    made.filters.update(thousands="{:,}".format, with_code=_with_code)
    made.tests.update(
        asked_once=arranging.asked_once, content=lambda result: isinstance(result, ContentResult)
    )
    made.globals.update(charts=charts, formats=formats, terms=terms)
    return made


def inline(templates: Environment, *names: str) -> Markup:
    """Our own style sheets or scripts, joined to stand in a page."""
    return Markup("\n".join(templates.get_template(name).render() for name in names))


def source_hash(source: str) -> str:
    """What lets exactly this inline style or script past a content security policy."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _with_code(message: str) -> Markup:
    """One of our own messages, with what stands between its backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(_printable(message)))))


def _printable(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return harmless(shortened(value, LONGEST_TEXT))
    return value
