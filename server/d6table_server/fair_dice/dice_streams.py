"""The server's dice and ids. docs/dice.md gives the derivation of sealed dice."""

import hmac
import os
from collections.abc import Callable
from hashlib import sha256
from typing import Annotated

from msgspec import Meta

from d6table_rules.model.records import Record
from d6table_rules.values.bounded import Id, Points

FACES = bytes(byte % 6 + 1 for byte in range(256))
BIASED = bytes(range(252, 256))
BLOCK = 50
IN_HAND = 6 * BLOCK
VERSION = 2
"""Of a seal. Version 1, from d6table 0.2.0, recorded no draws and had no closing hash."""
MARK = b"d6v2"
"""Starts each seed of version 2, so that a forger cannot pass its session off as one with fewer checks."""

RandomBytes = Callable[[int], bytes]
"""Gives so many unpredictable bytes. Tests pass a seeded one."""
Digest = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$(?!\n)")]


class Seal(Record, kw_only=True):
    """The dice of a game session. It holds no seed, so nothing made from records can give one away."""

    collection, single = "dice", True
    id: Id = "dice"
    session: Points
    nonce: Digest
    """The seeds are made from this and the table's secret, which never leaves the store."""
    epoch: str
    hash: Digest
    secret_hash: Digest
    mix: Digest
    mixed_at: Annotated[int, Meta(ge=0)] = 0
    """The public position from which `mix` holds."""
    contributors: tuple[Id, ...] = ()
    version: Annotated[int, Meta(ge=1, le=VERSION)] = 1


def seeds(table_secret: bytes, nonce: str, version: int = VERSION) -> tuple[bytes, bytes]:
    """The public one and the secret one. No seat's id has a colon, so neither is ever a key's proof."""
    public, secret = (hmac.digest(table_secret, f"dice:{each}:{nonce}".encode(), "sha256") for each in "ps")
    mark = MARK if version > 1 else b""
    return mark + public[len(mark) :], mark + secret[len(mark) :]


def mixed(mix: str, entropy: str) -> str:
    return sha256(f"{mix}:{entropy}".encode()).hexdigest()


def block(seed: bytes, mix: str, number: int) -> bytes:
    faces, attempt = b"", 0
    while len(faces) < BLOCK:
        faces += hmac.digest(seed, f"{mix}:{number}:{attempt}".encode(), "sha512").translate(FACES, BIASED)
        attempt += 1
    return faces[:BLOCK]


class Stream:
    """Fair dice: from a seed if it has one, or else from `random_bytes`. `drawn` is stored with each change."""

    __slots__ = ("_faces", "_first", "_random_bytes", "_spare", "drawn", "mix", "seed", "typed")

    def __init__(self, drawn: int, random_bytes: RandomBytes = os.urandom) -> None:
        self._random_bytes = random_bytes
        self.drawn = drawn
        self.typed = False
        self._spare = b""
        self.use(b"", "")

    def use(self, seed: bytes, mix: str) -> None:
        self.seed, self.mix = seed, mix
        self._first, self._faces = 0, b""

    def roll(self, count: int) -> list[int]:
        start = self.drawn
        self.drawn = end = start + count
        if self.seed:
            return list(self.between(start, end))
        spare = self._spare
        while len(spare) < count:
            spare += self._random_bytes(IN_HAND).translate(FACES, BIASED)
        self._spare = spare[count:]
        return list(spare[:count])

    def between(self, start: int, end: int) -> bytes:
        """The seed's faces at these positions."""
        first = self._first
        if start < first or end - first > len(self._faces):
            first = self._generate(start, end)
        return self._faces[start - first : end - first]

    def _generate(self, start: int, end: int) -> int:
        """Generate these faces, and keep a few before them, which a refused command puts back."""
        first, faces = self._first, self._faces
        if not first <= start <= first + len(faces):
            first, faces = start - start % BLOCK, b""
        while first + len(faces) < end:
            faces += block(self.seed, self.mix, (first + len(faces)) // BLOCK)
        spent = max(start - first - IN_HAND, 0)
        self._first, self._faces = first + spent, faces[spent:]
        return self._first


class Streams:
    """All of a table's randomness: its public dice, its secret dice, new ids and the nonces of its seals."""

    __slots__ = ("public", "random_bytes", "seal", "secret")

    def __init__(self, public: int = 0, secret: int = 0, random_bytes: RandomBytes = os.urandom) -> None:
        self.random_bytes = random_bytes
        self.public, self.secret = Stream(public, random_bytes), Stream(secret, random_bytes)
        self.seal: Seal | None = None

    def follow(self, seal: Seal | None, table_secret: bytes) -> None:
        self.seal = seal
        public, secret = seeds(table_secret, seal.nonce, seal.version) if seal else (b"", b"")
        self.public.use(public, seal.mix if seal else "")
        self.secret.use(secret, seal.mix if seal else "")

    def new_id(self) -> str:
        return self.random_bytes(6).hex()
