"""What each op stores, sends, allocates and holds up, at a usual table and at one ten times as large.

It runs rooms on a real SQLite store, without sockets, under a cap on memory. All times are CPU time. Name ops to run
only those, or give `--all` for a row each.
"""

import resource
import sys
import tempfile
import threading
import time
import tracemalloc
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from measuring import figure, print_table
from msgspec import Raw, msgpack
from msgspec.structs import replace
from ops import moments
from staging import stored

from d6table_protocol.codec import encode
from d6table_protocol.messages import Command, Query
from d6table_rules.engine.state import State
from d6table_rules.model.map import Wall
from d6table_rules.model.records import House, Map, Seat
from d6table_server.fair_dice.dice_streams import Seal
from d6table_server.net.serve import tune_interpreter
from d6table_server.runtime.room import Room
from d6table_server.stores import Append
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.registry import QUERIES
from support.chaos import BOOK
from support.play import Play

MEMORY_CAP = 1 << 30
NPCS, PLAYERS, HOUSE_ENTRIES, WALLS = 20, 9, 100, 1_900
"""At the usual table, beside those whom the op is about. Everyone is wounded, and only a map gets walls."""
SHOWN, STALL_MILLISECONDS = 5, 25
HEAVIEST = {"clock.advance": {"days": 366}, "history": {"before": 10**6}, "dice.record": {"before": 10**6}}


class Cost(NamedTuple):
    stored_kib: float
    largest_write_kib: float
    peak_kib: float
    cpu_ms: float
    stall_ms: float


HEADINGS = "Stored, KiB", "Largest write, KiB", "Peak memory, KiB", "CPU, ms", "Stall, ms"


class Listener:
    """A connection that only notes what it is sent."""

    def __init__(self, room, seat):
        self.room, self.seat, self.generation, self.heard = room, seat.id, seat.generation, b""
        room.members[self] = None

    def send(self, data):
        self.heard = data

    def disconnect(self, code, message):
        pass


class Scheduler:
    def __init__(self, store):
        self.store = store

    def wake(self, room):
        pass

    def run_query(self, query, member, id):
        member.send(encode(query(self.store)))


def enlarged(state, times):
    play = Play(1)
    play.table.state, play.table.chance.ids = state, iter(range(10**7, 10**8))
    for number in range(times):
        ids = range(number * HOUSE_ENTRIES, (number + 1) * HOUSE_ENTRIES)
        play.do("content.load", toml="".join(f'[gear.extra-{id}]\ntext = "{"Words. " * 70}"\n' for id in ids))
    for number in range((NPCS + PLAYERS) * times):
        owners = [play.join(f"Extra {number}")] if number < PLAYERS * times else []
        id = f"extra-{number}"
        play.do("character.create", id=id, name=f"Extra {number}", template="soldier", npc=not owners, owners=owners)
        play.set(id, body_points=12)
    return [record for some in state.maps.values() for record in some.values()]


