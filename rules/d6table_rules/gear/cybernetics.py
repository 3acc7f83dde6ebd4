"""Fitting implants, limbs and full bodies to a character."""

from collections.abc import Callable, Iterator
from functools import partial

from d6table_rules.catalog.entries import CharacterType, ImplantModel, Package, PartModel, Rating
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.body_points import LACING
from d6table_rules.characters.inventory import free_key
from d6table_rules.characters.sources import MISSED
from d6table_rules.engine.game import Game
from d6table_rules.engine.timers import cancel, set_due, when_due
from d6table_rules.gear.cybernetic_costs import lacing_price, set_contract
from d6table_rules.gear.part_ratings import LADDERS as LADDERS
from d6table_rules.model.records import Character, Implant, Part
from d6table_rules.values.bounded import DAY, PHYSICAL, Refs, title
from d6table_rules.values.copies import replace, without
from d6table_rules.values.refusal import AgainstRules

SENSE_ORGANS = 2
LIMB_SLOTS, FULL_BODY_SLOTS = 2, 8
LACING_LIMIT, LACING_IN_A_PACKAGE, LACING_LASTS = 6, 2, 5 * 360 * DAY


def fitted_name(game: Game, character: Character, key: str) -> str:
    implant = character.implants.get(key)
    return game.catalog.implants[implant.model].name if implant else title(key)


def full_body(character: Character) -> Part | None:
    return character.parts.get("full-body")


def everything_fitted(character: Character) -> dict[str, Implant | Part]:
    return {**character.parts, **character.implants}


def is_cyborg(character: Character) -> bool:
    return bool(character.parts) or any(each.housing != "goggles" for each in character.implants.values())


def slots(game: Game, character: Character, kind: str, housing: str | None) -> tuple[int, int]:
    """The filled and total option slots in a limb or goggles. With no housing, those of this kind in the head."""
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
    character.used = without(character.used, MISSED)
    cancel(game, character, "lacing", "treatment")


def install_package(
    game: Game, character: Character, package: Package, ratings: dict[Rating, int] | None = None
) -> None:
    """Install a package, skipping any implant that the character already has."""
    if package.part:
        attach(game, character, package.part, package.ratings | (ratings or {}))
    for id in package.implants:
        if _has_room_for_another(character, id, game.catalog.implants[id]):
            fit(game, character, Implant(id, included=not package.for_sale))
    for id in package.packages:
        install_package(game, character, game.catalog.packages[id])
    strength = character.attributes["strength"]
    if package.lacing > strength and not full_body(character):
        lace(game, character, min(package.lacing, strength + LACING_IN_A_PACKAGE))


def start_with(
    game: Game, character: Character, kind: CharacterType, implants: Refs, body: dict[Rating, int]
) -> Iterator[Callable[[], object]]:
    """The steps that give a new character their cybernetics, and a maintenance contract for them.

    Implants that provide slots come before the options that need them.
    """
    if kind.body:
        physical: dict[Rating, int] = {each: character.attributes[each] for each in PHYSICAL}
        yield partial(install_package, game, character, game.catalog.packages[kind.body], physical | body)
    models, packages = game.catalog.implants, game.catalog.packages
    for id in sorted(implants, key=lambda id: (id not in packages, id in models and models[id].takes > 0)):
        if id == LACING:
            yield partial(lace, game, character, character.attributes["strength"] + 1)
        elif (package := packages.get(id)) and package.for_sale and package.part != "full-body":
            yield partial(install_package, game, character, package)
        else:
            yield partial(fit, game, character, Implant(id))
    if kind.body or implants:
        yield partial(set_contract, game, character)
