"""Making a character, from a template, from choices, or both."""

from typing import Annotated, NamedTuple

from d6table_rules.catalog.entries import Build, Purse, Rating, Template
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.body_points import roll_body_points
from d6table_rules.characters.inventory import credit
from d6table_rules.characters.pools import listing
from d6table_rules.characters.references import check_owners, check_references
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.names import plain_name, tell_apart
from d6table_rules.engine.rule import Args, query, rule
from d6table_rules.gear.cybernetics import start_with
from d6table_rules.gear.trade import monthly
from d6table_rules.lifecycle.budgets import (
    Budget,
    broken_rules,
    budgets,
    kit_budgets,
    strike_unknown,
    type_of,
    unspent,
    with_skill_dice,
)
from d6table_rules.lifecycle.players import TAKEN
from d6table_rules.lifecycle.review import Finances, Review, choices, offers
from d6table_rules.lifecycle.starting_kit import Kit, equip, kit_price, kit_problems
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.maps.positions import standing_place
from d6table_rules.model.map import Point, Side
from d6table_rules.model.records import FEW, Character
from d6table_rules.values.bounded import (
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
    Value,
    dollars,
)
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_MONEY
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

AVERAGE = 3
NO_TEMPLATE = Template(money=5_000)
CHARACTERS_A_PLAYER = 20
FOR_THE_GM = {
    "body_points": "set Body Points",
    "armor_value": "set an Armor Value",
    "money": "set the starting money",
    "job": "give a job",
    "body": "change the starting body",
    "scale": "set the scale",
    "mask": "mask a character",
    "npc": "make an NPC",
    "hidden": "hide a character",
    "side": "choose a side",
    "at": "place a character",
}
CREATED: Hook[[Character], None] = Hook()


class Create(Args, kw_only=True):
    id: Id | None = None
    name: Name
    template: Ref | None = None
    type: Ref | None = None
    attributes: dict[Attribute, DiceCount] = {}
    skills: Annotated[dict[SkillId, DiceCount], FEW] = {}
    """Total dice, the attribute's included. They join the template's skills."""
    skill_dice: Annotated[dict[SkillId, DiceCount], FEW] | None = None
    """Another way to give skills: the dice put into each, 0 for one that is only known. They replace the template's."""
    traits: Annotated[dict[Id, Level], FEW] | None = None
    moves: Refs | None = None
    implants: Refs | None = None
    """Implants, or packages such as a civilian arm."""
    weapons: Refs | None = None
    """They arrive loaded and drawn, with four spare clips. A player pays for any the template does not give."""
    armor: Ref | None = None
    no_armor: bool = False
    """Go without the template's armour."""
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
    side: Side | None = None
    at: Point | None = None
    """Where they stand on the map. Players hear nothing of an NPC who is made out of their sight."""


class Chosen(NamedTuple):
    """The template, with the arguments overriding it."""

    template: Template
    build: Build
    kit: Kit


def _chosen(game: Game, args: Create) -> Chosen:
    if args.skills and args.skill_dice is not None:
        raise Invalid("Give skills either as total dice or as the dice put into them, and not both.")
    if args.armor and args.no_armor:
        raise Invalid("Choose either an armour or no armour, and not both.")
    template = look_up(game.catalog.templates, args.template, "template") if args.template is not None else NO_TEMPLATE
    body: dict[Attribute, int] = {each: args.body[each] for each in PHYSICAL if args.body and each in args.body}
    build = Build(
        type=args.type or template.type or "human",
        attributes=dict.fromkeys(ATTRIBUTES, AVERAGE) | template.attributes | args.attributes | body,
        skills=template.skills | args.skills,
        traits=template.traits if args.traits is None else args.traits,
        moves=template.moves if args.moves is None else args.moves,
        implants=template.implants if args.implants is None else args.implants,
    )
    if args.skill_dice is not None:
        build = with_skill_dice(game, build, args.skill_dice)
    weapons = template.weapons if args.weapons is None else args.weapons
    return Chosen(template, build, Kit(weapons, None if args.no_armor else args.armor or template.armor))


def problems_with(game: Game, args: Create, fewer_skill_dice: int = 0) -> list[str]:
    template, build, kit = _chosen(game, args)
    problems, build = strike_unknown(game, build)
    kind = type_of(game, build, fewer_skill_dice)
    return [*problems, *broken_rules(game, kind, build), *kit_problems(game, template, kit)]


def _characters_made(game: Game) -> tuple[str, ...]:
    return tuple(id for id in game.seat.made if game.get(Character, id))


def _check_rights(game: Game, args: Create) -> None:
    reserved = [words for field, words in FOR_THE_GM.items() if _is_given(getattr(args, field))]
    if args.owners not in (None, (game.seat.id,)):
        reserved.append("make a character for someone else")
    if reserved:
        raise Forbidden(f"Only the GM may {' or '.join(reserved)}.")
    if len(_characters_made(game)) >= CHARACTERS_A_PLAYER:
        raise AgainstRules(
            f"A player may make {CHARACTERS_A_PLAYER} characters. Ask the GM to remove one, or to make more."
        )


def _is_given(value: object) -> bool:
    """An argument of 0 counts as given, although it equals False."""
    return value is not None and value is not False


