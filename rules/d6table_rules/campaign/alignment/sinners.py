"""A sinner's powers. All but Heart of Evil are declared, and wait for an attack that they suit."""

from collections.abc import Iterable

from msgspec.structs import replace

from d6table_rules.campaign.alignment.scores import ALIGNMENT, POWERS, Alignment, Use, call_on, check_can_spare, using
from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.declarations import Declaration, declare, declared, take
from d6table_rules.campaign.common.shared import influence, known_dice
from d6table_rules.catalog.modifiers import Modifier, Source
from d6table_rules.characters.pools import SOURCES
from d6table_rules.characters.qualities import QUALITIES, Quality
from d6table_rules.combat.attack import AIMING, Aim, marks_for
from d6table_rules.combat.damage import exposed
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Exchange
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import ROUND, counted
from d6table_rules.values.limits import MAX_POINTS
from d6table_rules.values.refusal import AgainstRules, Invalid

CURVE, HEADSHOT, HEART, BLACKGUARD = "bullet-curve", "headshot", "heart-of-evil", "blackguard"
HEADSHOT_DICE, HEADSHOT_ADDS = 3, 4


@using(HEART)
def _harden(game: Game, character: Character, args: Use) -> None:
    call_on(game, character, args)
    if args.option == "painless":
        if HEART in character.conditions:
            raise AgainstRules(f"{character.name} feels no pain this round already.")
        influence(game, ALIGNMENT, character, HEART, seconds=ROUND)
    elif args.option == "resist-stun":
        if not (taken := boxes.Body.of(game, character).stun):
            raise AgainstRules(f"{character.name} has no stun to resist.")
        boxes.set_stun(game, character, boxes.resisted(game, character, taken, "constitution", args.faces))
    else:
        raise Invalid("Choose whether Heart of Evil resists stun or makes them painless.")


@ALIGNMENT.on(QUALITIES)
def _painless(game: Game, character: Character) -> tuple[Quality, ...]:
    return ("painless",) if HEART in character.conditions else ()


def _declare(game: Game, character: Character, args: Use, declaration: Declaration) -> None:
    if args.power in declared(game, character):
        raise AgainstRules(f"{POWERS[args.power].name} is waiting already.")
    call_on(game, character, args)
    declare(game, character, args.power, declaration)


@using(HEADSHOT)
def _aim_high(game: Game, character: Character, args: Use) -> None:
    _declare(game, character, args, Declaration())


@using(CURVE)
def _curve(game: Game, character: Character, args: Use) -> None:
    second = None if args.target is None else game.find(Thing, args.target)
    if second and second.hidden and not set(character.owners) <= set(second.owners):
        raise AgainstRules(f"{second.name} is hidden, and {character.name}'s players would read the declaration.")
    _declare(game, character, args, Declaration(args.dice, target=second.id) if second else Declaration())


@using(BLACKGUARD)
def _pledge_blood(game: Game, character: Character, args: Use) -> None:
    if not args.boxes:
        raise Invalid("Blackguard takes the number of boxes to give up.")
    _declare(game, character, args, Declaration(args.boxes))
    check_can_spare(character, args.boxes)
    game.warn(f"{character.name} loses {counted(args.boxes * boxes.box(character), 'Body Point')} with the attack.")


def _is_waiting(game: Game, character: Character, id: str) -> bool:
    """One that has gone dormant since it was declared does nothing."""
    return id in declared(game, character) and Alignment.of(game, character).can_use(id)


def _let_loose(game: Game, character: Character, id: str) -> Declaration | None:
    return take(game, character, id) if _is_waiting(game, character, id) else None


@ALIGNMENT.on(SOURCES)
def _no_pain_in_the_attack(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if "attack" in tags and _is_waiting(game, character, BLACKGUARD):
        tags.add("painless")
    return ()


@ALIGNMENT.on(AIMING)
def _declared_powers(game: Game, exchange: Exchange, aim: Aim) -> Exchange:
    """A bullet is split first, so that the other powers are spent on its first target alone."""
    at_one_target = len(exchange.marks) == 1 and not exchange.harm.blast
    if at_one_target and "fire-weapons" in exchange.pool.tags:
        if curve := _let_loose(game, aim.attacker, CURVE):
            exchange = _round_cover(game, exchange) if curve.target is None else _split(game, exchange, aim, curve)
        if _let_loose(game, aim.attacker, HEADSHOT):
            exchange = _through_the_head(exchange)
    if pledge := _let_loose(game, aim.attacker, BLACKGUARD):
        if not at_one_target:
            raise AgainstRules("Blackguard is for a blow or a shot at one target. Take it back first.")
        exchange = _with_blood(game, exchange, aim.attacker, pledge.dice)
    return exchange


def _through_the_head(exchange: Exchange) -> Exchange:
    harm, noted = exchange.harm, Modifier(f"Headshot: +{HEADSHOT_ADDS}, and no armour", damage=HEADSHOT_DICE)
    harm = replace(harm, add=harm.add + HEADSHOT_ADDS, ignores=MAX_POINTS, modifiers=(*harm.modifiers, noted))
    return replace(exchange, harm=harm)


def _with_blood(game: Game, exchange: Exchange, attacker: Character, count: int) -> Exchange:
    check_can_spare(attacker, count)
    lost = attacker.body_points - boxes.bleed(game, attacker, count).body_points
    modifiers = *exchange.harm.modifiers, Modifier(f"Blackguard: +{lost} past armour")
    return replace(exchange, harm=replace(exchange.harm, beyond=lost, modifiers=modifiers))


def _round_cover(game: Game, exchange: Exchange) -> Exchange:
    covers = {each.name for each in game.catalog.situations.values() if each.group == "cover"}
    others = (each for each in exchange.pool.modifiers if each.source not in covers)
    pool = replace(exchange.pool, modifiers=(*others, Modifier("Bullet Curve", difficulty=1)))
    return replace(exchange, pool=pool, marks=(replace(exchange.marks[0], behind=None),))


def _split(game: Game, exchange: Exchange, aim: Aim, curve: Declaration) -> Exchange:
    second, whole = game.find(Thing, curve.target or ""), known_dice(exchange.pool)
    dice = curve.dice or whole // 2
    if exchange.pool.sure is not None:
        raise AgainstRules("Successes that are bought leave no dice to split. Take back one or the other.")
    if not 0 < dice < whole or exposed(game, second).id in (
        exposed(game, aim.target).id,
        exposed(game, aim.attacker).id,
    ):
        raise AgainstRules(
            f"The bullet's {whole}D go to two targets, at least 1D each. Take it back, or aim elsewhere."
        )
    marks = marks_for(game, aim.attacker, second, aim.wielded, replace(aim.args, distance=None, behind=None))
    onward = exchange.pool.with_modifiers(Modifier("Bullet Curve", dice=dice - exchange.pool.dice, difficulty=2))
    then = replace(exchange, pool=onward, marks=marks, faces=None)
    return replace(exchange, pool=exchange.pool.with_modifiers(Modifier("Bullet Curve", dice=-dice)), then=then)
