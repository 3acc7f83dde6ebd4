"""Runs a GM's rehearsal over a connection of its own, and reports as it goes. Closing the connection cancels it."""

import asyncio
from collections.abc import Callable
from contextlib import closing
from time import monotonic
from typing import Annotated, Protocol

import structlog
from msgspec import Meta, msgpack
from websockets.frames import CloseCode

from d6table_protocol.codec import UNREADABLE, encode
from d6table_protocol.messages import FromClient, FromServer, Text
from d6table_rules.model.records import Map
from d6table_rules.tactics.rehearsal import SampleLine, Winner
from d6table_rules.tactics.rehearsal_report import RehearsalReport, Totals
from d6table_rules.tactics.rehearsal_scene import CastChanges, CastMember, Scene
from d6table_rules.values.refusal import Forbidden, Invalid, Refusal
from d6table_server.rehearsals.dice import new_seed
from d6table_server.rehearsals.limits import LARGEST_SEED, MOST_AT_ONCE, MOST_FIGHTS, MOST_SECONDS
from d6table_server.rehearsals.scenes import scene_of
from d6table_server.rehearsals.workers import WorkerDied, Workers
from d6table_server.runtime.frames import frame
from d6table_server.runtime.hub import Hub
from d6table_server.runtime.room import DELETED, FAULT, NO_STORE, Member, Room
from d6table_server.stores import Store, StoreError
from d6table_server.table.keys import REVOKED, WRONG_KEY
from d6table_server.table.table import Table

log = structlog.get_logger()

PATH = "/rehearse"
REPORT_SECONDS = 0.25
REPLACED = "Another rehearsal has begun at this table, so this one was stopped."


class Rehearse(FromClient):
    """It follows the hello."""

    encounter: Text | None = None
    fights: Annotated[int, Meta(ge=1, le=MOST_FIGHTS)] = 500
    seed: Annotated[int, Meta(ge=0, le=LARGEST_SEED)] | None = None
    cast: CastChanges = {}


class Waiting(FromServer):
    """Other tables are rehearsing."""


class Begun(FromServer):
    seed: int
    cast: tuple[CastMember, ...]
    map: Map | None = None


class Sample(FromServer):
    winner: Winner
    lines: list[SampleLine]


class Report(FromServer):
    report: RehearsalReport
    last: bool


class Link(Member, Protocol):
    def close(self, code: CloseCode) -> None: ...


class Rehearsals:
    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.by_table: dict[str, Rehearsal] = {}
        self.places = asyncio.Semaphore(MOST_AT_ONCE)


class Rehearsal:
    is_receiving = False
    """Unlike the other jobs of a connection, it is never sent a file."""

    def __init__(self, rehearsals: Rehearsals, link: Link, room: Room, key: str) -> None:
        if not (seat := room.table.keys.opens(key, room.table.state)):
            raise Forbidden(WRONG_KEY)
        if seat.role != "gm":
            raise Forbidden("Only the GM may rehearse a fight.")
        self._rehearsals, self._link, self._key, self._table = rehearsals, link, key, room.table.listing.id
        self._task: asyncio.Task[None] | None = None
        self._workers: Workers | None = None
        self._cancelled = False

    def take(self, data: bytes | None) -> None:
        if self._task:
            self._link.disconnect("invalid", "A connection is for one rehearsal. Open another for the next.")
            return
        try:
            request = msgpack.decode(data or b"", type=Rehearse)
        except UNREADABLE as error:
            cause = str(error)[:200].replace("`$.", "`")
            self._link.disconnect("invalid", f"The hello must be followed by a `rehearse` message: {cause}.")
            return
        # The newer one wins, since the older may be on a link that has died without closing.
        if older := self._rehearsals.by_table.get(self._table):
            older._link.disconnect("stale", REPLACED)
        self._rehearsals.by_table[self._table] = self
        self._task = asyncio.create_task(self._run(request))

    def cancel(self) -> None:
        """One that has its place keeps it until its threads and processes have ended, so the limit holds."""
        self._cancelled = True
        if self._rehearsals.by_table.get(self._table) is self:
            del self._rehearsals.by_table[self._table]
        if self._workers:
            self._workers.stop()

    async def _run(self, request: Rehearse) -> None:
        hub, places, link = self._rehearsals.hub, self._rehearsals.places, self._link
        try:
            if places.locked():
                self._send(Waiting())
            async with places:
                if not self._cancelled:
                    scene = await hub.store_thread.background_query(lambda store: self._scene(store, request))
                    await self._rehearse(scene, request)
            link.close(CloseCode.NORMAL_CLOSURE)
        except Refusal as refusal:
            link.disconnect(refusal.code, str(refusal))
        except StoreError as error:
            hub.store_thread.note_failure(error)
            link.disconnect("unavailable", NO_STORE)
        except (WorkerDied, OSError) as error:
            log.error("a rehearsal failed", error=str(error))
            link.disconnect("unavailable", f"The server could not finish the rehearsal. {error}")
        except Exception:
            log.exception("a rehearsal failed")
            link.disconnect("invalid", FAULT)

    def _scene(self, store: Store, request: Rehearse) -> Scene:
        """From a copy of the table's own, since the open one may be in the middle of a command."""
        if not (table := Table.load(store, self._table)):
            raise Forbidden(DELETED)
        if not table.keys.opens(self._key, table.state):
            raise Forbidden(REVOKED)
        return scene_of(table, request.encounter, request.cast)

    async def _rehearse(self, scene: Scene, request: Rehearse) -> None:
        if self._cancelled:
            return
        loop, seed = asyncio.get_running_loop(), new_seed() if request.seed is None else request.seed
        self._send(Begun(seed, scene.cast, scene.map))
        self._workers = workers = Workers(scene, seed, request.fights)
        time_limit = loop.call_later(MOST_SECONDS, workers.stop)
        try:
            await asyncio.to_thread(_add_up, scene, workers, lambda each: loop.call_soon_threadsafe(self._send, each))
        finally:
            time_limit.cancel()
            workers.stop()

    def _send(self, message: FromServer) -> None:
        room = self._rehearsals.hub.rooms.get(self._table)
        if room and not room.table.keys.opens(self._key, room.table.state):
            self._link.disconnect("forbidden", REVOKED)
        else:
            self._link.send(frame(encode(message)))


def _add_up(scene: Scene, workers: Workers, send: Callable[[FromServer], object]) -> None:
    totals, due = Totals(scene), 0.0
    with closing(workers.fights()) as fights:
        for fight in fights:
            totals.add(fight)
            if totals.fights == 1:
                send(Sample(fight.winner, fight.lines))
            if monotonic() >= due:
                due = monotonic() + REPORT_SECONDS
                send(Report(totals.report(), last=False))
    if not totals.fights:
        raise Invalid(f"Not one fight could be played in {MOST_SECONDS} seconds. Try a smaller cast.")
    send(Report(totals.report(), last=True))
