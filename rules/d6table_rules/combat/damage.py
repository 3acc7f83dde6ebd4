"""A blow lands: armour, then Body Points or Hit Points, then everything that follows."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.conditions import hindrance, incapacity
from d6table_rules.characters.points import ON_A_DEFENCE, buy_die, offer
from d6table_rules.characters.pools import effective, pool_for, skill_id
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.sources import is_driving, steps_down, worn, worn_value
from d6table_rules.characters.wounds import hurt
from d6table_rules.checks.context import ForModules
from d6table_rules.dice.codes import damage_code
from d6table_rules.dice.sources import Dice, TypedDice
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Hook
from d6table_rules.engine.prompts import Answer, PromptKind
from d6table_rules.engine.rule import Args, OwnThing, rule
from d6table_rules.engine.timers import wind
from d6table_rules.engine.viewer import has_secret_figures
from d6table_rules.maps.positions import body
from d6table_rules.model.log import Facts, shown
from d6table_rules.model.pending import Blow
from d6table_rules.model.records import Character, Cover, Landmate, Thing
from d6table_rules.values.bounded import DiceCode, Faces, Points, Ref, Value, offering, title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import Invalid

EXPLODES_ON = 1
FUSE_DICE = 5
ORDINALS = "first", "second", "last"
Kinds = Annotated[tuple[Ref, ...], Meta(max_length=10), offering("harms", open=True), ForModules]


class Protection(Value):
    soft: int
    hardened: int = 0
    """Never halved."""
    at_least: int = 0
    reasons: tuple[Modifier, ...] = ()

    def against(self, blow: Blow, plating: int = 0) -> int:
        return max(_counted(self.soft + plating, blow) + self.hardened, self.at_least)


SOAK = PromptKind("soak", Blow)
INCOMING: Amend[Blow, [Thing, Dice]] = Amend()
"""A blow on its way to the first thing it meets, before armour."""
PROTECTION: Amend[Protection, [Thing, Blow]] = Amend()
WORN_THROUGH: Hook[[Character, Blow], None] = Hook()
"""The blow got through, and the character has no armour of the ordinary kind left to wear down."""


exposed = body
"""What a blow aimed at the target meets first: a pilot's suit, or the target itself."""


def occupant(game: Game, target: Thing | None) -> Character | None:
    """Who answers for the target: the character, or a landmate's pilot."""
    if type(target) is Landmate:
        return game.get(Character, target.pilot)
    return target if type(target) is Character else None


def points_of(thing: Thing) -> int:
    """Its Hit Points or Body Points."""
    if type(thing) is Landmate:
        return thing.hit_points
    return thing.body_points if isinstance(thing, Character | Cover) else 0


def rank_of(game: Game, thing: Thing) -> int:
    thing = exposed(game, thing)
    scale = (
        game.catalog.landmates[thing.model].scale if type(thing) is Landmate else getattr(thing, "scale", "character")
    )
    return game.catalog.scales[scale].rank


def dice_for(game: Game, dice: Dice, *named: Thing | None) -> Dice:
    """For a roll whose log entry names these things. Typed faces go first, and odds keep their own dice."""
    ran_out = type(dice) is TypedDice and dice.may_run_out and dice.drawn == len(dice.faces)
    if ran_out or dice is game.chance.public or dice is game.chance.secret:
        return game.dice(*named)
    return dice


def strike(game: Game, target: Thing, blow: Blow, dice: Dice) -> None:
    """Land a blow. `dice` rolls whatever follows from it."""
    struck = exposed(game, target)
    if INCOMING.live(game):
        blow = INCOMING.apply(game, blow, struck, dice)
    if game.peek_options().strength_soak and (soaker := occupant(game, target)) and not is_driving(game, soaker):
        soak = game.draw("soak", effective(game, soaker, "strength"), dice_for(game, dice, soaker))
        game.log("soak", soaker, f"soaks {soak.result} with Strength", **shown(soak))
        _offer_soak(game, soaker, replace(blow, soaked=soak.result), dice)
    else:
        land(game, struck, blow, dice)


