"""Where tables are kept. A store holds opaque snapshots and changes, and knows nothing of the game."""

import secrets
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Literal, NamedTuple, Protocol

from msgspec import Raw, Struct, msgpack

FORMAT = 1
OnNews = Callable[[str, bool], None]
"""Takes a table that another node has touched, and whether its attendance may have changed."""
Attendance = dict[str, int]
"""How many connections each seat has."""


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
    """With no changes, it only asks whether `after` is still the end of the log."""

    listing: Listing
    after: Head
    changes: list[bytes]
    snapshot: bytes | None = None
    starved: bool = False
    """This writer keeps losing to another, and asks for the next turn."""


class Behind(NamedTuple):
    """Someone else wrote first, so nothing was stored. This is what they wrote, or the start of it."""

    head: Head
    changes: list[bytes]


Outcome = Head | Behind | Literal["deleted", "rolled-back"] | StoreError
"""The new head, if the append was stored. After an error it may or may not have been."""


class Store(Protocol):
    """Its calls block, so the server makes them from one thread of their own."""

    name: str
    """Fit for a log: no password."""
    shared: bool
    """Whether several servers may run on it."""

    def serve(self, on_news: OnNews, *, accept_data_loss: bool) -> None:
        """Check that a server may run on it. `on_news` may be called on any thread."""

    def close(self) -> None: ...

    def names(self) -> dict[str, str]:
        """Each table's id, by name."""

    def stage(self, table: str, seq: int, changes: list[bytes]) -> None:
        """Put down history, ending at `seq`, for a table that is yet to be created."""

    def create(self, tables: Sequence[tuple[Listing, int, bytes]]) -> None:
        """Each with a `seq` and its snapshot there. All are made, or none."""

    def delete(self, table: str) -> None: ...

    def note(self, key: str) -> str | None: ...

    def set_note(self, key: str, value: str) -> None: ...

    def load(self, table: str, recent: int) -> Stored | None: ...

    def changes(self, table: str, first: int, last: int) -> list[bytes]: ...

    def append(self, appends: Sequence[Append]) -> list[Outcome]: ...

    def watch(self, tables: Set[str]) -> None:
        """These are the tables to hear news of."""

    def attendance(self, here: Mapping[str, Attendance]) -> Mapping[str, Attendance]:
        """Report who is at these tables on this node, and learn who is there on all."""

    def lease(self, table: str, holder: str, seconds: int) -> bool:
        """Take or keep a table's one lease, if nobody else has it. No seconds gives it up."""


_read_group = msgpack.Decoder(list[Raw]).decode


def pack(changes: list[bytes]) -> bytes:
    """One commit's changes to one table are stored together."""
    return msgpack.encode(list(map(Raw, changes)))


def unpack(groups: Sequence[tuple[int, bytes]]) -> list[bytes]:
    """From groups in order, each with the `seq` of its last change."""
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
