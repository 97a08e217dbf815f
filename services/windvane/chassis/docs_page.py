"""An OpenAPI document as one page that loads nothing."""

import json
import re
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup, escape


def render_docs(document: dict[str, Any]) -> str:
    pages = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True)
    pages.filters["prose"] = _prose
    pages.filters["example"] = lambda value: value if isinstance(value, str) else json.dumps(value, indent=2)
    return pages.get_template("docs_page.html").render(document)


def _prose(text: str) -> Markup:
    """Text with its `code` marked up."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
