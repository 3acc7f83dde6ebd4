"""What things take through real servers and the command line, at a table and at one ten times its size and age."""

import itertools
import os
import subprocess
import sys
from functools import partial

from lines import crowd, hang_up, join
from measuring import figure, milliseconds, print_table, typical
from msgspec import msgpack
from staging import HIT, SETUPS, SHOT, key, resuming, scene, serving, stored

from support.server import D6TABLE, cli

SIZES = (50, 10_000, 200), (500, 100_000, 2_000)
"""Characters, changes behind them, and clients in a storm."""
EMPTY_COMMAND = "import msgspec, typer\ndef main(dice: int): pass\ntyper.run(main)"
ROUND = [
    ("command", "chat", {"text": "I take cover behind the car."}),
    ("query", "sheet", {"character": "cop"}),
    ("command", "roll", {"character": "cop", "skill": "search", "difficulty": 3}),
    ("command", "roll", {"dice": "4D"}),
    ("command", "combat.start", {"combatants": ["cop", "thug"]}),
    ("query", "odds.attack", SHOT),
    ("command", "combat.next", {}),
    ("command", "combat.next", {}),
    ("command", "combat.end", {}),
    ("command", "attack", SHOT),
    ("command", "attack", SHOT),
    ("command", "damage", HIT),
    ("command", "undo", {}),
    ("command", "override", {"target": "cop", "field": "money", "value": 500}),
    ("command", "clock.advance", {"minutes": 10}),
]


def measure(site, characters, changes, clients):
    """Yields each figure's name, and its milliseconds. With two nodes, requests go to each in turn."""
    table, ports = stored(site.store, f"of {characters}", scene(characters), changes), itertools.cycle(site.ports)
    gm_key, spectator_key = key(table, "gm"), key(table, "spectator")

    def visit(key, **more):
        hang_up([join(next(ports), key, **more)])

    def evening():
        for kind, op, args in ROUND:
            assert (gm := next(gms)).attempt(op, args, kind), gm.answer

    yield "Opening the table, once", milliseconds(visit, spectator_key, **resuming(table, changes))
    lines = [join(port, gm_key) for port in site.ports]
    gms = itertools.cycle(lines)
    yield "Joining as the GM", typical(lambda: visit(gm_key))
    yield "Joining as a spectator", typical(lambda: visit(spectator_key))
    for gap in (1, 1_000, 10_000):
        since = resuming(table, changes - gap)
        yield f"Resuming after {gap:,} missed", typical(lambda since=since: visit(spectator_key, **since))
    yield "A page of history", typical(lambda: next(gms).ask("history", before=changes // 2))
    yield "An evening's mix, a request", typical(evening) / len(ROUND)
    yield "`damage`, 200 at a time, each", typical(lambda: next(gms).burst("damage", HIT, 200), 5) / 200
    yield "`undo`", typical(lambda: next(gms).do("undo"))
    lines[0].do("damage", **HIT)
    since, storm = resuming(table, msgpack.decode(lines[0].answer)["seq"] - 1), []
    took = milliseconds(lambda: storm.extend(crowd(site.ports, spectator_key, clients, **since)))
    yield "A reconnect storm, to the last welcome", took
    hang_up(storm + lines)

    file, where = site.folder / "export", ("--store", site.address)
    with file.open("w") as out:
        export = [D6TABLE, "table", "export", table.listing.name, *where]
        yield "`table export`", milliseconds(subprocess.run, export, stdout=out, check=True)
    yield "`table import`", milliseconds(cli, "table", "import", file, "--name", f"{characters} again", *where)


def start_up():
    """With bytecode cached, as it is once installed."""
    env = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    commands = {
        "`python -c pass`": [sys.executable, "-c", "pass"],
        "An empty `typer` command that imports `msgspec`": [sys.executable, "-c", EMPTY_COMMAND, "4"],
        "`d6table roll 4D`": [D6TABLE, "roll", "4D"],
        "`d6table odds 100D`": [D6TABLE, "odds", "100D"],
    }
    run = partial(subprocess.run, check=True, capture_output=True, env=env)
    print_table(
        ["Starting up", "Milliseconds"], [[name, typical(partial(run, each))] for name, each in commands.items()]
    )


def main(*setups):
    columns = {}
    for setup in setups or SETUPS:
        with serving(setup) as site:
            small, large = (dict(measure(site, *size)) for size in SIZES)
        columns[setup] = {what: f"{figure(small[what])} / {figure(large[what])}" for what in small}
    rows = [[what, *(column[what] for column in columns.values())] for what in small]
    print_table(["Milliseconds, small / large", *columns], rows)
    start_up()


if __name__ == "__main__":
    main(*sys.argv[1:])
