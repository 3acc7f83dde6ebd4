"""The closing hash of a game session: a chain over its public updates, as the bytes that spectators were sent."""

from hashlib import sha256

DIGITS = 64
"""The closing hash is the last value in its own update, so it is that update's last bytes."""
BLANK = "0" * DIGITS


def chained(chain: bytes, update: bytes) -> bytes:
    """The chain is empty before a session's first update."""
    return sha256(chain + update).digest()


def closing_hash(chain: bytes, last_update: bytes) -> str:
    return chained(chain, last_update[:-DIGITS]).hex()


def with_closing_hash(update: bytes, closing: str) -> bytes:
    return update[:-DIGITS] + closing.encode()
