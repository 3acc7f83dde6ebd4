"""Buying implants, limbs and bodies, and having them taken out."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from d6table_rules.catalog.entries import ImplantModel, Package, PartModel, Rating
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.body_points import LACING, add_body_die, roll_body_points
from d6table_rules.characters.inventory import between_fights
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, Result, rule
from d6table_rules.gear.cybernetics import (
    LACING_IN_A_PACKAGE,
    LADDERS,
    attach,
    everything_fitted,
    figures_of,
    fit,
    fitted_name,
    full_body,
    lace,
    lacing_price,
    list_price,
    rating_name,
    rating_text,
    rung,
    set_contract,
    slots,
    unlace,
    unpack,
    upkeep,
)
from d6table_rules.gear.purchases import WAITING, Bill, Priced, charge, charge_or_ask, warn_of_upkeep
from d6table_rules.gear.surgery import operate
from d6table_rules.model.records import Character, Implant, Part
from d6table_rules.values.bounded import DiceCount, Faces, Ref, Shift, dollars, title
from d6table_rules.values.copies import all_but, replace, without
from d6table_rules.values.refusal import AgainstRules, Invalid, NotFound

OPTIONAL_ON_A_LIMB: tuple[Rating, ...] = ("armor", "durability", "jump")


class Fitting(Priced, kw_only=True):
    surgeon: Ref | None = None
    """A character who operates, with Cybernetics and Medicine. With none, a clinic does it without a roll."""
    faces: Faces | None = None
    """The Body Points roll for a full body, or the surgeon's Cybernetics roll."""


def _newly_fitted(character: Character, had: Mapping[str, Implant | Part]) -> dict[str, Implant | Part]:
    """Compares by identity, so that a full body counts as new even when it replaces an equal one."""
    return {key: each for key, each in everything_fitted(character).items() if each is not had.get(key)}


def _contents(game: Game, package: Package) -> Counter[str]:
    contents = Counter(package.implants)
    for id in package.packages:
        contents |= _contents(game, game.catalog.packages[id])
    return contents


def _supply(game: Game, character: Character, package: Package) -> int:
    """Install a package, and return its price, less the list price of whatever in it is not needed."""
    had, strength_before = everything_fitted(character), character.attributes["strength"]
    unpack(game, character, package)
    unneeded = _contents(game, package) - Counter(each.model for each in _newly_fitted(character, had).values())
    saved = sum(game.catalog.implants[id].cost for id in unneeded.elements())
    if package.lacing:
        whole = lacing_price(game, package.lacing - LACING_IN_A_PACKAGE, package.lacing)
        saved += whole - lacing_price(game, strength_before, character.attributes["strength"])
    return package.cost - saved


def _order_package(game: Game, character: Character, id: str, package: Package) -> Bill:
    had = everything_fitted(character)
    price = _supply(game, character, package)
    if not _newly_fitted(character, had):
        raise AgainstRules(f"{character.name} has everything in {package.name} already.")
    return Bill(id, price, package.name + " (less what is not needed)" * (price < package.cost), package.restricted)


class Install(Fitting, kw_only=True):
    implant: Ref
    """An implant or a package."""
    rating: DiceCount | None = None
    """A decrypter's dice, or the Strength that muscle lacing is to reach. One step up, unless given."""
    housing: Ref | None = None
    """A cyber-limb or goggles, for an option that does not go in the head."""


def _order_rated(game: Game, character: Character, args: Install, model: ImplantModel) -> Bill:
    """Install or upgrade an implant that comes in ratings."""
    held, ratings = character.implants.get(args.implant), sorted(map(int, model.ratings))
    had = (held.rating or ratings[0]) if held else 0
    rating = args.rating or next((each for each in ratings if each > had), had)
    if rating not in ratings or rating <= had:
        offered = ", ".join(f"{each}D" for each in ratings)
        raise AgainstRules(f"The {model.name} comes at {offered}, and is only ever upgraded.")
    character.implants = without(character.implants, args.implant)
    fit(game, character, replace(held, rating=rating) if held else Implant(args.implant, rating, housing=args.housing))
    price = max(model.ratings[str(rating)] - model.ratings.get(str(had), 0), 0)
    return Bill(args.implant, price, f"{model.name} {rating}D", model.restricted)


