"""All open tables. It takes each one's batches round, one at a time: to the crew, the store and the sockets."""

import asyncio
from collections.abc import Coroutine, Sequence
from functools import partial
from math import inf
from time import monotonic
from typing import Any

import structlog

from d6table_protocol.codec import encode
from d6table_protocol.messages import Answer
from d6table_server.runtime.crew import Crew
from d6table_server.runtime.frames import frame
from d6table_server.runtime.metrics import Tallies
from d6table_server.runtime.outbox import Mail, Post
from d6table_server.runtime.room import FAULT, NO_STORE, Asked, Batch, Member, Room, refusal
from d6table_server.runtime.store_thread import Keeper
from d6table_server.stores import Behind, Head, Outcome, Store, StoreError
from d6table_server.table.context import BackgroundQuery
from d6table_server.table.table import Table

log = structlog.get_logger()

PRESENCE_SECONDS = 0.25
ROUNDS_SECONDS = 2
IDLE_SECONDS = 300
HELD_BACK_SECONDS = 0.002
CROWD, GATHERING_SECONDS = 200, 0.001
REWATCH_SECONDS = 10
ROOMS_A_STEP = 50


class Hub:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: dict[str, Room] = {}
        self.tallies = Tallies()
        self._loop = asyncio.get_running_loop()
        self._crew, self._post = Crew(), Post()
        self.ticker = self._crew.ticker
        self.keeper = Keeper(store, self.ticker)
        self._tasks: set[asyncio.Task[None]] = set()
        self._opening: dict[str, asyncio.Future[Table | None]] = {}
        self._busy_rooms = 0
        self._awake: list[Room] = []
        self._sealed: list[tuple[Room, Batch]] = []
        self._committing = False
        self._stirred: set[Room] = set()
        self._empty_since: dict[Room, float] = {}
        self._watched: frozenset[str] = frozenset()
        self._watched_at = -inf
        self._closing = False

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := self._loop.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def open(self, id: str) -> Room | None:
        if id not in self.rooms:
            if id not in self._opening:
                self._opening[id] = self.keeper.background_query(lambda store: Table.load(store, id))
            try:
                table = await self._opening[id]
            finally:
                self._opening.pop(id, None)
            if table and id not in self.rooms:
                self.rooms[id] = Room(table, self)
                log.debug("table opened", table=table.listing.name, seq=table.seq)
        return self.rooms.get(id)

    def wake(self, room: Room) -> None:
        if not room.busy:
            room.busy = True
            self._busy_rooms += 1
            self._awake.append(room)
            if not self._committing:
                self._start_committing()
        else:
            room.wanted_again = True

    def _queue(self, room: Room, batch: Batch | Exception) -> None:
        if isinstance(batch, Exception):
            self._fail(room, [], batch)
            return
        self._sealed.append((room, batch))
        if not self._committing:
            self._start_committing()

    def _start_committing(self) -> None:
        self._committing = True
        self.spawn(self._commit_while_busy())

    async def _commit_while_busy(self) -> None:
        """Whatever comes in during one commit makes up the next, so a busier server syncs less per command."""
        try:
            while self._awake or self._sealed:
                for room in self._awake:
                    self._crew.add(Room.seal, room, self._queue)
                self._awake = []
                self._crew.work()
                if self._sealed:
                    await self._commit()
                    self._crew.work()
                    self._post.deliver()
                    # One turn of the loop to read, and one to take in what was read.
                    await asyncio.sleep(0)
                    await asyncio.sleep(0)
        finally:
            self._committing = False

    async def _commit(self) -> None:
        sealed, self._sealed, started = self._sealed, [], monotonic()
        appended = await self.keeper.attempt(self.store.append, [batch.append for _, batch in sealed])
        outcomes: Sequence[Outcome] = appended or [StoreError(NO_STORE)] * len(sealed)
        self.tallies.commits += 1
        self.tallies.commit_seconds += monotonic() - started
        if all(type(outcome) is Behind and not outcome.changes for outcome in outcomes):
            await asyncio.sleep(HELD_BACK_SECONDS)
        for (room, batch), outcome in zip(sealed, outcomes, strict=True):
            self._settle(room, batch, outcome)

    def _settle(self, room: Room, batch: Batch, outcome: Outcome) -> None:
        if isinstance(outcome, Head):
            self.tallies.changes += len(batch.append.changes)
            self.keeper.note_success()
            then = self._release if len(room.members) < CROWD else self._gather
            self._post.add(room.confirm(batch, outcome), partial(then, room))
            return
        if isinstance(outcome, str):
            self._close(room, room.close(batch.asked, deleted=outcome == "deleted"))
            return
        if isinstance(outcome, StoreError):
            self.tallies.failures += 1
            self.keeper.complain(outcome)
        else:
            self.tallies.conflicts += bool(batch.append.changes)
            room.wanted_again = True

        def recovered(room: Room, mail: Mail | Exception) -> None:
            if isinstance(mail, Exception):
                self._fail(room, batch.asked, mail)
            else:
                self._post.add(mail, partial(self._release, room))

        self._crew.add(lambda room: room.recover(batch, outcome), room, recovered)

    def _gather(self, room: Room) -> None:
        """Writing to a crowd costs far more than a command, so it pays to let a few more join the next batch."""
        self._loop.call_later(GATHERING_SECONDS, self._release, room)

    def _release(self, room: Room) -> None:
        room.busy = False
        self._busy_rooms -= 1
        if room.wanted_again or room.inbox:
            self.wake(room)

    def _fail(self, room: Room, asked: list[Asked], error: Exception) -> None:
        log.error("a table failed and will be loaded again", table=room.table.listing.name, exc_info=error)
        self._close(room, room.close(asked))

    def _close(self, room: Room, mail: Mail) -> None:
        """It stays busy, so nothing wakes it again."""
        del self.rooms[room.table.listing.id]
        self._busy_rooms -= 1
        self._post.add(mail)

    def run(self, errand: BackgroundQuery, member: Member, id: str) -> None:
        async def answer() -> None:
            try:
                data = await self.keeper.background_query(lambda store: encode(Answer(id, errand(store))))
            except StoreError as error:
                self.keeper.complain(error)
                data = refusal("unavailable", NO_STORE, id)
            except Exception:
                log.exception("a query failed")
                data = refusal("invalid", FAULT, id)
            self._post.add({member: frame(data)})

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
        self._empty_since.pop(room, None)
        if not self._stirred:
            self.spawn(self._announce())
        self._stirred.add(room)

    async def _announce(self) -> None:
        await self._watch()
        await asyncio.sleep(0 if self._closing else PRESENCE_SECONDS)
        stirred, self._stirred = list(self._stirred), set()
        await self._watch()
        for step in _steps(stirred):
            # A room that has been closed must not speak for the one opened in its place.
            rooms = {room.table.listing.id: self.rooms.get(room.table.listing.id, room) for room in step}
            here = {id: room.attendance() for id, room in rooms.items()}
            everyone = await self.keeper.attempt(self.store.attendance, here)
            for id, attendance in (everyone or {}).items():
                self._post.add(rooms[id].announce(attendance))

    async def _watch(self) -> None:
        """The same tables are named again now and then, since a cluster may have moved them."""
        if self.rooms.keys() != self._watched or monotonic() > self._watched_at + REWATCH_SECONDS:
            self._watched, self._watched_at = frozenset(self.rooms), monotonic()
            await self.keeper.attempt(self.store.watch, self._watched)

    async def make_rounds(self) -> None:
        """Now and then, check every table in use against the store, and unload those that have long been empty."""
        while True:
            self._empty_since = {room: at for room, at in self._empty_since.items() if not room.busy}
            for step in (steps := _steps(list(self.rooms.values())) or [[]]):
                await asyncio.sleep(ROUNDS_SECONDS / len(steps))
                for room in step:
                    self._look_in(room)

    def _look_in(self, room: Room) -> None:
        if room.members:
            self.wake(room)
            if self.store.shared:
                self.stir(room)
        elif not room.busy and monotonic() - self._empty_since.setdefault(room, monotonic()) >= IDLE_SECONDS:
            del self.rooms[room.table.listing.id]
            self.stir(room)

    async def drain(self, seconds: float) -> None:
        """Answer everything that has been accepted, unless the store keeps us waiting. Clients then send it again."""
        self._closing = True
        deadline = monotonic() + seconds
        while (self._tasks or self._busy_rooms) and monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    def close(self) -> None:
        self._crew.close()
        self.keeper.close()


def _steps(rooms: list[Room]) -> list[list[Room]]:
    """Chores take a few tables at a time, so that a commit never waits behind those of thousands."""
    return [rooms[start : start + ROOMS_A_STEP] for start in range(0, len(rooms), ROOMS_A_STEP)]
