"""How changes and snapshots are written down, so that damage to any of them is noticed.

Each is one frame: a CRC-32, a length, a `seq`, and the data. The checksum also covers the table's id and the `seq`, so
data that turns up in the wrong place fails it too. One commit's frames for one table are stored together, as a group.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from struct import Struct
from zlib import crc32

import structlog
from msgspec import msgpack

from d6table_server.stores import Damaged, Listing, Saved, blob_id, in_batches

log = structlog.get_logger()

GROUP_BYTES = 1 << 16
_HEADER = Struct("<III")
_read_saved = msgpack.Decoder(tuple[str, bytes, bytes]).decode


def pack(table: str, last: int, items: Sequence[bytes]) -> bytes:
    """The group for items whose numbers end at `last`."""
    salt = crc32(table.encode())
    parts: list[bytes] = []
    for seq, data in enumerate(items, last - len(items) + 1):
        parts += _HEADER.pack(crc32(data, salt + seq), len(data), seq), data
    return b"".join(parts)


def intact(table: str, group: object) -> list[tuple[int, bytes]]:
    """The frames that pass their checksums, as `seq` and data. Damage can turn a group into a value of any type."""
    salt, found, end = crc32(table.encode()), [], 0
    while isinstance(group, bytes) and end + _HEADER.size <= len(group):
        checksum, length, seq = _HEADER.unpack_from(group, end)
        start = end + _HEADER.size
        end = start + length
        if end <= len(group) and crc32(data := group[start:end], salt + seq) == checksum:
            found.append((seq, data))
    return found


def read_changes(
    table: str, groups: Iterable[object], first: int, last: int, most_bytes: int | None = None, from_end: bool = False
) -> list[bytes]:
    """As `Store.changes`, for a range that must exist. With `from_end`, the groups come newest first."""
    if first > last:
        return []
    step, wanted, final = (-1, last, first) if from_end else (1, first, last)
    changes, size = [], 0
    for seq, data in (frame for group in groups for frame in intact(table, group)[::step]):
        if seq == wanted:
            changes.append(data)
            size += len(data)
            if seq == final or (most_bytes is not None and size >= most_bytes):
                return changes[::step]
            wanted += step
        elif (seq - wanted) * step > 0:
            break
    raise Damaged(f"change {wanted} is missing or fails its checksum")


def mended(
    table: str, changes: Iterable[tuple[int, bytes]], last: int, replacements: Mapping[int, bytes]
) -> Iterator[tuple[int, bytes]]:
    """Groups for a log that ends at `last`, each with the `seq` it ends at. `changes` are in order, with gaps."""
    remaining, seq = iter(changes), 0

    def change(wanted: int) -> bytes:
        if data := replacements.get(wanted) or next((data for at, data in remaining if at == wanted), None):
            return data
        raise Damaged(f"change {wanted} was lost during the repair")

    for some in in_batches(map(change, range(1, last + 1)), GROUP_BYTES):
        seq += len(some)
        yield seq, pack(table, seq, some)


def pack_snapshot(listing: Listing, seq: int, snapshot: bytes) -> bytes:
    """The table's name and secret go with each snapshot, which gives them a checksum and a second copy."""
    return pack(listing.id, seq, [msgpack.encode((listing.name, listing.secret, snapshot))])


def renamed(table: str, stored: object, name: str) -> bytes:
    if not (saved := read_snapshot(table, stored)):
        raise Damaged("one of its snapshots fails its checksum")
    return pack_snapshot(Listing(table, name, saved.secret, ""), saved.seq, saved.snapshot)


def read_snapshot(table: str, stored: object) -> Saved | None:
    return next((Saved(seq, *_read_saved(data)) for seq, data in intact(table, stored)), None)


def fall_back_on(table: str, origin: object) -> Saved:
    """The table's first snapshot, for when its latest is damaged. The log leads from it to the same state."""
    if not (saved := read_snapshot(table, origin)):
        raise Damaged("both of its snapshots fail their checksums")
    log.warning(
        "a snapshot is damaged, so the table is rebuilt from its log. `d6table table repair` writes a new one",
        table=saved.name,
    )
    return saved


def check_end(head: int, snapshot: int, log_ends_at: int) -> None:
    """`head` is recorded apart from the log, so that a log that has lost its end is noticed. It can be damaged too."""
    if head < (known := max(snapshot, log_ends_at)):
        raise Damaged(f"it is recorded as ending at change {head}, but has change {known}")


def checked_blob(id: str, data: object) -> bytes:
    if not isinstance(data, bytes) or blob_id(data) != id:
        raise Damaged(f"the picture or encounter {id[:12]} fails its checksum")
    return data