def order_implant(game: Game, character: Character, args: Install) -> Bill:
    """Fit it, and give the bill. Nothing is paid or rolled, so a price list can try it out."""
    id = args.implant
    if (package := game.catalog.packages.get(id)) and package.for_sale:
        return _order_package(game, character, id, package)
    model = look_up(game.catalog.implants, id, "implant or package")
    if id == LACING:
        strength = args.rating or character.attributes["strength"] + 1
        return Bill(id, lace(game, character, strength), f"{model.name} to Strength {strength}D", model.restricted)
    if model.ratings:
        return _order_rated(game, character, args, model)
    fit(game, character, implant := Implant(id, housing=args.housing))
    where = f" in the {title(args.housing).lower()}" if args.housing else ""
    return Bill(id, list_price(game, implant), model.name + where, model.restricted)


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
) -> Result:
    surgeon = game.find(Character, args.surgeon) if args.surgeon is not None else None
    before = character.copy()
    had = everything_fitted(before)

    def checked_order() -> Bill:
        bill = order()
        new = _newly_fitted(character, had)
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
        # Someone else's character is not the sender's to roll for, so the GM is asked.
        return bill._replace(what=f"{bill.what} (surgeon: {game.name(surgeon)})", restricted=True)

    if not charge_or_ask(game, character, op, args, checked_order):
        return WAITING
    fitted = tuple(_newly_fitted(character, had))
    if surgeon:
        operate(game, surgeon, character, fitted, args.faces)
    elif "full-body" in fitted:
        roll_body_points(game, character, args.faces)
    return None


@rule("implant.install", "owner")
def install(game: Game, args: Install) -> Result:
    """Buy an implant or a package and have it installed. Options need free slots."""
    character = game.own(Character, args.character)
    return _buy_and_fit(game, character, "implant.install", args, partial(order_implant, game, character, args))


class Attach(Fitting, kw_only=True):
    part: PartModel
    ratings: dict[Rating, Shift]
    """One from each of the part's price lists. A limb's armour, durability and jump are the lowest unless given."""


def _check_on_sale(game: Game, part: PartModel, rating: Rating, value: int) -> None:
    if rung(game, part, rating, value).value != value:
        values = ", ".join(
            rating_text(rating, step.value) for step in game.catalog.ladders[LADDERS[part][rating]].steps
        )
        raise AgainstRules(f"A {title(part).lower()}'s {rating_name(rating)} is one of {values}.")


def _order_part(game: Game, character: Character, args: Attach) -> Bill:
    model, ladders = args.part, LADDERS[args.part]
    optional = () if model == "full-body" else OPTIONAL_ON_A_LIMB
    lowest = {each: game.catalog.ladders[id].steps[0].value for each, id in ladders.items() if each in optional}
    ratings = {**lowest, **args.ratings}
    if ratings.keys() != ladders.keys():
        raise Invalid(f"A {title(model).lower()} has exactly these ratings: {', '.join(map(rating_name, ladders))}.")
    ratings = {each: ratings[each] for each in ladders}
    for rating, value in ratings.items():
        _check_on_sale(game, model, rating, value)
    attach(game, character, model, ratings)
    price = list_price(game, Part(model, ratings))
    what = f"{title(model)} ({', '.join(figures_of(ratings))})"
    if model != "full-body":
        return Bill(model, price, what)
    fittings = _supply(game, character, game.catalog.packages["full-body-fittings"])
    return Bill(model, price + fittings, what + " with its fittings" * bool(fittings), restricted=True)


@rule("part.install", "owner")
def install_part(game: Game, args: Attach) -> Result:
    """Buy a cyber-limb or a full body built to order. A player's full body needs the GM's approval."""
    character = game.own(Character, args.character)
    return _buy_and_fit(game, character, "part.install", args, partial(_order_part, game, character, args))


class Upgrade(Priced, kw_only=True):
    attribute: Literal["strength", "dexterity", "constitution"]
    dice: DiceCount | None = None
    """What it is to reach. One more than now, unless given."""
    faces: Faces | None = None
    """A Body Points die for each die of Strength or Constitution gained."""


def order_upgrade(game: Game, character: Character, args: Upgrade) -> Bill:
    """Make the change, and give the bill. Nothing is paid or rolled."""
    if not (body := full_body(character)):
        raise AgainstRules(f"{character.name} has no full body.")
    attribute, now = args.attribute, character.attributes[args.attribute]
    dice = now + 1 if args.dice is None else args.dice
    if dice <= now:
        raise AgainstRules(f"{character.name} has {title(attribute)} {now}D already.")
    _check_on_sale(game, "full-body", attribute, dice)
    character.parts = {**character.parts, "full-body": replace(body, ratings={**body.ratings, attribute: dice})}
    character.attributes = {**character.attributes, attribute: dice}
    return Bill("full-body", rung(game, "full-body", attribute, dice).cost, f"{title(attribute)} {dice}D")


@rule("body.upgrade", "owner")
def upgrade(game: Game, args: Upgrade) -> None:
    """Buy a full body more Strength, Dexterity or Constitution, at the price of the new rating."""
    character = game.own(Character, args.character)
    dice_before = character.attributes[args.attribute]
    charge(game, character, args, partial(order_upgrade, game, character, args))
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
    character, key = game.own(Character, args.character), args.implant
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
