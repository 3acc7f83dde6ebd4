"""Buying implants, limbs and bodies, and having them taken out."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from d6table_rules.catalog.entries import PartModel, Rating
from d6table_rules.characters.body_points import LACING, add_body_die, roll_body_points
from d6table_rules.characters.inventory import between_fights
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.gear.clinic_orders import Physical, newly_fitted, order_implant, order_part, order_upgrade
from d6table_rules.gear.cybernetic_costs import set_contract, upkeep
from d6table_rules.gear.cybernetics import everything_fitted, fitted_name, slots, unlace
from d6table_rules.gear.purchases import WAITING, Bill, Priced, PurchaseWaiting, charge, charge_or_ask, warn_of_upkeep
from d6table_rules.gear.surgery import operate
from d6table_rules.model.records import Character, Implant
from d6table_rules.values.bounded import DiceCount, Faces, Ref, Shift, dollars
from d6table_rules.values.copies import all_but, without
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound


class Fitting(Priced, kw_only=True):
    surgeon: Ref | None = None
    """A character who operates, with Cybernetics and Medicine. With none, a clinic does it without a roll."""
    faces: Faces | None = None
    """The Body Points roll for a full body, or the surgeon's Cybernetics roll."""


class Install(Fitting, kw_only=True):
    implant: Ref
    """An implant or a package."""
    rating: DiceCount | None = None
    """A decrypter's dice, or the Strength that muscle lacing is to reach. One step up, unless given."""
    housing: Ref | None = None
    """A cyber-limb or goggles, for an option that does not go in the head."""


def _warn_of_a_new_body(game: Game, character: Character, before: Character) -> None:
    kept = everything_fitted(character)
    lost = [
        fitted_name(game, before, key) for key, each in everything_fitted(before).items() if kept.get(key) is not each
    ]
    if lost:
        game.warn(f"{before.name} loses these for good, with no refund: {', '.join(lost)}.")
    game.warn(f"{before.name} becomes a full cyborg, and rolls Body Points anew.")


def _buy_and_fit(
    game: Game,
    character: Character,
    op: Literal["implant.install", "part.install"],
    args: Fitting,
    order: Callable[[], Bill],
) -> PurchaseWaiting | None:
    surgeon = game.find(Character, args.surgeon) if args.surgeon is not None else None
    before = character.copy()
    had = everything_fitted(before)

    def checked_order() -> Bill:
        bill = order()
        new = newly_fitted(character, had)
        if "full-body" in new:
            _warn_of_a_new_body(game, character, before)
        if not surgeon:
            return bill
        if "full-body" in new or LACING in new:
            raise AgainstRules("Only a clinic can fit a full body or muscle lacing.")
        if any(isinstance(each, Implant) and each.housing == "goggles" for each in new.values()):
            raise AgainstRules("An option in goggles needs no surgeon.")
        game.warn("If the operation fails, it is paid for all the same, and does not work until it is repaired.")
        if game.commands(surgeon):
            return bill
        # A player may not roll for someone else's character, so the order needs the GM's approval.
        return bill._replace(what=f"{bill.what} (surgeon: {game.name(surgeon)})", restricted=True)

    if not charge_or_ask(game, character, op, args, checked_order):
        return WAITING
    fitted = tuple(newly_fitted(character, had))
    if surgeon:
        operate(game, surgeon, character, fitted, args.faces)
    elif "full-body" in fitted:
        roll_body_points(game, character, args.faces)
    return None


@rule("implant.install", "owner")
def install(game: Game, args: Install) -> PurchaseWaiting | None:
    """Buy an implant or a package and have it installed. Options need free slots."""
    character = game.find(Character, args.character)
    order = partial(order_implant, game, character, args.implant, args.rating, args.housing)
    return _buy_and_fit(game, character, "implant.install", args, order)


class Attach(Fitting, kw_only=True):
    part: PartModel
    ratings: dict[Rating, Shift]
    """One from each of the part's price lists. A limb's armour, durability and jump are the lowest unless given."""


@rule("part.install", "owner")
def install_part(game: Game, args: Attach) -> PurchaseWaiting | None:
    """Buy a cyber-limb or a full body built to order. A player's full body needs the GM's approval."""
    character = game.find(Character, args.character)
    order = partial(order_part, game, character, args.part, args.ratings)
    return _buy_and_fit(game, character, "part.install", args, order)


class Upgrade(Priced, kw_only=True):
    attribute: Physical
    dice: DiceCount | None = None
    """The new rating. One more than now, unless given."""
    faces: Faces | None = None
    """A Body Points die for each die of Strength or Constitution gained."""


@rule("body.upgrade", "owner")
def upgrade(game: Game, args: Upgrade) -> None:
    """Buy a full body more Strength, Dexterity or Constitution, at the price of the new rating."""
    character = game.find(Character, args.character)
    dice_before = character.attributes[args.attribute]
    charge(game, character, args, partial(order_upgrade, game, character, args.attribute, args.dice))
    gained = character.attributes[args.attribute] - dice_before
    body_dice = 0 if args.attribute == "dexterity" else gained
    if args.faces is not None and len(args.faces) != body_dice:
        raise Invalid(f"That brings {body_dice}D of Body Points, so type in as many faces.")
    for die in range(body_dice):
        add_body_die(game, character, args.faces[die : die + 1] if args.faces else None)


class Extract(ForCharacter, kw_only=True):
    implant: Ref


@rule("implant.remove", "owner")
def extract(game: Game, args: Extract) -> None:
    """Have an implant or a limb taken out, once it holds no options. It is gone for good."""
    character, key = game.find(Character, args.character), args.implant
    if key == "full-body" or key not in everything_fitted(character):
        raise NotFound(f"{character.name} has no such implant or limb that can be removed.")
    between_fights(game, character, "surgery")
    name, upkeep_before = fitted_name(game, character, key), upkeep(game, character)
    if key == LACING:
        unlace(game, character)
    else:
        character.implants = without(character.implants, key)
        character.parts = without(character.parts, key)
        character.jury_rigged = all_but(character.jury_rigged, key)
        for implant in character.implants.values():
            filled, total = slots(game, character, game.catalog.implants[implant.model].kind, implant.housing)
            if filled > total and implant.housing != "goggles":
                raise AgainstRules(f"Options still sit in the {name}. Remove them first.")
        game.log_privately("gear", character, f"has the {name} removed")
    game.warn(f"{character.name} loses the {name} for good, with no refund.")
    warn_of_upkeep(game, character, upkeep_before)


class Contract(ForCharacter, kw_only=True):
    covered: bool
    """Whether a contract pays for the cybernetics that they have now."""


@rule("upkeep.contract", "gm", timeless=True)
def contract(game: Game, args: Contract) -> None:
    """Start or end a maintenance contract. It pays the upkeep of what is fitted now, and of nothing added later."""
    character = game.find(Character, args.character)
    fitted_before, upkeep_before = everything_fitted(character), upkeep(game, character)
    set_contract(game, character, covered=args.covered)
    if everything_fitted(character) == fitted_before:
        lacks = "no upkeep to cover" if args.covered else "no maintenance contract"
        raise AgainstRules(f"{character.name} has {lacks}.")
    warn_of_upkeep(game, character, upkeep_before)
    ended = f"loses their maintenance contract, and now pays {dollars(upkeep(game, character))} a month in upkeep"
    game.log_privately("money", character, "gets a maintenance contract" if args.covered else ended)