def _offer_soak(game: Game, soaker: Character, blow: Blow, dice: Dice) -> None:
    target = exposed(game, soaker)
    through = _through(_protection(game, target, blow).against(blow), blow)
    if through and (choices := offer(game, soaker, 0, may_spend=blow.points < ON_A_DEFENCE, losing=True)):
        if blow.draws:
            # Dice are shown by the command that draws them, and this blow lands in a later one.
            game.log("roll", target, f"faces {blow.amount} damage", source=game.thing(blow.source), **dice_of(blow))
        text = f"{through} damage is about to get through."
        SOAK.ask(game, soaker, text, choices, replace(blow, draws=()), blow.source)
    else:
        land(game, target, blow, dice)


@SOAK.on_answer
def _decide_soak(game: Game, soaker: Character, blow: Blow, answer: Answer | None) -> None:
    if not answer or answer.choice != "spend":
        land(game, exposed(game, soaker), blow, game.dice(soaker))
        return
    with game.rolling(answer.faces, soaker) as dice:
        faces = buy_die(game, soaker, dice)
    more = game.record("soak", dice, faces, sum(faces))
    game.log("points", soaker, f"spends a Character Point to soak {more.result} more", **shown(more))
    blow = replace(blow, soaked=blow.soaked + more.result, points=blow.points + 1)
    _offer_soak(game, soaker, blow, game.dice(soaker))


def dents(cover: Cover, blow: Blow) -> bool:
    """Cover differs from armour in that damage equal to its Armor Value is enough."""
    return blow.amount >= _counted(cover.armor_value, blow)


def _counted(armor_value: int, blow: Blow) -> int:
    return armor_value // 2 if blow.piercing else armor_value


def _through(armor: int, blow: Blow) -> int:
    """`armor` is as it counts against this blow."""
    stopped = blow.soaked + (armor - blow.ignores if armor > blow.ignores else 0)
    return (blow.amount - stopped if blow.amount > stopped else 0) + blow.beyond


def _protection(game: Game, target: Thing, blow: Blow) -> Protection:
    return PROTECTION.apply(game, Protection(target.armor_value), target, blow)


def _armor_of(game: Game, character: Character, blow: Blow, plating: int = 0) -> int:
    """What counts against this blow. Its players are told of whatever a module adds."""
    if not PROTECTION.live(game):
        return _counted(character.armor_value + plating, blow)
    protection = _protection(game, character, blow)
    armor = protection.against(blow, plating)
    if protection.reasons:
        game.log_privately("armor", character, f"meets it with Armor Value {armor}", modifiers=protection.reasons)
    return armor


def wear(game: Game, target: Thing, points: int = 1) -> None:
    """The outermost layer goes first, so a body's own armour wears only once nothing is left above it."""
    if not target.armor_value:
        return
    left = max(target.armor_value - points, 0)
    if type(target) is not Character:
        target.armor_value = left
        return
    before = worn_value(target)
    target.armor_value, target.body_armor = left, min(target.body_armor, left)
    armor = worn(game, target)
    if armor and armor.thresholds and (passed := _threshold_passed(before, worn_value(target), armor.thresholds)):
        game.log_privately("armor", target, f"wears powered armour that {passed}")


def _threshold_passed(before: int, after: int, thresholds: tuple[int, ...]) -> str | None:
    steps = steps_down(after, thresholds)
    if steps == steps_down(before, thresholds):
        return None
    return f"is down to its {ORDINALS[steps - 1]} threshold: rolls made in it are at -{steps}D"


