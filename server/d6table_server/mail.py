"""What a room has to tell its members. It is written on the table's thread, and handed out on the event loop."""

import asyncio
from collections.abc import Callable, Iterator
from typing import NamedTuple, ParamSpec, Protocol

import structlog

from d6table_server.frames import frame
from d6table_server.history import Change

P = ParamSpec("P")
log = structlog.get_logger()

BYTES_A_TURN = 1 << 20
WRITE_BYTES = 1 << 13
"""A write costs about as much as this many bytes in it."""


class Addressee(Protocol):
    @property
    def send(self) -> Callable[[bytes], object]: ...


class Courier(NamedTuple):
    """For a letter that takes more than a write."""

    send: Callable[[bytes], object]


Letter = tuple[Addressee, bytes]
Mail = list[Letter]


def deed(call: Callable[P, object], *args: P.args, **kwargs: P.kwargs) -> Letter:
    """Something to be done in its place among the letters."""
    return Courier(lambda _: call(*args, **kwargs)), b""


def post(letters: Iterator[Letter], then: Callable[..., None] | None = None, *args: object) -> None:
    """A crowd is served over several turns of the loop, so that other tables get theirs in between."""
    left = BYTES_A_TURN
    for addressee, data in letters:
        try:
            addressee.send(data)
        except Exception:
            log.exception("a connection failed")
        if (left := left - WRITE_BYTES - len(data)) < 0:
            asyncio.get_running_loop().call_soon(post, letters, then, *args)
            return
    if then:
        then(*args)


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
