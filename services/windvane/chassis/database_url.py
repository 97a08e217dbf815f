"""A libpq address as asyncpg's arguments. asyncpg would send the server any parameter it does not know."""

import logging
import ssl
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

_DEFAULT_TIMEOUT_S = 10
_VERIFIED = ("verify-ca", "verify-full")
# They tune libpq or another client. Windvane sets keepalives itself.
_FOR_OTHER_CLIENTS = {
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count", "tcp_user_timeout"),
    *("fallback_application_name", "gssencmode", "load_balance_hosts", "sslcompression", "sslsni"),
    *("pgbouncer", "supa"),
}

log = logging.getLogger(__name__)


def connect_arguments(url: str) -> dict[str, Any]:
    """Raises a `ValueError` that does not repeat the address."""
    address, _, query = url.partition("?")
    given = {name: value for name, value in parse_qsl(query) if name not in _FOR_OTHER_CLIENTS}
    timeout = given.pop("connect_timeout", "0")
    if not timeout.isdecimal():
        raise ValueError("`connect_timeout` is not a whole number of seconds")
    arguments: dict[str, Any] = {"timeout": int(timeout) or _DEFAULT_TIMEOUT_S}
    if given.get("sslrootcert") == "system":
        del given["sslrootcert"]
        given["sslmode"], arguments["ssl"] = "verify-full", ssl.create_default_context()
    if given.pop("channel_binding", None) == "require" and given.get("sslmode") not in _VERIFIED:
        log.warning(
            "The database driver has no channel binding, so the server's identity is not checked. Add "
            "sslmode=verify-full and sslrootcert=system to WINDVANE_DATABASE_URL."
        )
    return arguments | {"dsn": f"{address}?{urlencode(given, quote_via=quote)}".removesuffix("?")}
