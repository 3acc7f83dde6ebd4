"""What rooms have to tell their members. It is written on a table's thread, and handed out on the event loop."""

import asyncio
from collections.abc import Callable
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


class Addressee(Protocol):
    @property
    def send(self) -> Callable[[bytes], object]: ...


Mail = dict[Addressee, bytes]
"""One write each, in order."""
_send_of = attrgetter("send")


class Courier:
    """For a letter that takes more than a write."""

    __slots__ = ("send",)

    def __init__(self, send: Callable[[bytes], object]) -> None:
        self.send = send


def deed(do: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Mail:
    """Something to be done in its place among the letters."""
    return {Courier(lambda _: do(*args, **kwargs)): b""}


class Post:
    """A crowd is served over several turns of the loop, so that other tables get theirs in between."""

    def __init__(self) -> None:
        self._parcels: list[tuple[list[Mail], Callable[[], None] | None]] = []
        self._due = False

    def add(self, mail: Mail, then: Callable[[], None] | None = None) -> None:
        self._parcels.append((_slices(mail), then))
        self._come_back()

    def _come_back(self) -> None:
        if self._parcels and not self._due:
            self._due = True
            asyncio.get_running_loop().call_soon(self._next_turn)

    def _next_turn(self) -> None:
        self._due = False
        self.deliver()

    def deliver(self) -> None:
        """A slice of each. No Python runs between the writes, since each system call leaves the CPU's caches cold."""
        parcels, self._parcels = self._parcels, []
        sends: list[Callable[[bytes], object]] = []
        letters: list[bytes] = []
        for slices, _ in parcels:
            sends += map(_send_of, mail := slices.pop())
            letters += mail.values()
        writes = map(call, sends, letters)
        while True:
            try:
                list(writes)
                break
            except Exception as error:
                # uvloop refuses a write between a socket's closing and its protocol's being told. asyncio drops it.
                if "the handler is closed" not in str(error):
                    log.exception("a connection failed")
        for slices, then in parcels:
            if slices:
                self._parcels.append((slices, then))
            elif then:
                then()
        self._come_back()


def _slices(mail: Mail) -> list[Mail]:
    """The last first."""
    if len(mail) * WRITE_BYTES + sum(map(len, mail.values())) <= BYTES_A_TURN:
        return [mail]
    slices: list[Mail] = []
    left = -1
    for addressee, data in mail.items():
        if left < 0:
            slices.append(last := {})
            left = BYTES_A_TURN
        last[addressee] = data
        left -= WRITE_BYTES + len(data)
    return slices[::-1]


def streams(changes: list[Change]) -> tuple[bytes, dict[str, bytes]]:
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
