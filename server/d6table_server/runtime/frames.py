"""Websocket frames, in the two places where going through the library each time costs too much."""

from functools import lru_cache

from websockets.frames import Frame, apply_mask  # type: ignore[attr-defined]


@lru_cache(maxsize=4096)
def _header(length: int) -> bytes:
    if length < 126:
        return bytes((0x82, length))
    return b"\x82\x7e" + length.to_bytes(2) if length < 65536 else b"\x82\x7f" + length.to_bytes(8)


def frame(payload: bytes) -> bytes:
    """A server's frames are unmasked, so the header depends on the length alone."""
    return _header(len(payload)) + payload


def short_message(data: bytes) -> bytes | None:
    """The payload, if this is exactly one whole binary frame of under 126 bytes from a client, as most reads are."""
    if 6 < len(data) < 132 and data[0] == 0x82 and data[1] == 0x80 + len(data) - 6:
        return apply_mask(data[6:], data[2:6])
    return None


def size_from_client(frame: Frame) -> int:
    """The fewest bytes it can have taken. A client that used more is simply never taken to be between frames again."""
    length = len(frame.data)
    return length + (6 if length < 126 else 8 if length < 65536 else 14)
