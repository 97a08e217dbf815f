"""What the keys file holds: who may call, and what each team may do."""

import re
from base64 import b64decode
from fnmatch import fnmatchcase
from hashlib import sha256
from typing import Annotated

from msgspec import Meta

from windvane.chassis.callers import Caller, Role
from windvane_api.connection import is_http_address
from windvane_api.problems import invalid_value
from windvane_api.teams import DEFAULT_TEAM
from windvane_api.wire import Name, Strict, require_distinct

_MIN_WEBHOOK_KEY_BYTES = 24


def key_hash(key: str) -> str:
    return sha256(key.encode(errors="replace")).hexdigest()


def webhook_key(secret: str, setting: str) -> bytes:
    encoded = secret.removeprefix("whsec_").rstrip("=")
    is_base64 = re.fullmatch("[A-Za-z0-9+/]+", encoded) and len(encoded) % 4 != 1
    key = b64decode(encoded + "==") if is_base64 else b""
    if len(key) < _MIN_WEBHOOK_KEY_BYTES:
        raise invalid_value(
            f"Webhooks are signed, so {setting} must hold `whsec_` and at least {_MIN_WEBHOOK_KEY_BYTES} "
            "bytes in base64.",
            'Make one with: echo "whsec_$(openssl rand -base64 32)"',
        )
    return key


def _require_address(field: str, address: str) -> None:
    if not is_http_address(address):
        remedy = "Write it like https://example.com/path."
        raise invalid_value("it is not an HTTP address.", remedy, path=(field,))


class KeyEntry(Strict, kw_only=True):
    name: Name
    team: Name
    role: Role
    sha256: str

    def __post_init__(self) -> None:
        self.sha256 = self.sha256.lower()
        if not re.fullmatch("[0-9a-f]{64}", self.sha256) or self.sha256 == key_hash(""):
            cause = "it takes the hash of a key, as 64 hexadecimal digits."
            raise invalid_value(cause, "`windvane keys new` writes one.", path=("sha256",))

    @property
    def caller(self) -> Caller:
        return Caller(self.role, self.team, self.name)


class Team(Strict, kw_only=True):
    monthly_budget_usd: Annotated[float, Meta(ge=0, le=1e12)] | None = None
    models: list[Name] | None = None
    webhook_url: str | None = None
    webhook_secret: str | None = None
    mlflow_url: str | None = None
    mlflow_experiment: Name | None = None
    mlflow_token: str | None = None

    def __post_init__(self) -> None:
        for address in (self.webhook_url or "").split():
            _require_address("webhook_url", address)
        self.mlflow_url = (self.mlflow_url or "").strip() or None
        if self.mlflow_url:
            _require_address("mlflow_url", self.mlflow_url)
        if self.webhook_url:
            for secret in (self.webhook_secret or "").split() or [""]:
                webhook_key(secret, "`webhook_secret`")
        if self.mlflow_token and not re.fullmatch("[ -~]+", self.mlflow_token):
            cause = "it holds a character that no header can carry."
            raise invalid_value(cause, "Copy it again.", path=("mlflow_token",))

    def allows(self, model: str) -> bool:
        return self.models is None or any(fnmatchcase(model, pattern) for pattern in self.models)


class KeysFile(Strict, kw_only=True):
    keys: list[KeyEntry] = []
    teams: dict[Name, Team | None] = {}

    def __post_init__(self) -> None:
        require_distinct("key", (f"{each.team}/{each.name}" for each in self.keys))
        require_distinct("`sha256`", (each.sha256 for each in self.keys))

    def has_team(self, name: str) -> bool:
        return name == DEFAULT_TEAM or name in self.teams or any(key.team == name for key in self.keys)

    def team(self, name: str) -> Team:
        return self.teams.get(name) or Team()
