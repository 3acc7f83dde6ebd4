"""Making a new character a mutant, and the growth of essence afterwards."""

from typing import Annotated

from msgspec import Meta, field

from d6table_rules.campaign.common.edges_and_essence import total_essence
from d6table_rules.campaign.common.entries import NATURES, at_creation, choices_of, grant, held_name
from d6table_rules.campaign.common.shared import month
from d6table_rules.campaign.common.target_numbers import attempt_test
from d6table_rules.campaign.mutants.innate import start_regenerating
from d6table_rules.campaign.mutants.powers import (
    MUTANTS,
    MUTATIONS,
    POINTS,
    Mutant,
    WithPower,
    essence_dice,
    mutation_of,
)
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import awake, between_fights
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.lifecycle.advancement import spend_points
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces, Label, counted, offering, plain_id
from d6table_rules.values.copies import plus
from d6table_rules.values.refusal import AgainstRules

PRICE, POINTS_PER_ESSENCE = 25, 2
CASTING = "sorcery", "casting", "spellcasting", "conjuring", "summoning"
ASTRAL_SIGHT = "dual-natured", "astral-perception"


def has_room_for(page: Mutant, id: str) -> bool:
    mutation = MUTATIONS[id]
    return sum(choices_of(page.powers, id).values()) < (mutation.most if mutation.repeatable else 1)


def _take(game: Game, character: Character, wanted: str) -> None:
    key, page = ":".join(map(plain_id, wanted.split(":", 1))), Mutant.of(game, character)
    mutation, (id, _, choice) = mutation_of(key), key.partition(":")
    if mutation.names == "skill":
        look_up(game.catalog.skills, choice, "skill")
    if id == "magic-skill" and choice in CASTING:
        raise AgainstRules("A mutant's magic skill is neither casting nor summoning.")
    if key == "magic-skill:assensing" and page.powers.keys().isdisjoint(ASTRAL_SIGHT):
        raise AgainstRules("Assensing needs Dual-Natured or Astral Perception.")
    if not has_room_for(page, id) or (choice and key in page.powers and not mutation.stacks):
        raise AgainstRules(f"{character.name} can have no more of {held_name(MUTATIONS, key)}.")
    if (cost := mutation.price(choice)) > page.points:
        raise AgainstRules(f"{mutation.name} costs {cost} mutation points, and {character.name} has {page.points}.")
    game.warn(f"{held_name(MUTATIONS, key)} costs {counted(cost, 'mutation point')}, and leaves {page.points - cost}.")
    page.points -= cost
    page.powers = plus(page.powers, key)
    game.log_privately("advance", character, f"spends {cost} mutation points on {held_name(MUTATIONS, key)}")
    if id == "improved-attribute":
        grant(game, character, choice, 1)
    start_regenerating(game, character)


class Build(ForCharacter, kw_only=True):
    powers: Annotated[tuple[Label, ...], Meta(max_length=POINTS), offering("mutations")] = ()
    """More can be taken afterwards, while the mutant is still being created."""


@MUTANTS.rule("mutation.build", "owner")
def build(game: Game, args: Build) -> None:
    """Make a new character a mutant, for 25 Character Points. They get 25 mutation points, for use at creation only."""
    character = game.find(Character, args.character)
    at_creation(game, character, "Mutation")
    if natures := NATURES.all(game, character):
        raise AgainstRules(f"{character.name} is {natures[0]} already.")
    spend_points(game, character, PRICE, "Mutation")
    page = Mutant.of(game, character)
    page.built, page.points = True, POINTS
    for power in args.powers:
        _take(game, character, power)


class Take(WithPower, kw_only=True):
    choice: Label | None = None
    """For a power that is taken for one skill, sense, attribute or the like."""


@MUTANTS.rule("mutation.take", "owner")
def take(game: Game, args: Take) -> None:
    """Spend mutation points on another power, while the mutant is still being created."""
    character = game.find(Character, args.character)
    if not Mutant.of(game, character).built:
        raise AgainstRules(f"{character.name} is not a mutant. Make them one first.")
    at_creation(game, character, "A new power")
    _take(game, character, f"{args.power}:{args.choice.strip()}" if args.choice else args.power)


class Grow(ForCharacter, kw_only=True):
    faces: Faces | None = None


def price_of_growing(game: Game, character: Character) -> int:
    return POINTS_PER_ESSENCE * (total_essence(game, character) + 1)


def why_not_grow(game: Game, character: Character) -> str | None:
    page, price = Mutant.of(game, character), price_of_growing(game, character)
    if not page.built:
        return f"{character.name} is not a mutant."
    if page.tried_in == month(game):
        return f"A mutant may try to grow once a month, and {character.name} has."
    if character.character_points < price:
        return f"Growing costs {price} Character Points, and {character.name} has {character.character_points}."
    return None


@MUTANTS.rule("mutation.grow", "owner")
def grow(game: Game, args: Grow) -> None:
    """Once a month, roll essence at TN total + 1. A success adds 1 to the total, for twice that TN in CP."""
    character = game.find(Character, args.character)
    awake(game, character, "growing")
    between_fights(game, character, "growing")
    if reason := why_not_grow(game, character):
        raise AgainstRules(reason)
    price = price_of_growing(game, character)
    game.warn(f"Growing costs {counted(price, 'Character Point')} if it succeeds, and can be tried once a month.")
    Mutant.of(game, character).tried_in = month(game)
    pool = essence_dice(game, character, "Essence")
    attempt_test(game, character, pool, total_essence(game, character) + 1, GrowthCheck(price=price), args.faces)


class GrowthCheck(PendingCheck, kw_only=True):
    kind = "growing"
    price: int = field(name="amount")

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect < 0:
            return
        if character.character_points < self.price:
            game.log_privately("advance", character, f"no longer has the {self.price} Character Points to grow")
            return
        character.character_points -= self.price
        Mutant.of(game, character).grown += 1
        total = total_essence(game, character)
        game.log_privately(
            "advance", character, f"grows to a total essence of {total}, for {self.price} Character Points"
        )
