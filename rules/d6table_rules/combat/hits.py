"""What an attack does once its dice are settled."""

from collections.abc import Iterable

from d6table_rules.catalog.entries import Move
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.conditions import afflict
from d6table_rules.characters.pools import effective, pool_for
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.sources import is_driving
from d6table_rules.characters.wounds import knock_down
from d6table_rules.checks.rolling import check_aloud, roll_pool
from d6table_rules.combat.blasts import blast
from d6table_rules.combat.damage import SOAK, dents, dice_of, exposed, land, occupant, points_of, strike, wear
from d6table_rules.combat.damage_dice import DamagePool
from d6table_rules.combat.grenades import metres_from_blast, metres_off
from d6table_rules.combat.reactions import difficulty, is_hit
from d6table_rules.dice.sources import Dice
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.prompts import holding_up
from d6table_rules.engine.timers import set_due
from d6table_rules.engine.viewer import is_secret, owners_if_secret
from d6table_rules.model.log import shown
from d6table_rules.model.pending import Blow, Exchange, Mark, Pool, within_limits
from d6table_rules.model.records import Character, Cover, Thing
from d6table_rules.values.bounded import ROUND, Value, counted
from d6table_rules.values.copies import replace

BATON = Pool("Baton round", 6)
DAZED_ROUNDS_AN_EFFECT = 2
HESH_PENALTY = 2
THROUGH_COVER = (1, 2, 4)
"""Dice lost, by the quarter of its Body Points the cover is in, from the last. The top quarter stops everything."""


class Hit(Value):
    target: Thing
    effect: int
    harmed: bool
    felled: bool
    """It took someone to 0 Body Points or less."""


HITS: Hook[[Character, Exchange, Hit], None] = Hook()


def strips_armor(game: Game, exchange: Exchange, target: Thing) -> bool:
    return exchange.harm.rounds == "hesh" and exposed(game, target).armor_value > 0


def does_damage(game: Game, exchange: Exchange, target: Thing) -> bool:
    """Whether a hit can cost Body Points or Hit Points."""
    harm = exchange.harm
    harmless = harm.move and game.catalog.moves[harm.move].harmless
    return not (harmless or harm.rounds == "baton" or strips_armor(game, exchange, target))


def damage_pool(game: Game, exchange: Exchange, mark: Mark, target: Thing, effect: int) -> DamagePool:
    modifiers = _damage_modifiers(game, exchange, mark, target, *_effect_dice(game, exchange, (effect,)))
    return _with_dice(exchange, mark, sum([each.damage for each in modifiers]), modifiers)


def damage_pools(game: Game, exchange: Exchange, mark: Mark, target: Thing, effects: Iterable[int]) -> list[DamagePool]:
    """For each Effect Value, without the list of modifiers, so that pools of the same dice are equal."""
    others = sum([each.damage for each in _damage_modifiers(game, exchange, mark, target, 0)])
    return [_with_dice(exchange, mark, others + dice) for dice in _effect_dice(game, exchange, effects)]


