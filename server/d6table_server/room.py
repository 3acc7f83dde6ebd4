"""A table and the connections at it. It has no sockets and never waits.

Requests are judged at once, on state that runs ahead of the store, and their answers wait in a batch. The store's word
on the batch then lets them out, or sends them round again after what another writer put first.
"""

from collections import Counter
from time import time
from typing import Protocol

import structlog
from msgspec import Struct

from d6table_protocol.codec import encode
from d6table_protocol.messages import Code, Command, Hello, Presence, Query, Refused
from d6table_rules.records import SPECTATOR, Seat
from d6table_rules.refusal import Forbidden, Invalid, Refusal
from d6table_server.frames import frame
from d6table_server.history import Change
from d6table_server.keys import REVOKED
from d6table_server.sitting import Errand
from d6table_server.stores import Append, Attendance, Behind, Head, Outcome, StoreError
from d6table_server.table import Table

log = structlog.get_logger()

UNAVAILABLE = "The server could not store that, and does not know whether it took. Send the same id again."
NO_STORE = "The server cannot reach its store just now. Try again."
FAULT = "The server failed on that, and nothing was changed. Its log has the details."
STARVED_AFTER = 2


class Member(Protocol):
    """A connection, as a room needs it."""

    seat: str
    generation: int

    def send(self, data: bytes) -> None: ...

    def welcome(self, room: "Room", data: bytes) -> bool:
        """False if it has gone in the meantime."""

    def turn_away(self, code: Code, message: str) -> None:
        """Refuse its hello."""

    def dismiss(self, code: Code, message: str) -> None: ...


class Host(Protocol):
    def wake(self, room: "Room") -> None:
        """The room has a batch to seal."""

    def run(self, errand: Errand, member: Member, id: str) -> None: ...


Reply = tuple[Member, Command | None, bytes | Errand]
"""With the request, if the answer depends on the state."""
Arrival = tuple[Member, Hello, tuple[Seat, str | None] | Refusal]


class Batch(Struct):
    append: Append
    changes: list[Change]
    replies: list[Reply]
    arrivals: list[Arrival]
    welcomes: list[tuple[Member, bytes | Refusal]]
    revoked: list[Member]


def refusal(code: Code, message: str, id: str | None) -> bytes:
    return encode(Refused(code, message, id))


