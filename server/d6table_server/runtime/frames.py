"""Frames outgoing messages once, so that the same bytes can be written to every socket at a table."""

from functools import lru_cache


@lru_cache(maxsize=4096)
def _header(length: int) -> bytes:
    if length < 126:
        return bytes((0x82, length))
    return b"\x82\x7e" + length.to_bytes(2) if length < 65536 else b"\x82\x7f" + length.to_bytes(8)


def frame(payload: bytes) -> bytes:
    """A binary frame (RFC 6455, section 5.2). A server's are unmasked, so the header depends only on the length."""
    return _header(len(payload)) + payload
