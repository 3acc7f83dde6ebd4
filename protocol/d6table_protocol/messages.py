"""Every message on the wire. Each is one msgpack map in one binary frame."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Raw, Struct

VERSION: Literal[1] = 1
MAX_BYTES = 64 * 1024
MAX_DEPTH = 32

Code = Literal[
    "invalid", "forbidden", "not-found", "against-rules", "stale", "unconfirmed", "rate-limited", "unavailable"
]
Role = Literal["gm", "player", "spectator"]
Text = Annotated[str, Meta(max_length=200)]
RequestId = Annotated[str, Meta(min_length=1, max_length=200)]
Seq = Annotated[int, Meta(ge=0, le=2**53)]
Map = dict[str, Any]
Place = Seq | Literal["typed", "other"]
Span = tuple[Seq, Seq, list[Place]]
"""The position of the first face drawn, how many were, and the place of each log entry that has faces."""


class FromClient(Struct, tag=str.lower, forbid_unknown_fields=True, omit_defaults=True, gc=False):
    pass


class Hello(FromClient):
    version: Literal[1]
    key: Text
    name: Text | None = None
    claim: Text | None = None
    epoch: Text | None = None
    seq: Seq | None = None
    rejoin: Text | None = None
    """With the players' link: the name of a seat to ask the GM for, or empty to see how things stand."""


class Command(FromClient):
    id: RequestId
    op: Text
    args: Raw = Raw(b"\x80")
    """An empty map unless given. They stay encoded until the op is known, which gives their type."""
    seen: Seq | None = None
    """The last `seq` that the sender had seen. The command is refused if the turn has moved on since."""
    agreed: list[str] | None = None
    """The warnings that the sender has accepted. If it is given, any other warning refuses the command."""


class Query(Command):
    """Asks without changing anything."""


class Point(FromClient):
    """Marks a spot on everyone's map. It has no answer."""

    at: tuple[float, float]


class Ping(FromClient):
    pass


class Echo(FromClient, tag="pong"):
    """A `pong` from a client. The server never asks for one, and ignores it."""


class FromServer(Struct, tag=str.lower, omit_defaults=True, gc=False):
    pass


class Update(FromServer):
    seq: int
    patch: Map
    log: list[Map]
    draw: Span | None = None
    secret_draw: Span | None = None
    draws: list[Any] | None = None
    secret_draws: list[Any] | None = None
    seal: Map | None = None
    """It stays the last field, so that a closing hash is the last bytes of its update."""


class Welcome(FromServer):
    role: Role
    seat: str
    epoch: str
    seq: int
    table: str = ""
    key: str | None = None
    state: Map | None = None
    log: list[Map] | None = None
    missed: list[Update] | None = None


class Done(FromServer):
    id: str
    seq: int
    result: Map


class Answer(FromServer):
    id: str
    result: Map


class Refused(FromServer):
    code: Code
    message: str
    id: str | None = None
    warnings: list[str] | None = None
    field: str | None = None
    """The argument at fault, with dots reaching inside it."""


class Door(FromServer):
    """The answer to a hello with `rejoin`, until the GM has let its sender in."""

    players: list[str]
    waiting: str | None = None
    """The name of the seat that this claim has asked for."""


class Presence(FromServer):
    seats: list[str]
    spectators: int


class Pointed(FromServer):
    by: str
    """The name of the seat."""
    at: tuple[float, float]


class Pong(FromServer):
    pass


ClientMessage = Hello | Command | Query | Point | Ping | Echo
ServerMessage = Welcome | Door | Update | Done | Answer | Refused | Presence | Pointed | Pong
