"""Setting up an attack: the weapon, the range, the pool and what it costs the attacker."""

from typing import NamedTuple

from d6table_rules.catalog.entries import Ranges
from d6table_rules.catalog.modifiers import Effect, Modifier, resolve
from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import hindrance, lift
from d6table_rules.characters.points import adjusted, spend_before
from d6table_rules.characters.pools import pool_for, working_limb
from d6table_rules.characters.sources import circumstances, is_driving
from d6table_rules.checks.context import InContext, checked
from d6table_rules.checks.rolling import ready, roll_for
from d6table_rules.combat.blasts import Nearby, in_reach, warn_of_blast
from d6table_rules.combat.damage import exposed, occupant, rank_of
from d6table_rules.combat.distances import between
from d6table_rules.combat.exchange import take_reactions
from d6table_rules.combat.manoeuvres import check_hold
from d6table_rules.combat.turns import combatant
from d6table_rules.combat.wielding import Mode, Wielded, wield
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend
from d6table_rules.engine.rule import Args, OwnFighter, own_fighter, rule
from d6table_rules.model.pending import Exchange, Mark
from d6table_rules.model.records import Character, Cover, Prompt, Thing
from d6table_rules.values.bounded import DiceCount, Faces, Metres, Ref, Refs, Shift, Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Invalid

POINT_BLANK, SHORT = 2, 3
HANDS = 2
ARMS_LENGTH, WALK = 1, 10
OFF_HAND = Effect("Off hand", (Modifier(unless=("has-ambidextrous",), dice=-1),))
PULLED = Effect("Pulled blow", (Modifier(difficulty=1),))


class Attack(Args, kw_only=True):
    attacker: OwnFighter
    target: Ref
    weapon: Ref = "brawling"
    """A weapon or grenade that the attacker carries, or else Brawling or Martial Arts."""
    distance: Metres | None = None
    """Metres. Unless given, the last distance between the two, or else short range."""
    actions: DiceCount | None = None
    """Declares this round's actions, if that is still open."""
    mode: Mode = "single"
    move: Ref | None = None
    situation: Refs = ()
    context: InContext | None = None
    bonus: Shift = 0
    """Dice more or fewer. Only the GM adds any."""
    chi: bool = False
    lucky: bool = False
    pulled: bool = False
    off_hand: bool = False
    """The second of two guns."""
    also: Refs = ()
    """A spray's other targets."""
    bystanders: Refs = ()
    """Others in a spray's arc."""
    nearby: Nearby = {}
    """For a grenade: others, with their metres from the target. Anyone left out is where they were last said to be."""
    behind: Ref | None = None
    """The cover that hides the target fully."""
    limb: Ref | None = None
    """The attacker's cyber-limb to use."""
    at_limb: Ref | None = None
    """The target's cyber-limb, for a called shot."""
    faces: Faces | None = None
    """The attack roll alone."""


class Aim(NamedTuple):
    attacker: Character
    target: Thing
    wielded: Wielded
    args: Attack


AIMING: Amend[Exchange, [Aim]] = Amend()
"""An attack that is ready to be reacted to, or to have its odds worked out."""


def range_difficulty(ranges: Ranges, metres: float | None, weapon: str) -> int:
    if metres is None:
        return SHORT
    if metres < ranges[0]:
        return POINT_BLANK
    ends = (*ranges[1:], ranges[3] * 1.5, ranges[3] * 2)
    if metres > ends[-1]:
        raise AgainstRules(f"{metres:,g} m is out of range: {weapon} reaches {ends[-1]:,g} m at the very most.")
    return SHORT + sum(metres > end for end in ends)


