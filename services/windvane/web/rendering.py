"""Templates as HTTP responses, under a policy that lets in only our own style and script."""

from litestar import MediaType, Response
from litestar.response import Redirect

from windvane.report import html
from windvane.report.size_limits import SizeLimits
from windvane.report.templating import environment, inline, source_hash

_TEMPLATES = environment("windvane.web")
_STYLE = html.STYLE + inline(_TEMPLATES, "pages/pages.css")
_SCRIPT = inline(_TEMPLATES, "pages/live.js")
_POLICY = (
    f"default-src 'none'; style-src {source_hash(_STYLE)}; script-src {source_hash(_SCRIPT)}; "
    "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'"
)

PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # With `no-referrer`, our own forms would hide their Origin.
    "X-Content-Type-Options": "nosniff",
}


def page(template: str, status: int = 200, *, can_sign_out: bool = False, **values: object) -> Response[str]:
    text = _TEMPLATES.get_template(f"pages/{template}.html").render(
        values, style=_STYLE, script=_SCRIPT, limits=SizeLimits(), can_sign_out=can_sign_out
    )
    return _html(text, status, _POLICY)


def report_page(report: str, run_id: str) -> Response[str]:
    """The report as runs made it, with links back to the pages."""
    links = _TEMPLATES.get_template("pages/report_links.html").render(run_id=run_id)
    return _html(report.replace(html.NAVIGATION_SLOT, links, 1), 200, html.POLICY)


def see_other(path: str) -> Redirect:
    return Redirect(path, status_code=303, headers=PRIVATE)


def _html(text: str, status: int, policy: str) -> Response[str]:
    headers = PRIVATE | {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}
    return Response(text, status_code=status, media_type=MediaType.HTML, headers=headers)
