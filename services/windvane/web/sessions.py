"""A browser's session: a cookie that stands for a key, for as long as the runs service knows of it."""

import hmac
import secrets
from functools import cached_property
from hashlib import sha256

from windvane.chassis.auth import callers_by_hash
from windvane.chassis.callers import Caller
from windvane.chassis.keys import key_hash
from windvane.chassis.settings import Settings
from windvane_api.connection import Connection

LIFETIME_S = 7 * 24 * 3600


class Sessions:
    def __init__(self, settings: Settings, patience_s: float) -> None:
        self._settings = settings
        self._patience_s = patience_s

    @cached_property
    def _runs(self) -> Connection:
        return Connection(self._settings.runs_url or "", self._settings.own_key, self._patience_s)

    async def aclose(self) -> None:
        if "_runs" in vars(self):
            await self._runs.aclose()

    async def begin(self, key: str) -> str:
        """The new cookie."""
        cookie = _signed(secrets.token_hex(16), key_hash(key))
        await self._runs.fetch("PUT", _path(cookie), query={"lifetime_s": LIFETIME_S})
        return cookie

    async def user(self, cookie: str) -> Caller | None:
        """A session takes its key's present role and team, and lapses with it."""
        user = self._signer(cookie)
        if user is None:
            return None
        is_open = await self._runs.call("GET", _path(cookie), bool)
        return user if is_open else None

    async def end(self, cookie: str) -> None:
        if self._signer(cookie):
            await self._runs.fetch("DELETE", _path(cookie))

    def _signer(self, cookie: str) -> Caller | None:
        if cookie.isascii():
            for hashed, user in callers_by_hash(self._settings).items():
                if hmac.compare_digest(cookie, _signed(cookie.partition(".")[0], hashed)):
                    return user
        return None


def _signed(token: str, hashed_key: str) -> str:
    return f"{token}.{hmac.new(hashed_key.encode(), token.encode(), 'sha256').hexdigest()}"


def _path(cookie: str) -> str:
    """The signature is part of the id, so the hashes in the keys file are not enough to forge a session."""
    return f"/internal/sessions/{sha256(cookie.encode()).hexdigest()}"