def plan(game: Game, args: Attack) -> Exchange:
    """Check the attack against the rules, pay for it, and return it ready to be reacted to."""
    attacker = combatant(game, args.attacker)[0] if game.combat else own_fighter(game, args.attacker)
    target = game.find(Thing, args.target)
    _check_allowed(game, attacker, target, args)
    limb = working_limb(attacker, args.limb)
    fired = attacker.tally.shots if attacker.tally else {}
    extra = act(game, attacker, args.actions, paired=args.off_hand and bool(fired) and args.weapon not in fired)
    off_hand = args.off_hand or _is_second_gun(game, attacker, args.weapon)
    spend_before(game, attacker, chi=args.chi, lucky=args.lucky)
    # A last grenade's own modifiers count for the throw that uses it up.
    still_armed = attacker.copy()
    wielded = wield(game, attacker, args.weapon, args.mode, args.move, limb, chi=args.chi, off_hand=off_hand)
    _check_fits(game, attacker, wielded, target, args)
    marks = marks_for(game, attacker, target, wielded, args)

    extra += [OFF_HAND] * off_hand + [PULLED] * args.pulled + _new_target(game, attacker, target, args)
    extra += adjusted(game, args.bonus)
    extra += [Effect("Scale", (Modifier(dice=-marks[0].scale),))] * (marks[0].scale < 0)
    tags = "attack", "melee" if wielded.melee else "ranged", *checked(game, args.context)
    sources = [*wielded.sources, *extra]
    pool = pool_for(
        game,
        still_armed,
        wielded.skill,
        *tags,
        situation=args.situation,
        extra=sources,
        chi=args.chi,
        lucky=args.lucky,
        limb=args.limb,
    )
    pool = ready(game, attacker, pool, chosen=True)
    to_hit = tuple(
        replace(each, damage=0)
        for each in pool.modifiers
        if each.dice or each.difficulty or each.boosts or each.supplement or not each.damage
    )
    to_harm = tuple(Modifier(each.source, damage=each.damage) for each in pool.modifiers if each.damage)
    harm = replace(wielded.harm, modifiers=wielded.harm.modifiers + to_harm, pulled=args.pulled, limb=args.at_limb)
    if "fire-weapons" in pool.tags:
        harm = replace(harm, kinds=("ballistic",))
    lift(game, attacker, "aiming")
    exchange = Exchange(
        attacker.id,
        wielded.name,
        replace(pool, modifiers=to_hit),
        harm,
        marks,
        wielded.melee,
        wielded.armed,
        args.faces,
    )
    return AIMING.apply(game, exchange, Aim(attacker, target, wielded, args))


def _is_second_gun(game: Game, attacker: Character, key: str) -> bool:
    """The first gun fired in a round is in the main hand, for as long as it stays drawn."""
    fired, weapons = attacker.tally.shots if attacker.tally else {}, attacker.weapons
    in_hand = [each for each in fired if each in weapons and weapons[each].drawn]
    if not in_hand or key not in weapons or game.catalog.weapons[weapons[key].model].difficulty:
        return False
    if len({*in_hand, key}) > HANDS:
        raise AgainstRules(f"{attacker.name} has a gun in each hand already.")
    return key != in_hand[0]


def _check_allowed(game: Game, attacker: Character, target: Thing, args: Attack) -> None:
    if not {attacker.id, attacker.landmate}.isdisjoint((target.id, *args.also, *args.bystanders)):
        raise AgainstRules("Nobody attacks themselves. To hurt them, deal damage.")
    check_hold(game, attacker)
    if reason := hindrance(game, attacker, "attacks"):
        raise AgainstRules(f"{attacker.name} is {reason} and cannot attack.")
    if (args.also or args.bystanders) and args.mode != "spray":
        raise Invalid("Only a spray has further targets or bystanders. Choose to spray, or leave them out.")
    if args.behind == target.id:
        raise Invalid("Nothing is behind itself. To hit the cover, make it the target and name no other cover.")


def _check_fits(game: Game, attacker: Character, wielded: Wielded, target: Thing, args: Attack) -> None:
    if wielded.melee and is_driving(game, attacker):
        raise AgainstRules(f"{attacker.name} is inside a vehicle, and out of reach for melee.")
    if args.pulled and not wielded.melee:
        raise AgainstRules("Only a blow in melee can be pulled.")
    if args.nearby and not wielded.harm.blast:
        raise Invalid("Only a grenade catches those nearby.")
    if args.behind is not None and wielded.harm.blast:
        raise Invalid("A grenade is thrown at a spot, not through cover. Aim it at the cover, or name no cover.")
    if wielded.melee and (args.distance or 0) > WALK:
        raise AgainstRules(f"{args.distance:,g} m is too far for melee: a round's walk is {WALK} m. Run first.")
    if args.at_limb and not any(each.startswith("called-shot") for each in args.situation):
        raise AgainstRules("Hitting one limb is a called shot. Add it to the situation.")
    if args.move and game.catalog.moves[args.move].grappling:
        victim = occupant(game, target)
        if not victim or not (victim.held_by == attacker.id and "held" in victim.conditions):
            raise AgainstRules(f"{wielded.name} works only on someone the attacker is holding.")


