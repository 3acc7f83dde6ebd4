"""A table with 300 encounters of 200 characters: what opening it, joining it and working backstage cost."""

import tempfile
import tracemalloc
from contextlib import closing
from itertools import count
from pathlib import Path
from time import process_time

import msgpack
from msgspec import Raw

from d6table_protocol.messages import Command, Hello
from d6table_rules.model.records import GM, Seat
from d6table_server.stores import Append, Listing, Store
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.table import Table

ENCOUNTERS, SQUADS, EDITS = 300, 4, 200
_ids = count()


def do(table: Table, store: Store, op: str, **args: object) -> None:
    table.command(table.state.maps[Seat][GM], Command(str(next(_ids)), op, Raw(msgpack.packb(args))), 0)
    snapshot = table.snapshot() if table.snapshot_debt > 0 else None
    table.confirm(store.append([Append(table.listing, table.head, table.unstored_bytes(), snapshot)])[0])


def stored_bytes(store: Store, id: str) -> int:
    return sum(each.size for each in store.blobs(id).values()) + sum(map(len, store.changes(id, 1, 10**6)))


def measure(store: Store) -> None:
    store.create([(listing := Listing.new("bench"), 0, Table(listing).snapshot())])
    table = Table.load(store, listing.id)
    for number in range(SQUADS):
        do(table, store, "squad.create", id=f"s{number}", name="Guard", template="soldier", count=50)
    things = [f"s{squad}-{number}" for squad in range(SQUADS) for number in range(1, 51)]
    for number in range(ENCOUNTERS):
        do(table, store, "override", target=things[number % 200], field="money", value=number)
        do(table, store, "encounter.save", id=f"e{number}", name="Scene", things=things, clear=number == ENCOUNTERS - 1)
    print(f"stored: {stored_bytes(store, listing.id) / 1e6:.1f} MB")

    started = process_time()
    table = Table.load(store, listing.id)
    welcome = table.welcome(table.state.maps[Seat][GM], Hello(1, ""))
    print(f"open and join: {(process_time() - started) * 1e3:.0f} ms; welcome {len(welcome) / 1e3:.0f} KB")
    tracemalloc.start()
    snapshot = Table.load(store, listing.id).snapshot()
    print(f"open: {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB at peak; snapshot {len(snapshot) / 1e3:.0f} KB")
    tracemalloc.stop()

    before, started = stored_bytes(store, listing.id), process_time()
    for number in range(EDITS):
        do(table, store, "override", encounter="e7", target=things[number], field="money", value=5)
    each = (process_time() - started) / EDITS
    print(f"an edit: {each * 1e3:.1f} ms, {(stored_bytes(store, listing.id) - before) // EDITS} bytes stored")
    for encounter in ("e8", "e7"):
        started = process_time()
        do(table, store, "encounter.stage", encounter=encounter)
        print(f"put {encounter} on stage: {(process_time() - started) * 1e3:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, closing(SqliteStore(Path(folder) / "store.db")) as opened:
        measure(opened)
