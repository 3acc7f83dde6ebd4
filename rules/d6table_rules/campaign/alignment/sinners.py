"""A sinner's powers. All but Heart of Evil are declared in advance, and apply to the next suitable attack."""

from collections.abc import Iterable

from d6table_rules.campaign.alignment.scores import ALIGNMENT, POWERS, Alignment, Use, activate, check_can_spare, using
from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.declarations import Declaration, declare, declared, take
from d6table_rules.campaign.common.shared import influence, known_dice
from d6table_rules.catalog.modifiers import Modifier, Source
from d6table_rules.characters.pools import SOURCES
from d6table_rules.characters.qualities import QUALITIES, Quality
from d6table_rules.combat.attack import AIMING, Aim
from d6table_rules.combat.damage import exposed
from d6table_rules.combat.marks import marks_for
from d6table_rules.engine.game import Game
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.pending import Exchange
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import ROUND, counted
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_POINTS
from d6table_rules.values.refusal import AgainstRules, Invalid

CURVE, HEADSHOT, HEART, BLACKGUARD = "bullet-curve", "headshot", "heart-of-evil", "blackguard"
HEADSHOT_DICE, HEADSHOT_ADDS = 3, 4


@using(HEART)
def _heart_of_evil(game: Game, character: Character, args: Use) -> None:
    activate(game, character, args)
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
    activate(game, character, args)
    declare(game, character, args.power, declaration)


@using(HEADSHOT)
def _declare_headshot(game: Game, character: Character, args: Use) -> None:
    _declare(game, character, args, Declaration())


@using(CURVE)
def _declare_bullet_curve(game: Game, character: Character, args: Use) -> None:
    second = None if args.target is None else game.find(Thing, args.target)
    if second and is_secret(second) and not set(character.owners) <= set(second.owners):
        raise AgainstRules(f"{second.name} is not in view, and {character.name}'s players would read the declaration.")
    _declare(game, character, args, Declaration(args.dice, target=second.id) if second else Declaration())


@using(BLACKGUARD)
def _declare_blackguard(game: Game, character: Character, args: Use) -> None:
    if not args.boxes:
        raise Invalid("Blackguard takes the number of boxes to give up.")
    _declare(game, character, args, Declaration(args.boxes))
    check_can_spare(character, args.boxes)
    game.warn(f"{character.name} loses {counted(args.boxes * boxes.box(character), 'Body Point')} with the attack.")


def _is_waiting(game: Game, character: Character, id: str) -> bool:
    """False for a declared power whose threshold the score no longer reaches."""
    return id in declared(game, character) and Alignment.of(game, character).can_use(id)


def _take_declared(game: Game, character: Character, id: str) -> Declaration | None:
    return take(game, character, id) if _is_waiting(game, character, id) else None


@ALIGNMENT.on(SOURCES)
def _blackguard_ignores_wounds(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if "attack" in tags and _is_waiting(game, character, BLACKGUARD):
        tags.add("painless")
    return ()


@ALIGNMENT.on(AIMING)
def _declared_powers(game: Game, exchange: Exchange, aim: Aim) -> Exchange:
    """Bullet Curve is applied first, so that the other powers affect only the first of its two targets."""
    at_one_target = len(exchange.marks) == 1 and not exchange.harm.blast
    if at_one_target and "fire-weapons" in exchange.pool.tags:
        if curve := _take_declared(game, aim.attacker, CURVE):
            exchange = (
                _ignoring_cover(game, exchange)
                if curve.target is None
                else _split_between_targets(game, exchange, aim, curve)
            )
        if _take_declared(game, aim.attacker, HEADSHOT):
            exchange = _with_headshot(exchange)
    if blackguard := _take_declared(game, aim.attacker, BLACKGUARD):
        if not at_one_target:
            raise AgainstRules("Blackguard is for a blow or a shot at one target. Take it back first.")
        exchange = _with_blackguard(game, exchange, aim.attacker, blackguard.dice)
    return exchange


def _with_headshot(exchange: Exchange) -> Exchange:
    harm, noted = exchange.harm, Modifier(f"Headshot: +{HEADSHOT_ADDS}, and no armour", damage=HEADSHOT_DICE)
    harm = replace(harm, add=harm.add + HEADSHOT_ADDS, ignores=MAX_POINTS, modifiers=(*harm.modifiers, noted))
    return replace(exchange, harm=harm)


def _with_blackguard(game: Game, exchange: Exchange, attacker: Character, count: int) -> Exchange:
    check_can_spare(attacker, count)
    before = attacker.body_points
    boxes.bleed(game, attacker, count)
    lost = before - attacker.body_points
    modifiers = *exchange.harm.modifiers, Modifier(f"Blackguard: +{lost} past armour")
    return replace(exchange, harm=replace(exchange.harm, beyond=lost, modifiers=modifiers))


def _ignoring_cover(game: Game, exchange: Exchange) -> Exchange:
    covers = {each.name for each in game.catalog.situations.values() if each.group == "cover"}
    others = (each for each in exchange.pool.modifiers if each.source not in covers)
    pool = replace(exchange.pool, modifiers=(*others, Modifier("Bullet Curve", difficulty=1)))
    return replace(exchange, pool=pool, marks=(replace(exchange.marks[0], behind=None),))


def _split_between_targets(game: Game, exchange: Exchange, aim: Aim, curve: Declaration) -> Exchange:
    second, whole = game.find(Thing, curve.target or ""), known_dice(exchange.pool)
    dice = curve.dice or whole // 2
    if exchange.pool.sure is not None:
        raise AgainstRules("Successes that are bought leave no dice to split. Take back one or the other.")
    if not 0 < dice < whole or exposed(game, second) in (
        exposed(game, each) for each in (aim.target, aim.attacker) if each
    ):
        raise AgainstRules(
            f"The bullet's {whole}D go to two targets, at least 1D each. Take it back, or aim elsewhere."
        )
    marks = marks_for(game, aim.attacker, second, aim.wielded, replace(aim.args, distance=None, behind=None)).marks
    second_pool = exchange.pool.with_modifiers(Modifier("Bullet Curve", dice=dice - exchange.pool.dice, difficulty=2))
    then = replace(exchange, pool=second_pool, marks=marks, faces=None)
    return replace(exchange, pool=exchange.pool.with_modifiers(Modifier("Bullet Curve", dice=-dice)), then=then)