def joined(extras, records, times):
    """The moment's own records win, but the two lots of house content are put together."""
    state, both = State([*extras, *records]), [each for each in (*extras, *records) if type(each) is House]
    house = both[0].copy()
    house.catalog = house.catalog.with_house(both[-1].catalog)
    state.apply([(None, house, {})])
    if plan := state.get(Map, "map"):
        corners = ((20.0 + number % 140 * 3, 20.0 + number // 140 * 3) for number in range(WALLS * times))
        walls = {f"extra-{number}": Wall(((x, y), (x + 2, y + 1)), "wall") for number, (x, y) in enumerate(corners)}
        state.apply([(plan, replace(plan, walls=plan.walls | walls), {})])
    return state


def longest_hold(work):
    """Do the work on another thread. Returns the most CPU that it used without letting this one run."""
    longest, finished, released = 0, threading.Event(), threading.Event()
    thread = threading.Thread(target=lambda: (work(), finished.set(), released.wait()))
    thread.start()
    clock = time.pthread_getcpuclockid(thread.ident)
    used, done = time.clock_gettime(clock), False
    while not done:
        done = finished.wait(0.0005)
        before, used = used, time.clock_gettime(clock)
        longest = max(longest, used - before)
    released.set()
    return longest * 1000


def blob_bytes(store, table):
    return sum(blob.size for blob in store.blobs(table.listing.id).values())


def cost(store, name, state, op, blobs, by, args):
    """None if the op is refused. Each figure comes from a run of its own, and the room is rewound in between."""
    room = Room(table := stored(store, name, state), Scheduler(store))
    store.put_blobs(table.listing.id, blobs)
    members = {seat.id: Listener(room, seat) for seat in table.state.all(Seat)}
    # The first command seals the dice afresh and shows the party the added walls. Undo needs something to revert.
    first, its_args = ("clock.advance", HEAVIEST["clock.advance"]) if "undo" in op else ("chat", {"text": "Ready."})
    if table.state.get(Map, "map") and "undo" not in op:
        first, its_args = "wall.add", {"points": [[0, 0], [0.5, 0]]}
    table.command(table.state.get(Seat, "gm"), Command("first", first, Raw(msgpack.encode(its_args))), 0)
    table.confirm(*store.append([Append(table.listing, table.head, table.unstored_bytes())]))
    if op == "dice.contribute":
        args = args | {"hash": table.state.get(Seal, "dice").hash}
    request = (Query if op in QUERIES else Command)("once", op, Raw(msgpack.encode(HEAVIEST.get(op, args))))
    sizes, blobs_before = [], blob_bytes(store, table)

    def run():
        room.take(members[by], request)
        batch = room.prepare_batch()
        for recipient, data in batch.writes.items():
            recipient.send(data)
        sizes[:] = sum(map(len, batch.append.changes)), max(len(each.heard) for each in members.values())

    def measured(how):
        try:
            return how()
        finally:
            table.rewind()

    def cpu():
        started = time.thread_time()
        run()
        return (time.thread_time() - started) * 1000

    def peak():
        tracemalloc.start()
        run()
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    room.inbox = [(members[by], request)]
    on_worker, room.inbox = room.needs_worker(), []
    took = min(measured(cpu), measured(cpu))
    if b"\xa4type\xa7refused" in members[by].heard:
        return None
    stored_bytes = sizes[0] + blob_bytes(store, table) - blobs_before
    stall = min(measured(lambda: longest_hold(run)) for _ in range(2)) if on_worker and took > 1 else took
    most = measured(peak)
    store.delete(table.listing.id)
    return Cost(stored_bytes / 1024, sizes[1] / 1024, most / 1024, took, stall)


def main(*options):
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    found, crowds, costs = moments(), {times: enlarged(State(), times) for times in (1, 10)}, {}
    tune_interpreter()
    with tempfile.TemporaryDirectory() as folder, closing(SqliteStore(Path(folder) / "store.db")) as store:
        for op in [op for op in found if op in options] or found:
            records, *rest = found[op]
            pair = [cost(store, f"{op} {n}", joined(crowds[n], records, n), op, *rest) for n in crowds]
            if all(pair):
                costs[op] = pair
    worst = (sorted(costs, key=lambda op: -costs[op][1][column])[:SHOWN] for column in range(len(HEADINGS)))
    ops = costs if "--all" in options else dict.fromkeys(op for some in worst for op in some)
    rows = [[f"`{op}`", *(" / ".join(map(figure, both)) for both in zip(*costs[op], strict=True))] for op in ops]
    print_table(["Usual / ten times", *HEADINGS], rows)
    for what, some in (
        (
            f"A stall of over {STALL_MILLISECONDS} ms",
            [op for op in costs if max(each.stall_ms for each in costs[op]) > STALL_MILLISECONDS],
        ),
        ("Stores over twice as much", [op for op, (small, large) in costs.items() if large[0] > 2 * small[0]]),
        ("Not measured", BOOK.keys() - costs.keys()),
    ):
        print(f"{what}: {', '.join(f'`{op}`' for op in sorted(some)) or 'none'}.\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
