"""A provider's secrets: put into headers, and redacted from whatever comes back."""

import json
import re
from collections import deque
from collections.abc import Iterable, Mapping
from urllib.parse import parse_qsl, quote, urlsplit

from windvane.gateway.protocols.base import Protocol
from windvane.gateway.providers.clouds import cloud_of, location_fault
from windvane.gateway.providers.identities import Identity
from windvane.gateway.providers_file import ProviderEntry
from windvane_api.problems import invalid

REDACTED = "[redacted]"

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_SECRET_NAME = re.compile("auth|key|token|secret|cookie|passw|sig", re.IGNORECASE)
# Local servers take a dummy key such as "x" or "EMPTY", and redacting that would garble their answers.
_MIN_LENGTH_IN_REPLIES = 8
_MIN_LENGTH_IN_ERRORS = 3
_TOKENS_KEPT = 3


class Credentials:
    """The headers of every request to one provider."""

    def __init__(self, name: str, entry: ProviderEntry, protocol: Protocol, env: Mapping[str, str]) -> None:
        if fault := location_fault(entry):
            raise invalid(f"The provider {name!r} {fault[0]}", fault[1], code="missing_key")
        self._name = name
        self._env = env
        self._secrets: set[str] = set()
        self.headers = dict(protocol.headers)
        if entry.api_key_env:
            self.headers |= protocol.key_headers(self._variable(entry.api_key_env))
        for header, template in (entry.headers or {}).items():
            self.headers[header.lower()] = self._header(header, template)
        query = parse_qsl(urlsplit(entry.base_url or "").query)
        self._secrets.update(value for field, value in query if _SECRET_NAME.search(field))
        self._tokens: deque[str] = deque(maxlen=_TOKENS_KEPT)
        self._list_secrets()
        cloud = cloud_of(entry)
        self.identity = Identity(name, cloud, entry, self._keep_token) if cloud else None

    def _keep_token(self, token: str) -> None:
        if token not in self._tokens:
            self._tokens.append(token)
            self._list_secrets()

    def _list_secrets(self) -> None:
        self._in_replies = _encodings({*self._secrets, *self._tokens}, _MIN_LENGTH_IN_REPLIES)
        self._in_errors = _encodings({*self._secrets, *self._tokens}, _MIN_LENGTH_IN_ERRORS)

    def redact_reply(self, text: str) -> str:
        return _redact(text, self._in_replies)

    def redact_error(self, text: str) -> str:
        return _redact(text, self._in_errors)

    def _header(self, header: str, template: str) -> str:
        value = _VARIABLE.sub(lambda found: self._variable(found[1]), template).strip()
        self._require_sendable(value, f"The header {header}")
        if _SECRET_NAME.search(header):
            self._secrets.add(value.rpartition(" ")[2])
        return value

    def _variable(self, variable: str) -> str:
        value = self._env.get(variable, "").strip()
        if not value:
            raise invalid(
                f"The provider {self._name!r} needs a key, and {variable} is not set.",
                "Set it where the gateway runs, and start the gateway again.",
                code="missing_key",
            )
        self._require_sendable(value, variable)
        self._secrets.add(value)
        return value

    def _require_sendable(self, value: str, source: str) -> None:
        if not (value.isascii() and value.isprintable()):
            raise invalid(
                f"{source} of the provider {self._name!r} holds a line break or a character outside ASCII.",
                "Set it to the key alone, and start the gateway again.",
                code="missing_key",
            )


def _encodings(secrets: Iterable[str], min_length: int) -> list[str]:
    """Each secret as it is, in a URL and in JSON. The longest come first, since one may hold another."""
    encodings = {
        encoding
        for secret in secrets
        if len(secret) >= min_length
        for encoding in (secret, quote(secret, safe=""), json.dumps(secret)[1:-1], secret.replace("/", r"\/"))
    }
    return sorted(encodings, key=len, reverse=True)


def _redact(text: str, secrets: list[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, REDACTED)
    return text
