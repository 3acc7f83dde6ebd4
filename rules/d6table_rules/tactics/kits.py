"""The attacks that a fighter has, and what each is worth against a figure.

They are worked out by the rules themselves, at a scratch table that holds only a copy of the fighter and a stand-in
for the target. So nothing that the fighter's side cannot know gets in, and the copy is all that the results depend on.
"""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple, NoReturn

from msgspec import msgpack

from d6table_rules.characters.actions import most_actions
from d6table_rules.characters.sources import steps_down, worn
from d6table_rules.combat.attack import aim, arm
from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.line_of_fire import COVER, worst_of_each_group
from d6table_rules.combat.marks import POINT_BLANK, farthest, range_difficulty
from d6table_rules.combat.wielding import Mode, Wielded, wield
from d6table_rules.engine.game import Game, Halt
from d6table_rules.engine.pages import Page, module_kinds
from d6table_rules.engine.rule import COMMANDS
from d6table_rules.engine.state import State
from d6table_rules.gear.weapons import Reload
from d6table_rules.model.pending import Exchange
from d6table_rules.model.records import (
    CarriedWeapon,
    Character,
    Clock,
    House,
    Landmate,
    Modules,
    Options,
    Record,
    Tally,
)
from d6table_rules.tactics.figures import FIGHTER, TARGET, Build, Dodge, Figure, stand_in, typical
from d6table_rules.tactics.worth import Prospect
from d6table_rules.values.copies import replace
from d6table_rules.values.lazy import LazyDict, keep
from d6table_rules.values.refusal import Refusal

PLENTY = 1_000
MOST_ACTIONS = 4
"""More than these leave too few dice to be worth trying."""
FIRE_MODES: tuple[Mode, ...] = ("single", "burst", "auto", "spray")


class Strike(NamedTuple):
    """One way to attack."""

    weapon: str
    mode: Mode = "single"
    move: str | None = None
    rounds: str | None = None


class Aspect(NamedTuple):
    """How a target lies from where the attacker stands."""

    metres: float | None
    situation: tuple[str, ...] = ()
    in_reach: bool = False
    """Of a blow."""
    screened: bool = False
    """A piece of cover hides all of it."""


class _NoChance:
    """The scratch table halts before any roll."""

    @property
    def public(self) -> NoReturn:
        raise Halt(())

    secret = public

    def new_id(self) -> str:
        return TARGET


