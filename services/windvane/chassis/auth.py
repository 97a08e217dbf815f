"""Who may call: holders of a key, or, with no keys set, only this machine and no web page."""

from collections.abc import Mapping
from hmac import compare_digest
from ipaddress import ip_address
from typing import Any

from windvane.chassis.callers import ON_BEHALF_OF, OPERATOR, Caller, Role
from windvane.chassis.keys import key_hash
from windvane.chassis.settings import Settings
from windvane_api.problems import ProblemError, invalid


def check_binding(host: str, settings: Settings) -> None:
    if not (settings.needs_key or settings.allowed_hosts or is_loopback(host)):
        raise invalid(
            f"Anyone who reaches {host} could spend your money: no keys are set.",
            "Set WINDVANE_API_KEYS or WINDVANE_KEYS_FILE, or, to serve without keys, list this server's host "
            "names in WINDVANE_ALLOWED_HOSTS.",
        )


def admit(
    method: str, headers: Mapping[str, str], options: Mapping[str, Any], settings: Settings
) -> Caller | None:
    """Who is calling, if they may. A `public` route finds that out itself, as the pages do by a cookie."""
    if not settings.needs_key or options.get("public"):
        _check_origin(method, headers, settings)
    if options.get("public"):
        return None
    key = bearer_key(headers.get("authorization", ""))
    is_own = not settings.needs_key or compare_digest(key_hash(key), key_hash(settings.own_key))
    caller = OPERATOR if is_own else holder_of(key, settings)
    if caller is None:
        raise ProblemError.of(
            401,
            "unauthorized",
            "The API key is missing or wrong.",
            "Send `Authorization: Bearer KEY`, or set WINDVANE_API_KEY.",
        )
    if options.get("internal") and not is_own:
        raise ProblemError.of(403, "forbidden", "Only Windvane itself may use this route.", "See /docs.")
    if ON_BEHALF_OF in headers:
        # Nobody else's name gets into the audit log, not even by an admin's key.
        if not (is_own or (caller.role == "admin" and options.get("service") != "runs")):
            cause = f"The key {caller.name!r} may not call on behalf of others."
            remedy = "Give each service an admin's key as WINDVANE_API_KEY."
            raise ProblemError.of(403, "not_a_service", cause, remedy)
        caller = Caller.from_header(headers[ON_BEHALF_OF])
    caller.require_role(needed_role(method, options))
    return caller


def needed_role(method: str, options: Mapping[str, Any]) -> Role:
    """So a new route that changes or spends anything is closed to readers."""
    role: Role = options.get("role", "reader" if method in ("GET", "HEAD", "OPTIONS") else "runner")
    return role


def holder_of(key: str, settings: Settings) -> Caller | None:
    """Looking up a hash tells nothing of a key by the time that it takes."""
    return callers_by_hash(settings).get(key_hash(key))


def callers_by_hash(settings: Settings) -> dict[str, Caller]:
    hashes = map(key_hash, settings.api_keys)
    admins = {each: Caller("admin", name=f"key-{each[:6]}") for each in hashes}
    return {each.sha256: each.caller for each in settings.keys_file().keys} | admins


def _check_origin(method: str, headers: Mapping[str, str], settings: Settings) -> None:
    if not settings.needs_key and not _is_own_host(headers.get("host", ""), settings):
        raise ProblemError.of(
            403,
            "foreign_host",
            "Without keys, this server answers only to its own names.",
            "Set WINDVANE_API_KEYS, or add the name to WINDVANE_ALLOWED_HOSTS.",
        )
    if _is_cross_site(method, headers):
        raise ProblemError.of(
            403,
            "cross_site",
            "Another site's page sent this request.",
            "Use Windvane's own pages, or a client.",
        )


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _is_own_host(header: str, settings: Settings) -> bool:
    name = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0].lower()
    return is_loopback(name) or name in settings.allowed_hosts


def _is_cross_site(method: str, headers: Mapping[str, str]) -> bool:
    if method == "GET" and headers.get("sec-fetch-dest") == "document":
        return False  # Someone followed a link.
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def bearer_key(authorization: str) -> str:
    """The key in an `Authorization` header, or an empty string."""
    scheme, _, key = authorization.partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""
