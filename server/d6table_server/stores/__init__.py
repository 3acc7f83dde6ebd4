"""Where tables are kept. A store holds opaque snapshots and changes, and knows nothing of the game."""

import secrets
from collections.abc import Callable, Mapping, Sequence, Set
from hashlib import sha256
from typing import Literal, NamedTuple, Protocol

from msgspec import Raw, Struct, msgpack

FORMAT = 1
OnNews = Callable[[str, bool], None]
"""Called with the id of a table that another node has changed, and whether its attendance may have changed."""
Attendance = dict[str, int]
"""How many connections each seat has."""


class StoreError(Exception):
    """Its message is one line, written for the server's operator."""


class Damaged(StoreError):
    """What was read is not what was written. Trying again will not help."""


class BlobInfo(NamedTuple):
    size: int
    stored_at: float
    """When it was last put, in Unix seconds."""


def blob_id(data: bytes) -> str:
    return sha256(data).hexdigest()


def checked_blob(table: str, id: str, data: bytes | None) -> bytes | None:
    if data is not None and blob_id(data) != id:
        raise Damaged(f"The table {table} is damaged: blob {id} does not match its checksum.")
    return data


class Listing(NamedTuple):
    """What identifies a table. Its keys and seeds are made from `secret`, and `epoch` changes after a restore."""

    id: str
    name: str
    secret: bytes
    epoch: str

    @classmethod
    def new(cls, name: str) -> "Listing":
        return cls(secrets.token_hex(5), name, secrets.token_bytes(32), secrets.token_hex(8))


class Head(Struct, frozen=True, gc=False):
    """The end of a table's log. The tag tells apart two histories that have reached the same number."""

    seq: int
    tag: str = ""


class Stored(NamedTuple):
    listing: Listing
    head: Head
    snapshot: bytes
    changes: list[bytes]
    """Every change since the snapshot, and before that at least as many as were asked for."""


class Append(Struct, gc=False):
    """Changes to add to a table's log. With none, it only checks whether `after` is still the end of the log."""

    listing: Listing
    after: Head
    changes: list[bytes]
    snapshot: bytes | None = None
    starved: bool = False
    """This writer has had several conflicts in a row, and asks to be the next to write."""
    blobs: Sequence[bytes] = ()
    """Blobs that the changes refer to. They are stored if the changes are, and may be even if not."""


class Behind(NamedTuple):
    """Another writer was first, so nothing was stored. It holds that writer's changes, or the first of them."""

    head: Head
    changes: list[bytes]


Outcome = Head | Behind | Literal["deleted", "rolled-back"] | StoreError
"""The new head, if the append was stored. After an error it may or may not have been."""


class Store(Protocol):
    """Its calls block, so the server makes them from one thread of their own."""

    name: str
    """Safe to log, as it has no password."""
    shared: bool
    """Whether several servers may run on it."""

    def serve(self, on_news: OnNews, *, accept_data_loss: bool) -> None:
        """Check that a server may run on it. `on_news` may be called on any thread."""

    def close(self) -> None: ...

    def names(self) -> dict[str, str]:
        """Each table's id, by name."""

    def stage(self, table: str, seq: int, changes: list[bytes]) -> None:
        """Store changes, ending at `seq`, for a table that is being imported and has not been created yet."""

    def create(self, tables: Sequence[tuple[Listing, int, bytes]]) -> None:
        """Create tables, each from a `seq` and the snapshot at that `seq`. Either all are created or none."""

    def delete(self, table: str) -> None: ...

    def note(self, key: str) -> str | None: ...

    def set_note(self, key: str, value: str) -> None: ...

    def load(self, table: str, recent: int) -> Stored | None: ...

    def changes(self, table: str, first: int, last: int) -> list[bytes]: ...

    def append(self, appends: Sequence[Append]) -> list[Outcome]: ...

    def put_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        """Keep bytes outside the table's history, each under its `blob_id`."""

    def stage_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        """The same, for a table that has not been created yet."""

    def blob(self, table: str, id: str) -> bytes | None: ...

    def blobs(self, table: str) -> dict[str, BlobInfo]: ...

    def drop_blobs(self, table: str, ids: Sequence[str], stored_before: float) -> None:
        """Remove these, except any that has been put since `stored_before`."""

    def watch(self, tables: Set[str]) -> None:
        """Set the tables for which `on_news` is called."""

    def attendance(self, here: Mapping[str, Attendance]) -> Mapping[str, Attendance]:
        """Report who is at these tables on this node. Returns who is at them on all nodes."""

    def lease(self, table: str, holder: str, seconds: int) -> bool:
        """Take or renew a table's one lease, unless another holder has it. 0 seconds releases it."""


_read_group = msgpack.Decoder(list[Raw]).decode


def pack(changes: list[bytes]) -> bytes:
    """One commit's changes to one table are stored together."""
    return msgpack.encode(list(map(Raw, changes)))


def unpack(groups: Sequence[tuple[int, bytes]]) -> list[bytes]:
    """The changes in these packed groups. They are in order, each with the `seq` of its last change."""
    changes: list[bytes] = []
    previous = None
    for seq, group in groups:
        some = _read_group(group)
        if previous is not None and previous + len(some) != seq:
            raise StoreError(f"The store is damaged: a table's changes after number {previous} are missing.")
        changes += map(bytes, some)
        previous = seq
    return changes


def between(groups: Sequence[tuple[int, bytes]], first: int, last: int) -> list[bytes]:
    changes = unpack(groups)
    start = groups[-1][0] - len(changes) + 1 if groups else first
    return changes[max(first - start, 0) : max(last - start + 1, 0)]