class Kit:
    """Get one from `kit_of`."""

    def __init__(self, game: Game, records: list[Record]) -> None:
        self._state, self._seat, self._id = State(records, like=game.state), game.seat.copy(), records[0].id
        scratch, fighter = self._scratch()
        self._for_reading, _ = self._scratch()
        self.most_actions = min(most_actions(scratch, fighter), MOST_ACTIONS)
        self.wielded = {each: found for each in _strikes(scratch, fighter) if (found := self._wielded(each))}
        self._with_other_ranges = {(each.ranges, each.harm.falloff): each for each in self.wielded.values()}.values()
        self.alike = LazyDict(self._alike)
        """For each aspect, the first that was asked about which makes no difference to any of these attacks."""
        self._aspects: dict[object, Aspect] = {}
        self.prospects = LazyDict(self._prospect, 5_000)
        self.exchanges = LazyDict(self._exchange)
        self.uses = LazyDict(self._uses)
        self.arsenals: dict[object, object] = {}
        self.repertoires: dict[object, object] = {}

    def _scratch(self) -> tuple[Game, Character]:
        game = Game(self._state, self._seat, _NoChance())
        game.is_preview = game.rehearsal = True
        return game, game.find(Character, self._id)

    def _loaded(self, strike: Strike) -> tuple[Game, Character]:
        game, fighter = self._scratch()
        if strike.rounds and strike.rounds != fighter.weapons[strike.weapon].loaded:
            reload = Reload(character=fighter.id, weapon=strike.weapon, ammunition=strike.rounds)
            COMMANDS["weapon.reload"].run(game, reload)
        return game, fighter

    def _wielded(self, strike: Strike) -> Wielded | None:
        try:
            return _wield(*self._loaded(strike), strike)
        except Refusal:
            return None

    def _uses(self, key: tuple[Strike, int, int, int]) -> tuple[int, ...]:
        """The rounds left in the gun after each use that this round still allows."""
        strike, ammo, shots, bursts = key
        game, fighter = self._loaded(strike)
        fighter.weapons = {strike.weapon: replace(fighter.weapons[strike.weapon], ammo=ammo)}
        fighter.tally = Tally(shots={strike.weapon: shots}, bursts=bursts)
        left: list[int] = []
        try:
            while len(left) < MOST_ACTIONS:
                _wield(game, fighter, strike)
                left.append(fighter.weapons[strike.weapon].ammo)
        except Refusal:
            pass
        return tuple(left)

    def _alike(self, aspect: Aspect) -> Aspect:
        metres = aspect.metres
        bands = [
            (_band(each, metres), each.harm.falloff and ceil((metres or 0) / each.harm.falloff))
            for each in self._with_other_ranges
        ]
        return self._aspects.setdefault((*bands, *aspect[1:]), aspect)

    def _exchange(self, key: tuple[Strike, tuple[str, ...], str, bool, bool]) -> Exchange | None:
        strike, situation, scale, prone, point_blank = key
        game, fighter = self._loaded(strike)
        args = Attack(
            attacker=self._id,
            target=TARGET,
            weapon=strike.weapon,
            mode=strike.mode,
            move=strike.move,
            situation=worst_of_each_group(game, situation),
            distance=0 if point_blank else None,
        )
        target = game.put(stand_in(Build(scale, prone, 0)))
        try:
            return aim(game, arm(game, fighter, args), target, args)
        except (Refusal, Halt):
            return None

    def exchange(self, strike: Strike, figure: Figure | Build, aspect: Aspect) -> Exchange | None:
        """None if there is no such attack."""
        wielded, situation = self.wielded[strike], aspect.situation
        if (base := _band(wielded, aspect.metres)) is None or (wielded.melee and not aspect.in_reach):
            return None
        if wielded.melee or wielded.harm.blast:
            situation = tuple(id for id in situation if id not in COVER)
        point_blank = figure.prone and not wielded.melee and base == POINT_BLANK
        if not (exchange := self.exchanges[strike, situation, figure.scale, figure.prone, point_blank]):
            return None
        mark = replace(exchange.marks[0], base=base, metres=aspect.metres)
        return replace(exchange, marks=(mark,))

    def _prospect(self, key: tuple[Strike, str, bool, int, Aspect]) -> Prospect | None:
        strike, scale, prone, armor, aspect = key
        exchange = self.exchange(strike, build := Build(scale, prone, armor), aspect)
        return Prospect(self._for_reading, exchange, build, screened=aspect.screened) if exchange else None

    def worth(
        self, strike: Strike, figure: Figure, aspect: Aspect, dice_off: int = 0, dodge: Dodge | None = None
    ) -> float:
        prospect = self.prospects[strike, figure.scale, figure.prone, figure.armor, aspect]
        return prospect.worth(figure, dice_off, dodge) if prospect else 0


def _wield(game: Game, fighter: Character, strike: Strike) -> Wielded:
    return wield(game, fighter, strike.weapon, strike.mode, strike.move, None, chi=False, off_hand=False)


def _band(wielded: Wielded, metres: float | None) -> int | None:
    """The base difficulty, or None if it is out of range."""
    if not wielded.ranges:
        return wielded.difficulty
    return None if (metres or 0) > farthest(wielded.ranges) else range_difficulty(wielded.ranges, metres, wielded.name)


