"""The Jinja environment of the report, which the pages build on."""

import re
from base64 import b64encode
from hashlib import sha256
from inspect import getmembers, isfunction

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from msgspec.structs import asdict

from windvane.report import charts, formatting, grouping, highlighting, labels
from windvane.report.plain_text import sanitise, shorten
from windvane.report.question_details import answer_key
from windvane.report.stopping import likely_saving
from windvane_api.content_scores import ContentResult

MAX_TEXT_CHARACTERS = 12_000


def environment(*packages: str) -> Environment:
    """Templates of the report and of these packages. All that they print is escaped and sanitised."""
    jinja = Environment(
        loader=ChoiceLoader([PackageLoader(package) for package in ("windvane.report", *packages)]),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    for module in (formatting, grouping, highlighting, labels):  # Their functions are the templates' filters.
        jinja.filters.update(getmembers(module, isfunction))
    jinja.filters.update(answer_key=answer_key, asdict=asdict, likely_saving=likely_saving, shorten=shorten)
    jinja.filters.update(thousands="{:,}".format, with_code=_with_code)
    jinja.tests.update(
        asked_once=grouping.asked_once,
        has_grader_error=grouping.grader_figure,
        content=lambda result: isinstance(result, ContentResult),
    )
    jinja.globals.update(charts=charts, formatting=formatting, labels=labels)
    return jinja


def inline(templates: Environment, *names: str) -> Markup:
    """Our own style sheets or scripts, joined for inlining in a page."""
    return Markup("\n".join(templates.get_template(name).render() for name in names))


def source_hash(source: str) -> str:
    """What lets exactly this inline style or script past a content security policy."""
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _with_code(message: str) -> Markup:
    """One of our own messages, with the text between backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(_printable(message)))))


def _printable(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return sanitise(shorten(value, MAX_TEXT_CHARACTERS))
    return value
