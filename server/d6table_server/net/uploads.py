"""Takes a file in pieces over a connection of its own, and imports it as one command."""

import asyncio
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Annotated, Literal

import structlog
from msgspec import Meta, Raw, msgpack

from d6table_protocol.codec import UNREADABLE, encode
from d6table_protocol.messages import Command, Done, FromClient, Text
from d6table_rules.engine.game import Game
from d6table_rules.model.map import Length
from d6table_rules.model.records import GM, Encounter, Thing
from d6table_rules.values.refusal import Forbidden, Invalid, NotFound, Refusal
from d6table_server.net.incoming_file import IncomingFile, Progress
from d6table_server.net.rate_limits import Throttle
from d6table_server.pictures.limits import MAX_FILE_BYTES, MAX_SINGLE_BYTES, check_file_size
from d6table_server.pictures.reading import Reader
from d6table_server.pictures.reports import METRES_PER_CELL, SINGLE, Contents, Job, Kind, Tile
from d6table_server.pictures.storing import store_tiles, stored_args
from d6table_server.runtime.frames import frame
from d6table_server.runtime.hub import Hub
from d6table_server.runtime.room import DELETED, FAULT, NO_STORE, Member, Room
from d6table_server.stores import StoreError
from d6table_server.table.keys import WRONG_KEY

log = structlog.get_logger()

PATH = "/upload"
MAX_WALLS_BYTES = 4 << 20
READING_SECONDS = 300
"""Other tables' files wait meanwhile."""
SINGLE_READING_SECONDS = 30
PLAYERS_AT_ONCE = 8
PLAYERS_A_SECOND, PLAYERS_BURST = 0.1, 20
"""For all the players of a table together, since anyone with their link can take more seats."""
TOO_MANY = "The players at this table are sending too many pictures. Try again in a minute."
REPLACED = "Another file is being loaded at this table, so this one was stopped."


class Offer(FromClient, tag="upload"):
    """It follows the hello. The file's bytes follow the first `progress`, in frames of any size up to the limit."""

    size: Annotated[int, Meta(ge=0)]
    kind: Kind | Literal["walls"] = "map"
    """For `walls` the file is the arguments of `walls.edit` in msgpack, when they are too large for one message."""
    metres_per_cell: Length = METRES_PER_CELL
    encounter: Text | None = None
    thing: Text | None = None
    """Whose `portrait` it is."""


class Uploads:
    """A seat has one upload at a time, and the server reads two files at a time. That bounds disk and memory."""

    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self.by_seat: dict[tuple[str, str], Upload] = {}
        """By table and seat."""
        self.reading, self.reading_single = asyncio.Lock(), asyncio.Lock()
        """Apart, so that maps and portraits never wait for each other."""
        self.by_players = Throttle(PLAYERS_A_SECOND, PLAYERS_BURST)