def _effect_dice(game: Game, exchange: Exchange, effects: Iterable[int]) -> Iterable[int]:
    if game.peek_options().half_effect_dice:
        return [effect // 2 if exchange.melee else 0 for effect in effects]
    return effects


def _damage_modifiers(game: Game, exchange: Exchange, mark: Mark, target: Thing, effect: int) -> tuple[Modifier, ...]:
    harm = exchange.harm
    stretches = -int(-(mark.metres or 0) // harm.falloff) if harm.falloff else 0
    modifiers = harm.modifiers
    for name, dice in (
        ("Effect Value", effect),
        ("Scale", max(mark.scale, 0)),
        ("Spread of the shot", -max(stretches - 1, 0)),
        ("HESH", -HESH_PENALTY * strips_armor(game, exchange, target)),
    ):
        if dice:
            modifiers += (Modifier(name, damage=dice),)
    return modifiers


def _with_dice(exchange: Exchange, mark: Mark, more: int, modifiers: tuple[Modifier, ...] = ()) -> DamagePool:
    harm = exchange.harm
    return DamagePool(within_limits(harm.dice + more), harm.add, -mark.scale if mark.scale < 0 else 0, modifiers)


def blow_of(exchange: Exchange, amount: int = 0) -> Blow:
    harm = exchange.harm
    return Blow(
        amount,
        source=exchange.attacker,
        piercing=harm.rounds == "piercing",
        pulled=harm.pulled,
        limb=harm.limb,
        kinds=harm.kinds,
        ignores=harm.ignores,
        beyond=harm.beyond,
    )


def resolve_attack(game: Game, attacker: Character, exchange: Exchange) -> bool:
    """Returns whether it hit someone to no effect."""
    stopped = False
    move = game.catalog.moves[exchange.harm.move] if exchange.harm.move else None
    if exchange.harm.blast and not exchange.lob and (off := metres_off(game, exchange, exchange.successes)):
        game.log("blast", attacker, f"lands the {exchange.weapon.lower()} {off} m off")
    for mark in exchange.marks:
        if not (target := game.thing(mark.target)):
            continue
        hit = is_hit(game, exchange, mark, mark.reaction)
        if not hit and not exchange.harm.blast:
            _miss(game, attacker, exchange, mark, target, move)
            continue
        victim = occupant(game, target)
        was_standing = victim is not None and victim.body_points > 0
        points = _points(game, target) if exchange.then or HITS.live(game) else None
        effect = exchange.successes - difficulty(game, exchange, mark, mark.reaction)
        if exchange.harm.blast:
            metres = metres_from_blast(game, exchange, mark, exchange.successes)
            blast(game, target, exchange.harm.blast, metres, attacker, dodged=not hit)
        else:
            _hit(game, attacker, exchange, mark, target, effect, move)
        if points is not None:
            stopped = _points(game, target) == points and not _is_soaking(game, victim)
            felled = was_standing and victim is not None and victim.body_points <= 0
            HITS(game, attacker, exchange, Hit(target, effect, not stopped, felled))
    return stopped


def _is_soaking(game: Game, victim: Character | None) -> bool:
    """They are asked to only when damage is about to get through."""
    return victim is not None and any(SOAK.matches(each) for each in holding_up(game, victim.id))


def _points(game: Game, target: Thing) -> list[int]:
    """Of the suit and of whoever is in it."""
    things = exposed(game, target), occupant(game, target)
    return [points_of(each) for each in things if each]


def _in_view(game: Game, marks: Iterable[Mark]) -> int:
    return sum(not is_secret(game.thing(each.target)) for each in marks)


def _miss(game: Game, attacker: Character, exchange: Exchange, mark: Mark, target: Thing, move: Move | None) -> None:
    reaction = mark.reaction
    marks = exchange.marks
    one_of_several = mark is not marks[0] or (len(marks) > 1 and _in_view(game, marks) > 1)
    if one_of_several or exchange.points or (reaction and reaction.points):
        game.log("miss", attacker, "misses", target)
    if move and move.on_miss:
        afflict(game, attacker, move.on_miss)
    block = game.catalog.moves[reaction.move] if reaction and reaction.move else None
    blocker = occupant(game, target)
    if reaction and block and blocker and block.effect == "counter" and reaction.successes >= block.difficulty:
        counter = DamagePool(effective(game, blocker, "strength"), 0, 0)
        strike(game, attacker, counter.roll(game, Blow(0, source=blocker.id), attacker), game.dice(attacker))


def _hit(
    game: Game, attacker: Character, exchange: Exchange, mark: Mark, target: Thing, effect: int, move: Move | None
) -> None:
    harmless, cover = bool(move and move.harmless), game.get(Cover, mark.behind) if mark.behind else None
    dice = game.dice(target)
    if cover and cover.body_points:
        if does_damage(game, exchange, cover):
            _through_cover(game, exchange, damage_pool(game, exchange, mark, cover, effect), cover, target, dice)
            return
        target = cover
    victim = occupant(game, target)

    def blow() -> Blow:
        return damage_pool(game, exchange, mark, target, effect).roll(game, blow_of(exchange), target)

    if exchange.harm.rounds == "baton":
        if victim and not victim.landmate:
            _baton(game, attacker, victim)
    elif strips_armor(game, exchange, target):
        _hesh(game, attacker, target, blow())
    elif not harmless:
        for _ in range(move.strikes if move else 1):
            strike(game, target, blow(), dice)
    if move and victim and _within_reach(game, attacker, victim):
        _apply_move(game, attacker, victim, move)


def _within_reach(game: Game, attacker: Character, victim: Character) -> bool:
    """It takes a landmate to trip or hold a landmate, and nothing does it to a vehicle."""
    return not victim.landmate or bool(attacker.landmate and not is_driving(game, victim))


def land_on_cover(game: Game, cover: Cover, blow: Blow, dice: Dice) -> tuple[int, int]:
    """What goes on to the target: the excess of a blow that destroys it, or a fresh roll with so many dice fewer."""
    dented = dents(cover, blow)
    excess = land(game, cover, blow, dice)
    left = cover.body_points
    quarter = (left - 1) * 4 // cover.max_body_points
    holed = left and dented and quarter < len(THROUGH_COVER)
    return excess, THROUGH_COVER[quarter] if holed else 0


def _through_cover(game: Game, exchange: Exchange, pool: DamagePool, cover: Cover, target: Thing, dice: Dice) -> None:
    blow = pool.roll(game, blow_of(exchange), cover)
    excess, fewer = land_on_cover(game, cover, blow, dice)
    if excess:
        strike(game, target, blow_of(exchange, excess), dice)
    elif 0 < fewer < pool.dice:
        modifiers = (*pool.modifiers, Modifier("Through cover", damage=-fewer))
        weakened = replace(pool, dice=pool.dice - fewer, modifiers=modifiers)
        strike(game, target, weakened.roll(game, blow_of(exchange), target), dice)


def _baton(game: Game, attacker: Character, victim: Character) -> None:
    """Both rolls meet the same impact, so being dazed by the first does not weaken the second."""
    audience, before = owners_if_secret(attacker), victim.copy()

    def margin(skill: str) -> int:
        force = roll_pool(game, BATON, game.dice(victim, attacker))
        verb = f"meets a baton round of {counted(force.check.successes, 'success', 'es')}"
        game.log("roll", victim, verb, source=attacker, audience=audience, **force.facts())
        pool = pool_for(game, before, skill, "opposed")
        return force.check.successes - check_aloud(game, victim, pool, audience=audience).successes

    if "unfeeling" not in qualities(game, victim) and (effect := margin("resistance")) > 0:
        afflict(game, victim, "dazed", effect * DAZED_ROUNDS_AN_EFFECT * ROUND)
        game.log("condition", victim, f"is dazed for {effect * DAZED_ROUNDS_AN_EFFECT} rounds")
    if margin("strength") > 0:
        knock_down(game, victim)
        game.log("condition", victim, "is knocked down")


def _hesh(game: Game, attacker: Character, target: Thing, blow: Blow) -> None:
    armored = exposed(game, target)
    wear(game, armored, blow.amount)
    verb = f"is hit for {blow.amount} damage, all of it to the armour"
    game.log("damage", armored, verb, source=attacker, **dice_of(blow))
    if (victim := occupant(game, target)) and not is_driving(game, victim):
        footing = game.draw("footing", effective(game, victim, "strength"), game.dice(victim))
        if falls := footing.result < blow.amount:
            afflict(game, victim, "prone")
        verb = f"sets {footing.result} Strength against it and {'falls' if falls else 'stands'}"
        game.log("roll", victim, verb, **shown(footing))


def _apply_move(game: Game, attacker: Character, victim: Character, move: Move) -> None:
    unfeeling = "unfeeling" in qualities(game, victim)
    inflicted = [each for each in move.inflicts if not (unfeeling and each == "dazed")]
    for condition in inflicted:
        rounds = game.catalog.conditions[condition].rounds
        # A round they have had their turn in does not count, or a stun would often cost them nothing.
        late = bool(victim.tally and victim.tally.segment)
        afflict(game, victim, condition, (rounds + late) * ROUND if rounds else None)
    if inflicted:
        game.log("condition", victim, f"is {game.catalog.conditions[inflicted[0]].name.lower()}", source=attacker)
    if move.effect == "disarm":
        if key := next((key for key, weapon in victim.weapons.items() if weapon.drawn), None):
            victim.weapons = {**victim.weapons, key: replace(victim.weapons[key], drawn=False)}
            victim.two_guns = False
            game.log("gear", victim, "is disarmed", source=attacker)
    elif move.effect == "grapple":
        grip, struggle = (
            check_aloud(game, each, pool_for(game, each, "strength", "opposed")) for each in (attacker, victim)
        )
        if holds := grip.successes >= struggle.successes:
            afflict(game, victim, "held")
            victim.held_by = attacker.id
            set_due(game, victim, "struggle", ROUND)
        game.log("condition", victim, "is held" if holds else "twists free", source=attacker)
