"""Reading the log that 0.1.0 and 0.2.0 wrote, in which a group was a MessagePack array with no checksums.

The changes themselves are carried over byte for byte.
"""

import struct

from msgspec import DecodeError, Raw, msgpack

from d6table_server.stores.checksums import pack

_read_group = msgpack.Decoder(list[Raw]).decode
_UNREADABLE = DecodeError, ValueError, TypeError, LookupError, OverflowError


def _is_readable(change: bytes, seq: int) -> bool:
    try:
        number, _, _, _, _, done, _, public, private, *_ = msgpack.decode(change)
        for message in filter(None, (done, public, *(update for _, update in private))):
            msgpack.decode(message)
    except _UNREADABLE:
        return False
    return bool(number == seq)


def with_checksums(table: str, last: int, group: bytes) -> bytes:
    """A change that is plainly damaged already is kept with a checksum that fails, so that it is named when read."""
    try:
        changes = list(map(bytes, _read_group(group)))
        numbered = enumerate(changes, last - len(changes) + 1)
        return b"".join(pack(table if _is_readable(data, seq) else "", seq, [data]) for seq, data in numbered)
    except (*_UNREADABLE, AttributeError, struct.error):
        return group
