"""A table and the connections at it. It has no sockets and never waits.

Requests collect in an inbox and are run as a batch, which changes the table's state before the store has the changes.
If the store accepts the batch, its updates and answers are sent. If another writer was first, the table reverts the
batch, applies that writer's changes, and runs the requests again.

`prepare_batch` and `recover` may run on a worker thread. Meanwhile the loop only adds to the inbox and removes members.
"""

from collections import Counter
from functools import partial
from itertools import filterfalse
from math import inf
from operator import attrgetter
from time import perf_counter, time
from typing import Protocol

import structlog
from msgspec import Struct

from d6table_protocol.codec import encode
from d6table_protocol.messages import Code, Command, Done, Door, Hello, Presence, Query, Refused
from d6table_rules.model.records import GM, SPECTATOR, Seat
from d6table_rules.values.refusal import Forbidden, Invalid, Refusal, Unconfirmed
from d6table_rules.values.validation import WrongValue
from d6table_server.runtime.frames import frame
from d6table_server.runtime.long_work import has_long_request, is_slow_table
from d6table_server.runtime.outbox import Callback, Recipient, Writes, action, update_frames
from d6table_server.stores import Append, Attendance, Behind, Damaged, Head, StoreError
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
"""After this many conflicts in a row, a room asks the store to let it write next."""
LARGEST_BATCH = 250
"""Other tables share the commit, so one table's burst must not make it long."""
LARGEST_BATCH_BYTES = 1 << 19
"""Of its changes and answers. A batch is one write to each socket, so it must be small beside a socket's limit."""
_op_of = attrgetter("op")


class Member(Recipient, Protocol):
    """A connection, as a room needs it."""

    seat: str
    generation: int
    room: "Room | None"
    """None once the connection has closed."""

    def welcome(self, room: "Room", data: bytes) -> bool:
        """Send the welcome. Returns False if the connection has closed in the meantime."""

    def send_and_close(self, data: bytes) -> None: ...

    def refuse_hello(self, code: Code, message: str) -> None: ...

    def disconnect(self, code: Code, message: str) -> None: ...


class Scheduler(Protocol):
    """The hub, as a room needs it."""

    def wake(self, room: "Room") -> None:
        """Ask for the room's next batch to be prepared and committed."""

    def run_query(self, query: BackgroundQuery, member: Member, id: str) -> None: ...


Incoming = tuple[Member, Command | Hello | bytes]
"""Bytes are a ready answer, such as a pong, which must be sent in order with the other answers."""
Arrival = tuple[Member, Hello, tuple[Seat, str | None] | Door | Refusal]


class Batch(Struct, gc=False):
    append: Append
    requests: list[Incoming]
    writes: Writes
    """Sent only if the store accepts `append`."""
    ends_session: bool


def refusal(code: Code, message: str, id: str | None, warnings: list[str] | None = None) -> bytes:
    return encode(Refused(code, message, id, warnings))


def store_refusal(error: StoreError, id: str) -> bytes:
    """Damage is not `unavailable`, since clients send such a request again."""
    if isinstance(error, Damaged):
        return refusal("invalid", error.for_clients(), id)
    return refusal("unavailable", NO_STORE, id)


