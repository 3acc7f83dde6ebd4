"""The catalogue of mutant powers, and the record of a mutant's own."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Self

from d6table_rules.campaign.common.edges_and_essence import essence
from d6table_rules.campaign.common.entries import NATURES, Entry, held_name, load
from d6table_rules.campaign.common.purposes import HARMS
from d6table_rules.campaign.common.target_numbers import own_dice_of
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Page
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import FEW, Character, Thing
from d6table_rules.values.bounded import DiceCount, Label, Points, Refs, as_id, offering, title
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Invalid

MUTANTS = Module("mutants", "Mutants", "Powers bought at creation, which grow with essence.")

POINTS, METRES_PER_ESSENCE = 25, 5
TOO_BROAD = *HARMS, "blast", "fall"
"""An immunity is to one thing by name, and never to a whole sort of harm."""
SPELL_DICE = {
    "healing": "constitution",
    "detection": "instincts",
    "combat": "strength",
    "manipulation": "willpower",
    "illusion": "presence",
}


class Mutation(Entry, kw_only=True):
    choices: tuple[str, ...] = ()
    names: str | None = None
    """What the player must name, such as "skill", if the choice is not one of `choices`."""
    dearer: dict[str, int] = {}
    """The price of choices that start with these words."""
    stacks: bool = False
    """The same choice may be taken again."""
    most: int = POINTS
    asks: tuple[str, ...] = ()

    def price(self, choice: str) -> int:
        return self.dearer.get(choice.partition("-")[0], self.cost)


MUTATIONS = load("mutations", Mutation)
Power = Annotated[Label, offering("mutations")]


class WithPower(ForCharacter, kw_only=True):
    power: Power


def choices_for(game: Game, mutation: Mutation) -> tuple[str, ...]:
    """Empty if the power takes no choice, or accepts any name."""
    return tuple(game.catalog.skills) if mutation.names == "skill" else mutation.choices


def mutation_of(key: str) -> Mutation:
    """Looks up a key, which is `power` or `power:choice`, and checks the choice."""
    id, colon, choice = key.partition(":")
    mutation = look_up(MUTATIONS, id, "power")
    if mutation.names and not choice:
        raise Invalid(f"{mutation.name} needs a choice: which {mutation.names}?")
    if mutation.names:
        as_id(choice, mutation.names)
    elif mutation.choices and choice not in mutation.choices:
        raise Invalid(f"{mutation.name} takes one of {', '.join(map(title, mutation.choices))}.")
    elif colon and not mutation.choices:
        raise Invalid(f"{mutation.name} takes no choice.")
    if id == "immunity" and choice in TOO_BROAD:
        raise AgainstRules("Immunity is to one drug, poison or disease by its name, such as cyanide, or to all.")
    return mutation


class Mutant(Page, kw_only=True):
    collection = "mutants"
    shown = "built", "points", "powers", "grown", "tried_in"
    built: bool = False
    points: DiceCount = 0
    powers: Annotated[Mapping[Label, DiceCount], FEW] = {}
    grown: DiceCount = 0
    tried_in: Points = 0
    """The month of the last try to grow."""
    heard: Refs = ()
    """Those who may reply to their telepathy."""

    def checked(self, game: Game) -> Self:
        for key in self.powers:
            mutation_of(key)
        return replace(self, powers={key: count for key, count in self.powers.items() if count})


def powers(game: Game, thing: Thing) -> Mapping[str, int]:
    page = game.get(Mutant, thing.id)
    return page.powers if page else {}


def essence_dice(game: Game, character: Character, name: str, *tags: str) -> Pool:
    return own_dice_of(game, character, name, essence(game, character), *tags)


def reach(game: Game, mutant: Character) -> int:
    """The range of their powers, in metres."""
    return METRES_PER_ESSENCE * essence(game, mutant)


@NATURES.add
def _nature(game: Game, character: Character) -> Iterator[str]:
    if Mutant.of(game, character).built:
        yield "a mutant"


@MUTANTS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    listed = {id: choices_for(game, each) for id, each in MUTATIONS.items()}
    keys = [id for id, choices in listed.items() if not choices]
    keys += [f"{id}:{choice}" for id, choices in listed.items() for choice in choices]
    return {"mutations": {key: held_name(MUTATIONS, key) for key in sorted(keys)}}
