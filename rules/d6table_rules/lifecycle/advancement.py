"""Spending Character Points to get better."""

from d6table_rules.catalog.entries import Skill
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.body_points import add_body_die, unlaced_strength
from d6table_rules.characters.inventory import between_fights
from d6table_rules.characters.pools import as_stored, attribute_of, listing, own_dice, skill_id, skill_name, trained
from d6table_rules.characters.qualities import qualities
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.gear.cybernetics import full_body, is_cyborg
from d6table_rules.lifecycle.budgets import attribute_limit
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import PHYSICAL, Attribute, Faces, Label, Ref, Value, as_id, counted, title
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import AgainstRules, Invalid

A_SKILL_DIE, A_SPECIALISATION_DIE, AN_ADVANCED_DIE, AN_ATTRIBUTE_DIE, A_MOVE = 3, 2, 4, 15, 6
ADVANCEMENT_PRICE: Amend[int, [Character, str]] = Amend()
"""For the next die of this skill or attribute. A handler may refuse it instead."""
POINTS_OWED: Amend[int, [Character]] = Amend()
"""A handler pays what it can with its module's own points, and returns the rest."""


def _attribute_price(game: Game, character: Character, attribute: Attribute) -> int:
    if attribute in PHYSICAL and full_body(character):
        raise AgainstRules(f"A full body's {title(attribute)} is bought at a clinic, and not with Character Points.")
    natural: dict[Attribute, int] = {**character.attributes, "strength": unlaced_strength(character)}
    kind = game.catalog.types[character.type]
    limit = MAX_DICE if "limitless" in qualities(game, character) else attribute_limit(kind, attribute, natural)
    if natural[attribute] >= limit:
        raise AgainstRules(f"A {kind.name.lower()}'s {title(attribute)} goes no higher than {limit}D.")
    return max(natural[attribute], 1) * AN_ATTRIBUTE_DIE


def _skill_price(game: Game, character: Character, id: str, skill: Skill) -> int:
    dice, attribute = trained(character, id, skill), character.attributes[skill.attribute]
    lacks = [
        f"{title(needed)} {least}D"
        for needed, least in skill.prerequisites.items()
        if (trained(character, needed, game.catalog.skills[needed]) or 0) < least
    ]
    lacks += ["an implant"] * (skill.needs_implant and not is_cyborg(character))
    lacks += [f"a die in {skill.name}"] * (":" in id and skill.advanced and dice is None)
    if lacks:
        raise AgainstRules(f"{skill_name(id, skill)} needs {' and '.join(lacks)}.")
    current = max(attribute if dice is None else dice, 1)
    if ":" in id:
        return current * A_SPECIALISATION_DIE
    egghead = "egghead" in character.traits and skill.attribute == "knowledge"
    return current * (AN_ADVANCED_DIE if skill.advanced and dice is not None and not egghead else A_SKILL_DIE)


def price(game: Game, character: Character, id: str) -> int:
    skill = listing(game, id)
    listed = (
        _skill_price(game, character, id, skill) if skill else _attribute_price(game, character, attribute_of(id, None))
    )
    return ADVANCEMENT_PRICE.apply(game, listed, character, id)


def points_to_spare(game: Game, character: Character, price: int) -> int:
    """The Character Points they would have left after paying it, or below 0 how many they lack."""
    with game.dry_run():
        owed = POINTS_OWED.apply(game, price, character)
    return character.character_points - owed


def spend_points(game: Game, character: Character, points: int, on: str) -> Character:
    between_fights(game, character, "training")
    owed = POINTS_OWED.apply(game, points, character)
    left = character.character_points - owed
    costs = f"{on[:1].upper()}{on[1:]} costs {counted(points, 'Character Point')}"
    if left < 0:
        raise AgainstRules(f"{costs}, and {character.name} has {left + points}.")
    if points:
        game.warn(f"{costs}, and leaves {character.name} {left}." if owed == points else f"{costs}.")
    game.log_privately("advance", character, f"spends {counted(points, 'Character Point')} on {on}")
    character.character_points = left
    return character


class Advance(ForCharacter, kw_only=True):
    skill: Label
    """An attribute, a skill or a specialisation, as in Firearms: Handgun."""
    faces: Faces | None = None
    """The Body Points die that Strength, Constitution and Resistance bring."""


class Advancement(Value):
    dice: int
    cost: int


@rule("character.advance", "owner")
def advance(game: Game, args: Advance) -> Advancement:
    """Raise something by 1D, or learn a skill at its attribute."""
    character = game.find(Character, args.character)
    if ":" in args.skill:
        # Any specialisation can be rolled, but one that is bought must make a valid id.
        as_id(args.skill.partition(":")[2].strip(), "specialisation")
    id = as_stored(character, skill_id(args.skill))
    skill, cost = listing(game, id), price(game, character, id)
    attribute = attribute_of(id, skill)
    new = bool(skill and ":" not in id and id not in character.skills)
    dice = 1 if skill and skill.advanced and new else own_dice(game, character, id) + (not new)
    spend_points(game, character, cost, f"{skill_name(id, skill)} {dice}D")
    if skill:
        above = dice - (0 if skill.advanced else character.attributes[attribute])
        character.skills = {**character.skills, id: above}
    else:
        character.attributes = {**character.attributes, attribute: dice}
    if id in ("strength", "constitution", "resistance") and not new:
        add_body_die(game, character, args.faces)
    elif args.faces:
        raise Invalid("Too many faces: only Strength, Constitution and Resistance bring a Body Points die.")
    return Advancement(dice, cost)


class Learn(ForCharacter, kw_only=True):
    move: Ref


@rule("character.learn", "owner")
def learn(game: Game, args: Learn) -> None:
    """Learn a martial-arts move for 6 Character Points."""
    character, move = game.find(Character, args.character), look_up(game.catalog.moves, args.move, "move")
    if "martial-arts" not in character.skills or args.move in character.moves:
        raise AgainstRules(f"{move.name} is for someone who has Martial Arts and does not know it yet.")
    spend_points(game, character, A_MOVE, move.name)
    character.moves = (*character.moves, args.move)
