"""Making a character, from a template, from choices, or both."""

from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog import look_up
from d6table_rules.characters.budgets import broken_rules
from d6table_rules.characters.pools import listing, own_dice
from d6table_rules.characters.traits import start_routines
from d6table_rules.dice.check import roll_on
from d6table_rules.dice.sources import Dice
from d6table_rules.game import Game
from d6table_rules.gear.armor import put_on
from d6table_rules.gear.cybernetics import LACING, fit, lace, unpack
from d6table_rules.gear.inventory import add_gear, add_weapon
from d6table_rules.limits import MAX_ITEMS
from d6table_rules.listings import Build, Purse, Rating, Template
from d6table_rules.records import CarriedWeapon, Character, Implant
from d6table_rules.references import check_owners, check_references
from d6table_rules.refusal import AgainstRules, Forbidden
from d6table_rules.rule import Args, Result, query, rule
from d6table_rules.values import (
    ATTRIBUTES,
    PHYSICAL,
    Attribute,
    DiceCount,
    Faces,
    Id,
    Level,
    MaxPoints,
    Money,
    Name,
    Note,
    Points,
    Ref,
    Refs,
    Shift,
    SkillId,
)

FEW = Meta(max_length=MAX_ITEMS)
AVERAGE = 3
SPARE_CLIPS = 4
NO_TEMPLATE = Template(money=5_000)
BODY_POINTS = 10
REGULAR_DIE = (4, 4, 5, 5, 5, 6)
WILD_DIE = (3, 4, 5, 5, 5, 6)
CHARACTERS_A_PLAYER = 20
FOR_THE_GM = ("body_points", "armor_value", "money", "job", "body", "scale", "mask", "npc", "hidden")


class Create(Args, kw_only=True):
    id: Id | None = None
    name: Name
    template: Ref | None = None
    type: Ref | None = None
    attributes: dict[Attribute, DiceCount] = {}
    skills: Annotated[dict[SkillId, DiceCount], FEW] = {}
    """Total dice, the attribute's included. A specialisation is `skill:name`."""
    traits: Annotated[dict[Id, Level], FEW] | None = None
    moves: Refs | None = None
    implants: Refs | None = None
    weapons: Refs | None = None
    """They arrive loaded and drawn, with four spare clips. A player pays for any the template does not give."""
    armor: Ref | None = None
    notes: Note = ""
    faces: Faces | None = None
    """The Body Points roll."""
    body_points: MaxPoints | None = None
    """Current and maximum, in place of the roll. This and those below are for the GM."""
    armor_value: Points | None = None
    money: Money | None = None
    job: Ref | None = None
    body: dict[Rating, Shift] | None = None
    """Changes to a full cyborg's starting body."""
    scale: Ref | None = None
    owners: Refs | None = None
    mask: Name | None = None
    npc: bool = False
    hidden: bool = False


def _chosen(game: Game, args: Create) -> tuple[Template, Build]:
    template = look_up(game.catalog.templates, args.template, "template") if args.template is not None else NO_TEMPLATE
    return template, Build(
        type=args.type or template.type or "human",
        attributes=dict.fromkeys(ATTRIBUTES, AVERAGE) | template.attributes | args.attributes,
        skills=template.skills | args.skills,
        traits=template.traits if args.traits is None else args.traits,
        moves=template.moves if args.moves is None else args.moves,
        implants=template.implants if args.implants is None else args.implants,
    )


def _kit_price(game: Game, args: Create, template: Template) -> int:
    extra = list(args.weapons or ())
    for id in template.weapons:
        if id in extra:
            extra.remove(id)
    price = sum(look_up(game.catalog.weapons, id, "weapon").cost for id in extra)
    return price + (
        look_up(game.catalog.armor, args.armor, "armour").cost if args.armor and args.armor != template.armor else 0
    )


def _problems(game: Game, args: Create) -> list[str]:
    template, build = _chosen(game, args)
    problems = broken_rules(game, build)
    if (price := _kit_price(game, args, template)) > template.money:
        problems.append(f"the weapons and armour cost ${price:,}, and there is ${template.money:,} to spend")
    return problems


def _hold_player_to_the_rules(game: Game, args: Create) -> None:
    reserved = [field for field in FOR_THE_GM if getattr(args, field) is not None and getattr(args, field) is not False]
    reserved += ["owners"] * (args.owners not in (None, (game.seat.id,)))
    if reserved:
        raise Forbidden(f"Only the GM may set {', '.join(reserved)}.")
    if sum(game.seat.id in each.owners for each in game.all(Character)) >= CHARACTERS_A_PLAYER:
        raise AgainstRules(f"A player may have {CHARACTERS_A_PLAYER} characters. Ask the GM to make any more.")
    if problems := _problems(game, args):
        raise AgainstRules(f"That is not a legal character: {'; '.join(problems)}.")


