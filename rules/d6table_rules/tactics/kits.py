"""The attacks that a fighter has, and what each is worth against a figure."""

from bisect import bisect_left
from collections.abc import Iterator
from math import ceil

from d6table_rules.characters.actions import most_actions
from d6table_rules.characters.pools import as_stored, can_try
from d6table_rules.combat.attack import aim, arm
from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.blasts import blast_pool
from d6table_rules.combat.grenades import Misses, misses_of
from d6table_rules.combat.line_of_fire import COVER, worst_of_each_group
from d6table_rules.combat.marks import POINT_BLANK, farthest, range_difficulty
from d6table_rules.combat.wielding import Mode, Wielded, wield
from d6table_rules.engine.game import Game, Halt
from d6table_rules.engine.rule import COMMANDS
from d6table_rules.gear.weapons import Reload
from d6table_rules.model.pending import Exchange
from d6table_rules.model.records import Character, Tally
from d6table_rules.tactics.figures import TARGET, Build, Dodge, Figure, stand_in
from d6table_rules.tactics.scratch import Scratch
from d6table_rules.tactics.worth import Prospect, with_fewer_dice, worth_of_damage
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace
from d6table_rules.values.lazy import LazyDict
from d6table_rules.values.refusal import Refusal

MOST_ACTIONS = 4
"""More than these leave too few dice to be worth trying."""
FIRE_MODES: tuple[Mode, ...] = ("single", "burst", "auto", "spray")
ANYONE = Build("character", prone=False, armor=0)
"""Stands for the target of a grenade, since the throw is the same whoever it is at."""


class Strike(Value, cache_hash=True):
    """One way to attack."""

    weapon: str
    mode: Mode = "single"
    move: str | None = None
    rounds: str | None = None


class Aspect(Value, cache_hash=True):
    """How a target lies from where the attacker stands."""

    metres: float | None
    situation: tuple[str, ...] = ()
    in_reach: bool = False
    """Of a blow."""
    screened: bool = False
    """A piece of cover hides all of it."""


class Blast(Value):
    """What a grenade is worth against one figure."""

    edges: tuple[float, ...]
    worths: tuple[float, ...]
    """In each band, and then beyond them all."""

    def at(self, metres: float) -> float:
        return self.worths[bisect_left(self.edges, metres)]


class Kit:
    """The attacks of the fighter at a scratch table."""

    def __init__(self, table: Scratch) -> None:
        self.table = table
        scratch, fighter = table.draft()
        self._for_reading, _ = table.draft()
        self.most_actions = min(most_actions(scratch, fighter), MOST_ACTIONS)
        self.wielded = {each: found for each in _strikes(scratch, fighter) if (found := self._wielded(each))}
        self._with_other_ranges = {(each.ranges, each.harm.falloff): each for each in self.wielded.values()}.values()
        self.alike = LazyDict(self._alike)
        """For each aspect, the first that was asked about which makes no difference to any of these attacks."""
        self._aspects: dict[object, Aspect] = {}
        self.prospects = LazyDict(self._prospect, 5_000)
        self.exchanges = LazyDict(self._exchange)
        self.uses = LazyDict(self._uses)
        self.blasts = LazyDict(self._blasts)
        self.misses = LazyDict(self._misses)
        """Of a grenade that is thrown with so many dice fewer. There are none if it is out of range."""

    def _loaded(self, strike: Strike) -> tuple[Game, Character]:
        game, fighter = self.table.draft()
        if strike.rounds and strike.rounds != fighter.weapons[strike.weapon].loaded:
            reload = Reload(character=fighter.id, weapon=strike.weapon, ammunition=strike.rounds)
            COMMANDS["weapon.reload"].run(game, reload)
        return game, fighter

    def _wielded(self, strike: Strike) -> Wielded | None:
        """None if the fighter cannot use the weapon, or may not try its skill."""
        try:
            game, fighter = self._loaded(strike)
            wielded = _wield(game, fighter, strike)
            return wielded if can_try(game, fighter, as_stored(fighter, wielded.skill)) else None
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
        return self._aspects.setdefault((*bands, replace(aspect, metres=None)), aspect)

    def _exchange(self, key: tuple[Strike, tuple[str, ...], str, bool, bool]) -> Exchange | None:
        strike, situation, scale, prone, point_blank = key
        game, fighter = self._loaded(strike)
        args = Attack(
            attacker=fighter.id,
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

    def _aimed(self, strike: Strike, build: Build, aspect: Aspect) -> Exchange | None:
        """None if there is no such attack."""
        wielded, situation = self.wielded[strike], aspect.situation
        if (base := _band(wielded, aspect.metres)) is None or (wielded.melee and not aspect.in_reach):
            return None
        if wielded.melee or wielded.harm.blast:
            situation = tuple(id for id in situation if id not in COVER)
        point_blank = build.prone and not wielded.melee and base == POINT_BLANK
        if not (exchange := self.exchanges[strike, situation, build.scale, build.prone, point_blank]):
            return None
        mark = replace(exchange.marks[0], base=base, metres=aspect.metres)
        return replace(exchange, marks=(mark,))

    def _prospect(self, key: tuple[Strike, str, bool, int, Aspect]) -> Prospect | None:
        strike, scale, prone, armor, aspect = key
        exchange = self._aimed(strike, build := Build(scale, prone, armor), aspect)
        return Prospect(self._for_reading, exchange, build, screened=aspect.screened) if exchange else None

    def _blasts(self, key: tuple[Strike, Figure]) -> Blast:
        strike, figure = key
        bands, target = self.wielded[strike].harm.blast, stand_in(Build(figure.scale, figure.prone, figure.armor))
        pools = (blast_pool(self._for_reading, target, bands, each.metres, dodged=False) for each in bands)
        worths = [worth_of_damage(pool, figure.armor, figure) if pool else 0 for pool in pools]
        return Blast(tuple(each.metres for each in bands), (*worths, 0))

    def _misses(self, key: tuple[Strike, Aspect, int]) -> Misses:
        strike, aspect, dice_off = key
        exchange = self._aimed(strike, ANYONE, aspect)
        return misses_of(self._for_reading, with_fewer_dice(exchange, dice_off)) if exchange else ()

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
