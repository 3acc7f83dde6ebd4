"""Implants, limbs and full bodies: what fits where, and its upkeep."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import get_args

from d6table_rules.catalog.entries import CharacterType, ImplantModel, Package, PartModel, Rating, Step
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.body_points import LACING
from d6table_rules.characters.inventory import free_key
from d6table_rules.engine.game import Game
from d6table_rules.engine.timers import cancel, set_due, when_due
from d6table_rules.model.records import Character, Implant, Part
from d6table_rules.values.bounded import DAY, MINUS, PHYSICAL, Refs, title
from d6table_rules.values.copies import replace, without
from d6table_rules.values.refusal import AgainstRules

SENSE_ORGANS = 2
LIMB_SLOTS, FULL_BODY_SLOTS = 2, 8
LACING_LIMIT, LACING_IN_A_PACKAGE, LACING_LASTS = 6, 2, 5 * 360 * DAY
LIMB: dict[Rating, str] = {each: f"limb-{each}" for each in ("strength", "dexterity", "armor", "durability")}
LADDERS: dict[PartModel, dict[Rating, str]] = {
    "cyber-arm": LIMB,
    "cyber-leg": LIMB | {"jump": "limb-jump"},
    "cyber-legs": LIMB | {"jump": "limb-jump"},
    "full-body": {
        "strength": "body-strength",
        "dexterity": "body-dexterity",
        "constitution": "body-constitution",
        "armor": "body-armor",
        "body_points": "body-base-hp",
        "jump": "limb-jump",
    },
}
RATING_NAMES: dict[Rating, str] = {"armor": "Armour", "body_points": "Base Body Points"}


def rating_name(rating: Rating) -> str:
    return RATING_NAMES.get(rating, title(rating))


def rating_text(rating: Rating, value: int) -> str:
    if rating == "jump":
        return f"{value:+}D".replace("-", MINUS)
    return f"{value}D" if rating in PHYSICAL else str(value)


def figures_of(ratings: Mapping[Rating, int]) -> list[str]:
    return [f"{rating_name(each)} {rating_text(each, ratings[each])}" for each in get_args(Rating) if each in ratings]


def fitted_name(game: Game, character: Character, key: str) -> str:
    implant = character.implants.get(key)
    return game.catalog.implants[implant.model].name if implant else title(key)


def full_body(character: Character) -> Part | None:
    return character.parts.get("full-body")


def rung(game: Game, model: PartModel, rating: Rating, value: int) -> Step:
    """The price of a rating. One between two rungs, as a GM may set, goes by the next one up."""
    steps = game.catalog.ladders[LADDERS[model][rating]].steps
    return next((step for step in steps if step.value >= value), steps[-1])


def _monthly(cost: int, listed: int | None) -> int:
    return cost // 100 if listed is None else listed


def share(model: PartModel, amount: int) -> int:
    """Legs are priced as a pair."""
    return amount // 2 if model == "cyber-leg" else amount


def _rungs(game: Game, part: Part) -> list[Step]:
    return [rung(game, part.model, *each) for each in part.ratings.items() if each[0] in LADDERS[part.model]]


def list_price(game: Game, fitted: Implant | Part) -> int:
    if isinstance(fitted, Part):
        return share(fitted.model, sum(step.cost for step in _rungs(game, fitted)))
    model = game.catalog.implants[fitted.model]
    price = model.ratings.get(str(fitted.rating), model.cost)
    return price // 2 if fitted.housing == "goggles" else price


def listed_upkeep(game: Game, fitted: Implant | Part) -> int:
    """A month's, whoever pays it. Where none is listed it is 1% of the price."""
    if isinstance(fitted, Part):
        return share(fitted.model, sum(_monthly(step.cost, step.upkeep) for step in _rungs(game, fitted)))
    if fitted.included or fitted.housing == "goggles":
        return 0
    return _monthly(list_price(game, fitted), game.catalog.implants[fitted.model].upkeep)


def everything_fitted(character: Character) -> dict[str, Implant | Part]:
    return {**character.parts, **character.implants}


def own_upkeep(game: Game, fitted: Implant | Part) -> int:
    """What no maintenance contract pays."""
    return max(listed_upkeep(game, fitted) - fitted.covered, 0)


def upkeep(game: Game, character: Character) -> int:
    return sum(own_upkeep(game, each) for each in everything_fitted(character).values())


def set_contract(game: Game, character: Character, *, covered: bool = True) -> None:
    """A maintenance contract pays for what is fitted now, as it is now, and for nothing added later."""
    character.implants = {
        key: replace(each, covered=listed_upkeep(game, each) * covered) for key, each in character.implants.items()
    }
    character.parts = {
        key: replace(each, covered=listed_upkeep(game, each) * covered) for key, each in character.parts.items()
    }


def is_cyborg(character: Character) -> bool:
    return bool(character.parts) or any(each.housing != "goggles" for each in character.implants.values())


def slots(game: Game, character: Character, kind: str, housing: str | None) -> tuple[int, int]:
    """How many are filled, and how many there are."""
    inside = [game.catalog.implants[each.model] for each in character.implants.values() if each.housing == housing]
    if housing == "goggles":
        total = game.catalog.gear["goggles"].slots * ("goggles" in character.gear and kind == "optic")
    elif housing:
        total = LIMB_SLOTS * (housing in character.parts and housing != "full-body")
    else:
        inside = [each for each in inside if each.kind == kind]
        total = FULL_BODY_SLOTS if full_body(character) else sum(each.slots for each in inside)
    return sum(each.takes for each in inside), total


