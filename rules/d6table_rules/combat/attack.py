"""Setting up an attack: the weapon, the range, the pool and what it costs the attacker."""

from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import hindrance, lift
from d6table_rules.characters.points import adjusted, spend_before
from d6table_rules.characters.pools import pool_for, working_limb
from d6table_rules.characters.sources import is_driving
from d6table_rules.checks.context import checked
from d6table_rules.checks.rolling import ready, roll_for
from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.damage import exposed, occupant
from d6table_rules.combat.distances import between
from d6table_rules.combat.exchange import begin
from d6table_rules.combat.manoeuvres import check_hold
from d6table_rules.combat.marks import marks_for
from d6table_rules.combat.turns import combatant
from d6table_rules.combat.wielding import Wielded, wield
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend
from d6table_rules.engine.rule import own_fighter, rule
from d6table_rules.model.pending import Exchange, Harm, Pool
from d6table_rules.model.records import Character, Prompt, Thing
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

HANDS = 2
OFF_HAND = Effect("Off hand", (Modifier(unless=("has-ambidextrous",), dice=-1),))
PULLED = Effect("Pulled blow", (Modifier(difficulty=1),))


class Aim(Value):
    attacker: Character
    target: Thing | None
    """None for a throw at a point."""
    wielded: Wielded
    args: Attack


AIMING: Amend[Exchange, [Aim]] = Amend()
"""An attack that is ready to be reacted to, or to have its odds worked out."""


class Armed(Value):
    """An attacker who has spent the action and the ammunition, and has yet to choose a target."""

    attacker: Character
    before_the_shot: Character
    """A last grenade's own modifiers count for the throw that uses it up."""
    wielded: Wielded
    effects: list[Effect]


def plan(game: Game, args: Attack) -> Exchange:
    """Check the attack against the rules, pay for it, and return it ready to be reacted to."""
    return _plan_for(game, attacker_of(game, args), args)


def _plan_for(game: Game, attacker: Character, args: Attack) -> Exchange:
    target = target_of(game, attacker, args)
    return aim(game, arm(game, attacker, args), target, args)


def attacker_of(game: Game, args: Attack) -> Character:
    return combatant(game, args.attacker)[0] if game.combat else own_fighter(game, args.attacker)


def target_of(game: Game, attacker: Character, args: Attack) -> Thing | None:
    """None for a throw at a point."""
    if (args.target is None) == (args.at is None):
        raise Invalid("Choose a target, or for a grenade a point on the map, and not both.")
    target = None if args.target is None else game.find(Thing, args.target)
    named = args.target, *args.also, *args.bystanders
    if attacker.id in named or (attacker.landmate and attacker.landmate in named):
        raise AgainstRules("Nobody attacks themselves. To hurt them, deal damage.")
    if target and args.behind == target.id:
        raise Invalid("Nothing is behind itself. To hit the cover, make it the target and name no other cover.")
    return target


def arm(game: Game, attacker: Character, args: Attack) -> Armed:
    _check_allowed(game, attacker, args)
    limb = working_limb(attacker, args.limb)
    fired = attacker.tally.shots if attacker.tally else {}
    effects = act(game, attacker, args.actions, paired=args.off_hand and bool(fired) and args.weapon not in fired)
    off_hand = args.off_hand or _is_second_gun(game, attacker, args.weapon)
    spend_before(game, attacker, chi=args.chi, lucky=args.lucky)
    before = attacker.copy()
    wielded = wield(game, attacker, args.weapon, args.mode, args.move, limb, chi=args.chi, off_hand=off_hand)
    return Armed(attacker, before, wielded, effects + [OFF_HAND] * off_hand + [PULLED] * args.pulled)


def aim(game: Game, armed: Armed, target: Thing | None, args: Attack) -> Exchange:
    attacker, wielded = armed.attacker, armed.wielded
    _check_fits(game, attacker, wielded, target, args)
    marked = marks_for(game, attacker, target, wielded, args)
    marks = marked.marks

    sources = [
        *wielded.sources,
        *armed.effects,
        *_new_target(game, attacker, target, args),
        *adjusted(game, args.bonus),
    ]
    if marks[0].scale < 0:
        sources.append(Effect("Scale", (Modifier(dice=-marks[0].scale),)))
    tags = *wielded.tags, *checked(game, args.context)
    pool = pool_for(
        game,
        armed.before_the_shot,
        wielded.skill,
        *tags,
        situation=marked.situation,
        extra=sources,
        chi=args.chi,
        lucky=args.lucky,
        limb=args.limb,
    )
    pool, harm = _split(ready(game, attacker, pool, chosen=True), wielded.harm)
    harm = replace(harm, pulled=args.pulled, limb=args.at_limb)
    if "fire-weapons" in pool.tags:
        harm = replace(harm, kinds=("ballistic",))
    lift(game, attacker, "aiming")
    exchange = Exchange(
        attacker.id,
        wielded.name,
        pool,
        harm,
        marks,
        wielded.melee,
        wielded.armed,
        args.faces,
        lob=marked.lob,
        overruled=marked.overruled,
    )
    return AIMING.apply(game, exchange, Aim(attacker, target, wielded, args))


