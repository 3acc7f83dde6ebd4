"""Finding the damage in a stored table, and saving all that can be saved.

The state is rebuilt from the newest intact snapshot and the intact changes that follow it. The log is cut at the first
one that is lost. A change lost from before that snapshot costs no state, so an empty change takes its place.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from math import inf

from d6table_protocol.codec import encode
from d6table_rules.model.records import GM
from d6table_server.stores import Damaged, Head, Listing, Store, Stored, StoreError
from d6table_server.table.history import Change, read_change
from d6table_server.table.replica import UNREADABLE, Replica
from d6table_server.table.stored_changes import oldest_first

NUMBERS_LISTED = 5


class BeyondRepair(StoreError):
    pass


@dataclass
class Diagnosis:
    saved: Replica
    """The table as a repair would leave it."""
    head: int | None
    """Where the store says that its log ends."""
    lost: list[int] = field(default_factory=list)
    """Lost changes that the snapshot covers."""
    blobs: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """Each piece of damage, and what a repair does about it. It is empty for a sound table."""


def diagnose(store: Store, table: str) -> Diagnosis:
    """Reads all of a table and changes nothing."""
    head, origin, latest = store.remains(table)
    if not (base := latest or origin):
        raise BeyondRepair("Both of its snapshots are lost, so a repair has nothing to start from.")
    try:
        saved = Replica.restored(Stored(Listing(table, base.name, base.secret, ""), Head(base.seq), base.snapshot, []))
    except UNREADABLE as error:
        raise BeyondRepair(f"Its snapshot was damaged before it had a checksum ({error}).") from None
    found = Diagnosis(saved, head)
    if not (latest and origin):
        found.faults.append("A snapshot fails its checksum. A repair makes it again.")
    _follow_log(store, found)
    if not found.faults:
        _check_reading(store, found)
    _check_blobs(store, found)
    return found


def _follow_log(store: Store, found: Diagnosis) -> None:
    table, covered, last = found.saved, found.saved.seq, 0
    for seq, data in store.intact_changes(table.listing.id):
        with suppress(*UNREADABLE):
            if seq == table.seq + 1:
                table.catch_up(Head(seq), [data])
            else:
                read_change(data)
            found.lost += range(last + 1, min(seq, covered + 1))
            last = max(last, seq)
    found.lost += range(last + 1, covered + 1)
    if lost := found.lost:
        numbers = ", ".join(map(str, lost[:NUMBERS_LISTED]))
        more = f" ({len(lost)} in all)" if lost[NUMBERS_LISTED:] else ""
        found.faults.append(f"Lost from the history: change {numbers}{more}. A repair keeps the game as it stands.")
    if (end := max(last, found.head or 0)) > table.seq:
        found.faults.append(
            f"Change {table.seq + 1} of {end} is missing or damaged. A repair keeps the {table.seq} before it."
        )


def _check_reading(store: Store, found: Diagnosis) -> None:
    """Everything can be intact while the way to it is not, such as an index."""
    table = found.saved
    try:
        store.load(table.listing.id)
        for _ in oldest_first(store, table.listing.id, 1, table.seq):
            pass
    except Damaged as damage:
        found.faults.append(f"It does not open whole: {damage.what}. All is still there, and a repair keeps it.")


def _check_blobs(store: Store, found: Diagnosis) -> None:
    try:
        ids = store.blobs(table := found.saved.listing.id)
    except Damaged as damage:
        found.faults.append(f"{damage.what.capitalize()}. A repair goes on without it.")
        return
    for id in ids:
        try:
            store.blob(table, id)
        except Damaged as damage:
            found.blobs.append(id)
            found.faults.append(f"{damage.what.capitalize()}. A repair removes it.")


def repair(store: Store, found: Diagnosis, epoch: str) -> None:
    """The table keeps its links. It gets the new epoch, so clients take a fresh state and the dice a new seed."""
    table, lost = found.saved, {seq: encode(_in_place_of(seq)) for seq in found.lost}
    listing = table.listing._replace(epoch=epoch)
    if not store.mend(listing, found.head, table.seq, table.snapshot(), lost):
        raise StoreError(f"The table {listing.name!r} is in play, so it was not repaired. Try again at a quiet moment.")
    store.drop_blobs(listing.id, found.blobs, inf)


def _in_place_of(seq: int) -> Change:
    """Undo stops at it, since earlier changes cannot be reverted without it."""
    return Change(
        seq, 0.0, GM, None, "lost", b"", [], b"", [], rights_changed=True, undo="stops", undoes=0, drawn=(0, 0)
    )