def fit(game: Game, character: Character, implant: Implant) -> None:
    model = look_up(game.catalog.implants, implant.model, "implant")
    if not _has_room_for_another(character, implant.model, model):
        raise AgainstRules(f"{character.name} has {'two of those' if model.slots else f'the {model.name}'} already.")
    if implant.housing and not model.takes:
        raise AgainstRules(f"The {model.name} goes in the body, and not in a limb or goggles.")
    filled, total = slots(game, character, model.kind, implant.housing)
    if model.takes and filled + model.takes > total:
        where = title(implant.housing).lower() if implant.housing else f"standard {model.kind} implants"
        raise AgainstRules(
            f"The {model.name} takes {model.takes} of the slots in {character.name}'s {where}, "
            f"and {max(total - filled, 0)} are free."
        )
    character.implants = {**character.implants, free_key(implant.model, character.implants): implant}


def _has_room_for_another(character: Character, id: str, model: ImplantModel) -> bool:
    count = sum(each.model == id for each in character.implants.values())
    return id == "artificial-organ" or count < (SENSE_ORGANS if model.slots else 1)


def lacing_price(game: Game, natural: int, laced: int) -> int:
    return game.catalog.implants[LACING].cost * sum(range(natural + 1, laced + 1))


def lace(game: Game, character: Character, strength: int) -> int:
    """Raise natural Strength, and return the price."""
    now, held = character.attributes["strength"], character.implants.get(LACING)
    if full_body(character):
        raise AgainstRules("Muscle lacing raises natural Strength, and a full body has none.")
    if not now < strength <= LACING_LIMIT:
        raise AgainstRules(f"Muscle lacing raises natural Strength, here {now}D, to at most {LACING_LIMIT}D.")
    lacing = replace(held, rating=held.rating + strength - now) if held else Implant(LACING, strength - now)
    character.attributes = {**character.attributes, "strength": strength}
    character.implants = {**character.implants, LACING: lacing}
    if not held:
        set_due(game, character, "lacing", LACING_LASTS)
    return lacing_price(game, now, strength)


@when_due("lacing")
def unlace(game: Game, character: Character) -> None:
    if held := character.implants.get(LACING):
        strength = max(character.attributes["strength"] - held.rating, 1)
        character.attributes = {**character.attributes, "strength": strength}
        character.implants = without(character.implants, LACING)
        cancel(game, character, "lacing")
        game.log_privately("gear", character, "is without muscle lacing until it is rebuilt")


def attach(game: Game, character: Character, model: PartModel, ratings: dict[Rating, int]) -> None:
    models = [part.model for part in character.parts.values()] + [model]
    if model != "full-body":
        if (
            "full-body" in models
            or models.count("cyber-arm") > 2
            or models.count("cyber-leg") + 2 * models.count("cyber-legs") > 2
        ):
            raise AgainstRules(f"{character.name} has no limb left to replace with that.")
        character.parts = {**character.parts, free_key(model, character.parts): Part(model, ratings)}
        return

    character.type = "full-cyborg"
    character.attributes = {**character.attributes, **{each: ratings[each] for each in PHYSICAL if each in ratings}}
    character.parts = {"full-body": Part(model, ratings)}
    character.implants = {
        key: each for key, each in character.implants.items() if key != LACING and each.housing in (None, "goggles")
    }
    character.jury_rigged = tuple(key for key in character.jury_rigged if key in character.implants)
    armor = ratings.get("armor", 0)
    character.armor_value += armor - character.body_armor
    character.body_armor = armor
    character.used = without(character.used, "missed-treatments")
    cancel(game, character, "lacing", "treatment")


def unpack(game: Game, character: Character, package: Package, ratings: dict[Rating, int] | None = None) -> None:
    """Install a package, passing over any implant that is there already."""
    if package.part:
        attach(game, character, package.part, package.ratings | (ratings or {}))
    for id in package.implants:
        if _has_room_for_another(character, id, game.catalog.implants[id]):
            fit(game, character, Implant(id, included=not package.for_sale))
    for id in package.packages:
        unpack(game, character, game.catalog.packages[id])
    strength = character.attributes["strength"]
    if package.lacing > strength and not full_body(character):
        lace(game, character, min(package.lacing, strength + LACING_IN_A_PACKAGE))


def start_with(
    game: Game, character: Character, kind: CharacterType, implants: Refs, body: dict[Rating, int]
) -> Iterator[Callable[[], object]]:
    """The steps that give a new character their cybernetics, under contract. Slots go in before what fills them."""
    if kind.body:
        physical: dict[Rating, int] = {each: character.attributes[each] for each in PHYSICAL}
        yield partial(unpack, game, character, game.catalog.packages[kind.body], physical | body)
    models, packages = game.catalog.implants, game.catalog.packages
    for id in sorted(implants, key=lambda id: (id not in packages, id in models and models[id].takes > 0)):
        if id == LACING:
            yield partial(lace, game, character, character.attributes["strength"] + 1)
        elif (package := packages.get(id)) and package.for_sale and package.part != "full-body":
            yield partial(unpack, game, character, package)
        else:
            yield partial(fit, game, character, Implant(id))
    if kind.body or implants:
        yield partial(set_contract, game, character)
