"""Implants, limbs and full bodies: what fits where, what it costs, and its upkeep."""

from collections.abc import Callable, Iterator
from functools import partial

from d6table_rules.catalog import look_up
from d6table_rules.characters.body_points import LACING, roll_body_points
from d6table_rules.characters.inventory import between_fights, free_key
from d6table_rules.copies import all_but, without
from d6table_rules.game import Game
from d6table_rules.gear.purchases import Priced, charge
from d6table_rules.listings import CharacterType, ImplantModel, Package, PartModel, Rating, Step
from d6table_rules.records import Character, Implant, Part
from d6table_rules.refusal import AgainstRules, Invalid, NotFound
from d6table_rules.rule import ForCharacter, rule
from d6table_rules.timers import cancel, set_due, when_due
from d6table_rules.values import DAY, PHYSICAL, DiceCount, Faces, Ref, Refs, Shift, title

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


def full_body(character: Character) -> Part | None:
    return character.parts.get("full-body")


def rung(game: Game, model: PartModel, rating: Rating, value: int) -> Step:
    """The price of a rating. One between two rungs, as a GM may set, goes by the next one up."""
    steps = game.catalog.ladders[LADDERS[model][rating]].steps
    return next((step for step in steps if step.value >= value), steps[-1])


def _monthly(cost: int, listed: int | None) -> int:
    return cost // 100 if listed is None else listed


def _share(model: PartModel, dollars: int) -> int:
    """Legs are priced as a pair."""
    return dollars // 2 if model == "cyber-leg" else dollars


def upkeep(game: Game, character: Character) -> int:
    """A month's. Where none is listed it is 1% of the price."""
    total = 0
    for implant in character.implants.values():
        if not implant.included and implant.housing != "goggles":
            model = game.catalog.implants[implant.model]
            total += _monthly(model.ratings.get(str(implant.rating), model.cost), model.upkeep)
    for part in character.parts.values():
        steps = (rung(game, part.model, *each) for each in part.ratings.items() if each[0] in LADDERS[part.model])
        total += _share(part.model, sum(_monthly(step.cost, step.upkeep) for step in steps))
    return total


def is_cyborg(character: Character) -> bool:
    return bool(character.parts) or any(each.housing != "goggles" for each in character.implants.values())


def _slots(game: Game, character: Character, kind: str, housing: str | None) -> tuple[int, int]:
    """How many are filled, and how many there are."""
    inside = [game.catalog.implants[each.model] for each in character.implants.values() if each.housing == housing]
    if housing == "goggles":
        slots = game.catalog.gear["goggles"].slots * ("goggles" in character.gear and kind == "optic")
    elif housing:
        slots = LIMB_SLOTS * (housing in character.parts and housing != "full-body")
    else:
        inside = [each for each in inside if each.kind == kind]
        slots = FULL_BODY_SLOTS if full_body(character) else sum(each.slots for each in inside)
    return sum(each.takes for each in inside), slots


def fit(game: Game, character: Character, implant: Implant) -> Character:
    character = game.latest(character)
    model = look_up(game.catalog.implants, implant.model, "implant")
    if not _has_room_for_another(character, implant.model, model):
        raise AgainstRules(f"{character.name} has {'two of those' if model.slots else f'the {model.name}'} already.")
    if implant.housing and not model.takes:
        raise AgainstRules(f"The {model.name} goes in the body, not in {implant.housing!r}.")
    filled, slots = _slots(game, character, model.kind, implant.housing)
    if model.takes and filled + model.takes > slots:
        where = implant.housing or f"standard {model.kind} implants"
        raise AgainstRules(
            f"The {model.name} takes {model.takes} of the slots in {character.name}'s {where}, "
            f"and {max(slots - filled, 0)} are free."
        )
    return game.update(character, implants=character.implants | {free_key(implant.model, character.implants): implant})


def _has_room_for_another(character: Character, id: str, model: ImplantModel) -> bool:
    count = sum(each.model == id for each in character.implants.values())
    return id == "artificial-organ" or count < (SENSE_ORGANS if model.slots else 1)


