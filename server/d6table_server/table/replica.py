"""A table's state in memory, and how it is kept in step with the store: loading, confirming, rewinding, snapshots."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any, Self

from msgspec import DecodeError, Raw, Struct, msgpack

from d6table_protocol.codec import encode
from d6table_rules.engine.edits import apply_edit, revert_edit
from d6table_rules.engine.state import Draft, State
from d6table_rules.model.records import KINDS, Record, Seat
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.stores import Append, Damaged, Head, Listing, Store, Stored
from d6table_server.table.history import KEPT, KEPT_BYTES, Change, History, read_change
from d6table_server.table.keys import Keys
from d6table_server.table.stored_changes import newest_first

UNREADABLE = DecodeError, LookupError, TypeError, ValueError, AttributeError
"""What reading stored records may raise, if they were damaged in format 1, before they had checksums."""
SNAPSHOT_AFTER_BYTES = 1 << 19


class Snapshot(Struct):
    seq: int
    records: dict[str, list[Raw]]
    answered: dict[str, dict[str, bytes]]
    drawn: tuple[int, int]
    chain: bytes = b""


class Replica:
    """Its state is ahead of the store by the changes after `head`. Nothing may be sent until those are stored."""

    __slots__ = (
        "answered",
        "chain",
        "chance",
        "drawn",
        "exported",
        "head",
        "history",
        "keys",
        "listing",
        "seq",
        "snapshot_debt",
        "state",
        "store",
        "stored_chain",
        "stored_drawn",
        "unstored",
    )

    def __init__(self, listing: Listing, state: State | None = None) -> None:
        self.listing = listing
        self.keys = Keys(listing.id, listing.secret)
        self.state = state or State()
        self.seq = 0
        self.chance = Streams()
        self.history = History()
        self.answered: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
        self.head = Head(0)
        """Where the log ends in the store."""
        self.drawn = self.stored_drawn = 0, 0
        self.chain = self.stored_chain = b""
        """`Change.drawn` and `Change.chain` of the latest change, and of the latest that is stored."""
        self.store: Store | None = None
        """The one it was loaded from. Its calls block, so only work on a worker thread may make them."""
        self.exported: dict[int, list[Record]] = {}
        """The records as they stood at the `seq` of each of the latest exports, which are fetched in pieces."""
        self.unstored: list[Change] = []
        """The changes after `head`, until `next_append` takes them. The history has them too, encoded."""
        self.snapshot_debt = -SNAPSHOT_AFTER_BYTES
        """Bytes of changes since the last snapshot, less an allowance. Above zero, a new snapshot is due."""

    @classmethod
    def load(cls, store: Store, id: str) -> Self | None:
        if not (stored := store.load(id)):
            return None
        try:
            table = cls.restored(stored)
        except UNREADABLE as error:
            raise Damaged(f"its records cannot be read ({error})", stored.listing.name) from error
        table.store = store
        first, last = table._beyond_memory()
        if first <= last and (room := KEPT_BYTES - table.history.size) > 0:
            table.history.add_older(store.changes(id, first, last, room, True))
            table.history.trim()
        return table

    @classmethod
    def restored(cls, stored: Stored) -> Self:
        snapshot = msgpack.decode(stored.snapshot, type=Snapshot)
        records = (msgpack.decode(each, type=KINDS[kind]) for kind, some in snapshot.records.items() for each in some)
        table = cls(stored.listing, State(records))
        table.seq, table.drawn, table.chain = snapshot.seq, snapshot.drawn, snapshot.chain
        table.answered |= snapshot.answered
        table.catch_up(stored.head, stored.changes)
        return table

    def catch_up(self, head: Head, stored: list[bytes]) -> list[Change]:
        """Take in changes that are in the store already. Nothing may be unstored."""
        changes, draft = [read_change(data) for data in stored], Draft(self.state)
        for change, data in zip(changes, stored, strict=True):
            for edit in change.edits:
                apply_edit(draft, edit)
            self.remember(change, data)
        self.state.apply(draft.differences())
        self.confirm(head)
        if self.snapshot_debt > SNAPSHOT_AFTER_BYTES:
            # A node that only follows another makes no snapshots of its own.
            self.snapshot_debt = 0
            self.forget_old_answers()
        self.chance.public.drawn, self.chance.secret.drawn = self.drawn
        return changes

    def next_append(self, *, starved: bool = False) -> Append:
        """What to give the store. The decoded changes are freed now, which is far cheaper than after the commit."""
        snapshot = self.snapshot() if self.snapshot_debt > 0 and self.unstored else None
        self.unstored = []
        return Append(self.listing, self.head, self.unstored_bytes(), snapshot, starved)

    def confirm(self, head: Head) -> None:
        """Note that the store has every change. History is trimmed only now, in case of a rewind."""
        self.head, self.stored_drawn, self.stored_chain = head, self.drawn, self.chain
        self.unstored.clear()
        self.history.trim()

    def within_reach(self) -> Iterator[Change]:
        """The last `KEPT` changes, newest first. Those no longer in memory are read from the store."""
        yield from self.history.newest_first()
        if self.store:
            yield from newest_first(self.store, self.listing.id, *self._beyond_memory())

    def _beyond_memory(self) -> tuple[int, int]:
        """The first and last `seq` of those of the last `KEPT` changes that are not in memory."""
        return max(self.seq - KEPT, 0) + 1, self.seq - len(self.history.changes)

    def unstored_bytes(self) -> list[bytes]:
        changes = self.history.changes
        return changes[len(changes) - (self.seq - self.head.seq) :]

    def rewind(self) -> None:
        """Take back every unstored change."""
        draft = Draft(self.state)
        self.unstored.clear()
        for _ in range(self.seq - self.head.seq):
            change = self.history.remove_newest()
            for edit in change.edits:
                revert_edit(draft, edit)
            self.answered[change.seat].pop(change.id or "", None)
        self.state.apply(draft.differences())
        self.seq, self.drawn, self.chain = self.head.seq, self.stored_drawn, self.stored_chain
        self.chance.public.drawn, self.chance.secret.drawn = self.drawn

    def snapshot(self) -> bytes:
        records: dict[str, Any] = {
            kind.collection: list(some.values()) for kind, some in self.state.maps.items() if some
        }
        self.forget_old_answers()
        drawn = self.chance.public.drawn, self.chance.secret.drawn
        data = encode(Snapshot(self.seq, records, self.answered, drawn, self.chain))
        self.snapshot_debt = -max(2 * len(data), SNAPSHOT_AFTER_BYTES)
        return data

    def forget_old_answers(self) -> None:
        """Drop the answers to commands too old to be sent again. Doing it in bulk is much cheaper than one by one."""
        # A seat whose removal is not stored yet may come back with a rewind.
        unsettled = {edit.id for each in self.unstored for edit in each.edits if edit.collection == Seat.collection}
        for seat, answers in list(self.answered.items()):
            if not self.state.get(Seat, seat) and seat not in unsettled:
                del self.answered[seat]
            elif (surplus := len(answers) - KEPT - len(self.unstored)) > 0:
                self.answered[seat] = dict(islice(answers.items(), surplus, None))

    def remember(self, change: Change, data: bytes) -> None:
        self.seq, self.drawn, self.chain = change.seq, change.drawn, change.chain
        self.unstored.append(change)
        self.history.add(data)
        self.snapshot_debt += len(data)
        if change.id:
            self.answered[change.seat][change.id] = change.done
