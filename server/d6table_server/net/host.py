"""A connection from the host's page: a hello with the host's key, one request, and the list of tables in answer."""

import asyncio
import hmac
from collections.abc import Callable
from functools import partial
from io import TextIOWrapper
from itertools import chain, count
from time import monotonic
from typing import IO, Annotated

import structlog
from msgspec import Meta, msgpack

from d6table_protocol.codec import UNREADABLE, encode
from d6table_protocol.messages import Done, FromClient, Map, Text
from d6table_rules.values.limits import MAX_NAME
from d6table_rules.values.refusal import Forbidden, Invalid, NotFound, Refusal
from d6table_server import hosting
from d6table_server.net.incoming_file import IncomingFile, Progress
from d6table_server.runtime.frames import frame
from d6table_server.runtime.hub import Hub
from d6table_server.runtime.room import FAULT, Member
from d6table_server.stores import Store, StoreError
from d6table_server.table.importing import Importer
from d6table_server.table.starter import create_starter
from d6table_server.table.table import Table

log = structlog.get_logger()

PATH = "/host"
MAX_EXPORT_BYTES = 4 << 30
TICKET_SECONDS = 120
WRONG_KEY = "That is not this server's Host link. `d6table host` prints it."


class Look(FromClient):
    pass


class Create(FromClient):
    name: Text
    starter: bool = False
    """With the starter raid in it."""


class Rename(FromClient):
    table: Text
    name: Text


class Delete(FromClient):
    table: Text


class Links(FromClient):
    table: Text


class Rekey(FromClient):
    pass


class Restore(FromClient):
    """An export follows, as the file of an upload does."""

    size: Annotated[int, Meta(ge=1, le=MAX_EXPORT_BYTES)]


Simple = Look | Create | Rename | Delete | Links | Rekey
_read = msgpack.Decoder(Simple | Restore).decode


class Host:
    """Checks the host's key, and the ticket that stands in for it once."""

    def __init__(self, hub: Hub) -> None:
        self.hub = hub
        self._ticket: tuple[str, float] | None = None

    def new_ticket(self) -> str:
        """For opening a browser. Other users of a machine can read a program's arguments, so the key cannot be one."""
        self._ticket = hosting.new_host_key(), monotonic() + TICKET_SECONDS
        return self._ticket[0]

    async def check(self, offered: str) -> str:
        """Returns the host's key as it is now."""
        key = await self.hub.store_thread.background_query(hosting.host_key)
        ticket, until = self._ticket or ("", 0)
        if monotonic() < until and hmac.compare_digest(offered.encode(), ticket.encode()):
            self._ticket = None
        elif not hmac.compare_digest(offered.encode(), key.encode()):
            raise Forbidden(WRONG_KEY)
        return key


def _free_name(store: Store, name: str, besides: str | None = None) -> str:
    if hosting.is_taken(store, name := hosting.checked_name(name), besides):
        raise Invalid(f"There is a table named {name!r} already. Choose another name.")
    return name


def _carry_out(request: Simple, store: Store) -> Map:
    if isinstance(request, Rename | Delete | Links) and request.table not in store.names().values():
        raise NotFound("There is no such table. It may have been deleted.")
    match request:
        case Create(name, starter=True):
            return {"table": create_starter(store, name=_free_name(store, name)).id}
        case Create(name):
            return {"table": hosting.create(store, [_free_name(store, name)])[0].listing.id}
        case Rename(id, name):
            store.rename(id, _free_name(store, name, id))
        case Delete(id):
            store.delete(id)
        case Links(id) if table := Table.load(store, id):
            return {**hosting.keys_of(table)}
        case Rekey():
            hosting.host_key(store, replace=True)
    return {}


def _restore(file: IO[bytes], store: Store) -> Map:
    """It never replaces a table, so one that is still there stays beside its copy."""
    try:
        export = Importer(TextIOWrapper(file, encoding="utf-8-sig"))
        stem = export.name[: MAX_NAME - len(" (restored 9999)")]
        names = chain([export.name, f"{stem} (restored)"], (f"{stem} (restored {n})" for n in count(2)))
        name = next(each for each in names if not hosting.is_taken(store, each))
        return {"table": hosting.restore(store, export, name).listing.id}
    except UnicodeDecodeError:
        raise Invalid("That file is not a table's backup: it is not UTF-8 text.") from None


def _answer(key: str, work: Callable[[Store], Map], store: Store) -> Map:
    """The key is checked again, since a connection may have waited while it was replaced."""
    if key != hosting.host_key(store):
        raise Forbidden(WRONG_KEY)
    result = work(store)
    tables = [{"id": id, "name": name} for name, id in store.names().items()]
    return result | {"tables": tables, "key": hosting.host_key(store)}


class HostRequest:
    def __init__(self, host: Host, link: Member, key: str) -> None:
        self._hub, self._link, self._key = host.hub, link, key
        self._incoming: IncomingFile | None = None
        self._started = False

    @property
    def is_receiving(self) -> bool:
        return self._incoming is not None and not self._incoming.is_whole

    def take(self, data: bytes | None) -> None:
        try:
            if self._incoming:
                self._tell(self._incoming.add(data))
                if self._incoming.is_whole:
                    self._start(partial(_restore, self._incoming.file))
            elif isinstance(request := _read(data or b""), Restore):
                self._incoming = IncomingFile(request.size)
                self._tell(Progress("sending", 0, request.size))
            else:
                self._start(partial(_carry_out, request))
        except (*UNREADABLE, Refusal, OSError) as error:
            self._link.disconnect("invalid", f"The server could not take that: {str(error)[:200]}")

    def cancel(self) -> None:
        """Work that has started goes on to its end."""
        if self._incoming and not self._started:
            self._incoming.close()

    def _tell(self, progress: Progress | None) -> None:
        if progress:
            self._link.send(frame(encode(progress)))

    def _start(self, work: Callable[[Store], Map]) -> None:
        if not self._started:
            self._started = True
            answer = self._hub.store_thread.background_query(partial(_answer, self._key, work))
            answer.add_done_callback(self._finish)

    def _finish(self, work: asyncio.Future[Map]) -> None:
        if self._incoming:
            self._incoming.close()
        try:
            self._link.send_and_close(frame(encode(Done("host", 0, work.result()))))
        except Refusal as refusal:
            self._link.disconnect(refusal.code, str(refusal))
        except StoreError as error:
            # The host is the server's operator, for whom these are written.
            self._link.disconnect("unavailable", str(error))
        except Exception:
            log.exception("a request from the host's page failed")
            self._link.disconnect("invalid", FAULT)
