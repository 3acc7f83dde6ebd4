"""Writes what rooms have prepared to the sockets, a limited amount in each turn of the event loop."""

import asyncio
from collections.abc import Callable, Collection
from operator import attrgetter, call
from typing import ParamSpec, Protocol

import structlog

from d6table_server.runtime.frames import frame
from d6table_server.table.history import Change

P = ParamSpec("P")
log = structlog.get_logger()

BYTES_A_TURN = 1 << 19
WRITE_BYTES = 1 << 13
"""A write costs about as much as this many bytes in it."""


class Recipient(Protocol):
    @property
    def send(self) -> Callable[[bytes], object]: ...


class Seated(Protocol):
    seat: str


Writes = dict[Recipient, bytes]
"""The bytes to send to each recipient, in the order of sending."""
_send_of, _seat_of = attrgetter("send"), attrgetter("seat")


class Callback:
    """A recipient that passes its bytes to a function."""

    __slots__ = ("send",)

    def __init__(self, send: Callable[[bytes], object]) -> None:
        self.send = send


def action(do: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Writes:
    """A call to make in order with the writes, such as closing a connection after its last answer."""
    return {Callback(lambda _: do(*args, **kwargs)): b""}


class Outbox:
    """Spreads a large audience's writes over several turns of the loop, so that other tables are served in between."""

    def __init__(self) -> None:
        self._pending: list[tuple[list[Writes], Callable[[], None] | None]] = []
        self._scheduled = False

    def add(self, writes: Writes, then: Callable[[], None] | None = None) -> None:
        """`then` is called once all of them have been written."""
        self._pending.append((_slices(writes), then))
        self._schedule()

    def _schedule(self) -> None:
        if self._pending and not self._scheduled:
            self._scheduled = True
            asyncio.get_running_loop().call_soon(self._next_turn)

    def _next_turn(self) -> None:
        self._scheduled = False
        self.deliver()

    def deliver(self) -> None:
        """Write one slice for each room.

        No Python code runs between the writes, because it is slow after a system call has emptied the CPU's caches.
        """
        pending, self._pending = self._pending, []
        sends: list[Callable[[bytes], object]] = []
        payloads: list[bytes] = []
        for slices, _ in pending:
            sends += map(_send_of, writes := slices.pop())
            payloads += writes.values()
        calls = map(call, sends, payloads)
        while True:
            try:
                list(calls)
                break
            except Exception as error:
                # uvloop refuses a write between a socket's closing and its protocol's being told. asyncio drops it.
                if "the handler is closed" not in str(error):
                    log.exception("a connection failed")
        for slices, then in pending:
            if slices:
                self._pending.append((slices, then))
            elif then:
                then()
        self._schedule()


def _slices(writes: Writes) -> list[Writes]:
    """Split into slices of about `BYTES_A_TURN`, in reverse order so that `pop` gives the next."""
    if len(writes) * WRITE_BYTES + sum(map(len, writes.values())) <= BYTES_A_TURN:
        return [writes]
    slices: list[Writes] = []
    left = -1
    for recipient, data in writes.items():
        if left < 0:
            slices.append(last := {})
            left = BYTES_A_TURN
        last[recipient] = data
        left -= WRITE_BYTES + len(data)
    return slices[::-1]


def update_frames(changes: list[Change], members: Collection[Seated]) -> tuple[bytes, dict[str, bytes]]:
    """The changes' framed updates: the public ones, and those for each seat that sees something different."""
    public: list[bytes] = []
    is_alike = True
    for change in changes:
        public.append(frame(change.public) if change.public else b"")
        if change.private:
            is_alike = False
    return b"".join(public), {} if is_alike else _private_frames(changes, members, public)


def _private_frames(changes: list[Change], members: Collection[Seated], public: list[bytes]) -> dict[str, bytes]:
    private: dict[str, list[bytes]] = {}
    for place, change in enumerate(changes):
        # A long update is written out only if someone is there to be sent it.
        present = set(map(_seat_of, members)) if change.shared else None
        for seats, update in change.private:
            if present is None or not present.isdisjoint(seats):
                data = frame(change.written_out(update)) if update else b""
                for seat in seats:
                    if seat not in private:
                        private[seat] = public.copy()
                    private[seat][place] = data
    return {seat: b"".join(frames) for seat, frames in private.items()}