def land(game: Game, target: Thing, blow: Blow, dice: Dice) -> int:
    """Apply a blow to exactly this thing, and return the damage it had no points left for."""
    if type(target) is Character:
        if blow.limb and blow.limb in target.parts and target.parts[blow.limb].model != "full-body":
            _land_on_limb(game, target, blow)
        else:
            lost = _through(_armor_of(game, target, blow), blow)
            if lost > blow.beyond:
                if not target.armor_value and WORN_THROUGH.live(game):
                    WORN_THROUGH(game, target, blow)
                wear(game, target)
            _wound(game, target, blow, lost)
    elif type(target) is Landmate:
        _land_on_landmate(game, target, blow, dice)
    elif type(target) is Cover:
        through = _through(_counted(target.armor_value, blow), replace(blow, ignores=0, beyond=0))
        lost = min(through, target.body_points)
        if dents(target, blow):
            wear(game, target)
        target.body_points -= lost
        _tell(game, target, blow, Facts(lost=lost), " and is destroyed" if lost and not target.body_points else "")
        return through - lost
    return 0


def dice_of(blow: Blow) -> Facts:
    """The facts of the log entry that shows a blow."""
    facts: Facts = shown(*blow.draws) if blow.draws else {}
    if blow.draws or blow.modifiers:
        facts["modifiers"] = blow.modifiers
    facts["amount"] = blow.amount
    return facts


def _tell(game: Game, target: Thing, blow: Blow, facts: Facts, result: str) -> None:
    facts |= dice_of(blow)
    source = game.thing(blow.source) if blow.source else None
    game.log("damage", target, f"is hit for {blow.amount} damage{result}", source=source, facts=facts)


def _wound(game: Game, character: Character, blow: Blow, lost: int) -> None:
    if not lost:
        _tell(game, character, blow, {"lost": 0, "wound_state": character.wound_state}, ", and none gets through")
        return
    had, was, was_out = character.body_points, character.wound_state, "unconscious" in character.conditions
    hurt(game, character, lost, pulled=blow.pulled)
    state = character.wound_state
    result = "" if state == was else f" and is {state.replace('-', ' ')}"
    if "unconscious" in character.conditions and not was_out:
        result += ", out cold"
    facts: Facts = {"lost": had - character.body_points, "wound_state": state}
    if result and incapacity(character, qualities(game, character)):
        facts["down"] = True
    _tell(game, character, blow, facts, result)


def _land_on_limb(game: Game, character: Character, blow: Blow) -> None:
    key = blow.limb or ""
    limb = character.parts[key]
    plating = max(limb.ratings.get("armor", 0) - limb.armor_lost, 0)
    through = _through(_armor_of(game, character, blow, plating), blow)
    if through:
        armor_lost = limb.armor_lost + (plating > 0 and not character.armor_value)
        wear(game, character)
        durability = limb.ratings.get("durability", 0)
        damage = min(limb.damage + through, durability)
        limb = replace(limb, damage=damage, armor_lost=armor_lost, disabled=limb.disabled or damage >= durability)
        character.parts = {**character.parts, key: limb}
    _tell(
        game,
        character,
        blow,
        Facts(lost=0),
        f" on the {title(limb.model).lower()}" + (", which fails" if limb.disabled else ""),
    )


def _land_on_landmate(game: Game, suit: Landmate, blow: Blow, dice: Dice) -> None:
    through, pilot = _through(_counted(suit.armor_value, blow), blow), game.get(Character, suit.pilot)
    leak = None
    if through and pilot and suit.hit_points <= suit.thresholds[-1]:
        leak = game.draw("leak", 1, dice_for(game, dice, pilot, game.thing(blow.source)))
    leaked = min(leak.result, through) if leak else 0
    lost = min(through - leaked, suit.hit_points)
    stops = lost == suit.hit_points and suit.status == "operational"
    if through:
        wear(game, suit)
        suit.hit_points -= lost
        if stops:
            suit.status = "disabled"
    result = " and stops" if stops else "" if through else ", and none gets through"
    _tell(game, suit, blow, Facts(lost=lost, status=suit.status), result)
    if suit.hit_points and (passed := _threshold_passed(suit.hit_points + lost, suit.hit_points, suit.thresholds)):
        if suit.hit_points <= suit.thresholds[-1]:
            passed += ", and up to 1D6 of each further hit reaches whoever is inside"
        game.log("landmate", suit, passed, audience=game.owners(suit) if has_secret_figures(suit) else None)
    if pilot and leak:
        _wound(game, pilot, Blow(leaked, (leak,), blow.source, pulled=blow.pulled), leaked)
    if pilot and (beyond := through - leaked - lost):
        land(game, pilot, Blow(beyond, source=blow.source, pulled=blow.pulled, kinds=blow.kinds), dice)
    if stops:
        _check_for_explosion(game, suit, dice)