def make(game: Game, args: Create, fewer_skill_dice: int = 0, *, lead: bool = False) -> Character:
    """Campaign modules hear of a `lead`, and may refuse them. That comes before the rolls, as all refusals must."""
    if not game.is_gm:
        _check_rights(game, args)
        if problems := problems_with(game, args, fewer_skill_dice):
            raise AgainstRules(f"That is not a legal character: {'; '.join(problems)}.")
    if args.body_points and args.faces is not None:
        raise Invalid("Give either Body Points or the faces to roll them from, and not both.")
    chosen = _chosen(game, args)
    character = _assemble(game, args, chosen)
    if not game.is_gm:
        left_over = unspent(game, type_of(game, chosen.build, fewer_skill_dice), chosen.build)
        for sentence in left_over + _overdraft(game, character):
            game.warn(sentence)
    if lead:
        _run_creation_hooks(game, character)
    if args.body_points:
        character.body_points = character.max_body_points = args.body_points
    else:
        roll_body_points(game, character, args.faces)
    _fund(game, character)
    start_routines(game, character)
    return character


def _assemble(game: Game, args: Create, chosen: Chosen) -> Character:
    """Add the character to the table, with everything that needs no roll."""
    catalog, (template, build, kit) = game.catalog, chosen
    kind = type_of(game, build)
    if args.body and not kind.body:
        raise Invalid(f"A {kind.name.lower()} has no full body to change.")
    skills = {
        id: dice - (0 if not (skill := listing(game, id)) or skill.advanced else build.attributes[skill.attribute])
        for id, dice in build.skills.items()
    }
    money = template.money - (0 if game.is_gm else kit_price(game, template, kit))
    character = Character(
        id=game.new_id(Character, args.id),
        name=plain_name(args.name),
        mask=args.mask,
        emblem=args.template,
        hidden=args.hidden,
        npc=args.npc,
        side=args.side,
        at=args.at and standing_place(game, args.at),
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
    character, chosen_type = game.put(character), character.type
    if args.mask or not game.is_gm:
        tell_apart(game, character)
    game.log("scene", character, "enters the scene")
    for install in start_with(game, character, kind, build.implants, args.body or {}):
        install()
    # A full body makes a full cyborg, but a house type that starts with one stays what it is.
    character.type = chosen_type
    equip(game, character, kit)
    if args.armor_value is not None:
        character.armor_value, character.body_armor = args.armor_value, min(character.body_armor, args.armor_value)
    return character


def _least_funded(game: Game, character: Character) -> Character:
    """A copy of them as if every roll for savings and debts were a 1."""
    traits = [game.catalog.traits[id].at(level) for id, level in character.traits.items()]
    savings = sum(each.savings.base + each.savings.per_pip for each in traits if each.savings)
    debt = sum(each.debt.base + each.debt.per_pip for each in traits if each.debt)
    return replace(character, money=character.money + savings, debt=character.debt + debt)


def _finances(game: Game, character: Character) -> Finances:
    funded = _least_funded(game, character)
    return Finances(
        money=funded.money,
        rolled_money=funded.money != character.money,
        debt=funded.debt,
        rolled_debt=funded.debt != character.debt,
        monthly=monthly(game, funded),
    )


def _overdraft(game: Game, character: Character) -> list[str]:
    character = _least_funded(game, character)
    if character.money + (net := sum(monthly(game, character).values())) >= 0:
        return []
    return [
        f"The first month costs {dollars(-net)}, and only {dollars(character.money)} is left. "
        "Without other income the character will be overdrawn."
    ]


def _fund(game: Game, character: Character) -> None:
    def drawn(purse: Purse | None) -> int:
        return game.draw("funds", 1, game.dice(secret=True), add=purse.base, times=purse.per_pip).result if purse else 0

    for id, level in character.traits.items():
        trait = game.catalog.traits[id].at(level)
        credit(game, character, drawn(trait.savings))
        character.debt = min(character.debt + drawn(trait.debt), MAX_MONEY)


class CharacterCreated(Value):
    id: str


@rule("character.create", "player", timeless=True)
def create(game: Game, args: Create) -> CharacterCreated:
    """The GM may make anyone. A player's character keeps to the creation rules, and is theirs."""
    character = make(game, args, lead=True)
    if not game.is_gm:
        game.seat.made = (*_characters_made(game), character.id)
    return CharacterCreated(character.id)


def _run_creation_hooks(game: Game, character: Character) -> None:
    CREATED(game, character)
    TAKEN(game, character)


def review_of(game: Game, args: Create, problems: list[str], fewer_skill_dice: int = 0, *, lead: bool = True) -> Review:
    """If there are no problems so far, the character is made in a dry run, to find anything else that is refused."""
    template, build, kit = chosen = _chosen(game, args)
    _, build = strike_unknown(game, build)
    kind, finances, overdraft = type_of(game, build, fewer_skill_dice), None, []
    if not problems:
        try:
            with game.dry_run():
                if not game.is_gm:
                    _check_rights(game, args)
                character = _assemble(game, args, chosen)
                finances, overdraft = _finances(game, character), _overdraft(game, character)
                if lead:
                    _run_creation_hooks(game, character)
        except (AgainstRules, Forbidden) as refusal:
            problems, finances = [str(refusal).removesuffix(".")], None
    return Review(
        problems=problems,
        warnings=unspent(game, kind, build) + overdraft,
        budgets=budgets(game, kind, build),
        kit_budgets=kit_budgets(game, kind, build),
        money=Budget("Money", template.money - kit_price(game, template, kit), template.money),
        finances=finances,
        choices=choices(game, build, kit),
        offers=offers(game, template, build, kit),
    )


@query("character.review", "player")
def review(game: Game, args: Create) -> Review:
    """Check a player's new character without making it: the rules it breaks, what is left to spend, and on what."""
    return review_of(game, args, problems_with(game, args))
