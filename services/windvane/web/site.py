"""What every page is given: the services to call, and its template as a response."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Literal
from urllib.parse import quote

from litestar import MediaType, Response
from litestar.response import Redirect

from windvane.chassis.callers import OPERATOR, Caller, caller
from windvane.chassis.service_client import not_configured
from windvane.chassis.settings import Settings
from windvane.report import html
from windvane.report.size_limits import SizeLimits
from windvane.report.templating import environment, inline, source_hash
from windvane.web.sessions import Sessions
from windvane_api import AsyncClient

_TEMPLATES = environment("windvane.web")
_STYLE = html.STYLE + inline(_TEMPLATES, "pages/pages.css")
_SCRIPT = inline(_TEMPLATES, "pages/live.js", "pages/review.js")
_POLICY = (  # It lets in only our own style and script.
    f"default-src 'none'; style-src {source_hash(_STYLE)}; script-src {source_hash(_SCRIPT)}; "
    "img-src data:; connect-src 'self'; form-action 'self'; base-uri 'none'"
)

PRIVATE = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # With `no-referrer`, our own forms would hide their Origin.
    "X-Content-Type-Options": "nosniff",
}


_AUDIT_ADDRESS = re.compile(r"Check them at (/ui/runs/run_[0-9a-f]{16}/audit),(?= or with )")
_PATIENCE_S = 3  # Someone is waiting for the page.


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        addresses = {
            "runs": settings.runs_url,
            "prompts": settings.prompts_url,
            "gateway": settings.gateway_url,
        }
        self._clients = {
            name: AsyncClient(
                url, settings.key_for(url) or "", patience_s=_PATIENCE_S, headers=lambda: caller().to_header()
            )
            for name, url in addresses.items()
            if url
        }
        self.sessions = Sessions(settings, _PATIENCE_S)

    @asynccontextmanager
    async def connected(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            stack.push_async_callback(self.sessions.aclose)
            for client in self._clients.values():
                await stack.enter_async_context(client)
            yield

    @property
    def runs(self) -> AsyncClient:
        return self.client("runs")

    def client(self, name: Literal["runs", "prompts", "gateway"]) -> AsyncClient:
        if name not in self._clients:
            raise not_configured(name)
        return self._clients[name]

    async def page(self, template: str, status: int = 200, **values: object) -> Response[str]:
        """A large result takes a while to put into words, so this stays off the event loop."""
        return await asyncio.to_thread(page, template, status, user=caller(), **values)


def page(template: str, status: int = 200, *, user: Caller = OPERATOR, **values: object) -> Response[str]:
    text = _TEMPLATES.get_template(f"pages/{template}.html").render(
        values, style=_STYLE, script=_SCRIPT, limits=SizeLimits(), user=user
    )
    return _html(text, status, _POLICY)


def report_page(report: str, run_id: str) -> Response[str]:
    """The report as runs made it, with links back to the pages."""
    links = _TEMPLATES.get_template("pages/report_links.html").render(run_id=run_id)
    correct = f'<a href="/ui/runs/{quote(run_id, safe="")}/grades?only=true&amp;response=\\1">Correct it</a>'
    report = html.CORRECTION_SLOT.sub(correct, report.replace(html.NAVIGATION_SLOT, links, 1))
    return _html(report, 200, html.POLICY)


def see_other(path: str) -> Redirect:
    return Redirect(path, status_code=303, headers=PRIVATE)


def _html(text: str, status: int, policy: str) -> Response[str]:
    text = _AUDIT_ADDRESS.sub(r'Check them on <a href="\1">the audit page</a>,', text)
    headers = PRIVATE | {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}
    return Response(text, status_code=status, media_type=MediaType.HTML, headers=headers)
