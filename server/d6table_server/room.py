"""A table and the connections at it. What is to be sent waits in a batch until the table's changes are stored."""

from collections.abc import Callable, Iterable
from time import time
from typing import NamedTuple, Protocol

import structlog

from d6table_protocol.codec import encode
from d6table_protocol.messages import Code, Command, Hello, Presence, Query, Refused
from d6table_rules.records import SPECTATOR, Seat
from d6table_rules.refusal import Refusal
from d6table_server.frames import frame
from d6table_server.history import Change
from d6table_server.stores import Append
from d6table_server.table import Table

log = structlog.get_logger()

UNAVAILABLE = "The server could not store that, and does not know whether it took. Send the same id again."
REVOKED = "The GM has revoked this link. Ask for a new one."
FAULT = "The server failed on that, and nothing was changed. Its log has the details."


class Member(Protocol):
    """A connection, as a room needs it."""

    seat: str
    generation: int

    def send(self, data: bytes) -> None: ...

    def welcome(self, room: "Room", data: bytes) -> bool:
        """False if it has gone in the meantime."""

    def dismiss(self, code: Code, message: str) -> None: ...


class Arrival(NamedTuple):
    member: Member
    seat: Seat
    hello: Hello
    key: str | None


class Batch(NamedTuple):
    changes: list[Change]
    replies: list[tuple[Member, str | None, bytes]]
    welcomes: list[tuple[Member, bytes]]
    revoked: list[Member]


def refusal(code: Code, message: str, id: str | None) -> bytes:
    return encode(Refused(code, message, id))


class Room:
    __slots__ = ("arrivals", "buckets", "members", "rate", "replies", "sent", "table", "wake")

    def __init__(self, table: Table, rate: int, wake: Callable[["Room"], None]) -> None:
        self.table = table
        self.rate = rate
        self.wake = wake
        self.sent = table.seq
        self.members: dict[Member, None] = {}
        self.arrivals: list[Arrival] = []
        self.replies: list[tuple[Member, str | None, bytes]] = []
        self.buckets: dict[tuple[str, type], float] = {}

    def arrive(self, member: Member, hello: Hello) -> None:
        seat, key = self.table.admit(hello, time())
        member.seat, member.generation = seat.id, seat.generation
        self.arrivals.append(Arrival(member, seat, hello, key))
        self.wake(self)

    def request(self, member: Member, request: Command) -> None:
        seat, now = self._seat(member), time()
        try:
            if not seat:
                data = refusal("forbidden", REVOKED, request.id)
            elif self.rate and self._too_fast(seat, request, now):
                data = refusal("rate-limited", f"Slow down: a seat may send {self.rate} a second.", request.id)
            elif type(request) is Query:
                data = self.table.query(seat, request)
            else:
                data = self.table.command(seat, request, now)
        except Refusal as refused:
            data = refusal(refused.code, str(refused), request.id)
        except Exception:
            log.exception("a rule failed", table=self.table.listing.name, op=request.op)
            data = refusal("invalid", FAULT, request.id)
        self.reply(member, request.id, data)

    def reply(self, member: Member, id: str | None, data: bytes) -> None:
        if not self.replies:
            self.wake(self)
        self.replies.append((member, id, data))

    def _seat(self, member: Member) -> Seat | None:
        seat: Seat | None = self.table.state.maps[Seat].get(member.seat)
        return seat if seat and seat.generation == member.generation else None

    def _too_fast(self, seat: Seat, request: Command, now: float) -> bool:
        """Each request books its share of a second, and a seat may be booked one second ahead."""
        key = seat.id, type(request)
        booked = self.buckets.get(key, 0)
        # A booking further off than that can only mean the system clock was set back.
        booked = (booked if now < booked < now + 2 else now) + 1 / self.rate
        if booked > now + 1.001:
            return True
        self.buckets[key] = booked
        return False

    def seal(self) -> tuple[Batch, Append | None]:
        """Close the batch. Welcomes are made now, so they hold exactly what is about to be stored."""
        table, append = self.table, None
        unstored, table.unstored = table.unstored, []
        changes = [change for change, _ in unstored]
        if unstored:
            snapshot = table.snapshot() if table.snapshot_debt > 0 else None
            append = Append(table.listing.id, table.seq, [data for _, data in unstored], snapshot)
        revoked = []
        if any(change.op.startswith("seat.") for change in changes):
            revoked = [
                each for each in (*self.members, *(each.member for each in self.arrivals)) if not self._seat(each)
            ]
        batch = Batch(changes, self.replies, self._welcomes() if self.arrivals else [], revoked)
        self.replies, self.arrivals = [], []
        return batch, append

    def _welcomes(self) -> list[tuple[Member, bytes]]:
        """A crowd that arrives together shares one."""
        made: dict[object, bytes] = {}
        welcomes = []
        for member, seat, hello, key in self.arrivals:
            alike = seat.id, hello.epoch, hello.seq, key
            if alike not in made:
                made[alike] = frame(self.table.welcome(seat, hello, key))
            welcomes.append((member, made[alike]))
        return welcomes

    def deliver(self, batch: Batch) -> None:
        """One write a socket: the updates its seat may see, then its own answers."""
        answers: dict[Member, bytes] = {}
        for member, _, data in batch.replies:
            answers[member] = answers.get(member, b"") + frame(data)
        for member in batch.revoked:
            member.send(answers.pop(member, b""))
            member.dismiss("forbidden", REVOKED)
        if changes := batch.changes:
            self.sent = changes[-1].seq
            public = _frames(change.public for change in changes)
            singled_out = {seat for change in changes for seats, _ in change.private for seat in seats}
            private = {seat: _frames(change.update_for(seat) for change in changes) for seat in singled_out}
            for member in list(self.members):
                member.send(private.get(member.seat, public) + answers.pop(member, b""))
        for member, data in answers.items():
            member.send(data)
        for member, data in batch.welcomes:
            if member.welcome(self, data):
                self.members[member] = None

    def fail(self, batch: Batch) -> None:
        """Nothing judged on changes that may not be stored can be told."""
        for member, id, data in batch.replies:
            member.send(frame(data if id is None else refusal("unavailable", UNAVAILABLE, id)))
        for member, _ in batch.welcomes:
            member.dismiss("unavailable", "The server cannot reach its store just now. Try again.")

    def recover(self, table: Table) -> None:
        """Go on from what the store really holds, which may include the commit that seemed to fail."""
        self.fail(self.seal()[0])
        self.table = table
        missed = table.history.last(table.seq - self.sent)
        if missed is None:
            self.close("unavailable", "The table was reloaded. Reconnect to catch up.")
            self.sent = table.seq
        else:
            self.deliver(Batch(missed, [], [], [each for each in self.members if not self._seat(each)]))

    def close(self, code: Code, message: str) -> None:
        for member in (*self.members, *(each.member for each in self.arrivals)):
            member.dismiss(code, message)

    def announce_presence(self) -> None:
        seats = [member.seat for member in self.members]
        data = frame(encode(Presence(sorted(set(seats) - {SPECTATOR}), seats.count(SPECTATOR))))
        for member in list(self.members):
            member.send(data)


def _frames(updates: Iterable[bytes]) -> bytes:
    return b"".join([frame(update) for update in updates if update])
