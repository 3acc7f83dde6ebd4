"""One TCP connection: an HTTP request, or a websocket from its hello to its close."""

import asyncio
import logging
from typing import Any

import structlog
from websockets.frames import CloseCode, Frame, Opcode
from websockets.http11 import Request
from websockets.protocol import Protocol, Side, State
from websockets.server import ServerProtocol

from d6table_protocol.codec import Malformed, encode, from_client
from d6table_protocol.messages import MAX_BYTES, VERSION, Code, Command, Hello, Ping, Pong
from d6table_rules.records import INVITE
from d6table_rules.refusal import Refusal
from d6table_server.frames import frame
from d6table_server.hub import Hub
from d6table_server.keys import WRONG_KEY, parts_of
from d6table_server.room import Room, refusal
from d6table_server.site import Site
from d6table_server.stores import StoreError
from d6table_server.throttle import Throttle

log = structlog.get_logger()

HELLO_SECONDS = 10
CLOSING_SECONDS = 5
MAX_BEHIND = 4 << 20
SWEEP_SECONDS, QUIET_SWEEPS = 30, 3
PONG = encode(Pong())
TOO_MANY_FAILURES = "Too many wrong links from this address. Try again in a moment."

# At DEBUG the library would print frames, and so keys. It gets a logger that no configuration reaches.
SILENT = logging.Logger("websockets", logging.CRITICAL)


class Network:
    """What all connections share."""

    def __init__(self, hub: Hub, site: Site, rate: int) -> None:
        self.hub = hub
        self.site = site
        self.connections: set[Connection] = set()
        self.loop = asyncio.get_running_loop()
        self.inbox: list[tuple[Connection, bytes]] = []
        self.rate = rate
        self.requests = Throttle(rate, rate)
        self.new_seats = Throttle(rate and 1, 30)
        self.failed_hellos = Throttle(rate and 1, 20)

    def read_inbox(self) -> None:
        """Reading all sockets first and thinking afterwards keeps system calls from emptying the CPU's caches."""
        inbox, self.inbox = self.inbox, []
        for connection, data in inbox:
            try:
                connection.read(data)
            except Exception:
                log.exception("a connection failed")
                connection.transport.abort()

    async def sweep(self) -> None:
        """Ping the quiet, and drop those who stay so: a link can die without either end being told."""
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            for connection in list(self.connections):
                connection.check_pulse()
            for throttle in (self.requests, self.new_seats, self.failed_hellos):
                throttle.forget_the_quiet()


