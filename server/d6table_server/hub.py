"""All open tables. It gathers their changes into one commit at a time, and lets nothing out before that is durable."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import structlog
from msgspec import DecodeError

from d6table_server.history import KEPT
from d6table_server.room import Batch, Room
from d6table_server.stores import Store, StoreError
from d6table_server.table import Table

T = TypeVar("T")
log = structlog.get_logger()

PRESENCE_SECONDS = 0.25


def load_table(store: Store, id: str) -> Table | None:
    stored = store.load(id, KEPT)
    try:
        return Table.restored(stored) if stored else None
    except DecodeError as error:
        raise StoreError(f"The stored table {id} is damaged: {error}.") from error


class Hub:
    def __init__(self, store: Store, rate: int) -> None:
        self.store = store
        self.rate = rate
        self.rooms: dict[str, Room] = {}
        self._thread = ThreadPoolExecutor(1, "store")
        self._awake: dict[Room, None] = {}
        self._stirred: set[Room] = set()
        self._committing: asyncio.Task[None] | None = None
        self._opening: dict[str, asyncio.Future[Table | None]] = {}

    def _in_store(self, call: Callable[..., T], *args: object) -> asyncio.Future[T]:
        return asyncio.get_running_loop().run_in_executor(self._thread, call, *args)

    async def open(self, id: str) -> Room | None:
        if id not in self.rooms:
            if id not in self._opening:
                self._opening[id] = self._in_store(load_table, self.store, id)
            try:
                table = await self._opening[id]
            finally:
                self._opening.pop(id, None)
            if table and id not in self.rooms:
                self.rooms[id] = Room(table, self.rate, self._wake)
                log.debug("table opened", table=table.listing.name, seq=table.seq)
        return self.rooms.get(id)

    def _wake(self, room: Room) -> None:
        self._awake[room] = None
        if not self._committing:
            self._committing = asyncio.create_task(self._commit_while_busy())

    async def _commit_while_busy(self) -> None:
        """Whatever comes in during one commit makes up the next, so a busier server syncs less per command."""
        try:
            while self._awake:
                rooms, self._awake = self._awake, {}
                await self._commit([room for room in rooms if self.rooms.get(room.table.listing.id) is room])
        finally:
            self._committing = None

    async def _commit(self, rooms: list[Room]) -> None:
        sealed = [(room, *room.seal()) for room in rooms]
        appends = [append for _, _, append in sealed if append]
        existing = None
        if appends or any(batch.welcomes for _, batch, _ in sealed):
            try:
                existing = await self._in_store(self.store.append, appends)
            except StoreError as error:
                log.error("a commit failed", error=str(error))
                await self._recover([(room, batch) for room, batch, _ in sealed])
                return
        for room, batch, _ in sealed:
            if existing is not None and room.table.listing.id not in existing:
                self._drop(room, batch)
                continue
            room.deliver(batch)
            if batch.welcomes:
                self.stir(room)

    async def _recover(self, failed: list[tuple[Room, Batch]]) -> None:
        for room, batch in failed:
            room.fail(batch)
        for room, _ in failed:
            try:
                table = await self._in_store(load_table, self.store, room.table.listing.id)
            except StoreError:
                table = None
            if table:
                room.recover(table)
            else:
                del self.rooms[room.table.listing.id]
                room.close("unavailable", "The server cannot reach its store just now. Try again.")

    def _drop(self, room: Room, batch: Batch) -> None:
        del self.rooms[room.table.listing.id]
        room.members |= dict.fromkeys(member for member, _ in batch.welcomes)
        room.close("forbidden", "This table has been deleted.")

    def stir(self, room: Room) -> None:
        """Someone came or went. Presence is told in one go shortly, so a crowd costs no more than one arrival."""
        if not self._stirred:
            asyncio.get_running_loop().call_later(PRESENCE_SECONDS, self._announce)
        self._stirred.add(room)

    def _announce(self) -> None:
        rooms, self._stirred = self._stirred, set()
        for room in rooms:
            room.announce_presence()

    async def drain(self) -> None:
        """Answer everything that has been accepted."""
        while self._committing:
            await self._committing

    def close(self) -> None:
        self._thread.shutdown()
