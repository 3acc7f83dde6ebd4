"""The server's dice and ids."""

import os
import secrets

FACES = bytes(byte % 6 + 1 for byte in range(256))
BIASED = bytes(range(252, 256))
_pot = bytearray()


class Stream:
    """Fair dice from the operating system. `drawn` is stored with each change."""

    __slots__ = ("drawn", "typed")

    def __init__(self, drawn: int) -> None:
        self.drawn = drawn
        self.typed = False

    def roll(self, count: int) -> list[int]:
        while len(_pot) < count:
            _pot.extend(os.urandom(4096).translate(FACES, BIASED))
        faces = list(_pot[:count])
        del _pot[:count]
        self.drawn += count
        return faces


class Streams:
    __slots__ = ("public", "secret")

    def __init__(self, public: int = 0, secret: int = 0) -> None:
        self.public, self.secret = Stream(public), Stream(secret)

    def new_id(self) -> str:
        return secrets.token_hex(6)