def _split(pool: Pool, harm: Harm) -> tuple[Pool, Harm]:
    """Move the damage dice among a pool's modifiers to the harm."""
    to_harm = [Modifier(each.source, damage=each.damage) for each in pool.modifiers if each.damage]
    if not to_harm:
        return pool, harm
    to_hit = [
        replace(each, damage=0)
        for each in pool.modifiers
        if each.dice or each.difficulty or each.boosts or each.supplement or not each.damage
    ]
    return replace(pool, modifiers=tuple(to_hit)), replace(harm, modifiers=(*harm.modifiers, *to_harm))


def guns_in_hand(attacker: Character) -> list[str]:
    """Those that have been fired this round and are still drawn, in that order."""
    if not attacker.tally or not (fired := attacker.tally.shots):
        return []
    return [key for key in fired if key in attacker.weapons and attacker.weapons[key].drawn]


def _is_second_gun(game: Game, attacker: Character, key: str) -> bool:
    """The first gun fired in a round is in the main hand, for as long as it stays drawn."""
    in_hand, weapons = guns_in_hand(attacker), attacker.weapons
    if not in_hand or key not in weapons or game.catalog.weapons[weapons[key].model].difficulty:
        return False
    if len({*in_hand, key}) > HANDS:
        raise AgainstRules(f"{attacker.name} has a gun in each hand already.")
    return key != in_hand[0]


def _check_allowed(game: Game, attacker: Character, args: Attack) -> None:
    check_hold(game, attacker)
    if reason := hindrance(game, attacker, "attacks"):
        raise AgainstRules(f"{attacker.name} is {reason} and cannot attack.")
    if (args.also or args.bystanders) and args.mode != "spray":
        raise Invalid("Only a spray has further targets or bystanders. Choose to spray, or leave them out.")
    if args.in_the_open and not game.is_gm:
        raise Forbidden("Only the GM overrules the map.")


def _check_fits(game: Game, attacker: Character, wielded: Wielded, target: Thing | None, args: Attack) -> None:
    if not target and not wielded.harm.blast:
        raise Invalid("Only a grenade is aimed at a point. Choose a target.")
    if wielded.melee and is_driving(game, attacker):
        raise AgainstRules(f"{attacker.name} is inside a vehicle, and out of reach for melee.")
    if args.pulled and not wielded.melee:
        raise AgainstRules("Only a blow in melee can be pulled.")
    if args.nearby and not wielded.harm.blast:
        raise Invalid("Only a grenade catches those nearby.")
    if args.behind is not None and wielded.harm.blast:
        raise Invalid("A grenade is thrown at a spot, not through cover. Aim it at the cover, or name no cover.")
    if args.at_limb and not any(each.startswith("called-shot") for each in args.situation):
        raise AgainstRules("Hitting one limb is a called shot. Add it to the situation.")
    if args.move and game.catalog.moves[args.move].grappling:
        victim = occupant(game, target)
        if not victim or not (victim.held_by == attacker.id and "held" in victim.conditions):
            raise AgainstRules(f"{wielded.name} works only on someone the attacker is holding.")


def _new_target(game: Game, attacker: Character, target: Thing | None, args: Attack) -> list[Effect]:
    """Each target after the first costs a further die, unless spraying or using two guns. A point is a new one."""
    if not (tally := attacker.tally) or args.mode == "spray":
        return []
    earlier = len(attacker.targets)
    if target and (id := exposed(game, target).id) in attacker.targets:
        earlier = attacker.targets.index(id)
    elif target:
        attacker.targets += (id,)
    if attacker.two_guns and len(tally.shots) > 1:
        return []
    return [Effect("Another target", (Modifier(dice=-earlier),))] if earlier else []


def _tell_of_other_distances(game: Game, args: Attack) -> None:
    """A player's word on how far apart two others are holds for one throw, so the table is told where it differs."""
    for id, metres in args.nearby.items():
        target, thing = game.thing(args.target), game.thing(id)
        if target and thing and between(game, target, thing) not in (None, metres):
            game.log("distance", thing, f"is taken to be {metres:g} m from", target, " for this throw")


def make_attack(game: Game, args: Attack) -> bool:
    """Returns whether the outcome waits on a prompt."""
    logged = len(game.entries)
    attacker = attacker_of(game, args)
    exchange = _plan_for(game, attacker, args)
    if args.faces is not None:
        # Tried now, so that wrong faces refuse the attack and not the answer to a prompt.
        roll_for(game, None, exchange.pool, args.faces)
    waiting = len(game.peek_all(Prompt))
    begin(game, attacker, exchange)
    waits = len(game.peek_all(Prompt)) > waiting
    if waits and len(game.entries) == logged:
        game.log("attack", attacker, "attacks", game.thing(args.target), f" with {exchange.weapon}")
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