class Room:
    __slots__ = ("arrivals", "host", "losses", "members", "presence", "replies", "sealed", "table")

    def __init__(self, table: Table, host: Host) -> None:
        self.table = table
        self.host = host
        self.members: dict[Member, None] = {}
        self.arrivals: list[Arrival] = []
        self.replies: list[Reply] = []
        self.sealed = False
        self.losses = 0
        self.presence = b""

    def arrive(self, member: Member, hello: Hello) -> None:
        try:
            self.arrivals.append((member, hello, self.table.admit(hello, time())))
        except Refusal as refused:
            self.arrivals.append((member, hello, refused))
        self.host.wake(self)

    def request(self, member: Member, request: Command) -> None:
        data: bytes | Errand
        try:
            if not (seat := self._seat(member)):
                data = refusal("forbidden", REVOKED, request.id)
            elif type(request) is Query:
                data = self.table.query(seat, request)
            else:
                data = self.table.command(seat, request, time())
        except Refusal as refused:
            data = refusal(refused.code, str(refused), request.id)
        except Exception:
            log.exception("a rule failed", table=self.table.listing.name, op=request.op)
            data = refusal("invalid", FAULT, request.id)
        self.reply(member, data, request)

    def reply(self, member: Member, data: bytes | Errand, request: Command | None = None) -> None:
        if not self.replies:
            self.host.wake(self)
        self.replies.append((member, request, data))

    def _seat(self, member: Member) -> Seat | None:
        seat: Seat | None = self.table.state.maps[Seat].get(member.seat)
        return seat if seat and seat.generation == member.generation else None

    def seal(self) -> Batch:
        """Close the batch. Welcomes are made now, so they hold exactly what is about to be stored."""
        table = self.table
        changes = table.unstored.copy()
        snapshot = table.snapshot() if changes and table.snapshot_debt > 0 else None
        append = Append(table.listing, table.head, table.unstored_bytes(), snapshot, self.losses >= STARVED_AFTER)
        batch = Batch(
            append,
            changes,
            self.replies,
            self.arrivals,
            self._welcomes() if self.arrivals else [],
            self._revoked(changes),
        )
        self.replies, self.arrivals, self.sealed = [], [], True
        return batch

    def is_busy(self) -> bool:
        return bool(self.replies or self.arrivals or self.sealed)

    def _revoked(self, changes: list[Change]) -> list[Member]:
        for change in changes:
            if change.rights_changed:
                return [member for member in self.members if not self._seat(member)]
        return []

    def _welcomes(self) -> list[tuple[Member, bytes | Refusal]]:
        """A crowd that arrives together shares one."""
        made: dict[object, bytes | Refusal] = {}
        welcomes: list[tuple[Member, bytes | Refusal]] = []
        for member, hello, admitted in self.arrivals:
            if isinstance(admitted, Refusal):
                welcomes.append((member, admitted))
                continue
            seat, key = admitted
            member.seat, member.generation = seat.id, seat.generation
            if (alike := (seat.id, hello.epoch, hello.seq, key)) not in made:
                made[alike] = self._welcome(seat, hello, key)
            welcomes.append((member, made[alike] if self._seat(member) else Forbidden(REVOKED)))
        return welcomes

    def _welcome(self, seat: Seat, hello: Hello, key: str | None) -> bytes | Refusal:
        try:
            return frame(self.table.welcome(seat, hello, key))
        except Exception:
            log.exception("a welcome failed", table=self.table.listing.name)
            return Invalid(FAULT)

    def settle(self, batch: Batch, outcome: Outcome) -> bool:
        """Act on the store's word. False if the room is finished, and its table must be loaded afresh or not at all."""
        self.sealed = False
        if type(outcome) is Head:
            self.losses = 0
            self.table.confirm(outcome)
            self._deliver(batch.changes, batch.replies, batch.revoked)
            if batch.welcomes:
                self._greet(batch.welcomes)
            return True
        replies, arrivals = batch.replies + self.replies, batch.arrivals + self.arrivals
        self.replies, self.arrivals = [], []
        self.table.rewind()
        if type(outcome) is Behind:
            self.losses += bool(batch.changes)
            changes = self.table.catch_up(outcome.head, outcome.changes)
            self._deliver(changes, [], self._revoked(changes))
            self._again(replies, arrivals)
            return True
        if outcome == "deleted":
            self._close(arrivals, "forbidden", "This table has been deleted.")
            return False
        for member, request, data in replies:
            if request:
                member.send(frame(refusal("unavailable", UNAVAILABLE, request.id)))
            elif type(data) is bytes:
                member.send(frame(data))
        if isinstance(outcome, StoreError):
            for member, _, _ in arrivals:
                member.dismiss("unavailable", NO_STORE)
            return True
        self._close(
            arrivals, "unavailable", "The store has restarted or gone back in time. Reconnect for the table as it is."
        )
        return False

    def _again(self, replies: list[Reply], arrivals: list[Arrival]) -> None:
        for member, request, data in replies:
            if request:
                self.request(member, request)
            else:
                self.reply(member, data)
        for member, hello, _ in arrivals:
            self.arrive(member, hello)

    def _deliver(self, changes: list[Change], replies: list[Reply], revoked: list[Member]) -> None:
        """One write a socket: the updates its seat may see, then its own answers."""
        answers: dict[Member, list[bytes]] = {}
        for member, request, data in replies:
            if type(data) is bytes:
                answers.setdefault(member, []).append(frame(data))
            elif request and callable(data):
                self.host.run(data, member, request.id)
        for member in revoked:
            member.send(b"".join(answers.pop(member, ())))
            member.dismiss("forbidden", REVOKED)
        if changes:
            public, private = _streams(changes)
            for member in list(self.members):
                stream = private.get(member.seat, public) if private else public
                member.send(b"".join([stream, *answers.pop(member)]) if member in answers else stream)
        for member, rest in answers.items():
            member.send(b"".join(rest))

    def _greet(self, welcomes: list[tuple[Member, bytes | Refusal]]) -> None:
        for member, welcome in welcomes:
            if isinstance(welcome, Refusal):
                member.turn_away(welcome.code, str(welcome))
            elif member.welcome(self, welcome):
                self.members[member] = None
                self.presence = b""

    def _close(self, arrivals: list[Arrival], code: Code, message: str) -> None:
        for member in (*self.members, *(member for member, _, _ in arrivals)):
            member.dismiss(code, message)

    def attendance(self) -> Attendance:
        return Counter(member.seat for member in self.members)

    def announce(self, everyone: Attendance) -> None:
        presence = frame(encode(Presence(sorted(everyone.keys() - {SPECTATOR}), everyone.get(SPECTATOR, 0))))
        if presence != self.presence:
            self.presence = presence
            for member in list(self.members):
                member.send(presence)


def _streams(changes: list[Change]) -> tuple[bytes, dict[str, bytes]]:
    """The frames for anyone, and for each seat that sees something else."""
    public: list[bytes] = []
    private: dict[str, bytes] = {}
    for change in changes:
        if change.public:
            public.append(frame(change.public))
        for seats, _ in change.private:
            private |= dict.fromkeys(seats, b"")
    for seat in private:
        private[seat] = b"".join(frame(update) for change in changes if (update := change.update_for(seat)))
    return b"".join(public), private
