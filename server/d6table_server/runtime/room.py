"""A table and the connections at it. It has no sockets and never waits.

Requests collect in an inbox and are judged as a batch, on state that runs ahead of the store. The store's word on the
batch then lets its mail out, or sends the requests round again after what another writer put first.

`seal` and `recover` may run on another thread. Meanwhile the loop only adds to the inbox and removes members.
"""

from collections import Counter
from functools import partial
from time import time
from typing import Protocol

import structlog
from msgspec import Struct

from d6table_protocol.codec import encode
from d6table_protocol.messages import Code, Command, Done, Hello, Presence, Query, Refused
from d6table_rules.model.records import SPECTATOR, Seat
from d6table_rules.values.refusal import Forbidden, Invalid, Refusal, Unconfirmed
from d6table_rules.values.validation import WrongValue
from d6table_server.runtime.frames import frame
from d6table_server.runtime.outbox import Addressee, Courier, Mail, deed, streams
from d6table_server.stores import Append, Attendance, Behind, Head, StoreError
from d6table_server.table.context import BackgroundQuery
from d6table_server.table.history import Change
from d6table_server.table.keys import REVOKED
from d6table_server.table.table import Table

log = structlog.get_logger()

UNAVAILABLE = "The server could not store that, and does not know whether it took. Send the same id again."
NO_STORE = "The server cannot reach its store just now. Try again."
FAULT = "The server failed on that, and nothing was changed. Its log has the details."
ROLLED_BACK = "The store has restarted or gone back in time. Reconnect for the table as it is."
DELETED = "This table has been deleted."
STARVED_AFTER = 2
LARGEST_BATCH = 250
"""Other tables share the commit, so one table's burst must not make it long."""


class Member(Addressee, Protocol):
    """A connection, as a room needs it."""

    seat: str
    generation: int

    def welcome(self, room: "Room", data: bytes) -> bool:
        """False if it has gone in the meantime."""

    def turn_away(self, code: Code, message: str) -> None:
        """Refuse its hello."""

    def dismiss(self, code: Code, message: str) -> None: ...


class Host(Protocol):
    def wake(self, room: "Room") -> None:
        """The room has a batch to seal."""

    def run(self, errand: BackgroundQuery, member: Member, id: str) -> None: ...


Asked = tuple[Member, Command | Hello | bytes]
"""Bytes are an answer that needs no judging, but must keep its place among the others."""
Arrival = tuple[Member, Hello, tuple[Seat, str | None] | Refusal]


class Batch(Struct, gc=False):
    append: Append
    asked: list[Asked]
    mail: Mail
    """To go out if the store agrees."""


def refusal(code: Code, message: str, id: str | None, warnings: list[str] | None = None) -> bytes:
    return encode(Refused(code, message, id, warnings))


