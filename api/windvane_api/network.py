"""What stands between a program and a server: the certificates that it trusts, and its proxy."""

import ssl
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from ipaddress import ip_address, ip_network
from pathlib import Path
from urllib.request import getproxies, proxy_bypass_environment  # type: ignore[attr-defined]

import certifi
import httpx
import truststore

from windvane_api.problems import invalid

CERTIFICATE_REMEDY = "Add its authority to the system's certificates, or name its file in REQUESTS_CA_BUNDLE."

_REPLACING = ("SSL_CERT_FILE", "SSL_CERT_DIR")
_ADDING = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")
_LINUX_STORES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/cert.pem", "/etc/ssl/cert.pem")


def trusted_certificates(env: Mapping[str, str], *more_variables: str) -> ssl.SSLContext:
    """The system's and Mozilla's, or in their place those of OpenSSL's variables. Other variables add."""
    named = tuple((name, env[name]) for name in (*_REPLACING, *_ADDING, *more_variables) if env.get(name))
    return _context(named)


@cache
def _context(named: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    replaced = any(variable in _REPLACING for variable, _ in named)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT) if replaced else _system_context()
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # So that a file may hold an intermediate alone.
    for path, variable in {path: variable for variable, path in named}.items():
        try:
            is_folder = variable == "SSL_CERT_DIR" or Path(path).is_dir()
            context.load_verify_locations(*((None, path) if is_folder else (path, None)))
        except OSError as error:
            cause = f"{variable} names {path}, from which no certificate can be read ({error.strerror})."
            raise invalid(cause, "Name a file of certificates in PEM form.", code="not_configured") from None
    return context


def _system_context() -> ssl.SSLContext:
    context: ssl.SSLContext
    if sys.platform == "linux":  # Here truststore would read the store again for each connection.
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.load_default_certs()
        for store in _LINUX_STORES:  # A Python from conda looks only in its own folder.
            with suppress(OSError):
                context.load_verify_locations(store)
                break
    else:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context


def certificate_fault(error: BaseException | None) -> str | None:
    """Why a server's certificate was refused, if that lies behind this error."""
    while error is not None:
        refusal = getattr(error, "certificate_error", error)  # aiohttp wraps it in a lookalike.
        if isinstance(refusal, ssl.SSLCertVerificationError):
            return str(getattr(refusal, "verify_message", refusal)).rstrip(".")
        error = error.__cause__ or error.__context__
    return None


def proxy_for(url: httpx.URL, env: Mapping[str, str] | None = None) -> httpx.Proxy | None:
    """The one that these variables name, or else the system. This machine's servers are never behind one."""
    named = getproxies() if env is None else _proxies(env)
    proxy = named.get(url.scheme) or named.get("all")
    exempt = ["localhost", "127.0.0.0/8", "::1", *named.get("no", "").replace(",", " ").split()]
    if not proxy or any(_is_covered(url, entry) for entry in exempt):
        return None
    return httpx.Proxy(proxy if "://" in proxy else f"http://{proxy}")


def _proxies(env: Mapping[str, str]) -> dict[str, str]:
    kinds = ("http", "https", "all", "no")
    return {kind: env.get(f"{kind}_proxy") or env.get(f"{kind.upper()}_PROXY", "") for kind in kinds}


def _is_covered(url: httpx.URL, entry: str) -> bool:
    """As for curl, a range covers a host that is written as an address. No name is looked up."""
    try:
        return ip_address(url.host) in ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return bool(proxy_bypass_environment(url.netloc.decode(), {"no": entry.removeprefix("*.")}))
