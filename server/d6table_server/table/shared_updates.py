"""Stores once what several seats' updates have in common.

A long change, such as a year on the clock, gives each player the same log but for a line or two. Each of their updates
is then kept as ranges of the public update followed by the pieces that are not in that one.
"""

from collections.abc import Iterator, Sequence

from msgspec import Raw, msgpack

Ranges = list[tuple[int, int]]
Packed = Sequence[tuple[list[str], bytes | Ranges]]
"""Each group of seats that sees something other than the public update, with its own."""

WORTH_SHARING_BYTES = 4096
LARGE_PIECE_BYTES = 256
MAP_DEPTH = 5
"""Deep enough to reach a wall of the map, or a field of a module's record."""
_MAP_MARKERS = frozenset({*range(0x80, 0x90), 0xDE, 0xDF})
_LIST_MARKERS = frozenset({*range(0x90, 0xA0), 0xDC, 0xDD})

_read_list = msgpack.Decoder(list[Raw]).decode
_read_map = msgpack.Decoder(dict[str | int, Raw]).decode


def packed(public: bytes, private: Sequence[tuple[list[str], bytes]]) -> tuple[Packed, bytes]:
    """A change's `private` and `shared`."""
    size = 0
    for _, update in private:
        size += len(update)
    if size < WORTH_SHARING_BYTES:
        return private, b""
    pool = _Pool(public)
    return [(seats, pool.ranges_of(update)) for seats, update in private], bytes(pool.data[len(public) :])


def unpacked(ranges: Ranges, public: bytes, shared: bytes) -> bytes:
    pool = public + shared
    return b"".join([pool[start:end] for start, end in ranges])


class _Pool:
    def __init__(self, public: bytes) -> None:
        self.data = bytearray(public)
        self.starts: dict[bytes, int] = {}
        """Where each piece first stands in `data`."""
        at = 0
        for piece in list(self._pieces(public)):
            self.starts.setdefault(piece, at)
            at += len(piece)
        # Often only the patch differs from seat to seat, and then the log need not be cut up.
        for field in map(bytes, _read_map(public).values() if public else ()):
            self.starts[field] = public.index(field)

    def ranges_of(self, update: bytes) -> Ranges:
        """A range grows for as long as the pool goes on as the update does, so a run of entries costs one."""
        ranges: Ranges = []
        data, start, end = self.data, 0, 0
        for piece in self._pieces(update):
            if not data.startswith(piece, end):
                at = self.starts.setdefault(piece, len(data))
                if at == len(data):
                    data += piece
                if at != end:
                    ranges.append((start, end))
                    start = end = at
            end += len(piece)
        return [each for each in (*ranges, (start, end)) if each[0] < each[1]]

    def _pieces(self, update: bytes) -> Iterator[bytes]:
        """All the update's bytes, cut before and after each of its values."""
        at = 0
        for value in self._values(update, MAP_DEPTH):
            start = update.index(value, at)
            if start > at:
                yield update[at:start]
            yield value
            at = start + len(value)
        yield update[at:]

    def _values(self, value: bytes, depth: int) -> Iterator[bytes]:
        """In order: the small values inside its maps, and the items of its lists, such as log entries and draws."""
        is_cut = depth and len(value) > LARGE_PIECE_BYTES and value not in self.starts
        if is_cut and value[0] in _MAP_MARKERS:
            for each in _read_map(value).values():
                yield from self._values(bytes(each), depth - 1)
        elif is_cut and value[0] in _LIST_MARKERS:
            yield from map(bytes, _read_list(value))
        else:
            yield value
