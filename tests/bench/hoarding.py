"""Play that could make a server hoard: how much its store and its memory grow, and what another table waits."""

import time
from functools import partial
from pathlib import Path

from lines import Line, hang_up, join, request
from measuring import cpu_seconds, milliseconds, print_table, resident_kib
from staging import key, resuming, scene, serving, stored

LONG_LINE = "x" * 4000


def peak_kib(pid):
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0])


def stored_kib(site, table):
    return sum(map(len, site.store.changes(table.listing.id, 1, 10**9))) / 1024


def small_edits_to_much_house_content(site, table, gm):
    for start in range(0, 250, 10):
        gm.do("content.load", toml="".join(f'[gear.g{start + n}]\ntext = "{LONG_LINE}"\n' for n in range(10)))
    before, memory = stored_kib(site, table), resident_kib(site.nodes[0])
    for number in range(200):
        gm.do("content.load", toml=f"[gear.g7]\ncost = {number + 1}")
    yield "1 MB of house content: stored for each of 200 small edits, KiB", (stored_kib(site, table) - before) / 200
    yield "Memory for each, KiB", (resident_kib(site.nodes[0]) - memory) / 200
    peak = peak_kib(site.nodes[0])
    with join(site.ports[0], key(table, "spectator")) as spectator:
        spectator.ask("history", before=10**6)
    yield "More peak memory for a spectator's `history`, KiB", peak_kib(site.nodes[0]) - peak


def resuming_and_not_reading(missed, site, table, gm):
    gm.burst("chat", {"text": LONG_LINE}, missed)
    memory, spectator = resident_kib(site.nodes[0]), key(table, "spectator")
    lines = [Line(site.ports[0]).opened().hello(spectator, **resuming(table, seq)) for seq in range(30)]
    hang_up([join(site.ports[0], spectator)])
    grown = resident_kib(site.nodes[0]) - memory
    yield f"30 sockets resume across {missed:,} long lines and stop reading: memory for each, KiB", grown / 30
    hang_up(lines)


def asking_and_leaving(site, table, gm):
    gm.burst("chat", {"text": LONG_LINE[:2000]}, 200)
    cold = stored(site.store, "cold", scene(10))
    with join(site.ports[0], key(table, "spectator")) as spectator:
        spectator.write(b"".join(request("dice.record", {"before": 10**6}, "query") for _ in range(360)))
        spectator.reply()
    used = cpu_seconds(site.nodes[0])
    opening = milliseconds(lambda: hang_up([join(site.ports[0], key(cold, "gm"))]))
    yield "A spectator asks for `dice.record` 360 times and leaves: another table opens in, ms", opening
    time.sleep(1)
    yield "The server's CPU in the next second, ms", (cpu_seconds(site.nodes[0]) - used) * 1000


def main():
    rows = []
    resumes = [partial(resuming_and_not_reading, missed) for missed in (1000, 240)]
    for trial in (small_edits_to_much_house_content, *resumes, asking_and_leaving):
        with serving("SQLite") as site:
            table = stored(site.store, "hoard", scene(10))
            with join(site.ports[0], key(table, "gm")) as gm:
                rows += trial(site, table, gm)
    print_table(["What", "How much"], rows)


if __name__ == "__main__":
    main()
