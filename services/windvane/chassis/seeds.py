"""Seeds that are the same in every process and every release."""

from hashlib import blake2b

import msgspec


def derive_seed(*parts: str | int) -> int:
    """A seed that depends on these parts alone. It fits in 31 bits, which every provider takes."""
    digest = blake2b(msgspec.json.encode(parts), digest_size=4).digest()
    return int.from_bytes(digest) >> 1
