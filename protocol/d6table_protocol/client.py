"""A client that keeps a seat's view current, reconnects by itself, and has each command applied exactly once."""

import asyncio
import contextlib
import random
import secrets
from collections import deque
from collections.abc import AsyncIterator, Callable
from typing import Any, Literal, Self
from urllib.parse import urljoin, urlsplit
from weakref import WeakSet

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from d6table_protocol import patches
from d6table_protocol.client_codec import from_server, to_server
from d6table_protocol.messages import (
    MAX_BYTES,
    VERSION,
    Answer,
    Done,
    Hello,
    Map,
    Presence,
    Refused,
    Update,
    Welcome,
)

RETRY_SECONDS, LONGEST_RETRY_SECONDS = 0.1, 5.0
PASSING = ("unavailable", "rate-limited")
LOG_KEPT = 1_000


class Refusal(Exception):
    def __init__(self, code: str, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.field = field
        """The argument at fault, if one did not fit its type."""


class Client:
    """Use it as `async with Client(link) as table`. With the players' link, also give a `name`."""

    def __init__(self, link: str, name: str | None = None) -> None:
        address, _, self.key = link.partition("#")
        if not self.key or urlsplit(address).scheme not in ("http", "https"):
            raise ValueError("A link looks like http://host:port/#KEY.")
        self.url = "ws" + urljoin(address, "ws").removeprefix("http")
        self.role = self.seat = ""
        self.seq = 0
        self.state: Map = {}
        self.log: deque[Map] = deque(maxlen=LOG_KEPT)
        self.presence = Presence([], 0)
        self._name, self._claim = name, secrets.token_urlsafe()
        self._epoch: str | None = None
        self._answered = False
        """Whether the server has ever answered. Until it has, a failure is raised, as the address may be wrong."""
        self._socket: ClientConnection | None = None
        self._waiting: dict[str, tuple[bytes, asyncio.Future[Map]]] = {}
        self._listeners = WeakSet[asyncio.Queue[Update]]()
        self._news = asyncio.Event()
        self._turn = asyncio.Lock()

    @property
    def online(self) -> bool:
        return self._socket is not None

    async def __aenter__(self) -> Self:
        self._task = asyncio.create_task(self._stay_connected())
        try:
            await self.until(lambda: self.online)
        except BaseException:
            self._task.cancel()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        self._task.cancel()
        await asyncio.gather(self._task, return_exceptions=True)

    async def command(self, op: str, /, **args: Any) -> Map:
        """The result, once the change is stored and `state` shows it. While offline it waits. Raises `Refusal`.

        Commands go one at a time, so that one which has to be sent again is not overtaken.
        """
        async with self._turn:
            return await self._request("command", op, args)

    async def query(self, op: str, /, **args: Any) -> Map:
        return await self._request("query", op, args)

    async def contribute(self) -> str | None:
        """Mix fresh entropy into the sealed dice and return it. None if there is no seal, or this seat already has."""
        seal, entropy = self.state.get("dice"), secrets.token_hex(16)
        if not seal or self.seat in seal["contributors"]:
            return None
        await self.command("dice.contribute", hash=seal["hash"], entropy=entropy)
        return entropy

    async def until(self, holds: Callable[[], object]) -> None:
        """Wait for something to be true of the client, such as its state."""
        while not holds():
            if self._task.done():
                self._task.result()
            self._news.clear()
            await self._news.wait()

    def updates(self) -> AsyncIterator[Update]:
        """Each update from now on. After a long gap `state` is replaced whole, and one with an empty patch is given."""
        self._listeners.add(queue := asyncio.Queue[Update]())

        async def follow() -> AsyncIterator[Update]:
            while True:
                await self.until(queue.qsize)
                yield queue.get_nowait()

        return follow()

    async def _request(self, kind: Literal["command", "query"], op: str, args: Map) -> Map:
        id = secrets.token_urlsafe(12)
        data = to_server({"type": kind, "id": id, "op": op, "args": args})
        if len(data) > MAX_BYTES:
            raise Refusal("invalid", f"A message holds at most {MAX_BYTES // 1024} KiB.")
        try:
            while True:
                reply: asyncio.Future[Map] = asyncio.get_running_loop().create_future()
                self._waiting[id] = data, reply
                if self._socket:
                    with contextlib.suppress(WebSocketException):
                        await self._socket.send(data)
                await self.until(reply.done)
                if not isinstance(error := reply.exception(), Refusal) or error.code not in PASSING:
                    return reply.result()
                await asyncio.sleep(RETRY_SECONDS * (1 + 4 * random.random()))
        finally:
            del self._waiting[id]

    async def _stay_connected(self) -> None:
        pause = RETRY_SECONDS
        try:
            while True:
                try:
                    async with connect(self.url, max_size=None, compression=None) as socket:
                        await self._listen(socket)
                except (OSError, WebSocketException):
                    if not self._answered:
                        raise
                pause = RETRY_SECONDS if self._socket else min(pause * 2, LONGEST_RETRY_SECONDS)
                self._socket = None
                self._news.set()
                await asyncio.sleep(pause * random.uniform(0.5, 1.5))
        finally:
            self._socket = None
            self._news.set()

    async def _listen(self, socket: ClientConnection) -> None:
        await socket.send(to_server(Hello(VERSION, self.key, self._name, self._claim, self._epoch, self.seq)))
        async for data in socket:
            self._answered = True
            match message := from_server(data) if isinstance(data, bytes) else None:
                case Welcome():
                    self._welcomed(message)
                    self._socket = socket
                    for request, reply in list(self._waiting.values()):
                        if not reply.done():
                            await socket.send(request)
                case Update():
                    self._apply(message)
                case Presence():
                    self.presence = message
                case Refused(id=None) if message.code not in PASSING:
                    raise Refusal(message.code, message.message)
                case Done() | Answer() | Refused():
                    self._settle(message)
            self._news.set()

    def _welcomed(self, welcome: Welcome) -> None:
        self.role, self.seat, self.key, self._epoch = welcome.role, welcome.seat, welcome.key or self.key, welcome.epoch
        if welcome.state is not None:
            self.state = welcome.state
            self.log = deque(welcome.log or (), maxlen=LOG_KEPT)
            self._apply(Update(welcome.seq, {}, []))
        for update in welcome.missed or ():
            self._apply(update)
        self.seq = welcome.seq

    def _apply(self, update: Update) -> None:
        self.state, self.seq = patches.apply(self.state, update.patch), update.seq
        self.log += update.log
        for queue in self._listeners:
            queue.put_nowait(update)

    def _settle(self, message: Done | Answer | Refused) -> None:
        if message.id not in self._waiting or (reply := self._waiting[message.id][1]).done():
            return
        if isinstance(message, Refused):
            reply.set_exception(Refusal(message.code, message.message, message.field))
        else:
            reply.set_result(message.result)
