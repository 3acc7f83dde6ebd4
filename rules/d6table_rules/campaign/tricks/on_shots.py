"""Tricks that change what an attack or a blast does."""

from typing import Literal

from msgspec import field

from d6table_rules.campaign.common.boxes import ARMOR_A_POINT, DAMAGE_A_POWER
from d6table_rules.campaign.common.declarations import Declaration, declare, declared, take
from d6table_rules.campaign.common.target_numbers import USUAL_TN, attempt_test, make_test, skill_dice
from d6table_rules.campaign.tricks.learning import TRICKS, Use, has, using
from d6table_rules.campaign.tricks.on_rolls import announce, dice_to_give, give_up, take_for
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.inventory import use_up
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.combat.attack import AIMING, Aim
from d6table_rules.combat.blasts import explode, go_off_in_hand, warn_of_handling
from d6table_rules.combat.damage import INCOMING, dice_for, exposed
from d6table_rules.combat.hits import HITS, Hit
from d6table_rules.dice.sources import Dice
from d6table_rules.dice.targets import LOWEST
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import ModuleRecord
from d6table_rules.engine.rule import Args
from d6table_rules.engine.state import Records
from d6table_rules.engine.timers import set_due, wind
from d6table_rules.engine.viewer import is_secret, owners_if_secret
from d6table_rules.gm.scene import LEAVES
from d6table_rules.model.pending import Blow, Exchange, Pool
from d6table_rules.model.records import Character, Landmate, Thing
from d6table_rules.values.bounded import ROUND, DiceCount, Difficulty, Points, Ref, counted
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import AgainstRules, Invalid

GRENADE, EXPERTS_TN = "grenade", 6


class Structure(ModuleRecord, kw_only=True):
    """A vehicle or a piece of cover, under its id."""

    collection = "structures"
    body: Difficulty = 3
    more_damage: Points = 0
    more_dice: DiceCount = 0
    """These two for the next blast, from an expert's placing."""

    def readers(self, records: Records) -> tuple[str, ...]:
        return ()


def _structure(game: Game, id: str) -> Structure:
    return game.get(Structure, id) or Structure(id=id)


@LEAVES.add
def _gone(game: Game, thing: Thing) -> None:
    if structure := game.get(Structure, thing.id):
        game.remove(structure)


class Rate(Args, kw_only=True):
    landmate: Ref
    body: Difficulty


@TRICKS.rule("vehicle.set", "gm")
def rate(game: Game, args: Rate) -> None:
    """Set the body that a vehicle or a landmate rolls against Explode Vehicle. Until then it is 3."""
    vehicle = game.find(Landmate, args.landmate)
    game.put(replace(_structure(game, vehicle.id), body=args.body))
    game.log("scene", vehicle, f"has a body of {args.body}", audience=())


@using("trick-shot")
def _trick_shot(game: Game, character: Character, key: str, args: Use) -> None:
    if args.option not in (None, "armor", "dodge"):
        raise Invalid("A Trick Shot beats either armour or a Dodge. Choose one of those.")
    announce(game, character, key, Declaration(dice_to_give(key, args, 2), args.option or "armor"))


@using("explode-vehicle")
def _fuel_tank(game: Game, character: Character, key: str, args: Use) -> None:
    announce(game, character, key, Declaration(dice_to_give(key, args, 1)))


@using("master-cook")
def _cook(game: Game, character: Character, key: str, args: Use) -> None:
    if GRENADE not in character.gear or key in declared(game, character):
        raise AgainstRules(f"{character.name} has no grenade to cook, or is holding one that is ready.")
    warn_of_handling(game, character, game.catalog.gear[GRENADE])
    pool = skill_dice(game, character, "throwing:grenades")
    attempt_test(game, character, pool, USUAL_TN, CookingGrenade(), args.faces)


class CookingGrenade(PendingCheck, kw_only=True):
    kind = "cooking-a-grenade"

    def resolve(self, game: Game, character: Character) -> None:
        """Getting rid of the grenade while the roll is open does not save them."""
        if self.effect >= 0:
            declare(game, character, "master-cook", Declaration())
            game.log("declare", character, "has a grenade timed to burst as it arrives")
            return
        if GRENADE in character.gear:
            use_up(game, character, GRENADE)
        game.log("blast", character, "holds the grenade too long")
        go_off_in_hand(game, character, game.catalog.gear[GRENADE])


def _is_flurry(game: Game, exchange: Exchange, attacker: Character) -> bool:
    if "melee-weapons:knife" not in exchange.pool.tags or not exchange.melee or len(attacker.targets) > 1:
        return False
    knives = sum(
        each.drawn and game.catalog.weapons[each.model].specialisation == "knife" for each in attacker.weapons.values()
    )
    return knives > 1 and has(game, attacker, "blade-flurry")


def _noting(exchange: Exchange, note: str, *, add: int = 0, ignores: int = 0) -> Exchange:
    harm = exchange.harm
    harm = replace(
        harm, add=harm.add + add, ignores=harm.ignores + ignores, modifiers=(*harm.modifiers, Modifier(note))
    )
    return replace(exchange, harm=harm)


