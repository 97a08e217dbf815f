"""With keys set, the pages ask for one. The chassis has already refused forms from other sites."""

import re
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import urlencode

from litestar import Response, get, post
from litestar.connection import ASGIConnection
from litestar.handlers import BaseRouteHandler
from litestar.response import Redirect
from litestar.types import Guard

from windvane.chassis import callers
from windvane.chassis.auth import bearer_key, holder_of, needed_role
from windvane.chassis.callers import OPERATOR, Caller, Role
from windvane.chassis.service import Injected
from windvane.web.forms import AnyRequest, Form
from windvane.web.sessions import LIFETIME_S
from windvane.web.site import Site, page, see_other

COOKIE = "windvane_ticket"

_OWN_PAGE = re.compile(r"/ui/[\w/?=&%.~-]*", re.ASCII)

AnyConnection = ASGIConnection[Any, Any, Any, Any]


class NotSignedInError(Exception):
    pass


def guard(site: Site) -> Guard:
    async def require_sign_in(connection: AnyConnection, handler: BaseRouteHandler) -> None:
        if (user := await _signed_in(site, connection)) is None:
            raise NotSignedInError
        _admit(user, needed_role(connection.scope["method"], handler.opt))  # type: ignore[typeddict-item]

    return require_sign_in


def _admit(user: Caller, role: Role) -> None:
    user.require_role(role)
    callers.current.set(user)


async def _signed_in(site: Site, connection: AnyConnection) -> Caller | None:
    if not site.settings.needs_key:
        return OPERATOR
    key = bearer_key(connection.headers.get("authorization", ""))
    return holder_of(key, site.settings) or await site.sessions.user(connection.cookies.get(COOKIE, ""))


async def with_form(
    site: Site, request: AnyRequest, take: Callable[[Form], Awaitable[Response[str]]]
) -> Response[str]:
    """In place of the guard, for a form that must not be lost. Nothing is stored for a stranger, so the
    form travels on in the sign-in page, and is taken once the key is right."""
    form = await Form.of(request)
    key, is_signing_in = form.fields.get("key", ""), "pending" in form.fields
    if is_signing_in:
        form = Form.unpacked(form.fields["pending"])
    if user := await _signed_in(site, request):
        _admit(user, "runner")
        return await take(form)
    if is_signing_in and (user := holder_of(key, site.settings)):
        _admit(user, "runner")
        return await _with_cookie(site, await take(form), key, request)
    return page("sign_in", 403 if is_signing_in else 200, pending=form.packed(), refused=is_signing_in)


def ask_for_key(request: AnyRequest, _: Exception) -> Response[None]:
    query = request.scope["query_string"].decode("latin-1")
    wanted = f"{request.scope['path']}?{query}".removesuffix("?") if request.method == "GET" else "/"
    return see_other(f"/ui/sign-in?{urlencode({'next': _own_page(wanted)})}")


@get("/ui/sign-in")
async def show_sign_in(site: Injected[Site], request: AnyRequest) -> Response[str]:
    wanted = _own_page(request.query_params.get("next", ""))
    return page("sign_in", next=wanted, refused=False) if site.settings.needs_key else see_other(wanted)


@post("/ui/sign-in", request_max_body_size=65_536)
async def sign_in(site: Injected[Site], request: AnyRequest) -> Response[str]:
    fields = (await Form.of(request)).fields
    key, wanted = fields.get("key", ""), _own_page(fields.get("next", ""))
    if not holder_of(key, site.settings):
        return page("sign_in", 403, next=wanted, refused=True)
    return await _with_cookie(site, see_other(wanted), key, request)


async def _with_cookie(site: Site, onward: Response[str], key: str, request: AnyRequest) -> Response[str]:
    # Behind a proxy that ends TLS, only the browser's Origin tells that the page came over HTTPS.
    secure = request.headers.get("origin", "").startswith("https:")
    cookie = await site.sessions.begin(key)
    onward.set_cookie(COOKIE, cookie, max_age=LIFETIME_S, httponly=True, secure=secure, samesite="lax")
    return onward


@post("/ui/sign-out")
async def sign_out(site: Injected[Site], request: AnyRequest) -> Redirect:
    await site.sessions.end(request.cookies.get(COOKIE, ""))
    onward = see_other("/ui/sign-in")
    onward.delete_cookie(COOKIE)
    return onward


def _own_page(path: str) -> str:
    """Signing in never leads to another site."""
    return path if _OWN_PAGE.fullmatch(path) else "/"


ROUTES = [show_sign_in, sign_in, sign_out]
