"""How well and how fast the tactician plays: `python tests/bench/tactics.py [fights]`."""

import sys
from time import process_time

from measuring import print_table

from d6table_rules.tactics import playing
from d6table_server.table.starter_scenes import CAST, WAREHOUSE
from support.play import RulesPlay
from support.skirmishes import MIRRORS, Fight, against_random, mirror


def starter():
    play = RulesPlay()
    for op, args in CAST + WAREHOUSE:
        play.do(op, **args)
    play.do("map.set", fog=False)
    play.set("lookout", hidden=False)
    return play.table.state


def speed(name, state, fights):
    """The first half of the fights fill the tactician's caches, and are reported apart."""
    decide, times = playing.decide, []

    def timed(game, fighter):
        start = process_time()
        plan = decide(game, fighter)
        times.append(process_time() - start)
        return plan

    playing.decide = timed
    for half, seeds in ("first", range(fights // 2)), ("second", range(fights // 2, fights)):
        times.clear()
        start = process_time()
        for seed in seeds:
            Fight(state, seed).finish()
        print(
            f"{name}, {half} half: {len(seeds) / (process_time() - start):.1f} fights a CPU-second, "
            f"{len(times) / len(seeds):.0f} decisions each, "
            f"mean {sum(times) / len(times) * 1e6:.0f} µs, median {sorted(times)[len(times) // 2] * 1e6:.0f} µs"
        )
    playing.decide = decide


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 400
    speed("The starter raid", starter(), count)
    speed("Mixed sides in a yard", mirror("mixed, yard"), count)
    rows = [(scene, f"{against_random(scene, count):.0%}") for scene in MIRRORS]
    print_table(["Scene", f"Wins in {count} against a side that shoots at random"], rows)
