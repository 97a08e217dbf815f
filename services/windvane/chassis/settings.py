"""The operator's settings, read from the environment."""

import os
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from windvane.chassis.keys import KeysFile
from windvane_api.connection import require_http_address
from windvane_api.problems import invalid


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What all services share. One with settings of its own reads them from `env`."""

    home: Path
    config: Path | None = None
    models_dir: Path | None = None
    database_url: str | None = field(default=None, repr=False)
    database_patience_s: float = 120
    prompts_url: str | None = None
    gateway_url: str | None = None
    scoring_url: str | None = None
    runs_url: str | None = None
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    api_key: str | None = field(default=None, repr=False)
    keys_path: Path | None = None
    keys_file: Callable[[], KeysFile] = field(default=cache(KeysFile), repr=False)
    """What stands at `keys_path` now. It is empty until `with_keys_file` has opened it."""
    own_key: str = field(default_factory=secrets.token_urlsafe, repr=False)
    """For calls to `own_urls`. It never leaves this process."""
    own_urls: tuple[str, ...] = ()
    allowed_hosts: tuple[str, ...] = ()
    env: Mapping[str, str] = field(default_factory=dict, repr=False)

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ) -> Self:
        # A value from a mounted secret often ends in a line end, and an empty one means "not set".
        given = {name: value.strip() for name, value in env.items() if value.strip()}
        api_keys = _listed(given, "WINDVANE_API_KEYS")
        return cls(
            home=_path(given, "WINDVANE_HOME") or user_data_path("windvane"),
            config=_path(given, "WINDVANE_CONFIG"),
            models_dir=_path(given, "WINDVANE_MODELS_DIR"),
            database_url=given.get("WINDVANE_DATABASE_URL"),
            prompts_url=_address(given, "WINDVANE_PROMPTS_URL"),
            gateway_url=_address(given, "WINDVANE_GATEWAY_URL"),
            scoring_url=_address(given, "WINDVANE_SCORING_URL"),
            api_keys=api_keys,
            api_key=given.get("WINDVANE_API_KEY") or next(iter(api_keys), None),
            keys_path=_path(given, "WINDVANE_KEYS_FILE"),
            allowed_hosts=tuple(host.lower() for host in _listed(given, "WINDVANE_ALLOWED_HOSTS")),
            env=given,
        )

    @property
    def needs_key(self) -> bool:
        return bool(self.api_keys or self.keys_path)

    def key_for(self, url: str) -> str | None:
        return self.own_key if url in self.own_urls else self.api_key

    def days(self, name: str, *, at_most: int) -> timedelta | None:
        """A variable that holds a number of days, if it is set."""
        if name not in self.env:
            return None
        with suppress(ValueError):
            if 0 < (days := float(self.env[name])) <= at_most:
                return timedelta(days=days)
        raise invalid(f"{name} is not a number of days.", f"Set it above 0 and up to {at_most}, or unset it.")


def _listed(env: Mapping[str, str], name: str) -> tuple[str, ...]:
    items = tuple(item.strip() for item in env.get(name, "").split(",") if item.strip())
    if name in env and not items:
        raise invalid(f"{name} holds only commas.", "List its values, or unset it.")
    return items


def _path(env: Mapping[str, str], name: str) -> Path | None:
    return Path(env[name]).expanduser().absolute() if name in env else None


def _address(env: Mapping[str, str], name: str) -> str | None:
    return require_http_address(name, env[name]).rstrip("/") if name in env else None
