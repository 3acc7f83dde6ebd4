"""Whole fights a CPU-second, as a rehearsal plays them: the tactician on both sides, through `step`.

Give a scene's name to run it alone, and `--profile` to see where its time goes.
"""

import cProfile
import sys
import time

from measuring import print_table

from d6table_rules.tactics.rehearsal import play_fight
from d6table_rules.tactics.rehearsal_report import Totals
from d6table_rules.tactics.rehearsal_scene import set_scene
from d6table_server.rehearsals.dice import dice_for_fight, dice_for_scene
from d6table_server.rehearsals.worker import collect_garbage_seldom
from d6table_server.table.starter import RAID
from d6table_server.table.starter_scenes import CAST
from support.play import RulesPlay

WARM_UP, FIGHTS = 30, 200


def squad(template, side, count, at):
    return "squad.create", {"name": template.title(), "template": template, "side": side, "count": count, "at": at}


STREET = [
    ("map.set", {"width": 60, "height": 30}),
    ("walls.edit", {"add": [{"points": [(x, y), (x, y + 4)], "kind": "low"} for x in (12, 30, 48) for y in (4, 20)]}),
    ("wall.add", {"points": [(26, 11), (34, 11), (34, 18), (26, 18), (26, 11)]}),
    squad("soldier", "friend", 6, (5, 15)),
    squad("terrorist", "foe", 10, (55, 15)),
]
SCENES = {
    "raid": ("The starter raid", RAID, None),
    "dock": ("The canal dock, from backstage", RAID, "dock"),
    "unmapped": ("The raid's cast with no map", CAST, None),
    "street": ("Six against ten in a street", STREET, None),
}


def scene_from(steps, encounter):
    play = RulesPlay()
    for op, args in steps:
        play.do(op, **args)
    return set_scene(play.table.state, dice_for_scene(), encounter, {})


def timed(scene, totals, numbers):
    start = time.process_time()
    for number in numbers:
        totals.add(play_fight(scene, dice_for_fight(1, number)))
    return len(numbers) / (time.process_time() - start)


def row(name, steps, encounter):
    totals = Totals(scene := scene_from(steps, encounter))
    cold = timed(scene, totals, range(WARM_UP))
    if "--profile" in sys.argv:
        with cProfile.Profile() as profile:
            timed(scene, totals, range(WARM_UP, 2 * WARM_UP))
        profile.print_stats("cumulative")
    warm = timed(scene, totals, range(2 * WARM_UP, 2 * WARM_UP + FIGHTS))
    report = totals.report()
    return name, warm, cold, report.rounds, f"{report.wins.friend:.0%}", f"{report.wins.draw:.0%}"


if __name__ == "__main__":
    collect_garbage_seldom()
    chosen = [name for name in SCENES if name in sys.argv] or SCENES
    headings = ["Scene", "Fights a CPU-second", f"In the first {WARM_UP}", "Rounds", "Friends win", "Draws"]
    print_table(headings, [row(*SCENES[name]) for name in chosen])
