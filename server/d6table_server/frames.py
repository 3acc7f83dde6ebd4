"""Websocket frames, made once and written to any number of sockets."""

from functools import lru_cache

from websockets.frames import Frame, Opcode


@lru_cache(maxsize=4096)
def _header(length: int) -> bytes:
    return Frame(Opcode.BINARY, bytes(length)).serialize(mask=False)[:-length]


def frame(payload: bytes) -> bytes:
    """A server's frames are unmasked, so the header depends on the length alone."""
    return _header(len(payload)) + payload
