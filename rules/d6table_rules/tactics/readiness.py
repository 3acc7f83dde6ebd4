"""Finds the arsenal of a fighter as they are now: wounded, prone or out of rounds.

Wounds and falls cost an attack only dice, so one kit, and all that has been worked out for it, serves a whole fight.
"""

from functools import partial

from msgspec import msgpack

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.pools import pool_for
from d6table_rules.combat.attack import HANDS, guns_in_hand
from d6table_rules.combat.wielding import Wielded
from d6table_rules.engine.game import Game
from d6table_rules.model.records import CarriedWeapon, Character, Landmate, Record, Tally
from d6table_rules.tactics.arsenals import ENOUGH, Arsenal, Ready, Repertoire
from d6table_rules.tactics.figures import typical
from d6table_rules.tactics.kits import MOST_ACTIONS, Kit, Strike
from d6table_rules.tactics.scratch import PLENTY, Scratch, records_for
from d6table_rules.values.copies import replace, without
from d6table_rules.values.lazy import LazyDict, keep


class Arsenals:
    """A kit, with an `Arsenal` for each state that its guns have been in."""

    def __init__(self, kit: Kit) -> None:
        self.kit = kit
        self.by_readiness = LazyDict(partial(Arsenal, kit, LazyDict(partial(Repertoire, kit), 50)), 500)


class Form:
    """The shape that a fighter is in: their kit, and the dice that wounds and falls take off each of its attacks."""

    def __init__(self, arsenals: Arsenals, dice_lost: dict[Strike, int]) -> None:
        self._arsenals, self._kit, self._dice_lost = arsenals, arsenals.kit, dice_lost
        self._by_guns: dict[object, Arsenal] = {}

    def arsenal(self, game: Game, fighter: Character, tally: Tally) -> Arsenal:
        guns = [(each.drawn, min(each.ammo, ENOUGH)) for each in fighter.weapons.values()]
        spare = [min(count, ENOUGH) for count in fighter.gear.values()]
        key = (*guns, *fighter.gear, *spare, *tally.shots.items(), tally.bursts)
        if not (arsenal := self._by_guns.get(key)):
            ready = tuple(filter(None, (self._ready(game, fighter, tally, each) for each in self._kit.wielded)))
            arsenal = keep(self._by_guns, key, self._arsenals.by_readiness[ready], 200)
        return arsenal

    def _ready(self, game: Game, fighter: Character, tally: Tally, strike: Strike) -> Ready | None:
        held, uses = fighter.weapons.get(strike.weapon), self._kit.uses
        first: tuple[str, ...] = ("weapon.draw",) if held and not held.drawn else ()
        if not held or not strike.rounds:
            return Ready(strike, self._dice_lost[strike], first)
        clip, spare = game.catalog.weapons[held.model].ammo, min(fighter.gear.get(strike.rounds, 0), ENOUGH)
        ammo = min(held.ammo, ENOUGH) if held.loaded == strike.rounds else 0
        if not uses[strike, ammo, 0, 0]:
            if not spare or not uses[strike, ammo := min(ammo + spare, clip, ENOUGH), 0, 0]:
                return None
            first += ("weapon.reload",)
        fired = guns_in_hand(fighter)
        left = uses[strike, ammo, tally.shots.get(strike.weapon, 0), tally.bursts]
        return Ready(
            strike,
            self._dice_lost[strike],
            first,
            uses=len(left) if len({*fired, strike.weapon}) <= HANDS else 0,
            empty_after=(left.index(0) if clip and 0 in left else MOST_ACTIONS) + 1,
            can_reload=spare > 0,
            off_hand=bool(fired) and fired[0] != strike.weapon,
        )


_forms: dict[object, Form] = {}
_arsenals: dict[object, Arsenals] = {}
_typical: dict[tuple[int, bool], Repertoire] = {}
_encode = msgpack.Encoder().encode


def _key(game: Game, records: list[Record]) -> object:
    return game.state.edition, _encode(records), *map(type, records)


def arsenal_of(game: Game, fighter: Character, tally: Tally) -> Arsenal:
    records = records_for(game, fighter)
    form = _forms.get(key := _key(game, records)) or keep(_forms, key, _form(game, records), 400)
    return form.arsenal(game, fighter, tally)


def _form(game: Game, records: list[Record]) -> Form:
    """A module or house content may make wounds cost more than dice. The fighter then has a kit for each state."""
    if not game.modules:
        arsenals = _arsenals_for(game, [_unhurt(each) for each in records])
        if (lost := _dice_lost(arsenals.kit, Scratch(game, records))) is not None:
            return Form(arsenals, lost)
    arsenals = _arsenals_for(game, records)
    return Form(arsenals, dict.fromkeys(arsenals.kit.wielded, 0))


def _arsenals_for(game: Game, records: list[Record]) -> Arsenals:
    key = _key(game, records)
    return _arsenals.get(key) or keep(_arsenals, key, Arsenals(Kit(Scratch(game, records))), 200)


def _unhurt(record: Record) -> Record:
    if type(record) is Character:
        return replace(record, wound_state="unhurt", conditions=without(record.conditions, "stun", "prone"))
    return replace(record, hit_points=record.max_hit_points) if type(record) is Landmate else record


def _dice_lost(kit: Kit, hurt: Scratch) -> dict[Strike, int] | None:
    """None if any attack differs in more than its dice."""
    lost, drafts = {}, (kit.table.draft(), hurt.draft())
    for strike, wielded in kit.wielded.items():
        (had, others), (has, others_now) = (_modifiers(*each, wielded) for each in drafts)
        if others_now != others:
            return None
        lost[strike] = had - has
    return lost


def _modifiers(game: Game, fighter: Character, wielded: Wielded) -> tuple[int, list[Modifier]]:
    """The dice that they add to the attack, and those that do anything else."""
    modifiers = pool_for(game, fighter, wielded.skill, *wielded.tags, extra=wielded.sources).modifiers
    others = [each for each in modifiers if each != Modifier(each.source, dice=each.dice)]
    return sum(each.dice for each in modifiers), others


def typical_repertoire(game: Game, aboard: bool) -> Repertoire:
    """What an enemy is taken to have, since their skills and weapons are secret."""
    if not (found := _typical.get(key := (game.state.edition, aboard))):
        enemy, gun = typical("an enemy"), "cyborg-rifle" if aboard else "automatic-rifle"
        enemy.attributes = {**enemy.attributes, "strength": game.catalog.weapons[gun].strength or 1}
        enemy.skills, enemy.weapons = {"firearms": 2}, {gun: CarriedWeapon(gun, ammo=PLENTY)}
        kit = Kit(Scratch(game, [enemy]))
        singles = tuple((each, 0) for each in kit.wielded if each.mode == "single")
        found = keep(_typical, key, Repertoire(kit, singles), 40)
    return found
