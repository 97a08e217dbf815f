"""What a browser holds in place of the key. Any replica can check it, and it lapses with its key."""

import hmac
from collections.abc import Iterable

LIFETIME_S = 7 * 24 * 3600


def issue(key: str, now_s: float) -> str:
    expiry = str(int(now_s) + LIFETIME_S)
    return f"{expiry}.{_signature(expiry, key)}"


def is_valid(ticket: str, keys: Iterable[str], now_s: float) -> bool:
    expiry, _, signature = ticket.partition(".")
    if not ticket.isascii():
        return False
    signed = sum(hmac.compare_digest(signature, _signature(expiry, key)) for key in keys) > 0
    return signed and now_s < int(expiry)


def _signature(expiry: str, key: str) -> str:
    return hmac.new(key.encode(errors="replace"), f"pages until {expiry}".encode(), "sha256").hexdigest()