def _strikes(game: Game, fighter: Character) -> Iterator[Strike]:
    """All that might do. The rules then refuse those that will not."""
    catalog = game.catalog
    spare = [id for id in fighter.gear if id in catalog.ammunition]
    for key, held in fighter.weapons.items():
        if catalog.weapons[held.model].difficulty:
            yield Strike(key)
        else:
            for rounds in dict.fromkeys((held.loaded, *spare)):
                yield from (Strike(key, mode, rounds=rounds) for mode in FIRE_MODES)
    yield from (Strike(id) for id in fighter.gear if id in catalog.gear and catalog.gear[id].blast)
    yield Strike("martial-arts" if "martial-arts" in fighter.skills else "brawling")
    yield from (Strike("martial-arts", move=id) for id in fighter.moves if not catalog.moves[id].harmless)


_kits: dict[object, Kit] = {}
_encode = msgpack.Encoder().encode


def kit_of(game: Game, fighter: Character) -> Kit:
    records = [*_essentials(game, fighter), game.peek(Options, "options") or Options()]
    if game.modules:
        records += Modules(on=game.modules), game.peek(Clock, "clock") or Clock()
        for kind in module_kinds().values():
            records += filter(None, [game.peek(kind, fighter.id)]) if issubclass(kind, Page) else game.peek_all(kind)
    key = game.state.edition, _encode(records), *map(type, records)
    if not (kit := _kits.get(key)):
        records += filter(None, [game.peek(House, "house")])
        kit = keep(_kits, key, Kit(game, [each.copy() for each in records]), 400)
    return kit


def _essentials(game: Game, fighter: Character) -> list[Record]:
    """Copies of the fighter and their suit, without what changes in a fight but changes no attack."""
    catalog, now, armor = game.catalog, (game.peek(Clock, "clock") or Clock()).now, worn(game, fighter)
    copy = replace(
        fighter,
        at=None,
        unseen=False,
        last_seen=None,
        tally=None,
        targets=(),
        initiative=(),
        stuns=0,
        two_guns=False,
        due={},
        held_by=None,
        gear=dict.fromkeys(sorted(fighter.gear), PLENTY),
        weapons={
            key: CarriedWeapon(each.model, True, catalog.weapons[each.model].ammo, each.loaded, each.modified)
            for key, each in fighter.weapons.items()
        },
        conditions={
            id: replace(each, since=None, until=None)
            for id, each in fighter.conditions.items()
            if (each.since or 0) <= now
        },
    )
    if not game.modules:
        # The members of a squad then share a kit.
        copy.id, copy.name, copy.body_points, copy.max_body_points = FIGHTER, FIGHTER, 1, 1
    if not (armor and armor.thresholds):
        copy.armor_value = copy.body_armor = 0
    if not (fighter.landmate and (suit := game.peek(Landmate, fighter.landmate))):
        return [copy]
    points = (suit.max_hit_points, *sorted(suit.thresholds, reverse=True))[steps_down(suit.hit_points, suit.thresholds)]
    return [copy, replace(suit, pilot=copy.id, at=None, unseen=False, last_seen=None, armor_value=0, hit_points=points)]


_typical_kits: dict[tuple[int, bool], Kit] = {}


def typical_kit(game: Game, *, aboard: bool) -> Kit:
    """What an enemy is taken to have, since their skills and weapons are secret."""
    if not (kit := _typical_kits.get(key := (game.state.edition, aboard))):
        enemy, gun = typical("an enemy"), "cyborg-rifle" if aboard else "automatic-rifle"
        enemy.attributes = {**enemy.attributes, "strength": game.catalog.weapons[gun].strength or 1}
        enemy.skills, enemy.weapons = {"firearms": 2}, {gun: CarriedWeapon(gun, ammo=PLENTY)}
        house = [each.copy() for each in game.peek_all(House)]
        kit = keep(_typical_kits, key, Kit(game, [enemy, *house]), 40)
    return kit
