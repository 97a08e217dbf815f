"""With keys set, the pages ask for one. The chassis has already refused forms from other sites."""

import hmac
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from time import time
from typing import Any
from urllib.parse import urlencode

from litestar import Response, get, post
from litestar.connection import ASGIConnection
from litestar.response import Redirect
from litestar.types import Guard

from windvane.chassis.auth import bearer_key, is_valid_key
from windvane.chassis.service import Injected
from windvane.web.forms import AnyRequest, Form
from windvane.web.site import Site, page, see_other

COOKIE = "windvane_ticket"

COOKIE_LIFETIME_S = 7 * 24 * 3600
_OWN_PAGE = re.compile(r"/ui/[\w/?=&%.~-]*", re.ASCII)


class NotSignedInError(Exception):
    pass


def guard(keys: Sequence[str]) -> Guard:
    async def require_sign_in(connection: ASGIConnection[Any, Any, Any, Any], _: object) -> None:
        if not _is_signed_in(connection, keys):
            raise NotSignedInError

    return require_sign_in


def _is_signed_in(connection: ASGIConnection[Any, Any, Any, Any], keys: Sequence[str]) -> bool:
    has_cookie = is_valid_cookie(connection.cookies.get(COOKIE, ""), keys, time())
    return (
        not keys or has_cookie or is_valid_key(bearer_key(connection.headers.get("authorization", "")), keys)
    )


async def with_form(
    site: Site, request: AnyRequest, take: Callable[[Form], Awaitable[Response[str]]]
) -> Response[str]:
    """In place of the guard, for a form that must not be lost. Nothing is stored for a stranger, so the
    form travels on in the sign-in page, and is taken once the key is right."""
    form = await Form.of(request)
    key, is_signing_in = form.fields.get("key", ""), "pending" in form.fields
    if is_signing_in:
        form = Form.unpacked(form.fields["pending"])
    if _is_signed_in(request, site.keys):
        return await take(form)
    if is_signing_in and is_valid_key(key, site.keys):
        return _with_cookie(await take(form), key, request)
    return page("sign_in", 403 if is_signing_in else 200, pending=form.packed(), refused=is_signing_in)


def ask_for_key(request: AnyRequest, _: Exception) -> Response[None]:
    query = request.scope["query_string"].decode("latin-1")
    wanted = f"{request.scope['path']}?{query}".removesuffix("?") if request.method == "GET" else "/"
    return see_other(f"/ui/sign-in?{urlencode({'next': _own_page(wanted)})}")


@get("/ui/sign-in")
async def show_sign_in(site: Injected[Site], request: AnyRequest) -> Response[str]:
    wanted = _own_page(request.query_params.get("next", ""))
    return page("sign_in", next=wanted, refused=False) if site.keys else see_other(wanted)


@post("/ui/sign-in", request_max_body_size=65_536)
async def sign_in(site: Injected[Site], request: AnyRequest) -> Response[str]:
    fields = (await Form.of(request)).fields
    key, wanted = fields.get("key", ""), _own_page(fields.get("next", ""))
    if not is_valid_key(key, site.keys):
        return page("sign_in", 403, next=wanted, refused=True)
    return _with_cookie(see_other(wanted), key, request)


def _with_cookie(onward: Response[str], key: str, request: AnyRequest) -> Response[str]:
    # Behind a proxy that ends TLS, only the browser's Origin tells that the page came over HTTPS.
    secure = request.headers.get("origin", "").startswith("https:")
    cookie = signed_cookie(key, time())
    onward.set_cookie(COOKIE, cookie, max_age=COOKIE_LIFETIME_S, httponly=True, secure=secure, samesite="lax")
    return onward


@post("/ui/sign-out")
async def sign_out() -> Redirect:
    onward = see_other("/ui/sign-in")
    onward.delete_cookie(COOKIE)
    return onward


def _own_page(path: str) -> str:
    """Signing in never leads to another site."""
    return path if _OWN_PAGE.fullmatch(path) else "/"


def signed_cookie(key: str, now_s: float) -> str:
    """A browser holds it in place of the key. Any replica can check it, and it lapses with its key."""
    expiry = str(int(now_s) + COOKIE_LIFETIME_S)
    return f"{expiry}.{_signature(expiry, key)}"


def is_valid_cookie(cookie: str, keys: Iterable[str], now_s: float) -> bool:
    expiry, _, signature = cookie.partition(".")
    if not cookie.isascii():
        return False
    signed = sum(hmac.compare_digest(signature, _signature(expiry, key)) for key in keys) > 0
    return signed and now_s < int(expiry)


def _signature(expiry: str, key: str) -> str:
    return hmac.new(key.encode(errors="replace"), f"pages until {expiry}".encode(), "sha256").hexdigest()


ROUTES = [show_sign_in, sign_in, sign_out]
