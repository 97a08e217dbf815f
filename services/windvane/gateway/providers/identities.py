"""Credentials that a cloud's own library finds and renews: those of AWS, Google Cloud and Entra ID.

The libraries are extras. They block, and may ask a metadata server, so they run in a thread and only once a
request is to be sent.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from windvane.gateway.protocols.errors import ProviderError
from windvane.gateway.providers_file import Cloud, ProviderEntry
from windvane_api.problems import invalid

Signer = Callable[[str, str, bytes], dict[str, str]]
"""The headers for a method, an address and a body."""

_FAILURE_KEPT_S = 2  # So that a queue of calls does not search for credentials one after another.


def _aws(entry: ProviderEntry) -> Signer:
    from botocore.auth import SigV4Auth
    from botocore.awsrequest import AWSRequest
    from botocore.exceptions import NoCredentialsError
    from botocore.session import Session

    if (credentials := Session().get_credentials()) is None:
        raise NoCredentialsError

    def sign(method: str, url: str, body: bytes) -> dict[str, str]:
        request = AWSRequest(method, url, {"content-type": "application/json"}, body)
        SigV4Auth(credentials.get_frozen_credentials(), "bedrock", entry.region).add_auth(request)
        return {name.lower(): value for name, value in request.headers.items()}

    return sign


def _google(_: ProviderEntry) -> Signer:
    import google.auth
    from google.auth.transport.requests import Request

    credentials: Any = google.auth.default(scopes=["https://www.googleapis.com/auth/cloud-platform"])[0]
    transport = Request()

    def sign(*_: object) -> dict[str, str]:
        if not credentials.valid:
            credentials.refresh(transport)
        headers: dict[str, str] = {}
        credentials.apply(headers)
        return headers

    return sign


def _entra_id(_: ProviderEntry) -> Signer:
    from azure.identity import DefaultAzureCredential, get_bearer_token_provider

    token = get_bearer_token_provider(
        DefaultAzureCredential(), "https://cognitiveservices.azure.com/.default"
    )
    return lambda *_: {"authorization": f"Bearer {token()}"}


class _Library(NamedTuple):
    signer: Callable[[ProviderEntry], Signer]
    module: str
    extra: str
    remedy: str


_LIBRARIES: dict[Cloud, _Library] = {
    "aws": _Library(_aws, "botocore", "bedrock", "Check its AWS credentials, and their access to the model."),
    "google": _Library(
        _google,
        "google.auth.transport.requests",
        "vertex",
        "Check GOOGLE_APPLICATION_CREDENTIALS or `gcloud auth application-default login`, and its roles.",
    ),
    "entra_id": _Library(
        _entra_id, "azure.identity", "azure", "Check its Entra ID identity, and its role on the resource."
    ),
}
# The libraries' names for a token server that cannot be reached, which is worth waiting for.
_NETWORK_ERRORS = {"ConnectionError", "HTTPClientError", "TransportError", "ServiceRequestError"}


class Identity:
    def __init__(self, name: str, cloud: Cloud, entry: ProviderEntry, keep_secret: Callable[[str], None]):
        self._library = _LIBRARIES[cloud]
        try:
            import_module(self._library.module)
        except ImportError:
            raise invalid(
                f"The provider {name!r} needs {self._library.module} to find its credentials.",
                f"Install Windvane with the extra `{self._library.extra}`, and start the gateway again.",
                code="missing_key",
            ) from None
        self.remedy = self._library.remedy
        self._entry = entry
        self._keep_secret = keep_secret
        self._signer: Signer | None = None
        self._lock = asyncio.Lock()
        self._failure: ProviderError | None = None
        self._failed_at = -inf

    async def headers(self, method: str, url: str, body: bytes) -> dict[str, str]:
        async with self._lock:
            if self._failure and monotonic() - self._failed_at < _FAILURE_KEPT_S:
                raise replace(self._failure)
            try:
                headers = await asyncio.to_thread(self._sign, method, url, body)
            except Exception as error:  # Each library has several families of its own.
                self._failure, self._failed_at = _to_provider_error(error), monotonic()
                raise replace(self._failure) from None
        if token := headers.get("x-amz-security-token") or headers["authorization"].partition("Bearer ")[2]:
            self._keep_secret(token)
        return headers

    def _sign(self, method: str, url: str, body: bytes) -> dict[str, str]:
        self._signer = self._signer or self._library.signer(self._entry)
        return self._signer(method, url, body)


def _to_provider_error(error: Exception) -> ProviderError:
    if _NETWORK_ERRORS.intersection(kind.__name__ for kind in type(error).__mro__):
        summary = "got no credentials, since their server cannot be reached"
        return ProviderError("upstream_unavailable", summary, str(error), server_down=True, unsent=True)
    return ProviderError("upstream_auth", "has no credentials", str(error), server_down=True, unsent=True)
