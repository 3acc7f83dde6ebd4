"""Where the contents of encounters are kept, outside the state, until a rule wants them."""

from hashlib import sha256
from typing import NamedTuple

from d6table_rules.model.records import Record

KEPT_OPEN = 3


class Contents(NamedTuple):
    """One revision of an encounter, decoded. Its records must not be changed."""

    records: tuple[Record, ...]
    layers: int = 0
    """How many layers of edits lie on top of the last whole copy."""
    allowance: int = 0
    """The size of that copy less the size of those layers, in bytes."""


class Shelf:
    """Bytes by their hash. Nothing on it ever changes, so a rule that reads it still depends only on the state.

    This one is in memory. A server's reads and writes its store.
    """

    def __init__(self) -> None:
        self.blobs: dict[str, bytes] = {}
        self.opened: dict[str, Contents] = {}

    def get(self, hash: str) -> bytes | None:
        return self.blobs.get(hash)

    def put(self, data: bytes) -> str:
        self.blobs[hash := sha256(data).hexdigest()] = data
        return hash

    def keep_open(self, revision: str, contents: Contents) -> Contents:
        """Save decoding the few revisions that were used last."""
        self.opened.pop(revision, None)
        self.opened[revision] = contents
        if len(self.opened) > KEPT_OPEN:
            del self.opened[next(iter(self.opened))]
        return contents


class Unkept(Shelf):
    """Reads another shelf, and keeps what is written to itself."""

    def __init__(self, shelf: Shelf) -> None:
        super().__init__()
        self.shelf, self.opened = shelf, dict(shelf.opened)

    def get(self, hash: str) -> bytes | None:
        return super().get(hash) or self.shelf.get(hash)