def _with_a_trick_shot(exchange: Exchange, shot: Declaration) -> Exchange:
    exchange, steps = replace(exchange, pool=give_up(exchange.pool, "trick-shot", shot.dice)), shot.dice // 2
    if shot.option == "dodge":
        return replace(exchange, marks=tuple(replace(each, foiled=steps) for each in exchange.marks))
    return _noting(exchange, f"Trick Shot: -{steps * ARMOR_A_POINT} AV", ignores=steps * ARMOR_A_POINT)


@TRICKS.on(AIMING)
def _aimed(game: Game, exchange: Exchange, aim: Aim) -> Exchange:
    attacker, pool = aim.attacker, exchange.pool
    if _is_flurry(game, exchange, attacker):
        more = attacker.attributes["dexterity"] // 2 * DAMAGE_A_POWER
        return _noting(exchange, f"Blade Flurry: +{more}", add=more)
    if exchange.harm.blast and take(game, attacker, "master-cook"):
        return replace(exchange, pool=pool.with_modifiers(Modifier("Master Cook: no diving clear")), sudden=True)
    if shot := take_for(game, attacker, "trick-shot", pool):
        exchange = _with_a_trick_shot(exchange, shot)
    at_a_vehicle = aim.target and type(exposed(game, aim.target)) is Landmate
    if at_a_vehicle and (tank := take_for(game, attacker, "explode-vehicle", pool)):
        pool = give_up(exchange.pool, "explode-vehicle", tank.dice)
        exchange = replace(exchange, pool=pool, notes={**exchange.notes, "fuel-tank": tank.dice})
    return exchange


@TRICKS.on(HITS)
def _tank_hit(game: Game, attacker: Character, exchange: Exchange, hit: Hit) -> None:
    vehicle = exposed(game, hit.target)
    if not (given := exchange.notes.get("fuel-tank")) or not hit.harmed or type(vehicle) is not Landmate:
        return
    if vehicle.status == "destroyed" or hit.target.id != exchange.marks[0].target:
        return
    audience = owners_if_secret(attacker, vehicle)
    body = Pool("The vehicle's body", _structure(game, vehicle.id).body)
    held = make_test(game, None, body, max(given, LOWEST), audience=audience).result
    if not held:
        explode(game, vehicle)
    elif held < hit.effect:
        fuse_ends = game.clock.now + given * ROUND
        at = min(fuse_ends, vehicle.explodes_at or fuse_ends)
        vehicle.hit_points, vehicle.status, vehicle.explodes_at = 0, "exploding", at
        wind(game, vehicle)
        game.log("landmate", vehicle, f"is disabled, and will explode in {counted(given, 'round')}", status="exploding")
    else:
        game.log("landmate", vehicle, "has a fuel tank that holds")


@using("explosive-expert")
def _study(game: Game, character: Character, key: str, args: Use) -> None:
    target = None if args.target is None else game.find(Thing, args.target)
    if not target or type(target) is Character or args.option not in (None, "power", "dice"):
        raise Invalid("Explosive Expert needs a vehicle or a piece of cover as its target, and adds power or dice.")
    if key in character.due:
        raise AgainstRules(f"{character.name} has just studied a structure. Another look must wait for the next round.")
    set_due(game, character, key, ROUND)
    pool = skill_dice(game, character, "demolitions")
    check = PlacingCharge(target=target.id, gain=args.option, private=is_secret(target))
    attempt_test(game, character, pool, EXPERTS_TN, check, args.faces)


class PlacingCharge(PendingCheck, kw_only=True):
    kind = "placing-a-charge"
    target: str = field(name="subject")
    gain: Literal["power", "dice"] | None = field(name="about")
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        if not (target := game.thing(self.target)):
            return
        dice, damage = (self.successes // 4 * 3, 0) if self.gain == "dice" else (0, self.successes // 2 * 4)
        game.put(replace(_structure(game, target.id), more_dice=min(dice, MAX_DICE), more_damage=damage))
        gain = f"{dice}D" if dice else str(damage)
        game.log("blast", character, "finds the weak spot of", target, f": {gain} more from the next blast")


@TRICKS.on(INCOMING)
def _weak_spot(game: Game, blow: Blow, target: Thing, dice: Dice) -> Blow:
    structure = game.get(Structure, target.id) if "blast" in blow.kinds else None
    if not structure or not (structure.more_dice or structure.more_damage):
        return blow
    count, dice = structure.more_dice, dice_for(game, dice, target, game.thing(blow.source))
    more = game.draw("damage", count, dice, add=structure.more_damage)
    structure.more_dice = structure.more_damage = 0
    noted = Modifier("Explosive Expert", damage=count) if count else Modifier(f"Explosive Expert: +{more.result}")
    return replace(
        blow, amount=blow.amount + more.result, draws=(*blow.draws, more), modifiers=(*blow.modifiers, noted)
    )