def lace(game: Game, character: Character, strength: int) -> int:
    """Raise natural Strength, and return the price."""
    character = game.latest(character)
    now, held = character.attributes["strength"], character.implants.get(LACING)
    if full_body(character) or not now < strength <= LACING_LIMIT:
        raise AgainstRules(f"Muscle lacing raises natural Strength, here {now}D, to at most {LACING_LIMIT}D.")
    implants = character.implants | {LACING: Implant(LACING, strength - now + (held.rating if held else 0))}
    game.update(character, attributes=character.attributes | {"strength": strength}, implants=implants)
    if not held:
        set_due(game, character, "lacing", LACING_LASTS)
    return game.catalog.implants[LACING].cost * sum(range(now + 1, strength + 1))


@when_due("lacing")
def _unlace(game: Game, character: Character) -> None:
    if held := character.implants.get(LACING):
        attributes = character.attributes | {"strength": max(character.attributes["strength"] - held.rating, 1)}
        game.update(
            cancel(game, character, "lacing"), attributes=attributes, implants=without(character.implants, LACING)
        )
        game.log_privately("gear", character, "is without muscle lacing until it is rebuilt")


def attach(game: Game, character: Character, model: PartModel, ratings: dict[Rating, int]) -> Character:
    character = game.latest(character)
    models = [part.model for part in character.parts.values()] + [model]
    if model != "full-body":
        if (
            "full-body" in models
            or models.count("cyber-arm") > 2
            or models.count("cyber-leg") + 2 * models.count("cyber-legs") > 2
        ):
            raise AgainstRules(f"{character.name} has no limb left to replace with that.")
        return game.update(character, parts=character.parts | {free_key(model, character.parts): Part(model, ratings)})

    attributes = character.attributes | {each: ratings[each] for each in PHYSICAL if each in ratings}
    kept = {
        key: each for key, each in character.implants.items() if key != LACING and each.housing in (None, "goggles")
    }
    armor = ratings.get("armor", 0)
    return game.update(
        cancel(game, character, "lacing", "treatment"),
        used=without(character.used, "missed-treatments"),
        jury_rigged=tuple(key for key in character.jury_rigged if key in kept),
        type="full-cyborg",
        attributes=attributes,
        parts={"full-body": Part(model, ratings)},
        implants=kept,
        body_armor=armor,
        armor_value=character.armor_value - character.body_armor + armor,
    )


def unpack(game: Game, character: Character, package: Package, ratings: dict[Rating, int] | None = None) -> Character:
    """Install a package, passing over any implant that is there already."""
    if package.part:
        attach(game, character, package.part, package.ratings | (ratings or {}))
    for id in package.implants:
        if _has_room_for_another(game.latest(character), id, game.catalog.implants[id]):
            fit(game, character, Implant(id, included=not package.for_sale))
    for id in package.packages:
        unpack(game, character, game.catalog.packages[id])
    strength = game.latest(character).attributes["strength"]
    if package.lacing > strength and not full_body(game.latest(character)):
        lace(game, character, min(package.lacing, strength + LACING_IN_A_PACKAGE))
    return game.latest(character)


def starting_limb(game: Game, id: str) -> Package | None:
    package = game.catalog.packages.get(id)
    return package if package and package.part not in (None, "full-body") else None


def start_with(
    game: Game, character: Character, kind: CharacterType, implants: Refs, body: dict[Rating, int]
) -> Iterator[Callable[[], object]]:
    """The steps that give a new character their cybernetics. Whatever has slots goes in before what fills them."""
    if kind.body:
        physical: dict[Rating, int] = {each: character.attributes[each] for each in PHYSICAL}
        yield partial(unpack, game, character, game.catalog.packages[kind.body], physical | body)
    models = game.catalog.implants
    for id in sorted(implants, key=lambda id: id in models and models[id].takes > 0):
        if id == LACING:
            yield partial(lace, game, character, game.latest(character).attributes["strength"] + 1)
        elif limb := starting_limb(game, id):
            yield partial(unpack, game, character, limb)
        else:
            yield partial(fit, game, character, Implant(id))


