"""Finding the damage in a stored table, and saving all that can be saved.

The state is rebuilt from the newest intact snapshot and the intact changes that follow it. The log is cut at the first
one that is lost. A change lost from before that snapshot costs no state, so an empty change takes its place.
"""

from dataclasses import dataclass, field
from math import inf

from d6table_protocol.codec import encode
from d6table_rules.model.records import GM
from d6table_server.stores import Damaged, Head, Listing, Remains, Saved, Store, Stored, StoreError
from d6table_server.table.history import Change
from d6table_server.table.replica import Replica

PAGE_BYTES = 1 << 20
NUMBERS_LISTED = 5


class BeyondRepair(StoreError):
    pass


@dataclass
class Diagnosis:
    table: str
    remains: Remains
    base: Saved
    """The newest intact snapshot."""
    end: int
    """The last change that the state can be rebuilt up to."""
    lost: list[int] = field(default_factory=list)
    """Changes before `base`."""
    blobs: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    """A sentence on each piece of damage and what a repair does about it. It is empty for a sound table."""


def diagnose(store: Store, table: str) -> Diagnosis:
    """Reads all of a table and changes nothing."""
    remains = store.remains(table)
    if not (base := remains.latest or remains.origin):
        raise BeyondRepair("Both of its snapshots are lost, so a repair has nothing to start from.")
    found = Diagnosis(table, remains, base, base.seq)
    if not (remains.latest and remains.origin):
        found.faults.append("A snapshot fails its checksum. A repair makes it again.")
    _check_log(store, found)
    if not found.faults:
        _check_reading(store, found)
    for id in store.blobs(table):
        try:
            store.blob(table, id)
        except Damaged as damage:
            found.blobs.append(id)
            found.faults.append(f"{damage.what.capitalize()}. A repair removes it.")
    return found


def _check_log(store: Store, found: Diagnosis) -> None:
    last, covered = 0, found.base.seq
    for seq, _ in store.intact_changes(found.table):
        found.lost += range(last + 1, min(seq, covered + 1))
        found.end += seq == found.end + 1
        last = max(last, seq)
    found.lost += range(last + 1, covered + 1)
    if lost := found.lost:
        numbers = ", ".join(map(str, lost[:NUMBERS_LISTED])) + (
            f" ({len(lost)} in all)" if lost[NUMBERS_LISTED:] else ""
        )
        found.faults.append(
            f"Lost from the history: change {numbers}. A later snapshot has the outcome, so a repair keeps the game as "
            "it stands."
        )
    if (head := max(last, found.remains.head or 0)) > found.end:
        found.faults.append(
            f"Change {found.end + 1} of {head} is missing or fails its checksum. A repair keeps the {found.end} before "
            "it, and drops the rest."
        )


def _check_reading(store: Store, found: Diagnosis) -> None:
    """Everything can be intact while the way to it is not, such as an index."""
    try:
        store.load(found.table)
        seq = 0
        while seq < found.end and (page := store.changes(found.table, seq + 1, found.end, PAGE_BYTES)):
            seq += len(page)
    except Damaged as damage:
        found.faults.append(f"It does not open whole, as {damage.what}. All is still there, and a repair keeps it.")


def repair(store: Store, found: Diagnosis, epoch: str) -> None:
    """The table keeps its links. It gets the new epoch, so clients take a fresh state and the dice a new seed."""
    listing = Listing(found.table, found.base.name, found.base.secret, epoch)
    lost = {seq: encode(_in_place_of(seq)) for seq in found.lost}
    if not store.mend(listing, found.remains.head, found.end, _rebuilt(store, listing, found).snapshot(), lost):
        raise StoreError(f"The table {listing.name!r} is in play, so it was not repaired. Try again at a quiet moment.")
    store.drop_blobs(found.table, found.blobs, inf)


def _in_place_of(seq: int) -> Change:
    """Undo stops at it, since earlier changes cannot be reverted without it."""
    return Change(
        seq, 0.0, GM, None, "lost", b"", [], b"", [], rights_changed=True, undo="stops", undoes=0, drawn=(0, 0)
    )


def _rebuilt(store: Store, listing: Listing, found: Diagnosis) -> Replica:
    table = Replica.restored(Stored(listing, Head(found.base.seq), found.base.snapshot, []))
    for seq, data in store.intact_changes(found.table):
        if seq == table.seq + 1 <= found.end:
            table.catch_up(Head(seq), [data])
    return table
