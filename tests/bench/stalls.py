"""The heaviest requests there are, and the longest that a player at another table waits for a roll meanwhile."""

import itertools
import multiprocessing
import statistics
import sys
import time
from contextlib import closing
from http.client import HTTPConnection

from lines import crowd, hang_up, join
from measuring import milliseconds, print_table
from staging import GUN, HIT, SHOT, key, resuming, scene, serving, stored

from d6table_rules.values.limits import MAX_THINGS

REPEATS, PAUSE_SECONDS = 3, 0.0005
HOUSE = "\n".join(GUN.replace("endless-gun", f"gun-{number}") for number in range(400))


def bystander(port, key, pipe):
    """Rolls all the time. When asked, it tells its longest wait since it was last asked."""
    line, longest = join(port, key), 0
    while True:
        longest = max(longest, milliseconds(line.do, "roll", dice=4))
        if pipe.poll(PAUSE_SECONDS):
            pipe.send(pipe.recv() or longest)
            longest = 0


def download(port, path):
    with closing(HTTPConnection("127.0.0.1", port)) as http:
        http.request("GET", path)
        assert http.getresponse().read()


def trials(site):
    """Yields a name, the work, and what puts things back afterwards."""
    (port, *_), state = site.ports, scene(MAX_THINGS)
    full, *cold = (stored(site.store, f"full {number}", state, 1000) for number in range(REPEATS + 1))
    gm, everyone, lines = join(port, key(full, "gm")), [*(f"extra-{n}" for n in range(MAX_THINGS - 2)), "cop"], []

    def visit(table, **more):
        hang_up([join(port, key(table, "gm"), **more)])

    def undo():
        gm.do("undo")

    yield "Nothing, for a tenth of a second", lambda: time.sleep(0.1), None
    yield "Opening a table of 2,000", lambda: visit(table := cold.pop(), **resuming(table, 1000)), None
    yield "The GM joining it", lambda: visit(full), None
    yield "`combat.start` with all of them", lambda: gm.do("combat.start", combatants=everyone), undo
    gm.do("session.start")
    yield "`session.end`", lambda: gm.do("session.end"), lambda: gm.do("session.start")
    for id in everyone[:50]:
        gm.do("override", target=id, field="body_points", value=5)
    yield "A year on the clock, with 50 wounded", lambda: gm.do("clock.advance", days=366), undo
    yield "Loading 400 house weapons", lambda: gm.do("content.load", toml=f"{GUN}\n{HOUSE}"), undo
    yield "`export`", lambda: gm.ask("export"), None
    pools = itertools.count(90)

    def new_pool():
        gm.do("override", target="cop", field="skills.firearms", value=next(pools))

    new_pool()
    yield "Uncached odds of an attack at 90D", lambda: gm.ask("odds.attack", **SHOT), new_pool
    yield "10,000 commands in one write, with snapshots", lambda: gm.burst("damage", HIT, 10_000), None
    yield "Foundry's module as a zip file", lambda: download(port, "/foundry/module.zip"), None

    arena = stored(site.store, "arena", scene(10))
    host = join(port, key(arena, "gm"))

    def fill():
        lines[:] = crowd([port], key(arena, "spectator"), 2000)

    yield "2,000 spectators arriving at once", fill, lambda: hang_up(lines)
    fill()
    time.sleep(0.5)
    yield "An update to all of them", lambda: host.do("damage", **HIT), None
    hang_up([gm, host, *lines])


def main(setup="SQLite"):
    with serving(setup) as site:
        pipe, far_end = multiprocessing.Pipe()
        quiet = key(stored(site.store, "quiet", scene(10)), "gm")
        (process := multiprocessing.Process(target=bystander, args=(site.ports[0], quiet, far_end))).start()

        def longest_wait():
            time.sleep(0.05)
            pipe.send(None)
            return pipe.recv()

        try:
            rows = []
            for name, work, put_back in trials(site):
                samples = []
                for _ in range(REPEATS):
                    longest_wait()
                    samples.append((milliseconds(work), longest_wait()))
                    if put_back:
                        put_back()
                took, waits = zip(*samples, strict=True)
                rows.append([name, statistics.median(took), statistics.median(waits), max(waits)])
        finally:
            process.kill()
    print_table(["Milliseconds", "Takes", "Another table waits", "At worst"], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