class Room:
    __slots__ = ("busy", "conflicts", "inbox", "members", "presence", "scheduler", "table", "wanted_again")

    def __init__(self, table: Table, scheduler: Scheduler) -> None:
        self.table = table
        self.scheduler = scheduler
        self.members: dict[Member, None] = {}
        self.inbox: list[Incoming] = []
        self.busy = self.wanted_again = False
        """A room is busy from being woken until its batch has been answered. It has one batch at a time."""
        self.conflicts = 0
        self.presence = b""

    def take(self, member: Member, request: Command | Hello | bytes) -> None:
        self.inbox.append((member, request))
        if not self.busy:
            self.scheduler.wake(self)

    def needs_worker(self) -> bool:
        """Whether the next batch may take too long for the event loop."""
        requests = self.inbox[:LARGEST_BATCH]
        return bool(requests) and (has_long_request(requests) or is_slow_table(self.table))

    def prepare_batch(self, seconds: float = inf) -> Batch:
        """Run the inbox's requests in order. Those not begun within `seconds` stay for the next batch.

        Welcomes are made last, so that they hold exactly what is about to be stored.
        """
        self.wanted_again = False
        table, taken, deadline = self.table, self.inbox[:LARGEST_BATCH], perf_counter() + seconds
        answers: dict[Member, bytes] = {}
        arrivals: list[Arrival] = []
        background_queries: Writes = {}
        answered, most_bytes = 0, table.history.size + LARGEST_BATCH_BYTES
        for count, (member, request) in enumerate(taken):
            if count and (perf_counter() >= deadline or table.history.size + answered > most_bytes):
                del taken[count:]
                break
            if isinstance(request, Command):
                data = self._answer(member, request)
                if not isinstance(data, bytes):
                    background_queries |= action(self.scheduler.run_query, data, member, request.id)
                    continue
            elif isinstance(request, Hello):
                arrivals.append(self._admit(member, request))
                continue
            else:
                data = request
            answered += len(data)
            answers[member] = answers.get(member, b"") + frame(data)
        writes = self._writes(table.unstored, answers)
        if background_queries or arrivals:
            writes |= background_queries | self._welcomes(arrivals)
        ends_session = "session.end" in map(_op_of, table.unstored)
        append = table.next_append(starved=self.conflicts >= STARVED_AFTER)
        del self.inbox[: len(taken)]
        return Batch(append, taken, writes, ends_session)

    def _answer(self, member: Member, request: Command) -> bytes | BackgroundQuery:
        try:
            if not (seat := self._seat(member)):
                return refusal("forbidden", REVOKED, request.id)
            if type(request) is Query:
                return self.table.query(seat, request)
            done = self.table.command(seat, request, time())
            # Only the GM revokes links, so only theirs can have been revoked by their own command.
            return self._with_new_key(member, request) if seat.id == GM and not self._seat(member) else done
        except Unconfirmed as refused:
            return refusal(refused.code, str(refused), request.id, refused.warnings)
        except WrongValue as refused:
            return encode(Refused(refused.code, str(refused), request.id, field=refused.field))
        except Refusal as refused:
            return refusal(refused.code, str(refused), request.id)
        except StoreError as error:
            log.error("the store failed", table=self.table.listing.name, error=str(error))
            return store_refusal(error, request.id)
        except Exception:
            log.exception("a rule failed", table=self.table.listing.name, op=request.op)
            return refusal("invalid", FAULT, request.id)

    def _with_new_key(self, member: Member, revocation: Command) -> bytes:
        """The answer to revoking one's own link. The stored answer leaves the new key out, since exports hold it."""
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

    def _writes(self, changes: list[Change], answers: dict[Member, bytes]) -> Writes:
        """One write for each socket: the updates that its seat may see, then its own answers."""
        members = self.members.copy()
        public, private = update_frames(changes, members)
        writes: Writes = dict.fromkeys(members, public) if public else {}
        if private:
            for member in members:
                if member.seat in private:
                    writes[member] = private[member.seat]
        revoked: list[Member] = []
        for change in changes:
            if change.rights_changed:
                revoked += filterfalse(self._seat, members)
                writes |= dict.fromkeys(revoked, b"")
                break
        for member in answers:
            writes[member] = writes.get(member, b"") + answers[member]
        for member in revoked:
            writes |= action(member.disconnect, "forbidden", REVOKED)
        return writes

    def _welcomes(self, arrivals: list[Arrival]) -> Writes:
        """Connections that would get the same welcome, such as spectators, share one encoding of it."""
        made: dict[object, bytes | Refusal] = {}
        writes: Writes = {}
        for member, hello, admitted in arrivals:
            if isinstance(admitted, Refusal):
                writes |= self._hello_reply(member, admitted)
                continue
            if isinstance(admitted, Door):
                writes |= action(member.send_and_close, frame(encode(admitted)))
                continue
            seat, key = admitted
            member.seat, member.generation = seat.id, seat.generation
            if (inputs := (seat.id, hello.epoch, hello.seq, key)) not in made:
                made[inputs] = self._welcome(seat, hello, key)
            writes |= self._hello_reply(member, made[inputs] if self._seat(member) else Forbidden(REVOKED))
        return writes

    def _welcome(self, seat: Seat, hello: Hello, key: str | None) -> bytes | Refusal:
        try:
            return frame(self.table.welcome(seat, hello, key))
        except Exception:
            log.exception("a welcome failed", table=self.table.listing.name)
            return Invalid(FAULT)

    def _hello_reply(self, member: Member, welcome: bytes | Refusal) -> Writes:
        if isinstance(welcome, Refusal):
            return action(member.refuse_hello, welcome.code, str(welcome))
        return {Callback(partial(self._add_member, member)): welcome}

    def _add_member(self, member: Member, welcome: bytes) -> None:
        if member.welcome(self, welcome):
            self.members[member] = None
            self.presence = b""

    def confirm(self, batch: Batch, head: Head) -> Writes:
        self.conflicts = 0
        self.table.confirm(head)
        return batch.writes

    def recover(self, batch: Batch, outcome: Behind | StoreError) -> Writes:
        """Revert a batch that the store did not confirm. After a conflict, its requests go back into the inbox."""
        self.table.rewind()
        if isinstance(outcome, StoreError):
            return _unavailable(batch.requests, NO_STORE)
        self.conflicts += bool(batch.append.changes)
        writes = self._writes(self.table.catch_up(outcome.head, outcome.changes), {})
        self.inbox[:0] = batch.requests
        return writes

    def close(self, requests: list[Incoming], *, deleted: bool = False) -> Writes:
        """Disconnect everyone. The table has been deleted, or must be loaded again."""
        requests = requests + self.inbox
        writes = {} if deleted else _unavailable(requests, ROLLED_BACK)
        for member in (*self.members, *(member for member, each in requests if deleted and isinstance(each, Hello))):
            writes |= action(
                member.disconnect, "forbidden" if deleted else "unavailable", DELETED if deleted else ROLLED_BACK
            )
        return writes

    def attendance(self) -> Attendance:
        return Counter(member.seat for member in self.members)

    def announce(self, everyone: Attendance) -> Writes:
        presence = frame(encode(Presence(sorted(everyone.keys() - {SPECTATOR}), everyone.get(SPECTATOR, 0))))
        previous, self.presence = self.presence, presence
        return {} if presence == previous else dict.fromkeys(self.members, presence)


def _unavailable(requests: list[Incoming], reason: str) -> Writes:
    """Answer these requests with `unavailable`."""
    writes: Writes = {}
    for member, each in requests:
        if isinstance(each, Hello):
            writes |= action(member.disconnect, "unavailable", reason)
        else:
            answer = refusal("unavailable", UNAVAILABLE, each.id) if isinstance(each, Command) else each
            writes[member] = writes.get(member, b"") + frame(answer)
    return writes