def _new_target(game: Game, attacker: Character, target: Thing, args: Attack) -> list[Effect]:
    """Each target after the first costs a further die, unless spraying or using two guns."""
    id = exposed(game, target).id
    if not (tally := attacker.tally) or args.mode == "spray":
        return []
    if id not in attacker.targets:
        attacker.targets += (id,)
    earlier = 0 if attacker.two_guns and len(tally.shots) > 1 else attacker.targets.index(id)
    return [Effect("Another target", (Modifier(dice=-earlier),))] if earlier else []


def _typed_distance(attacker: Character, args: Attack) -> float | None:
    """A thrower who is listed among those nearby has given the distance there."""
    given = {metres for id, metres in args.nearby.items() if id in (attacker.id, attacker.landmate)}
    if args.distance is not None:
        given.add(args.distance)
    if len(given) > 1:
        raise Invalid(f"{attacker.name} cannot be both {min(given):g} m and {max(given):g} m from the target.")
    return given.pop() if given else None


def marks_for(game: Game, attacker: Character, target: Thing, wielded: Wielded, args: Attack) -> tuple[Mark, ...]:
    metres = between(game, attacker, target, ARMS_LENGTH if wielded.melee else _typed_distance(attacker, args))
    cover = game.find(Cover, args.behind) if args.behind is not None else None
    rank = game.catalog.scales[wielded.scale or attacker.scale].rank

    def mark(thing: Thing, metres: float | None, *, bystander: bool = False) -> Mark:
        base = range_difficulty(wielded.ranges, metres, wielded.name) if wielded.ranges else wielded.difficulty
        modifiers: list[Modifier] = []
        if not wielded.melee and (victim := occupant(game, thing)) and victim.conditions:
            tags = {"shot-at", "point-blank"} if base == POINT_BLANK else {"shot-at"}
            modifiers = resolve(circumstances(game, victim).sources, tags)
        behind = cover.id if cover and cover.body_points and thing is target else None
        return Mark(thing.id, base, tuple(modifiers), metres, bystander, behind, rank - rank_of(game, thing))

    first = mark(target, metres)
    if wielded.harm.blast:
        caught = in_reach(game, target, wielded.harm.blast, args.nearby)
        warn_of_blast(game, "The blast can catch", attacker, caught)
        return tuple(Mark(thing.id, first.base, metres=each) for thing, each in caught)
    marks = [first]
    for id in (*args.also, *args.bystanders):
        thing = game.find(Thing, id)
        known = between(game, attacker, thing)
        marks.append(mark(thing, metres if known is None else known, bystander=id in args.bystanders))
    # A pilot and their suit are one target, however each was named.
    unique: dict[str, Mark] = {}
    for each in marks:
        unique.setdefault(exposed(game, game.thing(each.target) or target).id, each)
    return tuple(unique.values())


def _tell_of_other_distances(game: Game, args: Attack) -> None:
    """A player's word on how far apart two others are holds for one throw, so the table is told where it differs."""
    for id, metres in args.nearby.items():
        target, thing = game.thing(args.target), game.thing(id)
        if target and thing and between(game, target, thing) not in (None, metres):
            game.log("distance", thing, f"is taken to be {metres:g} m from", target, " for this throw")


def make_attack(game: Game, args: Attack) -> bool:
    """Returns whether the outcome waits on a prompt."""
    logged = len(game.entries)
    exchange = plan(game, args)
    if args.faces is not None:
        # Tried now, so that wrong faces refuse the attack and not the answer to a prompt.
        roll_for(game, None, exchange.pool, args.faces)
    waiting = len(game.all(Prompt))
    take_reactions(game, exchange)
    waits = len(game.all(Prompt)) > waiting
    if waits and len(game.entries) == logged:
        game.log(
            "attack", game.thing(exchange.attacker), "attacks", game.thing(args.target), f" with {exchange.weapon}"
        )
    _tell_of_other_distances(game, args)
    return waits


class AttackMade(Value):
    waiting: bool


@rule("attack", "owner")
def attack(game: Game, args: Attack) -> AttackMade:
    """Attack with a weapon, a grenade or bare hands.

    The outcome is in the log. The result's `waiting` says whether someone must answer a prompt first.
    """
    return AttackMade(make_attack(game, args))
