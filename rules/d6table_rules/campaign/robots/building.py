"""Making a new character a robot, and fitting its perks."""

from collections.abc import Mapping
from typing import Annotated

from d6table_rules.campaign.common.edges_and_essence import EdgesAndEssence, tags
from d6table_rules.campaign.common.entries import NATURES, at_creation, held_name
from d6table_rules.campaign.common.living import Living, level
from d6table_rules.campaign.robots.machines import (
    ARMORS,
    LIMBS,
    LOOKS,
    PERKS,
    ROBOTS,
    Robot,
    check_goods,
    perk_of,
    robot,
)
from d6table_rules.characters.body_points import roll_body_points
from d6table_rules.characters.pools import skill_id
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.lifecycle.advancement import spend_points
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Attribute, Difficulty, Ref, Refs, offering
from d6table_rules.values.copies import plus
from d6table_rules.values.refusal import AgainstRules

PRICE = 20


def why_not_a_robot(game: Game, character: Character) -> str | None:
    page = EdgesAndEssence.of(game, character)
    if natures := NATURES.all(game, character):
        return f"{character.name} is {natures[0]} already."
    if page.magic or page.bio_index or tags(game, character).keys() & {"awakened", "adept"}:
        return f"A robot has neither magic nor bioware, and {character.name} does."
    if character.type != "human":
        return "A robot is built on a human's dice. Make the character a human first."
    return None


def why_not_fitted(character: Character, perks: Mapping[str, int], key: str) -> str | None:
    perk, kind = perk_of(key), key.partition(":")[2]
    if key in perks and not perk.repeatable:
        return f"{character.name} has {perk.name} already."
    for other in map(perk_of, perks):
        if perk.group and other.group == perk.group:
            return f"{perk.name} and {other.name} rule each other out."
    if LOOKS & {key, *perks} and LIMBS & {key, *perks}:
        return "An extra limb rules out both Human Look and Lifelike."
    most = character.attributes["constitution"]
    if kind and sum(perks.get(f"{id}:{kind}", 0) for id in ARMORS) >= most:
        return f"A robot has at most its Constitution, {most}, in points of {kind} armour."
    return None


def _fit(game: Game, character: Character, wanted: str) -> None:
    key, page = skill_id(wanted), Robot.of(game, character)
    if reason := why_not_fitted(character, page.perks, key):
        raise AgainstRules(reason)
    spend_points(game, character, perk_of(key).cost, held_name(PERKS, key))
    page.perks = plus(page.perks, key)


class Build(ForCharacter, kw_only=True):
    perks: Annotated[Refs, offering("perks")] = ()
    """Armour is ballistic or impact. Name a repeatable perk again for more of it."""
    attributes: dict[Attribute, Difficulty] = {}
    """The same dice in all, shared out anew with no maximum. Body Points are then rolled again."""


@ROBOTS.rule("robot.build", "owner")
def build(game: Game, args: Build) -> None:
    """Make a new human character a robot, for 20 Character Points and those of its perks."""
    character = game.find(Character, args.character)
    at_creation(game, character, "Being a robot")
    if reason := why_not_a_robot(game, character):
        raise AgainstRules(reason)
    attributes = {**character.attributes, **args.attributes}
    new_body_points = any(attributes[each] != character.attributes[each] for each in ("strength", "constitution"))
    if (dice := sum(attributes.values())) != (had := sum(character.attributes.values())):
        raise AgainstRules(f"{character.name} has {had} attribute dice to share out, not {dice}.")
    game.warn(f"{character.name} becomes a robot for good, and only repair will mend them.")
    spend_points(game, character, PRICE, "Being a robot")
    Robot.of(game, character).built = True
    for implant in character.implants.values():
        check_goods(game, character, implant.model)
    character.attributes = attributes
    for perk in args.perks:
        _fit(game, character, perk)
    if level(Living.of(game, character).lifestyle) > level("low"):
        game.warn("A robot's lifestyle drops to Low, until the GM approves of better.")
        Living.of(game, character).lifestyle = "low"
        game.log_privately("money", character, "lives low, until the GM approves of better")
    if new_body_points:
        game.warn("Body Points are rolled again.")
        roll_body_points(game, character, None)


class Fit(ForCharacter, kw_only=True):
    perk: Annotated[Ref, offering("perks")]


@ROBOTS.rule("robot.perk", "owner")
def fit(game: Game, args: Fit) -> None:
    """Give a robot another perk, while it is still being created."""
    character = game.find(Character, args.character)
    if not robot(game, character):
        raise AgainstRules(f"{character.name} is not a robot.")
    at_creation(game, character, "A perk")
    _fit(game, character, args.perk)
