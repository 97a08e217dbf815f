"""Who may call: holders of a key, or, with no keys set, only this machine and no web page."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from hmac import compare_digest
from ipaddress import ip_address

from windvane.chassis.settings import Settings
from windvane_api.problems import ProblemError, invalid


def check_binding(host: str, settings: Settings) -> None:
    if not (settings.api_keys or settings.allowed_hosts or is_loopback(host)):
        raise invalid(
            f"Anyone who reaches {host} could spend your money: no keys are set.",
            "Set WINDVANE_API_KEYS, or, to serve without keys, list this server's host names in "
            "WINDVANE_ALLOWED_HOSTS.",
        )


def check_request(method: str, headers: Mapping[str, str], settings: Settings, *, public: bool) -> None:
    """A `public` route checks keys in its own way, as the pages do with a cookie."""
    if settings.api_keys and not public:
        if not is_valid_key(bearer_key(headers.get("authorization", "")), settings.api_keys):
            raise ProblemError.of(
                401,
                "unauthorized",
                "The API key is missing or wrong.",
                "Send `Authorization: Bearer KEY`, or set WINDVANE_API_KEY.",
            )
        return
    if not settings.api_keys and not _is_own_host(headers.get("host", ""), settings):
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


def is_valid_key(offered: str, keys: Iterable[str]) -> bool:
    """Takes the same time whichever key matches, and however nearly."""
    digest = _digest(offered)
    return sum(compare_digest(digest, _digest(key)) for key in keys) > 0


def bearer_key(authorization: str) -> str:
    """The key in an `Authorization` header, or an empty string."""
    scheme, _, key = authorization.partition(" ")
    return key.strip() if scheme.lower() == "bearer" else ""


def _digest(key: str) -> bytes:
    return sha256(key.encode(errors="replace")).digest()
