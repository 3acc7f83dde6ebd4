"""One client's connection: decodes its messages, applies rate limits, and passes requests to its room."""

import asyncio
import sys
from contextlib import suppress
from functools import partial
from ipaddress import ip_address, ip_network
from typing import Any

import structlog
from websockets.frames import CloseCode
from websockets.http11 import Request, Response

from d6table_protocol.codec import Malformed, encode, from_client
from d6table_protocol.messages import Code, Command, Hello, Ping, Point, Pong
from d6table_rules.model.records import INVITE
from d6table_rules.values.refusal import Refusal
from d6table_server.http import tiles
from d6table_server.http.site import Site
from d6table_server.net import host, rehearsals, tunnel, uploads
from d6table_server.net.rate_limits import Throttle
from d6table_server.net.sockets import Socket, Sockets
from d6table_server.runtime.frames import frame
from d6table_server.runtime.hub import Hub
from d6table_server.runtime.pointing import Pointing
from d6table_server.runtime.room import Room, refusal
from d6table_server.stores import Damaged, StoreError
from d6table_server.table.keys import WRONG_KEY, parts_of

log = structlog.get_logger()

PLAY = "/ws"
HELLO_SECONDS = 10
FRAMES_A_COMMAND = 20
"""A connection is read this many times faster than the rate limit, so that a client is refused before it is slowed."""
PONG = encode(Pong())
CANNOT_OPEN = "The server cannot open that table just now. Its log says why."
TOO_MANY_FAILURES = "Too many wrong links from this address. Try again in a moment."


class Network:
    """What all connections share."""

    def __init__(self, hub: Hub, site: Site, rate: int) -> None:
        self.hub = hub
        self.site = site
        self.rate = rate
        self.sockets = Sockets(rate and max(rate, 50) * FRAMES_A_COMMAND)
        self.uploads = uploads.Uploads(hub)
        self.rehearsals = rehearsals.Rehearsals(hub)
        self.host = host.Host(hub)
        self.pointing = Pointing(hub)
        self.points = Throttle(rate and 1, 5)
        self.requests = Throttle(rate, rate)
        self.new_seats = Throttle(rate and 1, 30)
        self.failed_hellos = Throttle(rate and 1, 20)


