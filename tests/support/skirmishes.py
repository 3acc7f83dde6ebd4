"""Scenes for the tactician to fight in, and a side that shoots at random to measure it against."""

import random
from collections import defaultdict
from copy import copy

from d6table_rules.characters.conditions import hindrance
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.step import Request, answer, step
from d6table_rules.model.records import Character, Combat, Landmate
from d6table_rules.tactics.knowledge import is_down
from d6table_rules.values.refusal import Refusal
from support.play import RulesPlay, ScriptedChance

WIDTH, HEIGHT = 36, 24


def _both_ends(*points, **wall):
    """A wall, and its image through the middle of the map."""
    image = [(WIDTH - x, HEIGHT - y) for x, y in points]
    return [{"points": list(each), "kind": "wall"} | wall for each in (points, image)]


def _crate(x, y):
    return _both_ends((x, y), (x + 1.5, y), (x + 1.5, y + 1.5), (x, y + 1.5), (x, y), kind="low")


YARD = [*_crate(9, 5), *_crate(11, 12), *_crate(8, 18), *_both_ends((16, 2), (16, 7))]
HALLS = [
    *_both_ends((13, 0), (13, 6)),
    *_both_ends((13, 6), (13, 8), kind="door"),
    *_both_ends((13, 8), (13, 10)),
    *_both_ends((13, 15), (13, 24)),
    *_crate(8, 11),
]
MIRRORS = {
    "gunmen, no map": (["terrorist"] * 3, None),
    "soldiers, no map": (["soldier"] * 3, None),
    "police, open ground": (["cop"] * 3, []),
    "gunmen, yard": (["terrorist"] * 4, YARD),
    "mixed, yard": (["soldier", "cyborg-mercenary", "medtech", "crook"], YARD),
    "scouts, halls": (["badside-scout", "smuggler", "zealot"], HALLS),
    "landmates, yard": (["soldier/combat-landmate", "terrorist", "terrorist"], YARD),
}


def mirror(name):
    """Two sides that are alike in all but name."""
    (cast, walls), play = MIRRORS[name], RulesPlay()
    if walls is not None:
        play.do("map.set", width=WIDTH, height=HEIGHT, fog=False)
        if walls:
            play.do("walls.edit", add=walls)
    for side in ("friend", "foe"):
        for n, member in enumerate(cast):
            (template, _, suit), id, (x, y) = member.partition("/"), f"{side}-{n}", (5, 7 + 3 * n)
            play.do("character.create", id=id, name=id, template=template, npc=True, side=side)
            if suit:
                play.do("landmate.create", id=f"{id}-suit", model=suit)
                play.do("landmate.board", character=id, landmate=f"{id}-suit")
            if walls is not None:
                play.do("move", thing=id, to=(x, y) if side == "friend" else (WIDTH - x, HEIGHT - y))
    return play.table.state


class Fight:
    """A fight on a copy of a state, through `step`."""

    def __init__(self, state, seed):
        self.state, self.dice, self.random = copy(state), ScriptedChance(seed), random.Random(seed)
        self.state.maps = defaultdict(dict, {kind: dict(records) for kind, records in state.maps.items()})
        self.gm, self.log = RulesPlay().seat("gm"), []
        if not self.combat:
            self.do("combat.start", combatants=[each.id for each in state.all(Character) if each.side != "neutral"])

    @property
    def combat(self):
        return self.state.get(Combat, "combat")

    def do(self, op, **args):
        outcome = step(self.state, self.gm, Request(op, args), self.dice)
        self.state.apply(outcome.differences)
        self.game = outcome.game
        self.log += outcome.entries

    def ask(self, op, **args):
        return answer(Game(self.state, self.gm, ScriptedChance(0)), Request(op, args))

    def attempt(self, op, **args):
        try:
            self.do(op, **args)
        except Refusal:
            return False
        return True

    def standing(self):
        return [each for each in self.state.all(Character) if each.tally and not is_down(self.game, each)]

    def finish(self, at_random=None, rounds=30):
        """The side that is left standing, or None for a draw."""
        while len(sides := {each.side for each in self.standing()} - {"neutral"}) > 1 and self.combat.round <= rounds:
            fighter = self.state.get(Character, self.combat.turn)
            if fighter.side == at_random:
                self.shoot_at_random(fighter)
            else:
                self.do("tactics.play", skip_prompts=True)
        return sides.pop() if len(sides) == 1 else None

    def shoot_at_random(self, fighter):
        """One shot with their main weapon at any standing enemy in line. They reload, and climb out of a wreck."""
        enemies = [each.id for each in self.standing() if each.side != fighter.side]
        self.random.shuffle(enemies)
        suit, catalog = self.state.get(Landmate, fighter.landmate), self.game.catalog
        guns = [key for key, each in fighter.weapons.items() if catalog.weapons[each.model].ammo]
        if suit and suit.status != "operational":
            self.attempt("landmate.leave", character=fighter.id)
        elif guns and not fighter.weapons[guns[0]].ammo:
            self.attempt("weapon.reload", character=fighter.id, weapon=guns[0])
        elif guns and not hindrance(self.game, fighter, "acts"):
            any(self.attempt("attack", attacker=fighter.id, target=id, weapon=guns[0]) for id in enemies)
        assert not holding_up(self.game)
        self.do("combat.next")


def against_random(name, fights):
    """The tactician's share of wins, taking each side in turn. A draw is not a win."""
    state, sides = mirror(name), ("friend", "foe")
    return sum(Fight(state, seed).finish(sides[seed % 2]) == sides[1 - seed % 2] for seed in range(fights)) / fights
