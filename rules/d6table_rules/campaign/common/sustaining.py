"""Effects that a character keeps up, at a cost to everything else they do."""

from collections.abc import Callable, Iterable, Set
from typing import Annotated, NamedTuple, Self

from d6table_rules.campaign.common.boxes import DROPS
from d6table_rules.campaign.common.shared import SHARED, Settings
from d6table_rules.campaign.common.shared import Several as Targets
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.inventory import awake
from d6table_rules.characters.pools import SOURCES
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Page
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Faces, Ref, Refs, offering, title
from d6table_rules.values.copies import all_but
from d6table_rules.values.refusal import AgainstRules


class Sustain(ForCharacter, kw_only=True):
    effect: Annotated[Ref, offering("sustained")]
    on: bool = True
    targets: Targets = ()
    faces: Faces | None = None


class Sustainable(NamedTuple):
    module: Module
    start: Callable[[Game, Character, Sustain], None]
    """Checks the requirements and pays the cost. The effect is already held when it runs."""
    stop: Callable[[Game, Character, Sustain], None] | None = None
    """Runs in place of `let_go` when the player asks to stop, for an effect that takes a roll to end."""
    ended: Callable[[Game, Character], None] | None = None
    spares: Callable[[Character, Set[str]], bool] = lambda character, tags: False
    """Whether a roll with these tags is exempt from the penalty. Rolls tagged with its own id always are."""


SUSTAINABLE: dict[str, Sustainable] = {}


class Sustained(Page, kw_only=True):
    collection, portable = "sustained", False
    shown = ("held",)
    held: Refs = ()

    def checked(self, game: Game) -> Self:
        for id in self.held:
            look_up(SUSTAINABLE, id, "sustained effect")
        return self


def sustains(game: Game, character: Character, id: str) -> bool:
    page = game.get(Sustained, character.id)
    return page is not None and id in page.held


def hold(game: Game, character: Character, id: str) -> None:
    if not sustains(game, character, id):
        Sustained.of(game, character).held += (id,)


def let_go(game: Game, character: Character, id: str) -> None:
    if sustains(game, character, id):
        page = Sustained.of(game, character)
        page.held = all_but(page.held, id)
        game.log("sustain", character, f"lets go of {title(id)}")
        if ended := SUSTAINABLE[id].ended:
            ended(game, character)


@SHARED.on(DROPS)
def _let_go_of_all(game: Game, character: Character) -> None:
    for id in Sustained.of(game, character).held:
        let_go(game, character, id)


@SHARED.on(SOURCES)
def _penalty(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if not (page := game.get(Sustained, character.id)):
        return ()
    penalty = (Modifier(difficulty=Settings.of(game).sustain_penalty),)
    return [
        Effect(f"Sustaining {title(id)}", penalty)
        for id in page.held
        if SUSTAINABLE[id].module.is_on(game.modules) and id not in tags and not SUSTAINABLE[id].spares(character, tags)
    ]


@SHARED.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"sustained": {id: title(id) for id, each in SUSTAINABLE.items() if each.module.is_on(game.modules)}}


@SHARED.rule("sustain.set", "owner")
def sustain(game: Game, args: Sustain) -> None:
    """Take up or let go of a sustained effect. Each one held makes all other rolls harder."""
    character = game.find(Character, args.character)
    effect, name = look_up(SUSTAINABLE, args.effect, "sustained effect"), title(args.effect)
    if not effect.module.is_on(game.modules):
        raise AgainstRules(f"{name} belongs to the module {effect.module.name}, which is off.")
    if sustains(game, character, args.effect) == args.on:
        raise AgainstRules(f"{character.name} is {'already' if args.on else 'not'} sustaining {name}.")
    if args.on:
        awake(game, character, name)
        game.log("sustain", character, f"takes up {name}")
        hold(game, character, args.effect)
        effect.start(game, character, args)
    elif effect.stop:
        effect.stop(game, character, args)
    else:
        let_go(game, character, args.effect)
