"""Where tables are kept. A store holds opaque snapshots and changes, and knows nothing of the game."""

import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from hashlib import sha256
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

FORMAT = 2
NEWER = "is from a newer d6table (format {}), unless that number is damaged. Upgrade to open it."
OnNews = Callable[[str, bool], None]
"""Called with the id of a table that another node has changed, and whether its attendance may have changed."""
Attendance = dict[str, int]
"""How many connections each seat has."""


class StoreError(Exception):
    """Its message is one line, written for the server's operator."""


class Damaged(StoreError):
    """What was read is not what was written. Trying again will not help."""

    def __init__(self, what: str, table: str | None = None) -> None:
        super().__init__(what, table)
        self.what, self.table = what, table
        """`table` is a name. Without one, the store as a whole is damaged."""

    def __str__(self) -> str:
        if self.table is None:
            return f"The store is damaged: {self.what}. Try `d6table table repair`, or `d6table backup restore`."
        return f"The table {self.table!r} is damaged: {self.what}. `d6table table repair` saves what came before."

    def for_clients(self) -> str:
        """It leaves out the name and the store's path, since the client's key could not be checked."""
        what = "its store cannot be read" if self.__cause__ else self.what
        return f"This table is damaged: {what}. Whoever runs the server can mend it with `d6table table repair`."


class BlobInfo(NamedTuple):
    size: int
    stored_at: float
    """When it was last put, in Unix seconds."""


def blob_id(data: bytes) -> str:
    return sha256(data).hexdigest()


def new_epoch() -> str:
    return secrets.token_hex(8)


class Listing(NamedTuple):
    """What identifies a table. Its keys and seeds are made from `secret`, and `epoch` changes after a restore."""

    id: str
    name: str
    secret: bytes
    epoch: str

    @classmethod
    def new(cls, name: str) -> "Listing":
        return cls(secrets.token_hex(5), name, secrets.token_bytes(32), new_epoch())


class Head(Struct, frozen=True, gc=False):
    """The end of a table's log. The tag tells apart two histories that have reached the same number."""

    seq: int
    tag: str = ""


class Stored(NamedTuple):
    listing: Listing
    head: Head
    snapshot: bytes
    changes: list[bytes]
    """Every change since the snapshot."""


class Saved(NamedTuple):
    """A snapshot that has passed its checksum. A store keeps a table's latest, and the one that it began with."""

    seq: int
    name: str
    secret: bytes
    snapshot: bytes


class Remains(NamedTuple):
    """What can be read of a table that may be damaged."""

    head: int | None
    origin: Saved | None
    latest: Saved | None


class Append(Struct, gc=False):
    """Changes to add to a table's log. With none, it only checks whether `after` is still the end of the log."""

    listing: Listing
    after: Head
    changes: list[bytes]
    snapshot: bytes | None = None
    starved: bool = False
    """This writer has had several conflicts in a row, and asks to be the next to write."""

    def size(self) -> int:
        return sum(map(len, self.changes)) + len(self.snapshot or b"")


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

    def rename(self, table: str, name: str) -> None:
        """It starts a new epoch, so that no node goes on writing snapshots with the old name."""

    def note(self, key: str) -> str | None: ...

    def set_note(self, key: str, value: str) -> None: ...

    def load(self, table: str) -> Stored | None: ...

    def changes(
        self, table: str, first: int, last: int, most_bytes: int | None = None, from_end: bool = False
    ) -> list[bytes]:
        """Oldest first. It reads up from `first`, or `from_end` down from `last`, until it has `most_bytes`."""

    def append(self, appends: Sequence[Append]) -> list[Outcome]: ...

    def put_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        """Keep bytes outside the table's history, each under its `blob_id`."""

    def stage_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        """The same, for a table that has not been created yet."""

    def blob(self, table: str, id: str) -> bytes | None: ...

    def blobs(self, table: str) -> dict[str, BlobInfo]: ...

    def drop_blobs(self, table: str, ids: Sequence[str], stored_before: float) -> None:
        """Remove these, except any that has been put since `stored_before`."""

    def remains(self, table: str) -> Remains: ...

    def intact_changes(self, table: str) -> Iterator[tuple[int, bytes]]:
        """Every change that passes its checksum, with its `seq`, in order. Damage leaves gaps and raises nothing."""

    def mend(self, listing: Listing, head: int | None, seq: int, snapshot: bytes, lost: Mapping[int, bytes]) -> bool:
        """Write a table anew, ending at `seq`, with `lost` in its log's gaps, unless it has moved on from `head`."""

    def back_up(self) -> str | None:
        """Take a dated copy and say where, if this kind of store does so. Any thread may call this."""

    def probe(self, size: int) -> None:
        """Write this many bytes and remove them, to learn whether writing works again."""

    def relay(self, table: str, data: bytes) -> None:
        """Pass a short message to the other nodes that watch this table. It is not stored, and may be lost."""

    def receive_relays(self, receiver: Callable[[str, bytes], None]) -> None:
        """`receiver` is given the table and the data, on any thread."""

    def watch(self, tables: Set[str]) -> None:
        """Set the tables for which `on_news` is called."""

    def attendance(self, here: Mapping[str, Attendance]) -> Mapping[str, Attendance]:
        """Report who is at these tables on this node. Returns who is at them on all nodes."""

    def lease(self, table: str, holder: str, seconds: int) -> bool:
        """Take or renew a table's one lease, unless another holder has it. 0 seconds releases it."""


def name_of(store: Store, table: str) -> str:
    """For a message about damage. It is the id if the name cannot be read."""
    try:
        return next((name for name, id in store.names().items() if id == table), table)
    except StoreError:
        return table


def in_batches(items: Iterable[bytes], size: int) -> Iterator[list[bytes]]:
    """Lists that each reach `size` bytes, but for the last. It takes no item ahead of the list that it yields."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + len(item)) >= size:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
