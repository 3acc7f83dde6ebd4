"""All open tables. It takes their batches to the store, one commit at a time, on a thread of the store's own."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from math import inf
from time import monotonic
from typing import Any, TypeVar

import structlog

from d6table_protocol.codec import encode
from d6table_protocol.messages import Answer
from d6table_server.frames import frame
from d6table_server.metrics import Tallies
from d6table_server.room import FAULT, NO_STORE, Batch, Member, Room, refusal
from d6table_server.sitting import Errand
from d6table_server.stores import Behind, Head, Outcome, Store, StoreError
from d6table_server.table import Table

T = TypeVar("T")
log = structlog.get_logger()

PRESENCE_SECONDS = 0.25
ROUNDS_SECONDS = 2
IDLE_SECONDS = 300
TROUBLE_SECONDS = 10
HELD_BACK_SECONDS = 0.002


class Hub:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: dict[str, Room] = {}
        self.tallies = Tallies()
        self._loop = asyncio.get_running_loop()
        self._thread = ThreadPoolExecutor(1, "store")
        self._tasks: set[asyncio.Task[None]] = set()
        self._opening: dict[str, asyncio.Future[Table | None]] = {}
        self._awake: dict[Room, None] = {}
        self._committing = False
        self._stirred: set[Room] = set()
        self._empty_since: dict[Room, float] = {}
        self._failed_at = self._complained_at = -inf
        self._closing = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def _in_store(self, call: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return self._loop.run_in_executor(self._thread, call, *args)

    async def open(self, id: str) -> Room | None:
        if id not in self.rooms:
            if id not in self._opening:
                self._opening[id] = self._in_store(Table.load, self.store, id)
            try:
                table = await self._opening[id]
            finally:
                self._opening.pop(id, None)
            if table and id not in self.rooms:
                self.rooms[id] = Room(table, self)
                log.debug("table opened", table=table.listing.name, seq=table.seq)
        return self.rooms.get(id)

    def wake(self, room: Room) -> None:
        self._awake[room] = None
        if not self._committing:
            self._committing = True
            self.spawn(self._commit_while_busy())

    async def _commit_while_busy(self) -> None:
        """Whatever comes in during one commit makes up the next, so a busier server syncs less per command."""
        try:
            while self._awake:
                rooms = [room for room in self._awake if self.rooms.get(room.table.listing.id) is room]
                self._awake = {}
                batches, started = [room.seal() for room in rooms], monotonic()
                outcomes = await self._in_store(self.store.append, [batch.append for batch in batches])
                self.tallies.commits += 1
                self.tallies.commit_seconds += monotonic() - started
                for room, batch, outcome in zip(rooms, batches, outcomes, strict=True):
                    self._settle(room, batch, outcome)
                if all(type(outcome) is Behind and not outcome.changes for outcome in outcomes):
                    await asyncio.sleep(HELD_BACK_SECONDS)
        finally:
            self._committing = False

    def _settle(self, room: Room, batch: Batch, outcome: Outcome) -> None:
        if type(outcome) is Head:
            self.tallies.changes += len(batch.changes)
            self._failed_at = -inf
        elif type(outcome) is Behind:
            self.tallies.conflicts += bool(batch.changes)
            self.wake(room)
        elif isinstance(outcome, StoreError):
            self.tallies.failures += 1
            self.complain(outcome)
        try:
            lives = room.settle(batch, outcome)
        except Exception:
            log.exception("a table failed and will be loaded again", table=room.table.listing.name)
            lives = room.settle(batch, "rolled-back")
        if not lives:
            del self.rooms[room.table.listing.id]
        elif batch.welcomes:
            self._empty_since.pop(room, None)
            self.stir(room)

    def complain(self, error: StoreError) -> None:
        """An outage is a line now and then, not one for every command."""
        self._failed_at = monotonic()
        if self._failed_at > self._complained_at + TROUBLE_SECONDS:
            self._complained_at = self._failed_at
            log.error("the store failed", error=str(error))

    def is_troubled(self) -> bool:
        return monotonic() < self._failed_at + TROUBLE_SECONDS

    def run(self, errand: Errand, member: Member, id: str) -> None:
        async def answer() -> None:
            try:
                member.send(frame(await self._in_store(lambda: encode(Answer(id, errand(self.store))))))
            except StoreError as error:
                self.complain(error)
                member.send(frame(refusal("unavailable", NO_STORE, id)))
            except Exception:
                log.exception("a query failed")
                member.send(frame(refusal("invalid", FAULT, id)))

        self.spawn(answer())

    def hear(self, table: str, of_attendance: bool) -> None:
        """Another node has touched a table. It may be called from any thread."""

        def look() -> None:
            if (room := self.rooms.get(table)) and not self._closing:
                self.wake(room)
                if of_attendance:
                    self.stir(room)

        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(look)

    def stir(self, room: Room) -> None:
        """Someone came or went. Presence is told in one go shortly, so a crowd costs no more than one arrival."""
        if not self._stirred:
            self.spawn(self._announce())
        self._stirred.add(room)

    async def _announce(self) -> None:
        await self._try(self.store.watch, frozenset(self.rooms))
        await asyncio.sleep(0 if self._closing else PRESENCE_SECONDS)
        rooms, self._stirred = {room.table.listing.id: room for room in self._stirred}, set()
        await self._try(self.store.watch, frozenset(self.rooms))
        everyone = await self._try(self.store.attendance, {id: room.attendance() for id, room in rooms.items()})
        for id, attendance in (everyone or {}).items():
            rooms[id].announce(attendance)

    async def _try(self, call: Callable[..., T], *args: object) -> T | None:
        try:
            return await self._in_store(call, *args)
        except StoreError as error:
            self.complain(error)
            return None

    async def make_rounds(self) -> None:
        """Now and then, check every table in use against the store, and unload those that have long been empty."""
        while True:
            await asyncio.sleep(ROUNDS_SECONDS)
            now = monotonic()
            self._empty_since = {
                room: self._empty_since.get(room, now) for room in self.rooms.values() if not room.members
            }
            for id, room in list(self.rooms.items()):
                if room.members:
                    self.wake(room)
                    if self.store.shared:
                        self.stir(room)
                elif now - self._empty_since[room] >= IDLE_SECONDS and not room.is_busy():
                    del self.rooms[id]
                    self.stir(room)

    async def drain(self, seconds: float) -> None:
        """Answer everything that has been accepted, unless the store keeps us waiting. Clients then send it again."""
        self._closing = True
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while self._tasks:
                    await asyncio.wait(self._tasks)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