class Connection(Socket):
    __slots__ = ("early", "generation", "job", "network", "path", "room", "seat")

    def __init__(self, network: Network) -> None:
        super().__init__(network.sockets)
        self.network = network
        self.room: Room | None = None
        self.seat, self.generation = "", 0
        self.early: list[bytes | None] | None = None
        """Messages that came after the hello and before its welcome."""
        self.path = PLAY
        self.job: uploads.Upload | rehearsals.Rehearsal | host.HostRequest | None = None
        """The one thing that it is for, if it is not for play."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self.deadline = self.sockets.loop.call_later(HELLO_SECONDS, self._too_slow)

    def _too_slow(self) -> None:
        if self.open:
            self.disconnect("invalid", f"No hello came within {HELLO_SECONDS} seconds.")
        else:
            self.transport.abort()

    def on_request(self, request: Request) -> asyncio.Future[Response] | None:
        path, hub, site = request.path.partition("?")[0], self.network.hub, self.network.site
        if path in (PLAY, uploads.PATH, rehearsals.PATH, host.PATH):
            self.path = sys.intern(path)
            return None
        if request.method in ("GET", "HEAD") and (tile := tiles.PATH.fullmatch(path)):
            return hub.store_thread.background_query(partial(tiles.respond, request, tile))
        if path != "/healthz":
            return self.sockets.loop.run_in_executor(site.thread, site.respond, request)
        answer = self.sockets.loop.create_future()
        answer.set_result(site.respond(request, healthy=not hub.store_thread.is_failing()))
        return answer

    def read_at_pace(self, data: bytes) -> None:
        """A file that the GM has announced is read as fast as it comes."""
        if self.job and self.job.is_receiving and self.unread is None:
            self.read(data)
        else:
            super().read_at_pace(data)

    def on_message(self, data: bytes | None) -> None:
        if not self.open:
            return
        if self.early is not None:
            self.early.append(data)
            self.transport.pause_reading()
            return
        if self.job:
            self.job.take(data)
            return
        try:
            if data is None:
                raise Malformed("Messages are msgpack in binary frames, not text.")
            message = from_client(data)
        except Malformed as error:
            self._refuse(str(error), error.id)
            return
        room, network = self.room, self.network
        if not room:
            if isinstance(message, Hello):
                self.cancel_deadline()
                self.early = []
                network.hub.spawn(self._join(message))
            else:
                self._refuse("The first message must be a hello.", getattr(message, "id", None))
        elif isinstance(message, Command):
            if not network.rate or network.requests.allows((room.table.listing.id, self.seat, type(message))):
                room.take(self, message)
            else:
                room.take(
                    self, refusal("rate-limited", f"Slow down: a seat may send {network.rate} a second.", message.id)
                )
        elif isinstance(message, Point):
            if network.points.allows((room.table.listing.id, self.seat)):
                network.pointing.point(room, self.seat, message.at)
        elif isinstance(message, Ping):
            room.take(self, PONG)
        elif isinstance(message, Hello):
            self._refuse("This connection has said hello already.")

    def _refuse(self, message: str, id: str | None = None) -> None:
        if self.room:
            self.room.take(self, refusal("invalid", message, id))
        else:
            self.disconnect("invalid", message, id)

    async def _join(self, hello: Hello) -> None:
        """An address with many failed hellos can still join an open table, since it may be a proxy for everyone."""
        network = self.network
        try:
            if self.path == host.PATH:
                self.job = host.HostRequest(network.host, self, await network.host.check(hello.key))
                self._read_early_messages()
                return
            table, seat = parts_of(hello.key)
            if table not in network.hub.rooms and network.failed_hellos.is_spent(self._address()):
                self.disconnect("rate-limited", TOO_MANY_FAILURES)
            elif not (room := await network.hub.open(table)):
                self.refuse_hello("forbidden", WRONG_KEY)
            elif self.path == uploads.PATH:
                self.job = uploads.Upload(network.uploads, self, room, hello.key)
                self._read_early_messages()
            elif self.path == rehearsals.PATH:
                self.job = rehearsals.Rehearsal(network.rehearsals, self, room, hello.key)
                self._read_early_messages()
            elif (
                seat == INVITE
                and hello.rejoin != ""
                and room.table.keys.opens(hello.key, room.table.state)
                and not network.new_seats.allows(table)
            ):
                self.disconnect("rate-limited", "Too many new players at once. Try again in a moment.")
            else:
                room.take(self, hello)
        except Refusal as refused:
            self.refuse_hello(refused.code, str(refused))
        except Exception as error:
            if isinstance(error, StoreError):
                network.hub.store_thread.note_failure(error)
            else:
                log.exception("a table would not open")
            self.disconnect("unavailable", error.for_clients() if isinstance(error, Damaged) else CANNOT_OPEN)

    def _address(self) -> str:
        return str((self.transport.get_extra_info("peername") or "?")[0])

    def refuse_hello(self, code: Code, message: str) -> None:
        self.network.hub.counters.failed_hellos += 1
        allowed = self.network.failed_hellos.allows(self._address())
        self.disconnect(*((code, message) if allowed else ("rate-limited", TOO_MANY_FAILURES)))

    def welcome(self, room: Room, data: bytes) -> bool:
        self.send(data)
        if self.open:
            self.room = room
            self.network.hub.presence_changed(room)
            self._read_early_messages()
        return self.open

    def _read_early_messages(self) -> None:
        early, self.early = self.early, None
        if early and self.open:
            self.transport.resume_reading()
            for message in early:
                self.on_message(message)

    def send_and_close(self, data: bytes) -> None:
        self.send(data)
        self.close(CloseCode.NORMAL_CLOSURE)

    def disconnect(self, code: Code, message: str, id: str | None = None) -> None:
        if not self.transport.is_closing():
            self.send(frame(refusal(code, message, id)))
        self.close(CloseCode.TRY_AGAIN_LATER if code in ("unavailable", "rate-limited") else CloseCode.POLICY_VIOLATION)

    def on_end(self, *, fell_behind: bool = False) -> None:
        if fell_behind:
            log.info("a client fell too far behind and was dropped", seat=self.seat)
            self.network.hub.counters.dropped += 1
        if self.job:
            self.job.cancel()
        room, self.room = self.room, None
        if room:
            room.members.pop(self, None)
            self.network.hub.presence_changed(room)


class TunnelledConnection(Connection):
    """One on the port that only the tunnel uses, where the peer is the tunnel and a header names the real client."""

    __slots__ = ("client",)

    def on_request(self, request: Request) -> asyncio.Future[Response] | None:
        self.client = "?"
        with suppress(ValueError, LookupError):
            address = ip_address(request.headers[tunnel.CLIENT_ADDRESS])
            # One household has a whole IPv6 network to pick addresses from.
            self.client = str(address if address.version == 4 else ip_network((address, 64), strict=False))
        return super().on_request(request)

    def _address(self) -> str:
        return self.client
