"""One TCP connection as far as websockets go: the handshake, frames, pacing, keep-alive and closing."""

import asyncio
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
from d6table_server.runtime.frames import short_message, size_from_client

log = structlog.get_logger()

CLOSING_SECONDS = 5
MAX_BEHIND = 4 << 20
SWEEP_SECONDS, QUIET_SWEEPS = 15, 6
"""A quiet link is pinged at its second sweep, well before a proxy's usual 60 seconds are up."""
SLICE_BYTES, SLICE_SECONDS = 2048, 0.001
NEWCOMERS_A_TURN = 6
BINARY = Opcode.BINARY

# At DEBUG the library would print frames, and so keys. It gets a logger that no configuration reaches.
SILENT = logging.Logger("websockets", logging.CRITICAL)


class Sockets:
    """All connections. `pace` is the frames, or kilobytes, that each may send a second. 0 is any number."""

    def __init__(self, pace: int) -> None:
        self.pace = pace
        self.loop = asyncio.get_running_loop()
        self.all: set[Socket] = set()
        self.inbox: list[tuple[Socket, bytes]] = []

    def read_inbox(self) -> None:
        """Reading all sockets first and thinking afterwards keeps system calls from emptying the CPU's caches."""
        inbox, self.inbox = self.inbox, []
        newcomers = 0
        for socket, data in inbox:
            # Only those yet to say hello, or leaving, have a deadline. A storm of them waits for the seated.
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
        """Ping the quiet, and drop those who stay so: a link can die without either end being told."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for socket in list(self.all):
                socket.check_pulse()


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
        "unparsed",
        "unread",
    )

    transport: asyncio.Transport

    def __init__(self, sockets: Sockets) -> None:
        self.sockets = sockets
        self.protocol: Protocol = ServerProtocol(logger=SILENT, max_size=MAX_BYTES)
        self.open = False
        self.send: Callable[[bytes], object] = len
        """Takes whole frames. It is the transport's own `write` for as long as there is nothing to check."""
        self.quiet = 0
        self.unparsed = 0
        """Bytes the library has been given beyond its last whole message. Only at 0 may a message go around it."""
        self.booked = 0.0
        self.grace: int | None = None
        """How far behind it was on passing the limit. One large write, such as a welcome, may still be read."""
        self.unread: bytes | None = None
        """None unless it is being slowed down."""
        self.fragments: bytearray | None = None
        self.deadline: asyncio.TimerHandle | None = None

    @abstractmethod
    def on_request(self, request: Request) -> asyncio.Future[Response] | None:
        """The answer to plain HTTP, or None to open a websocket."""

    @abstractmethod
    def on_message(self, data: bytes | None) -> None:
        """None for a text frame."""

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
        # The parser and its protocol hold each other, and would wait for one of the collector's rare full passes.
        self.protocol.parser.close()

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
        """A burst is read in slices with a breath between, and a flood is left to wait, to spare the other tables."""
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
        if not self.unparsed and self.open and (message := short_message(data)):
            self.on_message(message)
            return 1
        protocol = self.protocol
        self.unparsed += len(data)
        protocol.receive_data(data)
        events = protocol.events_received()
        for event in events:
            if type(event) is not Frame:
                if isinstance(event, Request) and isinstance(protocol, ServerProtocol):
                    self._handshake(protocol, event)
                continue
            self.unparsed -= size_from_client(event) * event.fin
            if event.opcode is BINARY and event.fin:
                self.on_message(bytes(event.data))
            else:
                self._other_frame(event)
        if protocol.writes:
            self._flush(protocol)
        return len(events)

    def _handshake(self, protocol: ServerProtocol, request: Request) -> None:
        if answer := self.on_request(request):
            # The library would keep whatever else is sent, since it expects a websocket's frames.
            self.transport.pause_reading()
            answer.add_done_callback(lambda _: self._respond(protocol, answer))
            return
        protocol.send_response(protocol.accept(request))
        if protocol.state is State.OPEN:
            # The handshake's objects would otherwise stay for as long as the connection does.
            protocol.parser.close()
            self.protocol, self.unparsed = Protocol(Side.SERVER, logger=SILENT, max_size=MAX_BYTES), 0
            self._set_open(True)

    def _respond(self, protocol: ServerProtocol, answer: asyncio.Future[Response]) -> None:
        if not answer.cancelled() and not self.transport.is_closing() and not protocol.eof_sent:
            protocol.send_response(answer.result())
            self._flush(protocol)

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

    def _flush(self, protocol: Protocol) -> None:
        """Write what the library has to say itself: handshakes, pongs and closes. Empty bytes mean the end."""
        for data in protocol.data_to_send():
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
        if self.open and self.protocol.state is State.OPEN:
            self.protocol.send_close(code)
            self._flush(self.protocol)
            self._wind_down()

    def _wind_down(self) -> None:
        """Keep reading for a moment: closing with unread data would reset the link and lose our last words."""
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

    def check_pulse(self) -> None:
        self.quiet += 1
        if self.quiet > QUIET_SWEEPS:
            self._end()
            self.transport.abort()
        elif self.quiet > 1 and self.open:
            self.protocol.send_ping(b"")
            self._flush(self.protocol)
