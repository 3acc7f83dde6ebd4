"""Stores once what several seats' updates have in common.

A long change, such as a year on the clock, gives each player the same log but for a line or two. Each of their updates
is then kept as ranges of the public update followed by the pieces that are not in that one.
"""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Raw, msgpack

Ranges = list[tuple[int, int]]
Packed = Sequence[tuple[list[str], bytes | Ranges]]
"""Each group of seats that sees something other than the public update, with its own."""

WORTH_SHARING_BYTES = 4096
LARGE_PIECE_BYTES = 256
FEW_PIECES = 100
"""The public update is cut up only once a seat's own update has more pieces than this."""
SOUGHT_SHARE = 1 / 32
"""A value is searched for in the public update only if it is at least this share of it, so searches are few."""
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
        self.public, self.data = public, bytearray(public)
        self.starts: dict[bytes, int] = {}
        """Where each piece first stands in `data`."""
        self.is_public_cut = False

    def _cut_public(self) -> None:
        self.is_public_cut, at = True, 0
        for piece in list(self._pieces(self.public, lambda value: False)):
            self.starts.setdefault(piece, at)
            at += len(piece)

    def _is_known(self, value: bytes) -> bool:
        """A large value that the public update has too, such as the log or the walls seen, need not be cut up."""
        is_sought = value not in self.starts and len(value) >= SOUGHT_SHARE * len(self.public)
        if is_sought and (at := self.public.find(value)) >= 0:
            self.starts[value] = at
        return value in self.starts

    def ranges_of(self, update: bytes) -> Ranges:
        """A range grows for as long as the pool goes on as the update does, so a run of entries costs one."""
        ranges: Ranges = []
        pieces = list(self._pieces(update, self._is_known))
        if len(pieces) > FEW_PIECES and not self.is_public_cut:
            self._cut_public()
        data, start, end = self.data, 0, 0
        for piece in pieces:
            if not data.startswith(piece, end):
                at = self.starts.setdefault(piece, len(data))
                if at == len(data):
                    data += piece
                if at != end:
                    ranges.append((start, end))
                    start = end = at
            end += len(piece)
        return [each for each in (*ranges, (start, end)) if each[0] < each[1]]

    def _pieces(self, update: bytes, is_known: Callable[[bytes], bool]) -> Iterator[bytes]:
        """All the update's bytes, cut before and after each of its values."""
        at = 0
        for value in self._values(update, MAP_DEPTH, is_known):
            start = update.index(value, at)
            if start > at:
                yield update[at:start]
            yield value
            at = start + len(value)
        yield update[at:]

    def _values(self, value: bytes, depth: int, is_known: Callable[[bytes], bool]) -> Iterator[bytes]:
        """In order: the small values inside its maps, and the items of its lists, such as log entries and draws."""
        is_cut = depth and len(value) > LARGE_PIECE_BYTES and not is_known(value)
        if is_cut and value[0] in _MAP_MARKERS:
            for each in _read_map(value).values():
                yield from self._values(bytes(each), depth - 1, is_known)
        elif is_cut and value[0] in _LIST_MARKERS:
            yield from map(bytes, _read_list(value))
        else:
            yield value
