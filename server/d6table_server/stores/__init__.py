"""Where tables are kept. A store holds opaque snapshots and changes, and knows nothing of the game."""

import secrets
from collections.abc import Sequence, Set
from typing import NamedTuple, Protocol


class StoreError(Exception):
    """Its message is one line for whoever runs the server."""


class Listing(NamedTuple):
    id: str
    name: str
    secret: bytes
    epoch: str

    @classmethod
    def new(cls, name: str) -> "Listing":
        return cls(secrets.token_hex(5), name, secrets.token_bytes(32), secrets.token_hex(8))


class Stored(NamedTuple):
    listing: Listing
    snapshot: bytes
    changes: list[bytes]
    """Every change since the snapshot, and before that as many as were asked for."""


class Append(NamedTuple):
    table: str
    seq: int
    """Of the last change."""
    changes: list[bytes]
    snapshot: bytes | None


class Store(Protocol):
    """Its calls block, so the server makes them from one thread of their own."""

    def load(self, table: str, recent: int) -> Stored | None: ...

    def append(self, appends: Sequence[Append]) -> Set[str]:
        """Store all of them durably or none, and return the ids of the tables that exist. Others are left out."""
