"""A websocket connection: the handshake, frames, pacing, keep-alive and closing.

It is built on the Sans-I/O layer of `websockets`, and uses only what that library documents.
"""

import asyncio
import gc
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from time import monotonic
from typing import Any

import structlog
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request, Response
from websockets.protocol import Protocol, Side, State
from websockets.server import ServerProtocol

from d6table_protocol.messages import MAX_BYTES

log = structlog.get_logger()

CLOSING_SECONDS = 5
MAX_BEHIND = 4 << 20
SWEEP_SECONDS, QUIET_SWEEPS = 15, 6
"""A quiet link is pinged at its second sweep, well before a proxy's usual 60 seconds are up."""
SLICE_BYTES, SLICE_SECONDS = 2048, 0.001
NEWCOMERS_A_TURN = 6
CLOSED_BEFORE_COLLECTING = 10_000
BINARY = Opcode.BINARY

# At DEBUG the library would print frames, and so keys. It gets a logger that no configuration reaches.
SILENT = logging.Logger("websockets", logging.CRITICAL)


def _discard(protocol: Protocol) -> None:
    """Free what it has buffered now, since the protocol itself stays until the garbage collector finds it."""
    protocol.fail(CloseCode.ABNORMAL_CLOSURE)


class Sockets:
    """All connections. `pace` is the frames, or kilobytes, that each may send a second. 0 is any number."""

    def __init__(self, pace: int) -> None:
        self.pace = pace
        self.loop = asyncio.get_running_loop()
        self.all: set[Socket] = set()
        self.inbox: list[tuple[Socket, bytes]] = []
        self.closed = 0
        """How many have closed since `free_closed` last collected garbage."""

    def read_inbox(self) -> None:
        """Parse what all sockets received in this turn. That is faster than parsing between their system calls."""
        inbox, self.inbox = self.inbox, []
        newcomers = 0
        for socket, data in inbox:
            # A socket has a deadline before its hello and while closing. Only a few such are read in each turn.
            if socket.deadline and (newcomers := newcomers + 1) > NEWCOMERS_A_TURN:
                socket.data_received(data)
                continue
            try:
                if self.pace or socket.unread is not None or len(data) > SLICE_BYTES:
                    socket.read_at_pace(data)
                else:
                    socket.read(data)
            except Exception:
                log.exception("a connection failed")
                socket.transport.abort()

    async def sweep(self) -> None:
        """Ping quiet connections and drop those that stay quiet, since a link can fail without closing."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for socket in list(self.all):
                socket.keep_alive()
            self.free_closed()

    def free_closed(self) -> None:
        """Collect garbage once many connections have closed.

        Each leaves the library's parser, which is a reference cycle, and the collector's own full passes are rare.
        """
        if self.closed >= max(CLOSED_BEFORE_COLLECTING, 2 * len(self.all)):
            self.closed = 0
            gc.collect()


class Socket(asyncio.Protocol, ABC):
    __slots__ = (
        "booked",
        "deadline",
        "fragments",
        "grace",
        "open",
        "protocol",
        "quiet",
        "send",
        "sockets",
        "transport",
        "unread",
    )

    transport: asyncio.Transport

    def __init__(self, sockets: Sockets) -> None:
        self.sockets = sockets
        self.protocol: Protocol | None = None
        """Made at the first read, so that the handshake's is freed by the garbage collector's next young pass."""
        self.open = False
        self.send: Callable[[bytes], object] = len
        """Takes whole frames. It is the transport's `write` while the client keeps up, and does nothing once closed."""
        self.quiet = 0
        self.booked = 0.0
        """The time up to which it has used its share of `Sockets.pace`."""
        self.grace: int | None = None
        """The unsent bytes when they passed `MAX_BEHIND`. One large write, such as a welcome, does not drop it."""
        self.unread: bytes | None = None
        """Bytes waiting to be parsed while the connection is being slowed down, and otherwise None."""
        self.fragments: bytearray | None = None
        self.deadline: asyncio.TimerHandle | None = None

    @abstractmethod
    def on_request(self, request: Request) -> asyncio.Future[Response] | None:
        """The answer to plain HTTP, or None to open a websocket."""

    @abstractmethod
    def on_message(self, data: bytes | None) -> None:
        """`data` is None for a text frame."""

    @abstractmethod
    def on_end(self, *, fell_behind: bool = False) -> None:
        """Nothing more will be sent or received. It may be called more than once."""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.set_write_buffer_limits(MAX_BEHIND, MAX_BEHIND)
        self.sockets.all.add(self)

    def connection_lost(self, exc: Exception | None) -> None:
        self._end()
        self.sockets.all.discard(self)
        self.sockets.closed += 1
        if self.protocol:
            _discard(self.protocol)

    def pause_writing(self) -> None:
        self.grace = self.transport.get_write_buffer_size()
        self._set_open(self.open)

    def resume_writing(self) -> None:
        self.grace = None
        self._set_open(self.open)

    def _set_open(self, open: bool) -> None:
        self.open = open
        self.send = len if not open else self.transport.write if self.grace is None else self._send_behind

    def data_received(self, data: bytes) -> None:
        sockets = self.sockets
        if not sockets.inbox:
            sockets.loop.call_soon(sockets.read_inbox)
        sockets.inbox.append((self, data))

    def read_at_pace(self, data: bytes) -> None:
        """Parse a burst in slices with short pauses, and delay a client that is over its pace."""
        if self.unread is not None:
            self.unread += data
            return
        now, pace = monotonic(), self.sockets.pace
        if self.booked <= now + 1:
            piece, data = data[:SLICE_BYTES], data[SLICE_BYTES:]
            cost = self.read(piece) + len(piece) / 1024
            if pace:
                self.booked = max(self.booked, now) + cost / pace
        if data and not self.transport.is_closing():
            self.unread = data
            self.transport.pause_reading()
            self.sockets.loop.call_later(
                self.booked - now - 0.9 if self.booked > now + 1 else SLICE_SECONDS, self._read_on
            )

    def _read_on(self) -> None:
        unread, self.unread = self.unread, None
        self.read_at_pace(unread or b"")
        if self.unread is None and not self.transport.is_closing():
            self.transport.resume_reading()

    def read(self, data: bytes) -> int:
        """Returns how many frames there were."""
        if self.transport.is_closing():
            return 0
        self.quiet = 0
        if not (protocol := self.protocol):
            protocol = self.protocol = ServerProtocol(logger=SILENT, max_size=MAX_BYTES)
        protocol.receive_data(data)
        events = protocol.events_received()
        for event in events:
            if type(event) is not Frame:
                if isinstance(event, Request) and isinstance(protocol, ServerProtocol):
                    self._handshake(protocol, event)
            elif event.opcode is BINARY and event.fin:
                # The parser keeps its last frame until the next comes, which for a spectator may be never.
                message, event.data = event.data, b""
                self.on_message(bytes(message))
            else:
                self._other_frame(event)
        if output := self.protocol.data_to_send():
            self._write(output)
        return len(events)

    def _handshake(self, protocol: ServerProtocol, request: Request) -> None:
        if answer := self.on_request(request):
            # The library would buffer whatever else is sent, since it expects a websocket's frames.
            self.transport.pause_reading()
            answer.add_done_callback(lambda _: self._respond(protocol, answer))
            return
        protocol.send_response(protocol.accept(request))
        if protocol.state is State.OPEN:
            # A `ServerProtocol` keeps the request and its headers for as long as it lives, and a plain one is smaller.
            self.protocol = Protocol(Side.SERVER, logger=SILENT, max_size=MAX_BYTES)
            self._set_open(True)
            self._write(protocol.data_to_send())
            _discard(protocol)

    def _respond(self, protocol: ServerProtocol, answer: asyncio.Future[Response]) -> None:
        if not answer.cancelled() and not self.transport.is_closing() and not protocol.close_expected():
            protocol.send_response(answer.result())
            self._write(protocol.data_to_send())

    def _other_frame(self, frame: Frame) -> None:
        if frame.opcode is Opcode.TEXT:
            self.on_message(None)
        elif frame.opcode is BINARY:
            self.fragments = bytearray(frame.data)
        elif frame.opcode is Opcode.CONT and self.fragments is not None:
            self.fragments += frame.data
            if frame.fin:
                whole, self.fragments = bytes(self.fragments), None
                self.on_message(whole)

    def _write(self, output: list[bytes]) -> None:
        """Write the library's own output: handshakes, pongs and closes. Empty bytes mean the end of the stream."""
        for data in output:
            if self.transport.is_closing() or self._dropped():
                return
            if data:
                self.transport.write(data)
            elif self.transport.can_write_eof():
                self._wind_down()
                self.transport.write_eof()
            else:
                self._end()
                self.transport.close()

    def _send_behind(self, frames: bytes) -> None:
        if not self.transport.is_closing() and not self._dropped():
            self.transport.write(frames)

    def _dropped(self) -> bool:
        if behind := self.grace is not None and self.transport.get_write_buffer_size() > self.grace + MAX_BEHIND // 4:
            self._set_open(False)
            self.on_end(fell_behind=True)
            self.transport.abort()
        return behind

    def close(self, code: CloseCode) -> None:
        if self.open and self.protocol and self.protocol.state is State.OPEN:
            self.protocol.send_close(code)
            self._write(self.protocol.data_to_send())
            self._wind_down()

    def _wind_down(self) -> None:
        """Keep reading for a moment. Closing with unread data would reset the link, and lose the last frames sent."""
        self._end()
        if not self.transport.is_closing():
            self.transport.resume_reading()
            self.deadline = self.sockets.loop.call_later(CLOSING_SECONDS, self.transport.close)

    def _end(self) -> None:
        self._set_open(False)
        self.cancel_deadline()
        self.on_end()

    def cancel_deadline(self) -> None:
        if self.deadline:
            self.deadline.cancel()
            self.deadline = None

    def keep_alive(self) -> None:
        self.quiet += 1
        if self.quiet > QUIET_SWEEPS:
            self._end()
            self.transport.abort()
        elif self.quiet > 1 and self.open and self.protocol:
            self.protocol.send_ping(b"")
            self._write(self.protocol.data_to_send())
