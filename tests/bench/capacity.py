"""What a table of eight costs on each store, busy and idle, for working out what very many would need."""

import sys
import time

from lines import hang_up, join
from load import DAMAGE, new_tables, play, seat_table
from measuring import cpu_seconds, print_table, resident_kib
from staging import SETUPS, key, resuming, scene, serving, stored

from d6table_server.runtime.hub import CHECK_SECONDS

TABLES, SIZE, SECONDS, OLD_TABLES = 200, 8, 2, 40


def measure(site):
    def spent(work):
        """Microseconds of the nodes' CPU and of Redis's, for each of the units of work that it returns."""
        groups = site.nodes, site.redis
        before = [sum(map(cpu_seconds, pids)) for pids in groups]
        units = work()
        return [(sum(map(cpu_seconds, pids)) - was) / units * 1e6 for pids, was in zip(groups, before, strict=True)]

    old = [stored(site.store, f"old {number}", scene(50), 2000) for number in range(OLD_TABLES)]
    before = resident_kib(site.nodes[0])
    hang_up([join(site.ports[0], key(table, "gm"), **resuming(table, table.seq)) for table in old])
    memory = (resident_kib(site.nodes[0]) - before) / OLD_TABLES
    yield "An open table of 50 characters and 2,000 changes, KiB a node", memory

    lines = [line for keys in new_tables(site.address, TABLES) for line in seat_table(site.ports, keys, SIZE)]
    play(lines, SIZE, DAMAGE, 0.5, 1)
    for name, work in {
        "A command in `tables-sat1`": lambda: len(play(lines, SIZE, DAMAGE, SECONDS, 1)),
        "A second of an idle table": lambda: time.sleep(2 * CHECK_SECONDS) or 2 * CHECK_SECONDS * TABLES,
    }.items():
        nodes, redis = spent(work)
        yield f"{name}, CPU µs on the nodes", nodes
        yield f"{name}, CPU µs in Redis", redis or ""
    hang_up(lines)


def main(*setups):
    columns = {}
    for setup in setups or SETUPS:
        with serving(setup) as site:
            columns[setup] = figures = dict(measure(site))
    print_table(["", *columns], [[what, *(column[what] for column in columns.values())] for what in figures])


if __name__ == "__main__":
    main(*sys.argv[1:])
