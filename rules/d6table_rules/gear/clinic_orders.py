"""Orders at the clinic. Each fits what was ordered and returns the bill.

Nothing is paid or rolled here, so a price list can run an order and then take it back.
"""

from collections import Counter
from collections.abc import Mapping
from typing import Literal

from d6table_rules.catalog.entries import Package, PartModel, Rating
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.body_points import LACING
from d6table_rules.engine.game import Game
from d6table_rules.gear.cybernetic_costs import lacing_price, list_price
from d6table_rules.gear.cybernetics import (
    LACING_IN_A_PACKAGE,
    attach,
    everything_fitted,
    fit,
    full_body,
    install_package,
    lace,
)
from d6table_rules.gear.part_ratings import LADDERS, check_on_sale, price_step, rating_name, rating_texts
from d6table_rules.gear.purchases import Bill
from d6table_rules.model.records import Character, Implant, Part
from d6table_rules.values.bounded import title
from d6table_rules.values.copies import replace, without
from d6table_rules.values.refusal import AgainstRules, Invalid

Physical = Literal["strength", "dexterity", "constitution"]
OPTIONAL_ON_A_LIMB: tuple[Rating, ...] = ("armor", "durability", "jump")


def newly_fitted(character: Character, had: Mapping[str, Implant | Part]) -> dict[str, Implant | Part]:
    """Compares by identity, so that a full body counts as new even when it replaces an equal one."""
    return {key: each for key, each in everything_fitted(character).items() if each is not had.get(key)}


def _contents(game: Game, package: Package) -> Counter[str]:
    contents = Counter(package.implants)
    for id in package.packages:
        contents |= _contents(game, game.catalog.packages[id])
    return contents


def _install_and_price(game: Game, character: Character, package: Package) -> int:
    """Install a package, and return its price, less the list price of whatever in it is not needed."""
    had, strength_before = everything_fitted(character), character.attributes["strength"]
    install_package(game, character, package)
    unneeded = _contents(game, package) - Counter(each.model for each in newly_fitted(character, had).values())
    saved = sum(game.catalog.implants[id].cost for id in unneeded.elements())
    if package.lacing:
        whole = lacing_price(game, package.lacing - LACING_IN_A_PACKAGE, package.lacing)
        saved += whole - lacing_price(game, strength_before, character.attributes["strength"])
    return package.cost - saved


def _order_package(game: Game, character: Character, id: str, package: Package) -> Bill:
    had = everything_fitted(character)
    price = _install_and_price(game, character, package)
    if not newly_fitted(character, had):
        raise AgainstRules(f"{character.name} has everything in {package.name} already.")
    return Bill(id, price, package.name + " (less what is not needed)" * (price < package.cost), package.restricted)


def _order_rated(game: Game, character: Character, id: str, wanted: int | None, housing: str | None) -> Bill:
    """Install or upgrade an implant that comes in ratings."""
    model = game.catalog.implants[id]
    held, ratings = character.implants.get(id), sorted(map(int, model.ratings))
    had = (held.rating or ratings[0]) if held else 0
    rating = wanted or next((each for each in ratings if each > had), had)
    if rating not in ratings or rating <= had:
        offered = ", ".join(f"{each}D" for each in ratings)
        raise AgainstRules(f"The {model.name} comes at {offered}, and is only ever upgraded.")
    character.implants = without(character.implants, id)
    fit(game, character, replace(held, rating=rating) if held else Implant(id, rating, housing=housing))
    price = max(model.ratings[str(rating)] - model.ratings.get(str(had), 0), 0)
    return Bill(id, price, f"{model.name} {rating}D", model.restricted)


def order_implant(
    game: Game, character: Character, id: str, rating: int | None = None, housing: str | None = None
) -> Bill:
    if (package := game.catalog.packages.get(id)) and package.for_sale:
        return _order_package(game, character, id, package)
    model = look_up(game.catalog.implants, id, "implant or package")
    if id == LACING:
        strength = rating or character.attributes["strength"] + 1
        return Bill(id, lace(game, character, strength), f"{model.name} to Strength {strength}D", model.restricted)
    if model.ratings:
        return _order_rated(game, character, id, rating, housing)
    fit(game, character, implant := Implant(id, housing=housing))
    where = f" in the {title(housing).lower()}" if housing else ""
    return Bill(id, list_price(game, implant), model.name + where, model.restricted)


def order_part(game: Game, character: Character, model: PartModel, chosen: Mapping[Rating, int]) -> Bill:
    ladders = LADDERS[model]
    optional = () if model == "full-body" else OPTIONAL_ON_A_LIMB
    lowest = {each: game.catalog.ladders[id].steps[0].value for each, id in ladders.items() if each in optional}
    ratings = {**lowest, **chosen}
    if ratings.keys() != ladders.keys():
        raise Invalid(f"A {title(model).lower()} has exactly these ratings: {', '.join(map(rating_name, ladders))}.")
    ratings = {each: ratings[each] for each in ladders}
    for rating, value in ratings.items():
        check_on_sale(game, model, rating, value)
    attach(game, character, model, ratings)
    price = list_price(game, Part(model, ratings))
    what = f"{title(model)} ({', '.join(rating_texts(ratings))})"
    if model != "full-body":
        return Bill(model, price, what)
    fittings = _install_and_price(game, character, game.catalog.packages["full-body-fittings"])
    return Bill(model, price + fittings, what + " with its fittings" * bool(fittings), restricted=True)


def order_upgrade(game: Game, character: Character, attribute: Physical, wanted: int | None = None) -> Bill:
    if not (body := full_body(character)):
        raise AgainstRules(f"{character.name} has no full body.")
    now = character.attributes[attribute]
    dice = now + 1 if wanted is None else wanted
    if dice <= now:
        raise AgainstRules(f"{character.name} has {title(attribute)} {now}D already.")
    check_on_sale(game, "full-body", attribute, dice)
    character.parts = {**character.parts, "full-body": replace(body, ratings={**body.ratings, attribute: dice})}
    character.attributes = {**character.attributes, attribute: dice}
    return Bill("full-body", price_step(game, "full-body", attribute, dice).cost, f"{title(attribute)} {dice}D")
