"""Finds weapons that are no use against someone. The tactician does not try them, so fights alone would not show it."""

from collections import defaultdict
from collections.abc import Sequence

from d6table_rules.combat.attack_odds import AttackOdds
from d6table_rules.combat.damage import exposed, rank_of
from d6table_rules.dice.sources import Chance
from d6table_rules.engine.game import Game
from d6table_rules.engine.state import State
from d6table_rules.engine.step import Request, answer
from d6table_rules.model.records import GM, Character, Seat, Thing
from d6table_rules.values.refusal import Refusal

NEGLIGIBLE = 0.01
"""Of the attacks that hit."""
HEAVIEST_FIRST = ("auto", "burst", "single")

Stoppers = dict[tuple[str, str], list[str]]
"""By a character's id and a weapon's name, the names of the enemies whose armour stops it."""


def _is_stopped(state: State, chance: Chance, attacker: str, weapon: str, target: str) -> bool:
    for mode in HEAVIEST_FIRST:
        args = {"attacker": attacker, "weapon": weapon, "target": target, "mode": mode}
        try:
            odds = answer(Game(state, state.maps[Seat][GM], chance), Request("odds.attack", args))
        except Refusal:
            continue
        assert isinstance(odds, AttackOdds)
        return odds.through is not None and odds.through < odds.hit * NEGLIGIBLE
    return False


def stoppers(state: State, chance: Chance, fighters: Sequence[str]) -> Stoppers:
    """For every weapon that they carry. The state must have no map and no fight, so that anyone can attack anyone."""
    game = Game(state, state.maps[Seat][GM], chance)
    characters = [game.find(Character, id) for id in fighters]
    alike: dict[tuple[str | None, int, int], list[Thing]] = defaultdict(list)
    for each in characters:
        body = exposed(game, each)
        alike[each.side, body.armor_value, rank_of(game, body)].append(body)
    found: Stoppers = {}
    for attacker in characters:
        for key, weapon in attacker.weapons.items():
            found[attacker.id, game.catalog.weapons[weapon.model].name] = [
                body.name
                for (side, armor, _), bodies in alike.items()
                if armor and side != attacker.side and _is_stopped(state, chance, attacker.id, key, bodies[0].id)
                for body in bodies
            ]
    return found
