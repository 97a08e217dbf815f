"""API keys."""

from collections.abc import Iterable
from hashlib import sha256
from hmac import compare_digest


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
