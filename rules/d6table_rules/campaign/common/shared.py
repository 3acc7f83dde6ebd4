"""The part of the campaign that is on with any module, and the figures that the GM may set for it."""

from collections.abc import Iterator, Set
from typing import Annotated

from msgspec import Meta

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.conditions import impose
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.modules import Module
from d6table_rules.engine.pages import Single
from d6table_rules.engine.panels import Block, stored
from d6table_rules.engine.prompts import has_player
from d6table_rules.engine.rule import ANY_MODULE
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character, Condition
from d6table_rules.values.bounded import MONTH, DiceCount, Points, Ref, offering, title
from d6table_rules.values.copies import replace
from d6table_rules.values.limits import MAX_ITEMS

SHARED = Module(ANY_MODULE, "Campaign", "Karma, lifestyles, missions and target-number dice. On with any module.")

Someone = Annotated[Ref, offering("characters")]
Several = Annotated[tuple[Ref, ...], Meta(max_length=MAX_ITEMS), offering("characters")]
Percent = Annotated[int, Meta(ge=0, le=100)]

FOLLOWERS: Hook[[Character], bool] = Hook()
"""Whether a player runs the character only as another's helper."""
SECRET_SOURCES: set[str] = set()
"""The names of modifiers whose dice depend on what only the GM knows."""
SECRET_DICE: Hook[[Character, Set[str]], bool] = Hook()
"""Whether a secret about its target could change a roll's dice. The answer must not depend on the secret."""


class Settings(Single, kw_only=True):
    collection = "settings"
    shown = (
        *("build_cp", "sustain_penalty", "shop_avail", "idle_cp"),
        *("harmony_cash", "gamble_avail", "sidekick_gap", "sidekick_cap"),
    )
    build_cp: Points = 30
    sustain_penalty: DiceCount = 2
    shop_avail: DiceCount = 8
    """The rarest goods that a player can buy without help."""
    idle_cp: Percent = 0
    harmony_cash: bool = False
    gamble_avail: DiceCount = 20
    sidekick_gap: Annotated[int, Meta(ge=2, le=4)] = 3
    sidekick_cap: bool = False


def month(game: Game) -> int:
    """Counted from 1."""
    return game.clock.now // MONTH + 1


def is_lead(game: Game, character: Character) -> bool:
    """Whether it is a player's living main character, rather than a follower."""
    return has_player(character) and character.wound_state != "dead" and not any(FOLLOWERS(game, character))


def leads(game: Game) -> list[Character]:
    return [each for each in game.all(Character) if is_lead(game, each)]


def known_dice(pool: Pool) -> int:
    """The dice without secret modifiers. A refusal is not logged, so it must not depend on those."""
    return replace(pool, modifiers=tuple(each for each in pool.modifiers if each.source not in SECRET_SOURCES)).dice


@SHARED.on(ROLLING)
def _flag_secret_dice(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    matters = "target" in pool.tags and game.options.players_type_faces and game.commands(character)
    if matters and any(SECRET_DICE(game, character, pool.tags)):
        game.secret_dice = True
    return pool


def present(game: Game, ids: tuple[str, ...]) -> list[Character]:
    """The characters with these ids that are still at the table."""
    return [character for id in ids if (character := game.get(Character, id))]


def name_for(game: Game, id: str) -> str:
    """The name that the sender knows them by, for a panel or a refusal."""
    character = game.get(Character, id)
    return game.name(character) if character and game.sees(character) else "someone"


def influence(
    game: Game, module: Module, character: Character, id: str, *modifiers: Modifier, seconds: int | None = None
) -> None:
    """Give a temporary effect, as a condition: everyone sees it, the GM can end it, and it expires after `seconds`."""
    until = None if seconds is None else game.clock.now + seconds
    impose(game, character, id, Condition(title(id), None, until, modifiers, module.id))


def settings_block(game: Game, **names: str) -> Iterator[Block]:
    if game.is_gm:
        figures = tuple(stored(name, Settings.of(game), field) for field, name in names.items())
        yield Block("House values", figures=figures)