class Room:
    __slots__ = ("busy", "host", "inbox", "losses", "members", "presence", "table", "wanted_again")

    def __init__(self, table: Table, host: Host) -> None:
        self.table = table
        self.host = host
        self.members: dict[Member, None] = {}
        self.inbox: list[Asked] = []
        self.busy = self.wanted_again = False
        self.losses = 0
        self.presence = b""

    def take(self, member: Member, asked: Command | Hello | bytes) -> None:
        self.inbox.append((member, asked))
        self.host.wake(self)

    def seal(self) -> Batch:
        """Judge what is in the inbox. Welcomes are made last, so they hold exactly what is about to be stored."""
        self.wanted_again = False
        table, taken = self.table, self.inbox[:LARGEST_BATCH]
        answers: dict[Member, bytes] = {}
        arrivals: list[Arrival] = []
        background_queries: Mail = {}
        for member, asked in taken:
            if isinstance(asked, Command):
                data = self._judge(member, asked)
                if not isinstance(data, bytes):
                    background_queries |= deed(self.host.run, data, member, asked.id)
                    continue
            elif isinstance(asked, Hello):
                arrivals.append(self._admit(member, asked))
                continue
            else:
                data = asked
            answers[member] = answers[member] + frame(data) if member in answers else frame(data)
        mail = self._mail(table.unstored, answers)
        if background_queries or arrivals:
            mail |= background_queries | self._welcomes(arrivals)
        snapshot = table.snapshot() if table.snapshot_debt > 0 and table.unstored else None
        append = Append(table.listing, table.head, table.unstored_bytes(), snapshot, self.losses >= STARVED_AFTER)
        del self.inbox[: len(taken)]
        return Batch(append, taken, mail)

    def _judge(self, member: Member, request: Command) -> bytes | BackgroundQuery:
        try:
            if not (seat := self._seat(member)):
                return refusal("forbidden", REVOKED, request.id)
            if type(request) is Query:
                return self.table.query(seat, request)
            done = self.table.command(seat, request, time())
            return done if self._seat(member) else self._with_new_key(member, request)
        except Unconfirmed as refused:
            return refusal(refused.code, str(refused), request.id, refused.warnings)
        except WrongValue as refused:
            return encode(Refused(refused.code, str(refused), request.id, field=refused.field))
        except Refusal as refused:
            return refusal(refused.code, str(refused), request.id)
        except Exception:
            log.exception("a rule failed", table=self.table.listing.name, op=request.op)
            return refusal("invalid", FAULT, request.id)

    def _with_new_key(self, member: Member, revocation: Command) -> bytes:
        """The answer to revoking one's own link. The stored answer is exported and can be asked for, so has no key."""
        table = self.table
        return encode(Done(revocation.id, table.seq, {"key": table.keys.of(table.state.maps[Seat][member.seat])}))

    def _admit(self, member: Member, hello: Hello) -> Arrival:
        try:
            return member, hello, self.table.admit(hello, time())
        except Refusal as refused:
            return member, hello, refused.with_traceback(None)
        except Exception:
            log.exception("a hello failed", table=self.table.listing.name)
            return member, hello, Invalid(FAULT)

    def _seat(self, member: Member) -> Seat | None:
        seat: Seat | None = self.table.state.maps[Seat].get(member.seat)
        return seat if seat and seat.generation == member.generation else None

    def _mail(self, changes: list[Change], answers: dict[Member, bytes]) -> Mail:
        """One write a socket: the updates its seat may see, then its own answers."""
        public, private = streams(changes)
        members = self.members.copy()
        mail: Mail = dict.fromkeys(members, public) if public else {}
        if private:
            mail |= {member: private[member.seat] for member in members if member.seat in private}
        revoked: list[Member] = []
        for change in changes:
            if change.rights_changed:
                revoked = [member for member in members if not self._seat(member)]
                mail |= dict.fromkeys(revoked, b"")
                break
        for member in answers:
            mail[member] = mail.get(member, b"") + answers[member]
        for member in revoked:
            mail |= deed(member.dismiss, "forbidden", REVOKED)
        return mail

    def _welcomes(self, arrivals: list[Arrival]) -> Mail:
        """A crowd that arrives together shares one."""
        made: dict[object, bytes | Refusal] = {}
        mail: Mail = {}
        for member, hello, admitted in arrivals:
            if isinstance(admitted, Refusal):
                mail |= self._greeting(member, admitted)
                continue
            seat, key = admitted
            member.seat, member.generation = seat.id, seat.generation
            if (alike := (seat.id, hello.epoch, hello.seq, key)) not in made:
                made[alike] = self._welcome(seat, hello, key)
            mail |= self._greeting(member, made[alike] if self._seat(member) else Forbidden(REVOKED))
        return mail

    def _welcome(self, seat: Seat, hello: Hello, key: str | None) -> bytes | Refusal:
        try:
            return frame(self.table.welcome(seat, hello, key))
        except Exception:
            log.exception("a welcome failed", table=self.table.listing.name)
            return Invalid(FAULT)

    def _greeting(self, member: Member, welcome: bytes | Refusal) -> Mail:
        if isinstance(welcome, Refusal):
            return deed(member.turn_away, welcome.code, str(welcome))
        return {Courier(partial(self._let_in, member)): welcome}

    def _let_in(self, member: Member, welcome: bytes) -> None:
        if member.welcome(self, welcome):
            self.members[member] = None
            self.presence = b""

    def confirm(self, batch: Batch, head: Head) -> Mail:
        self.losses = 0
        self.table.confirm(head)
        return batch.mail

    def recover(self, batch: Batch, outcome: Behind | StoreError) -> Mail:
        """The batch was not stored, or may not have been."""
        self.table.rewind()
        if isinstance(outcome, StoreError):
            return _unanswerable(batch.asked, NO_STORE)
        self.losses += bool(batch.append.changes)
        mail = self._mail(self.table.catch_up(outcome.head, outcome.changes), {})
        self.inbox[:0] = batch.asked
        return mail

    def close(self, asked: list[Asked], *, deleted: bool = False) -> Mail:
        """The room is finished, and its table must be loaded afresh or not at all."""
        asked = asked + self.inbox
        mail = {} if deleted else _unanswerable(asked, ROLLED_BACK)
        for member in (*self.members, *(member for member, each in asked if deleted and isinstance(each, Hello))):
            mail |= deed(member.dismiss, "forbidden" if deleted else "unavailable", DELETED if deleted else ROLLED_BACK)
        return mail

    def attendance(self) -> Attendance:
        return Counter(member.seat for member in self.members)

    def announce(self, everyone: Attendance) -> Mail:
        presence = frame(encode(Presence(sorted(everyone.keys() - {SPECTATOR}), everyone.get(SPECTATOR, 0))))
        told, self.presence = self.presence, presence
        return {} if presence == told else dict.fromkeys(self.members, presence)


def _unanswerable(asked: list[Asked], reason: str) -> Mail:
    mail: Mail = {}
    for member, each in asked:
        if isinstance(each, Hello):
            mail |= deed(member.dismiss, "unavailable", reason)
        else:
            answer = refusal("unavailable", UNAVAILABLE, each.id) if isinstance(each, Command) else each
            mail[member] = mail.get(member, b"") + frame(answer)
    return mail