def roll_body_points(dice: Dice, count: int) -> tuple[list[int], int]:
    regular, wild = dice.roll(count - 1), roll_on(dice)
    return regular + wild, BODY_POINTS + sum(REGULAR_DIE[face - 1] for face in regular) + sum(
        WILD_DIE[face - 1] for face in wild
    )


def make(game: Game, args: Create) -> Character:
    if not game.is_gm:
        _hold_player_to_the_rules(game, args)
    catalog, (template, build) = game.catalog, _chosen(game, args)
    skills = {
        id: dice - (0 if not (skill := listing(game, id)) or skill.advanced else build.attributes[skill.attribute])
        for id, dice in build.skills.items()
    }
    money = template.money - (0 if game.is_gm else _kit_price(game, args, template))
    character = Character(
        id=game.new_id(Character, args.id),
        name=args.name.strip(),
        mask=args.mask,
        hidden=args.hidden,
        npc=args.npc,
        owners=tuple(dict.fromkeys(args.owners or ())) if game.is_gm else (game.seat.id,),
        notes=args.notes,
        type=build.type or "human",
        scale=args.scale or "character",
        attributes=build.attributes,
        skills=skills,
        traits={id: max(level, look_up(catalog.traits, id, "trait").level) for id, level in build.traits.items()},
        moves=tuple(dict.fromkeys(build.moves)),
        body_points=1,
        max_body_points=1,
        gear=template.gear,
        money=money if args.money is None else args.money,
        job=args.job or template.job,
    )
    check_owners(game, character.owners)
    check_references(game, character)
    game.put(character)
    game.log("scene", character, "enters the scene")
    _size_up(game, character, args)
    _augment(game, character, build, args)
    _equip(game, character, template, args)
    _fund(game, game.latest(character))
    if args.body_points:
        game.update(character, body_points=args.body_points, max_body_points=args.body_points)
    return start_routines(game, game.latest(character))


def _size_up(game: Game, character: Character, args: Create) -> None:
    if args.body_points:
        return
    toughness = max(character.attributes["constitution"], own_dice(game, character, "resistance"))
    count = max(character.attributes["strength"] + toughness, 1)
    with game.rolling(args.faces, character, secret=character.npc) as dice:
        faces, total = roll_body_points(dice, count)
    game.update(character, body_points=total, max_body_points=total)
    game.log_privately(
        "scene", character, f"rolls {total} Body Points", faces=tuple(faces), regular=count - 1, typed=dice.typed
    )


def _augment(game: Game, character: Character, build: Build, args: Create) -> None:
    kind = game.catalog.types[character.type]
    if kind.body:
        physical: dict[Rating, int] = {each: character.attributes[each] for each in PHYSICAL}
        unpack(game, character, game.catalog.packages[kind.body], physical | (args.body or {}))
    game.update(character, type=character.type, debt=kind.debt)
    for id in build.implants:
        if id == LACING:
            lace(game, character, character.attributes["strength"] + 1)
        else:
            fit(game, character, Implant(id))


def _equip(game: Game, character: Character, template: Template, args: Create) -> None:
    for id in template.weapons if args.weapons is None else args.weapons:
        clip = look_up(game.catalog.weapons, id, "weapon").ammo
        add_gear(game, add_weapon(game, character, CarriedWeapon(id, ammo=clip)), "standard-rounds", clip * SPARE_CLIPS)
    if id := args.armor or template.armor or "":
        put_on(game, character, id, look_up(game.catalog.armor, id, "armour").armor_value)
    if args.armor_value is not None:
        game.update(
            character, armor_value=args.armor_value, body_armor=min(game.latest(character).body_armor, args.armor_value)
        )


def _fund(game: Game, character: Character) -> None:
    def drawn(purse: Purse | None) -> int:
        return purse.base + purse.per_pip * game.dice(secret=True).roll(1)[0] if purse else 0

    for id, level in character.traits.items():
        trait = game.catalog.traits[id].at(level)
        character = game.update(
            character, money=character.money + drawn(trait.savings), debt=character.debt + drawn(trait.debt)
        )


@rule("character.create", "player")
def create(game: Game, args: Create) -> Result:
    """The GM may make anyone. A player's character keeps to the creation rules, and is theirs."""
    return {"id": make(game, args).id}


@query("character.review", "player")
def review(game: Game, args: Create) -> Result:
    """Every creation rule that a player's `character.create` with these arguments would break."""
    return {"problems": _problems(game, args)}