class Connection(asyncio.Protocol):
    __slots__ = (
        "behind",
        "deadline",
        "early",
        "fragments",
        "generation",
        "network",
        "open",
        "quiet",
        "room",
        "seat",
        "socket",
        "transport",
    )

    transport: asyncio.Transport

    def __init__(self, network: Network) -> None:
        self.network = network
        self.socket: Protocol = ServerProtocol(logger=SILENT, max_size=MAX_BYTES)
        self.room: Room | None = None
        self.seat, self.generation = "", 0
        self.open = self.behind = False
        self.quiet = 0
        self.fragments: bytearray | None = None
        self.early: list[bytes | bytearray] | None = None
        """Messages that came after the hello and before its welcome."""
        self.deadline: asyncio.TimerHandle | None = None

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.set_write_buffer_limits(MAX_BEHIND, MAX_BEHIND)
        self.network.connections.add(self)
        self.deadline = asyncio.get_running_loop().call_later(HELLO_SECONDS, self._too_slow)

    def connection_lost(self, exc: Exception | None) -> None:
        self._leave()
        self._cancel_deadline()
        self.network.connections.discard(self)

    def pause_writing(self) -> None:
        self.behind = True

    def resume_writing(self) -> None:
        self.behind = False

    def data_received(self, data: bytes) -> None:
        inbox = self.network.inbox
        if not inbox:
            self.network.loop.call_soon(self.network.read_inbox)
        inbox.append((self, data))

    def read(self, data: bytes) -> None:
        if self.transport.is_closing():
            return
        self.quiet = 0
        socket = self.socket
        socket.receive_data(data)
        for event in socket.events_received():
            if type(event) is Frame:
                self._frame(event)
            elif isinstance(event, Request) and isinstance(socket, ServerProtocol):
                self._request(socket, event)
        self._flush(socket)

    def _flush(self, socket: Protocol) -> None:
        """Write what the library has to say itself: handshakes, pongs and closes."""
        for data in socket.data_to_send():
            if self.transport.is_closing():
                return
            if self.behind:
                self.transport.abort()
            elif data:
                self.transport.write(data)
            else:
                self._wind_down()
                if self.transport.can_write_eof():
                    self.transport.write_eof()
                else:
                    self.transport.close()

    def _request(self, socket: ServerProtocol, request: Request) -> None:
        if request.path.partition("?")[0] != "/ws":
            socket.send_response(self.network.site.respond(request))
            return
        socket.send_response(socket.accept(request))
        if socket.state is State.OPEN:
            # The handshake's objects would otherwise stay for as long as the connection does.
            self.socket = Protocol(Side.SERVER, logger=SILENT, max_size=MAX_BYTES)
            self.open = True

    def _frame(self, event: Frame) -> None:
        opcode, data = event.opcode, event.data
        if opcode is Opcode.BINARY and event.fin:
            self._message(bytes(data))
        elif opcode is Opcode.TEXT:
            self.fragments = None
            self._refuse("Messages are msgpack in binary frames, not text.")
        elif opcode is Opcode.BINARY:
            self.fragments = bytearray(data)
        elif opcode is Opcode.CONT and self.fragments is not None:
            self.fragments += data
            if event.fin:
                whole, self.fragments = self.fragments, None
                self._message(whole)

    def _message(self, data: bytes | bytearray) -> None:
        if not self.open:
            return
        if self.early is not None:
            self.early.append(data)
            self.transport.pause_reading()
            return
        try:
            message = from_client(data)
        except Malformed as error:
            self._refuse(str(error), error.id)
            return
        if not self.room:
            if isinstance(message, Hello):
                self._hello(message)
            else:
                self._refuse("The first message must be a hello.", getattr(message, "id", None))
        elif isinstance(message, Command):
            network = self.network
            if not network.rate or network.requests.allows((self.room, self.seat, type(message))):
                self.room.request(self, message)
            else:
                slow_down = f"Slow down: a seat may send {network.rate} a second."
                self.room.reply(self, refusal("rate-limited", slow_down, message.id))
        elif isinstance(message, Ping):
            self.room.reply(self, PONG)
        else:
            self._refuse("This connection has said hello already.")

    def _refuse(self, message: str, id: str | None = None) -> None:
        if self.room:
            self.room.reply(self, refusal("invalid", message, id))
        else:
            self.dismiss("invalid", message, id)

    def _hello(self, hello: Hello) -> None:
        if hello.version != VERSION:
            self._refuse(
                f"This server speaks version {VERSION} of the protocol, not {hello.version}. Update the older."
            )
            return
        self._cancel_deadline()
        self.early = []
        self.network.hub.spawn(self._join(hello))

    async def _join(self, hello: Hello) -> None:
        """An address that keeps failing can still join an open table, as a proxy's address is shared by everyone."""
        network = self.network
        try:
            table, seat = parts_of(hello.key)
            if table not in network.hub.rooms and network.failed_hellos.is_spent(self._address()):
                self.dismiss("rate-limited", TOO_MANY_FAILURES)
            elif not (room := await network.hub.open(table)):
                self.turn_away("forbidden", WRONG_KEY)
            elif (
                seat == INVITE
                and room.table.keys.opens(hello.key, room.table.state)
                and not network.new_seats.allows(table)
            ):
                self.dismiss("rate-limited", "Too many new players at once. Try again in a moment.")
            else:
                room.arrive(self, hello)
        except Refusal as refused:
            self.turn_away(refused.code, str(refused))
        except StoreError as error:
            log.error("a table would not open", error=str(error))
            self.dismiss("unavailable", "The server cannot open that table just now. Its log says why.")

    def _address(self) -> str:
        return str((self.transport.get_extra_info("peername") or "?")[0])

    def turn_away(self, code: Code, message: str) -> None:
        self.network.hub.tallies.failed_hellos += 1
        allowed = self.network.failed_hellos.allows(self._address())
        self.dismiss(*((code, message) if allowed else ("rate-limited", TOO_MANY_FAILURES)))

    def welcome(self, room: Room, data: bytes) -> bool:
        self.send(data)
        if self.open:
            early, self.early, self.room = self.early, None, room
            if early:
                self.transport.resume_reading()
                for message in early:
                    self._message(message)
        return self.open

    def send(self, data: bytes) -> None:
        if not self.open or not data:
            return
        if self.behind:
            log.info("a client fell too far behind and was dropped", seat=self.seat)
            self.network.hub.tallies.dropped += 1
            self._leave()
            self.transport.abort()
        elif not self.transport.is_closing():
            self.transport.write(data)

    def dismiss(self, code: Code, message: str, id: str | None = None) -> None:
        self.send(frame(refusal(code, message, id)))
        self.close(CloseCode.TRY_AGAIN_LATER if code in ("unavailable", "rate-limited") else CloseCode.POLICY_VIOLATION)

    def close(self, code: CloseCode) -> None:
        if self.open and self.socket.state is State.OPEN:
            self.socket.send_close(code)
            self._flush(self.socket)
            self._wind_down()

    def _wind_down(self) -> None:
        """Keep reading for a moment: closing with unread data would reset the link and lose our last words."""
        self._leave()
        self._cancel_deadline()
        if not self.transport.is_closing():
            self.transport.resume_reading()
            self.deadline = asyncio.get_running_loop().call_later(CLOSING_SECONDS, self._hang_up)

    def _hang_up(self) -> None:
        """A slow download may finish. The sweep ends one that has stalled."""
        self.transport.close()

    def _leave(self) -> None:
        room, self.room, self.open = self.room, None, False
        if room:
            room.members.pop(self, None)
            self.network.hub.stir(room)

    def _cancel_deadline(self) -> None:
        if self.deadline:
            self.deadline.cancel()
            self.deadline = None

    def _too_slow(self) -> None:
        if self.open:
            self.dismiss("invalid", f"No hello came within {HELLO_SECONDS} seconds.")
        else:
            self.transport.abort()

    def check_pulse(self) -> None:
        self.quiet += 1
        if self.quiet > QUIET_SWEEPS:
            self._leave()
            self.transport.abort()
        elif self.quiet > 1 and self.open:
            self.socket.send_ping(b"")
            self._flush(self.socket)
