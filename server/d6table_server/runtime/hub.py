"""All open tables. It prepares each one's batches, commits them together, and sends out the results.

Rules run on the event loop, for `BATCH_SECONDS` a table at a time. A batch that `long_work` expects to be long runs on
a worker thread instead. Either way a table has one batch under way at a time, which keeps its requests in order.
"""

import asyncio
from collections.abc import Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import inf
from time import monotonic
from typing import Any

import structlog

from d6table_protocol.codec import encode
from d6table_protocol.messages import Answer
from d6table_server.runtime.background_queries import BackgroundQueries
from d6table_server.runtime.backups import Backups
from d6table_server.runtime.long_work import is_long_replay
from d6table_server.runtime.metrics import Counters
from d6table_server.runtime.outbox import Outbox, Writes
from d6table_server.runtime.room import FAULT, NO_STORE, Batch, Incoming, Member, Room, refusal, store_refusal
from d6table_server.runtime.store_thread import StoreThread
from d6table_server.stores import Behind, Head, Outcome, Store, StoreError
from d6table_server.table.context import BackgroundQuery
from d6table_server.table.table import Table

log = structlog.get_logger()

BATCH_SECONDS = 0.005
"""How long one table's batch may go on starting requests on the loop. Another's request can wait for two batches."""
WORKERS = 8
"""Each busy worker slows the loop a little, since they share the interpreter."""
PRESENCE_SECONDS = 0.25
CHECK_SECONDS = 2
IDLE_SECONDS = 300
HELD_BACK_SECONDS = 0.002
"""How long to wait when the store has reserved the next write for another node."""
CROWD, GATHERING_SECONDS = 200, 0.001
REWATCH_SECONDS = 10
ROOMS_A_STEP = 50


