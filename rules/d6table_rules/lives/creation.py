"""Making a character, from a template, from choices, or both."""

from typing import Annotated

from d6table_rules.catalog import look_up
from d6table_rules.characters.body_points import roll_body_points
from d6table_rules.characters.inventory import add_gear, add_weapon, credit
from d6table_rules.characters.pools import listing
from d6table_rules.characters.references import check_owners, check_references
from d6table_rules.game import Game
from d6table_rules.gear.armor import put_on
from d6table_rules.gear.cybernetics import start_with
from d6table_rules.hooks import Hook
from d6table_rules.limits import MAX_MONEY
from d6table_rules.listings import Build, Purse, Rating, Template
from d6table_rules.lives.budgets import broken_rules, strike_unknown
from d6table_rules.lives.players import TAKEN
from d6table_rules.lives.traits import start_routines
from d6table_rules.records import FEW, CarriedWeapon, Character
from d6table_rules.refusal import AgainstRules, Forbidden, Invalid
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

AVERAGE = 3
SPARE_CLIPS = 4
NO_TEMPLATE = Template(money=5_000)
CHARACTERS_A_PLAYER = 20
FOR_THE_GM = ("body_points", "armor_value", "money", "job", "body", "scale", "mask", "npc", "hidden")
CREATED: Hook[[Character], None] = Hook()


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
    """Implants, or limb packages such as a civilian arm."""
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
    body: dict[Attribute, int] = {each: args.body[each] for each in PHYSICAL if args.body and each in args.body}
    return template, Build(
        type=args.type or template.type or "human",
        attributes=dict.fromkeys(ATTRIBUTES, AVERAGE) | template.attributes | args.attributes | body,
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
    if args.armor and args.armor != template.armor:
        price += look_up(game.catalog.armor, args.armor, "armour").cost
    return price


def problems_with(game: Game, args: Create, fewer_skill_dice: int = 0) -> list[str]:
    template, build = _chosen(game, args)
    problems, build = strike_unknown(game, build)
    problems += broken_rules(game, build, fewer_skill_dice)
    if (price := _kit_price(game, args, template)) > template.money:
        problems.append(f"the weapons and armour cost ${price:,}, and there is ${template.money:,} to spend")
    return problems


def _still_here(game: Game) -> tuple[str, ...]:
    return tuple(id for id in game.seat.made if game.get(Character, id))


def _hold_player_to_the_rules(game: Game, args: Create) -> None:
    reserved = [field for field in FOR_THE_GM if getattr(args, field) is not None and getattr(args, field) is not False]
    reserved += ["owners"] * (args.owners not in (None, (game.seat.id,)))
    if reserved:
        raise Forbidden(f"Only the GM may set {', '.join(reserved)}.")
    if len(_still_here(game)) >= CHARACTERS_A_PLAYER:
        raise AgainstRules(
            f"A player may make {CHARACTERS_A_PLAYER} characters. Ask the GM to remove one, or to make more."
        )
    if problems := problems_with(game, args):
        raise AgainstRules(f"That is not a legal character: {'; '.join(problems)}.")


def make(game: Game, args: Create) -> Character:
    if not game.is_gm:
        _hold_player_to_the_rules(game, args)
    if args.body_points and args.faces is not None:
        raise Invalid("Give either body_points or the faces to roll them from, and not both.")
    catalog, (template, build) = game.catalog, _chosen(game, args)
    kind = look_up(catalog.types, build.type or "human", "character type")
    if args.body and not kind.body:
        raise Invalid(f"A {kind.name.lower()} has no full body to change.")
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
        debt=kind.debt,
        job=args.job or template.job,
    )
    check_owners(game, character.owners)
    check_references(game, character)
    game.put(character)
    game.log("scene", character, "enters the scene")
    for install in start_with(game, character, kind, build.implants, args.body or {}):
        install()
    # A full body makes a full cyborg, but a house type that starts with one stays what it is.
    game.update(character, type=character.type)
    _equip(game, character, template, args)
    if args.body_points:
        game.update(character, body_points=args.body_points, max_body_points=args.body_points)
    else:
        roll_body_points(game, character, args.faces)
    _fund(game, character)
    return start_routines(game, game.latest(character))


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
        character = credit(game, character, drawn(trait.savings))
        game.update(character, debt=min(character.debt + drawn(trait.debt), MAX_MONEY))


@rule("character.create", "player", timeless=True)
def create(game: Game, args: Create) -> Result:
    """The GM may make anyone. A player's character keeps to the creation rules, and is theirs."""
    id = (character := make(game, args)).id
    CREATED(game, character)
    TAKEN(game, game.latest(character))
    if not game.is_gm:
        game.update(game.seat, made=(*_still_here(game), id))
    return {"id": id}


@query("character.review", "player")
def review(game: Game, args: Create) -> Result:
    """Every creation rule that a player's `character.create` with these arguments would break."""
    return {"problems": problems_with(game, args)}
