"""What the worker process is asked, and what it reports. Each report is MessagePack, after its length."""

from collections.abc import Iterator
from typing import IO, Any, Literal

from msgspec import Struct, msgpack

Kind = Literal["map", "encounter", "portrait", "picture"]
SINGLE = "portrait", "picture"
"""The kinds that are kept in one piece, and that players may send too."""
METRES_PER_CELL = 1.5
LENGTH_BYTES = 4


class Job(Struct):
    kind: Kind
    metres_per_cell: float = METRES_PER_CELL
    width: float | None = None
    """Of a plain picture, in metres."""


class Tile(Struct, tag=True):
    place: str
    full: bytes
    small: bytes
    of: int
    """How many the picture has."""


class Contents(Struct, tag=True):
    """The last report of a file that could be read."""

    args: dict[str, Any]
    """For `map.import` or `encounter.import`, without the picture."""
    pixels: tuple[int, int] | None
    note: str | None = None
    carried: tuple[str, ...] = ()
    """The old addresses that `args` names. Each is the `place` of a tile that is a whole picture."""


class Unreadable(Struct, tag=True):
    cause: str


Report = Tile | Contents | Unreadable


def write(stream: IO[bytes], report: Report) -> None:
    data = msgpack.encode(report)
    stream.write(len(data).to_bytes(LENGTH_BYTES) + data)
    stream.flush()


def read(stream: IO[bytes]) -> Iterator[Report]:
    """It ends early if the worker dies."""
    while (length := int.from_bytes(stream.read(LENGTH_BYTES))) and len(data := stream.read(length)) == length:
        yield msgpack.decode(data, type=Report)