class Upload:
    def __init__(self, uploads: Uploads, link: Member, room: Room, key: str) -> None:
        table = room.table
        if not (seat := table.keys.opens(key, table.state)):
            raise Forbidden(WRONG_KEY)
        if seat.role not in ("gm", "player"):
            raise Forbidden("Only the GM and seated players may load a file.")
        link.seat, link.generation = seat.id, seat.generation
        self._uploads, self._link, self._room, self._table = uploads, link, room, table.listing
        self._seat, self._slot = seat, (table.listing.id, seat.id)
        self._offer: Offer | None = None
        self._file: IncomingFile | None = None
        self._import: asyncio.Task[None] | None = None

    @property
    def is_receiving(self) -> bool:
        return self._file is not None and not self._file.is_whole

    def take(self, data: bytes | None) -> None:
        with self._reporting_failure():
            if self._offer and self._file:
                self._add(self._offer, self._file, data)
            else:
                self._begin(data or b"")

    def cancel(self) -> None:
        """Once the command has been handed to the table, it is too late."""
        if self._import:
            self._import.cancel()
        self._release()

    def _release(self) -> None:
        if self._uploads.by_seat.get(self._slot) is self:
            del self._uploads.by_seat[self._slot]
        if self._file:
            self._file.close()

    def _begin(self, data: bytes) -> None:
        try:
            offer = msgpack.decode(data, type=Offer)
        except UNREADABLE as error:
            raise Invalid(f"The hello must be followed by an upload message: {str(error)[:200]}.") from None
        if self._seat.id != GM:
            self._check_player(offer)
        check_file_size(offer.size, MAX_SINGLE_BYTES if offer.kind in SINGLE else MAX_FILE_BYTES)
        if (offer.kind == "portrait") != (offer.thing is not None):
            raise Invalid("A portrait needs the thing that it is of, and no other upload takes one.")
        if offer.kind == "walls" and offer.size > MAX_WALLS_BYTES:
            raise Invalid(f"An edit of walls holds at most {MAX_WALLS_BYTES >> 20} MiB.")
        if offer.encounter is not None and not self._room.table.state.get(Encounter, offer.encounter):
            raise NotFound(f"There is no encounter {offer.encounter!r}.")
        # The newer one wins, since the older may be on a link that has died without closing.
        if older := self._uploads.by_seat.get(self._slot):
            older._link.disconnect("stale", REPLACED)
        self._uploads.by_seat[self._slot] = self
        self._offer, self._file = offer, IncomingFile(offer.size)
        self._tell(Progress("sending", 0, offer.size))

    def _check_player(self, offer: Offer) -> None:
        if offer.kind not in SINGLE or offer.encounter is not None:
            raise Forbidden("Only the GM may load a file, other than a portrait or a page's picture.")
        if offer.thing is not None:
            Game(self._room.table.state, self._seat, self._room.table.chance).own(Thing, offer.thing)
        others = sum(slot[0] == self._table.id and slot != self._slot for slot in self._uploads.by_seat)
        if others >= PLAYERS_AT_ONCE or not self._uploads.by_players.allows(self._table.id):
            raise Forbidden(TOO_MANY)

    def _add(self, offer: Offer, incoming: IncomingFile, piece: bytes | None) -> None:
        if progress := incoming.add(piece):
            self._tell(progress)
        if incoming.is_whole and not self._import:
            self._import = asyncio.create_task(self._read_and_import(offer, incoming.file))

    async def _read_and_import(self, offer: Offer, file: IO[bytes]) -> None:
        with self._reporting_failure():
            if offer.kind == "picture":
                result = {"picture": await self._stored_single(offer.kind, file)}
                self._link.send(frame(encode(Done("", self._room.table.seq, result))))
                self._release()
                return
            if offer.kind == "walls":
                op, args = "walls.edit", file.read()
            elif offer.kind == "portrait":
                picture = await self._stored_single(offer.kind, file)
                op, args = (
                    "portrait.set",
                    encode({"thing": offer.thing, "picture": picture, "encounter": offer.encounter}),
                )
            else:
                op, args = f"{offer.kind}.import", await self._stored(offer, offer.kind, file)
            # The table may have been unloaded meanwhile.
            if not (room := await self._uploads.hub.open(self._table.id)):
                raise Forbidden(DELETED)
            room.take(self._link, Command(secrets.token_hex(8), op, Raw(args)))
            self._release()

    async def _stored(self, offer: Offer, kind: Kind, file: IO[bytes]) -> bytes:
        """Store the file's pictures, and give the arguments that import it."""
        where = {} if offer.encounter is None else {"encounter": offer.encounter}
        async with self._uploads.reading:
            contents, tiles = await self._read(file, Job(kind, offer.metres_per_cell), READING_SECONDS)
            self._tell(Progress("storing", 0, 1, contents.note))
            return await self._uploads.hub.store_thread.background_query(
                lambda store: encode(stored_args(store, self._table, kind, contents, tiles) | where)
            )

    async def _stored_single(self, kind: Kind, file: IO[bytes]) -> str:
        """Store it as one picture, and give its address."""
        async with self._uploads.reading_single:
            _, tiles = await self._read(file, Job(kind), SINGLE_READING_SECONDS)
        self._tell(Progress("storing", 0, 1))
        return await self._uploads.hub.store_thread.background_query(
            lambda store: store_tiles(store, self._table, tiles, for_player=self._seat.id != GM)[kind]
        )

    async def _read(self, file: IO[bytes], job: Job, seconds: int) -> tuple[Contents, list[Tile]]:
        loop, reader = asyncio.get_running_loop(), Reader(file, job)

        def on_progress(done: int, of: int) -> None:
            loop.call_soon_threadsafe(self._tell, Progress("reading", done, of))

        try:
            return await asyncio.wait_for(asyncio.to_thread(reader.result, on_progress), seconds)
        except TimeoutError:
            raise Invalid(f"That file could not be read in {seconds} seconds. Try a smaller picture.") from None
        finally:
            reader.stop()

    def _tell(self, progress: Progress) -> None:
        self._link.send(frame(encode(progress)))

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except Refusal as refusal:
            self._link.disconnect(refusal.code, str(refusal))
        except StoreError as error:
            self._uploads.hub.store_thread.note_failure(error)
            self._link.disconnect("unavailable", NO_STORE)
        except OSError as error:
            log.error("an upload failed", error=str(error))
            self._link.disconnect("unavailable", f"The server could not take the file: {error.strerror}.")
        except Exception:
            log.exception("an upload failed")
            self._link.disconnect("invalid", FAULT)