class Hub:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.rooms: dict[str, Room] = {}
        self.counters = Counters()
        self._loop = asyncio.get_running_loop()
        self.outbox = Outbox()
        self._background = BackgroundQueries(self._answer_query, self.spawn, self.outbox)
        self._workers = ThreadPoolExecutor(WORKERS, "long_batches")
        self.store_thread = StoreThread(store)
        self._backups = Backups(store)
        self._tasks: set[asyncio.Task[None]] = set()
        self._opening: dict[str, asyncio.Future[Table | None]] = {}
        self._busy_rooms = 0
        self._awake: list[Room] = []
        self._prepared: list[tuple[Room, Batch]] = []
        self._committing = False
        self._presence_changed: set[Room] = set()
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
                self._opening[id] = self.store_thread.background_query(lambda store: Table.load(store, id))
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

    def _prepare(self, room: Room) -> None:
        try:
            if room.needs_worker():
                self.spawn(self._prepare_on_worker(room))
            else:
                self._prepared.append((room, room.prepare_batch(BATCH_SECONDS)))
        except Exception as error:
            self._fail(room, [], error)

    async def _prepare_on_worker(self, room: Room) -> None:
        try:
            batch = await self._loop.run_in_executor(self._workers, room.prepare_batch)
        except Exception as error:
            self._fail(room, [], error)
            return
        self._prepared.append((room, batch))
        if not self._committing:
            self._start_committing()

    def _start_committing(self) -> None:
        self._committing = True
        self.spawn(self._commit_while_busy())

    async def _commit_while_busy(self) -> None:
        """Whatever comes in during one commit makes up the next, so a busier server syncs less per command."""
        try:
            while self._awake or self._prepared:
                awake, self._awake = self._awake, []
                for room in awake:
                    self._prepare(room)
                if self._prepared:
                    await self._commit()
                    self.outbox.deliver()
                    # One turn of the loop reads the sockets, and the next parses what was read.
                    await asyncio.sleep(0)
                    await asyncio.sleep(0)
        finally:
            self._committing = False

    async def _commit(self) -> None:
        prepared, self._prepared, started = self._prepared, [], monotonic()
        appended = await self.store_thread.try_call(self.store.append, [batch.append for _, batch in prepared])
        outcomes: Sequence[Outcome] = appended or [StoreError(NO_STORE)] * len(prepared)
        self.counters.commits += 1
        self.counters.commit_seconds += monotonic() - started
        if all(type(outcome) is Behind and not outcome.changes for outcome in outcomes):
            await asyncio.sleep(HELD_BACK_SECONDS)
        for (room, batch), outcome in zip(prepared, outcomes, strict=True):
            self._handle_outcome(room, batch, outcome)

    def _handle_outcome(self, room: Room, batch: Batch, outcome: Outcome) -> None:
        if isinstance(outcome, Head):
            if batch.append.changes:
                self._note_stored(batch)
            then = self._release if len(room.members) < CROWD else self._gather
            self.outbox.add(room.confirm(batch, outcome), partial(then, room))
            return
        if isinstance(outcome, str):
            self._close(room, room.close(batch.requests, deleted=outcome == "deleted"))
            return
        if isinstance(outcome, StoreError):
            self.counters.failures += 1
            self.store_thread.note_failure(outcome, batch.append.size())
        else:
            self.counters.conflicts += bool(batch.append.changes)
            room.wanted_again = True
        self.spawn(self._recover(room, batch, outcome))

    def _note_stored(self, batch: Batch) -> None:
        self.counters.changes += len(batch.append.changes)
        self.store_thread.note_write()
        if batch.ends_session:
            self._backups.request()

    async def _recover(self, room: Room, batch: Batch, outcome: Behind | StoreError) -> None:
        missed = outcome.changes if isinstance(outcome, Behind) else []
        try:
            if is_long_replay(batch.append.changes + missed):
                writes = await self._loop.run_in_executor(self._workers, room.recover, batch, outcome)
            else:
                writes = room.recover(batch, outcome)
        except Exception as error:
            self._fail(room, batch.requests, error)
        else:
            self.outbox.add(writes, partial(self._release, room))

    def _gather(self, room: Room) -> None:
        """Wait briefly for more commands. Writing to a large audience costs far more than running a command."""
        self._loop.call_later(GATHERING_SECONDS, self._release, room)

    def _release(self, room: Room) -> None:
        room.busy = False
        self._busy_rooms -= 1
        if room.wanted_again or room.inbox:
            self.wake(room)

    def _fail(self, room: Room, requests: list[Incoming], error: Exception) -> None:
        log.error("a table failed and will be loaded again", table=room.table.listing.name, exc_info=error)
        self._close(room, room.close(requests))

    def _close(self, room: Room, writes: Writes) -> None:
        """The room stays marked as busy, so nothing wakes it again."""
        del self.rooms[room.table.listing.id]
        self._busy_rooms -= 1
        self.outbox.add(writes)

    def run_query(self, query: BackgroundQuery, member: Member, id: str) -> None:
        self._background.add(query, member, id)

    async def _answer_query(self, query: BackgroundQuery, id: str) -> bytes:
        try:
            return await self.store_thread.background_query(lambda store: encode(Answer(id, query(store))))
        except StoreError as error:
            self.store_thread.note_failure(error)
            return store_refusal(error, id)
        except Exception:
            log.exception("a query failed")
            return refusal("invalid", FAULT, id)

    def on_news(self, table: str, of_attendance: bool) -> None:
        """Another node has written to a table, or its clients there have changed. Any thread may call this."""

        def wake_room() -> None:
            if (room := self.rooms.get(table)) and not self._closing:
                self.wake(room)
                if of_attendance:
                    self.presence_changed(room)

        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(wake_room)

    def presence_changed(self, room: Room) -> None:
        """A member joined or left. Presence is sent after a short delay, so that many arrivals cost one message."""
        self._empty_since.pop(room, None)
        if not self._presence_changed:
            self.spawn(self._announce())
        self._presence_changed.add(room)

    async def _announce(self) -> None:
        await self._watch()
        await asyncio.sleep(0 if self._closing else PRESENCE_SECONDS)
        changed, self._presence_changed = list(self._presence_changed), set()
        await self._watch()
        for step in _steps(changed):
            # If a room has been closed and its table opened again, report the new room's members.
            rooms = {room.table.listing.id: self.rooms.get(room.table.listing.id, room) for room in step}
            here = {id: room.attendance() for id, room in rooms.items()}
            everyone = await self.store_thread.try_call(self.store.attendance, here)
            for id, attendance in (everyone or {}).items():
                self.outbox.add(rooms[id].announce(attendance))

    async def _watch(self) -> None:
        """Subscribe to news of the open tables. It is repeated regularly, since a cluster may have moved them."""
        if self.rooms.keys() != self._watched or monotonic() > self._watched_at + REWATCH_SECONDS:
            self._watched, self._watched_at = frozenset(self.rooms), monotonic()
            await self.store_thread.try_call(self.store.watch, self._watched)

    async def check_tables(self) -> None:
        """Regularly check every table in use against the store, and unload those that have long been empty."""
        while True:
            self._empty_since = {room: at for room, at in self._empty_since.items() if not room.busy}
            for step in (steps := _steps(list(self.rooms.values())) or [[]]):
                await asyncio.sleep(CHECK_SECONDS / len(steps))
                for room in step:
                    self._check(room)
            await self.store_thread.probe()

    def _check(self, room: Room) -> None:
        if room.members:
            self.wake(room)
            if self.store.shared:
                self.presence_changed(room)
        elif not room.busy and monotonic() - self._empty_since.setdefault(room, monotonic()) >= IDLE_SECONDS:
            del self.rooms[room.table.listing.id]
            self.presence_changed(room)

    async def drain(self, seconds: float) -> None:
        """Wait up to `seconds` for every accepted request to be answered. Clients send the rest again."""
        self._closing = True
        deadline = monotonic() + seconds
        while (self._tasks or self._busy_rooms) and monotonic() < deadline:  # noqa: ASYNC110
            await asyncio.sleep(0.01)

    def close(self) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)
        self.store_thread.close()
        self._backups.close()


def _steps(rooms: list[Room]) -> list[list[Room]]:
    """Split rooms into small groups, so that a commit never waits behind routine checks of thousands of tables."""
    return [rooms[start : start + ROOMS_A_STEP] for start in range(0, len(rooms), ROOMS_A_STEP)]