def _check_for_explosion(game: Game, suit: Landmate, dice: Dice) -> None:
    risk = game.draw("explodes", 1, dice_for(game, dice, suit))
    if risk.result != EXPLODES_ON:
        game.log("landmate", suit, "will not explode", **shown(risk) | Facts(status="disabled"))
        return
    fuse = game.draw("fuse", FUSE_DICE, dice_for(game, dice, suit))
    suit.status, suit.explodes_at = "exploding", game.clock.now + fuse.result
    wind(game, suit)
    game.log(
        "landmate", suit, f"will explode in {fuse.result} seconds", **shown(risk, fuse) | Facts(status="exploding")
    )


class Damage(Args, kw_only=True):
    target: OwnThing
    amount: Points | None = None
    dice: DiceCode | None = None
    """Summed, as in 5D+2."""
    faces: Faces | None = None
    """The damage dice. Any more are taken for the rolls that follow, such as a landmate's explosion."""
    fall: bool = False
    """Lets them break it with Acrobatics."""
    kinds: Kinds = ()
    """What sort of harm it is, such as ballistic, electric, magic or poison."""


def _break_fall(game: Game, target: Thing, blow: Blow, dice: Dice) -> Blow:
    """Acrobatics is summed like the damage it is set against, and what it wins by comes off that damage."""
    faller = occupant(game, target)
    if not faller or hindrance(game, faller, "reacts") or is_driving(game, faller):
        return blow
    pool, dice = pool_for(game, faller, "acrobatics:tumbling", "opposed"), dice_for(game, dice, faller)
    tumble = game.draw("break-fall", pool.dice, dice)
    cut = min(max(tumble.result - blow.amount, 0), blow.amount)
    verb = f"sets {tumble.result} Acrobatics against a fall of {blow.amount}, which takes off {cut}"
    game.log("roll", faller, verb, **shown(tumble) | Facts(modifiers=pool.modifiers))
    return replace(blow, amount=blow.amount - cut)


class DamageDealt(Value):
    amount: int


@rule("damage", "owner")
def damage(game: Game, args: Damage) -> DamageDealt:
    """Deal damage, before armour. A pilot's goes to the suit."""
    target = game.find(Thing, args.target)
    if not game.is_gm:
        game.warn(f"This hurts {target.name}, and only the GM can take it back.")
    typed = None if args.faces is None else game.typed(args.faces)
    dice = typed or game.dice(exposed(game, target))
    if args.dice is not None and args.amount is None:
        count, add = damage_code(args.dice)
        draw = game.draw("damage", count, dice, add=add)
        blow = Blow(draw.result, (draw,))
    elif args.dice is None and args.amount is not None:
        blow = Blow(args.amount)
    else:
        raise Invalid("Damage needs either an amount or dice, as in 5D+2, and not both.")
    if typed:
        typed.may_run_out = True
    if args.kinds:
        blow = replace(blow, kinds=tuple(map(skill_id, args.kinds)))
    if args.fall:
        blow = _break_fall(game, target, replace(blow, kinds=(*blow.kinds, "fall")), dice)
    strike(game, target, blow, dice)
    if typed:
        typed.finish()
    return DamageDealt(blow.amount)
