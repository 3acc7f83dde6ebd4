"""What the character builder shows: the choices so far, and those still open."""

from d6table_rules.catalog.entries import Build, Template
from d6table_rules.characters.pools import skill_name
from d6table_rules.engine.game import Game
from d6table_rules.lifecycle.budgets import Budget, implant_problems, least_spent, most_moves, skill_floor, type_of
from d6table_rules.lifecycle.starting_kit import Kit, kit_price, kit_problems
from d6table_rules.values.bounded import Attribute, Value
from d6table_rules.values.copies import replace


class Choices(Value, kw_only=True):
    """Everything that was chosen or that the template gives, as arguments that would make the same character."""

    type: str
    attributes: dict[str, int]
    skill_dice: dict[str, int]
    traits: dict[str, int]
    moves: tuple[str, ...]
    implants: tuple[str, ...]
    weapons: tuple[str, ...]
    armor: str | None = None
    no_armor: bool


class SkillOffer(Value, kw_only=True):
    id: str
    name: str
    attribute: Attribute
    floor: int
    """Its dice before any are put into it."""
    least: int
    """The fewest that can be put into it."""


class KitOffer(Value, kw_only=True):
    id: str
    name: str
    price: int
    allowed: bool


class Offers(Value, kw_only=True):
    skills: list[SkillOffer]
    weapons: list[KitOffer]
    """Each as one more weapon."""
    armor: list[KitOffer]
    """Each in place of the chosen one."""
    implants: list[str]
    """The implants and packages that could be added."""
    moves: list[str]


class Finances(Value, kw_only=True):
    money: int
    rolled_money: bool
    debt: int
    rolled_debt: bool
    monthly: dict[str, int]


class Review(Value, kw_only=True):
    problems: list[str]
    warnings: list[str]
    """What is legal, and still worth a second thought."""
    budgets: list[Budget]
    kit_budgets: list[Budget]
    """For moves and implant options, if the character gets any."""
    money: Budget
    finances: Finances | None = None
    """Once there are no problems. A sum that will be rolled counts as its least."""
    choices: Choices
    offers: Offers


def choices(game: Game, build: Build, kit: Kit) -> Choices:
    return Choices(
        type=build.type or "human",
        attributes={str(id): dice for id, dice in build.attributes.items()},
        skill_dice={id: max(dice - skill_floor(game, build, id), 0) for id, dice in build.skills.items()},
        traits={id: max(level, game.catalog.traits[id].level) for id, level in build.traits.items()},
        moves=build.moves,
        implants=build.implants,
        weapons=kit.weapons,
        armor=kit.armor,
        no_armor=kit.armor is None,
    )


def offers(game: Game, template: Template, build: Build, kit: Kit) -> Offers:
    def offer(id: str, name: str, before: Kit, after: Kit) -> KitOffer:
        price = kit_price(game, template, after) - kit_price(game, template, before)
        allowed = set(kit_problems(game, template, after)) <= set(kit_problems(game, template, before))
        return KitOffer(id=id, name=name, price=price, allowed=allowed)

    catalog, unarmored = game.catalog, kit._replace(armor=None)
    return Offers(
        skills=_skills(game, build),
        weapons=[
            offer(id, each.name, kit, kit._replace(weapons=(*kit.weapons, id))) for id, each in catalog.weapons.items()
        ],
        armor=[offer(id, each.name, unarmored, kit._replace(armor=id)) for id, each in catalog.armor.items()],
        implants=_implants(game, build),
        moves=[id for id in catalog.moves if id not in build.moves and len(set(build.moves)) < most_moves(build)],
    )


def _skills(game: Game, build: Build) -> list[SkillOffer]:
    """Every skill, each followed by its specialisations once it is known."""
    found = []
    for base, skill in game.catalog.skills.items():
        suggested = [f"{base}:{each}" for each in skill.specialisations if base in build.skills]
        chosen = [id for id in build.skills if id.startswith(f"{base}:")]
        for id in dict.fromkeys((base, *suggested, *chosen)):
            floor, least = skill_floor(game, build, id), least_spent(id, skill)
            found.append(
                SkillOffer(id=id, name=skill_name(id, skill), attribute=skill.attribute, floor=floor, least=least)
            )
    return found


def _implants(game: Game, build: Build) -> list[str]:
    kind = type_of(game, build)
    if not kind.implants_for_advantages and not kind.options:
        return []
    return [
        id
        for id in (*game.catalog.packages, *game.catalog.implants)
        if not any(implant_problems(game, kind, replace(build, implants=(*build.implants, id))))
    ]