class Install(Priced, kw_only=True):
    implant: Ref
    """An implant or a package."""
    rating: DiceCount | None = None
    """A decrypter's dice, or the Strength that muscle lacing is to reach."""
    housing: Ref | None = None
    """A cyber-limb or `goggles`, for an option that does not go in the head."""
    faces: Faces | None = None
    """The Body Points roll for a full body."""


@rule("implant.install", "owner")
def install(game: Game, args: Install) -> None:
    """Buy an implant or a package and have it installed. Options need free slots."""
    character, catalog = game.own(Character, args.character), game.catalog
    if (package := catalog.packages.get(args.implant)) and package.for_sale:
        if unpack(game, character, package) == character:
            raise AgainstRules(f"{character.name} has everything in {package.name} already.")
        charge(game, character, args, args.implant, package.cost, package.name)
        if package.part == "full-body":
            roll_body_points(game, character, args.faces)
        return
    model = look_up(catalog.implants, args.implant, "implant or package")
    if args.implant == LACING:
        price = lace(game, character, args.rating or character.attributes["strength"] + 1)
    elif model.ratings:
        price = _rate(game, character, args, model)
    else:
        fit(game, character, Implant(args.implant, housing=args.housing))
        price = model.cost // 2 if args.housing == "goggles" else model.cost
    charge(game, character, args, args.implant, price, model.name)


def _rate(game: Game, character: Character, args: Install, model: ImplantModel) -> int:
    """Install or upgrade an implant that comes in ratings, and return the price."""
    held, lowest = character.implants.get(args.implant), min(map(int, model.ratings))
    rating, had = args.rating or lowest, (held.rating or lowest) if held else 0
    if str(rating) not in model.ratings or rating <= had:
        raise AgainstRules(f"The {model.name} comes at {', '.join(model.ratings)} dice, and is only ever upgraded.")
    character = game.update(character, implants=without(character.implants, args.implant))
    fit(game, character, Implant(args.implant, rating, housing=held.housing if held else args.housing))
    return max(model.ratings[str(rating)] - model.ratings.get(str(had), 0), 0)


class Attach(Priced, kw_only=True):
    part: PartModel
    ratings: dict[Rating, Shift]
    """One from each of the part's price ladders."""
    faces: Faces | None = None
    """The Body Points roll for a full body."""


@rule("part.install", "owner")
def install_part(game: Game, args: Attach) -> None:
    """Buy a cyber-limb or a full body built to order."""
    character, ladders = game.own(Character, args.character), LADDERS[args.part]
    if args.ratings.keys() != ladders.keys():
        raise Invalid(f"A {args.part} takes exactly these ratings: {', '.join(ladders)}.")
    for rating, value in args.ratings.items():
        if rung(game, args.part, rating, value).value != value:
            values = ", ".join(str(step.value) for step in game.catalog.ladders[ladders[rating]].steps)
            raise AgainstRules(f"A {args.part}'s {rating} is one of {values}.")
    attach(game, character, args.part, args.ratings)
    price = sum(rung(game, args.part, rating, value).cost for rating, value in args.ratings.items())
    charge(game, character, args, args.part, _share(args.part, price), title(args.part))
    if args.part == "full-body":
        roll_body_points(game, unpack(game, character, game.catalog.packages["full-body-fittings"]), args.faces)


class Extract(ForCharacter, kw_only=True):
    implant: Ref


@rule("implant.remove", "owner")
def extract(game: Game, args: Extract) -> None:
    """Have an implant or a limb taken out, once it holds no options."""
    character, key = game.own(Character, args.character), args.implant
    if key == "full-body" or key not in character.implants | character.parts:
        raise NotFound(f"{character.name} has no implant or limb {key!r} that can be removed.")
    between_fights(game, character, "surgery")
    if key == LACING:
        _unlace(game, character)
        return
    character = game.update(
        character,
        implants=without(character.implants, key),
        parts=without(character.parts, key),
        jury_rigged=all_but(character.jury_rigged, key),
    )
    for implant in character.implants.values():
        filled, slots = _slots(game, character, game.catalog.implants[implant.model].kind, implant.housing)
        if filled > slots and implant.housing != "goggles":
            raise AgainstRules(f"Options still sit in the {title(key).lower()}. Remove them first.")
    game.log_privately("gear", character, f"has the {title(key).lower()} removed")
