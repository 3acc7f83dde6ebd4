"""What modules have in common in their lists of perks, powers, tricks and backgrounds: reading and acquiring them."""

import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from importlib.resources import files
from typing import Any, TypeVar

import msgspec

from d6table_rules.campaign.common.edges_and_essence import tags
from d6table_rules.campaign.common.shared import SHARED, Settings
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.characters.body_points import add_body_die
from d6table_rules.characters.pools import HELD_DOWN, attribute_of, listing, own_dice, skill_name, trained
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Gather
from d6table_rules.engine.modules import MODULES
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Action, Block, Row, button, form, stored
from d6table_rules.engine.rule import Args, ForCharacter, query
from d6table_rules.gm.sessions import SESSION_ENDS
from d6table_rules.lifecycle.advancement import POINTS_OWED, points_to_spare
from d6table_rules.lifecycle.creation import CREATED
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Points, Value, counted, title
from d6table_rules.values.copies import plus
from d6table_rules.values.refusal import AgainstRules

DATA = files("d6table_rules.campaign") / "data"
BUILT_WITH = frozenset({"robots", "mutants", "tricks", "backgrounds"})
NATURES: Gather[[Character], str] = Gather()
"""What a character has been built as, such as "a robot". Nobody has two, whichever modules are on."""


class Entry(Value, kw_only=True):
    name: str
    text: str = ""
    cost: int = 0
    repeatable: bool = False
    ruled: bool = False
    """The GM narrates what comes of it."""
    needs: dict[str, int] = {}
    needs_tags: tuple[str, ...] = ()
    modifiers: tuple[Modifier, ...] = ()


E = TypeVar("E", bound=Entry)


def _read(name: str) -> dict[str, dict[str, Any]]:
    entries = tomllib.loads(DATA.joinpath(f"{name}.toml").read_text("utf-8"))
    return {id: {"name": title(id), **entry} for id, entry in entries.items()}


def load(name: str, kind: type[E]) -> dict[str, E]:
    return {id: msgspec.convert(entry, kind) for id, entry in _read(name).items()}


class Definition(Value):
    list: str
    id: str
    name: str
    text: str


class Glossary(Value):
    entries: tuple[Definition, ...]


@cache
def _definitions() -> tuple[Definition, ...]:
    lists = sorted(file.name.removesuffix(".toml") for file in DATA.iterdir())
    return tuple(
        Definition(name, id, entry["name"], entry.get("text", ""))
        for name in lists
        for id, entry in _read(name).items()
    )


@query("module.glossary", "anyone")
def glossary(game: Game, args: Args) -> Glossary:
    """The name and text of every trick, perk, power, mutation, background, title and organisation, on or off."""
    return Glossary(_definitions())


def names(entries: Mapping[str, Entry]) -> dict[str, str]:
    return {id: entry.name for id, entry in entries.items()}


def held_name(entries: Mapping[str, Entry], key: str, count: int = 1) -> str:
    """An entry taken with a choice is held as `id:choice`."""
    id, _, choice = key.partition(":")
    name = f"{entries[id].name} ({title(choice).replace(':', ', ')})" if choice else entries[id].name
    return f"{name} x{count}" if count > 1 else name


def choices_of(held: Mapping[str, int], id: str) -> dict[str, int]:
    return {key.partition(":")[2]: count for key, count in held.items() if key.partition(":")[0] == id}


def lacks(game: Game, character: Character, needs: Mapping[str, int], needs_tags: Iterable[str] = ()) -> list[str]:
    """The requirements that the character does not meet, in words."""
    found, character = [], HELD_DOWN.apply(game, character)
    for id, least in needs.items():
        skill = listing(game, id)
        if ((trained(character, id, skill) or 0) if skill else own_dice(game, character, id)) < least:
            found.append(f"{skill_name(id, skill)} {least}D")
    return found + [f"the tag {title(tag)}" for tag in needs_tags if tag not in tags(game, character)]


def needing(missing: list[str]) -> str:
    return f"Needs {' and '.join(missing)}."


def too_dear(game: Game, character: Character, entry: Entry) -> str | None:
    short = -points_to_spare(game, character, entry.cost)
    return needing([counted(short, "more Character Point")]) if short > 0 else None


def require(name: str, missing: list[str]) -> None:
    if missing:
        raise AgainstRules(f"{name} needs {' and '.join(missing)}.")


def grant(game: Game, character: Character, id: str, dice: int) -> Character:
    """Add dice to a skill or an attribute permanently, with the Body Points that advancing it would bring."""
    if listing(game, id):
        character.skills = plus(character.skills, id, dice)
    else:
        character.attributes = plus(character.attributes, attribute_of(id, None), dice)
    if id in ("strength", "constitution", "resistance"):
        for _ in range(dice):
            add_body_die(game, character, None)
    return character


def catalogue(
    heading: str,
    entries: Mapping[str, E],
    unit: str,
    offer: Callable[[str, E], Action | str] | None = None,
    *,
    folded: bool = False,
) -> Block:
    """A table of entries. `offer` gives a button for each, or the reason it is unavailable, which greys out its row."""
    rows = []
    for id, entry in entries.items():
        offered = offer(id, entry) if offer else None
        cells = entry.name, f"{entry.cost} {unit}" if entry.cost else "free", "ruled" if entry.ruled else "auto"
        if isinstance(offered, str):
            rows.append(Row(cells, note=f"{entry.text} {offered}".strip(), faint=True))
        else:
            rows.append(Row(cells, (offered,) if offered else (), entry.text))
    return Block(heading, columns=("Name", "Cost", "Mode"), rows=tuple(rows), folded=folded)


class Creation(Page, kw_only=True):
    collection, portable = "creations", False
    shown = "open", "points"
    open: bool = False
    points: Points = 0


def is_new(game: Game, character: Character) -> bool:
    """An NPC is new until the GM says otherwise."""
    creation = game.get(Creation, character.id)
    return creation.open if creation else character.npc


def at_creation(game: Game, character: Character, what: str) -> None:
    if not is_new(game, character):
        raise AgainstRules(f"{what} is for a new character. The GM can reopen creation.")
    if not game.get(Creation, character.id):
        _open(game, character)


def _open(game: Game, character: Character, points: int | None = None) -> Creation:
    creation = Creation.of(game, character)
    creation.open, creation.points = True, Settings.of(game).build_cp if points is None else points
    return creation


def _open_and_log(game: Game, character: Character, points: int | None = None) -> None:
    points = _open(game, character, points).points
    game.log_privately("advance", character, f"has {counted(points, 'build point')} to spend")


def _is_building(on: tuple[str, ...]) -> bool:
    """Whether a module that gives build points is on. If none is, they are neither spent nor lost."""
    return not BUILT_WITH.isdisjoint(on)


@partial(CREATED.add, needs=_is_building)
def _created(game: Game, character: Character) -> None:
    if not character.npc:
        _open_and_log(game, character)


@partial(POINTS_OWED.add, needs=_is_building)
def _build_points_first(game: Game, owed: int, character: Character) -> int:
    creation = Creation.of(game, character)
    paid = min(creation.points, owed)
    creation.points -= paid
    return owed - paid


def _finish(game: Game, character: Character) -> None:
    lapsed = Creation.of(game, character).points
    game.put(Creation(id=character.id))
    text = f"is complete, and gives up {counted(lapsed, 'build point')}" if lapsed else "is complete"
    game.log_privately("advance", character, text)


@partial(SESSION_ENDS.add, needs=_is_building)
def _finish_all(game: Game) -> None:
    for creation in game.all(Creation):
        if creation.open and (character := game.get(Character, creation.id)):
            if creation.points:
                game.warn(f"{character.name} gives up {counted(creation.points, 'unspent build point')}.")
            _finish(game, character)


@SHARED.rule("creation.finish", "owner")
def finish(game: Game, args: ForCharacter) -> None:
    """Close a new character's creation, as the end of a game session does. Unspent build points lapse."""
    character = game.find(Character, args.character)
    if not is_new(game, character):
        raise AgainstRules(f"{character.name} is complete already.")
    lapsing = Creation.of(game, character).points
    loss = f"gives up {counted(lapsing, 'unspent build point')}, and " if lapsing else ""
    game.warn(f"{character.name} {loss}can take nothing more that is only for new characters.")
    _finish(game, character)


class Reopen(ForCharacter, kw_only=True):
    points: Points | None = None
    """The table's usual build points, unless given."""


@SHARED.rule("creation.open", "gm")
def reopen(game: Game, args: Reopen) -> None:
    """Let a character take what is only for new ones, with build points to spend."""
    _open_and_log(game, game.find(Character, args.character), args.points)


@SHARED.panel
def creation_block(game: Game, character: Character | None) -> Iterator[Block]:
    if not character or not _is_building(game.modules):
        return
    if (creation := Creation.of(game, character)).open:
        places = ", ".join(MODULES[id].name for id in sorted(BUILT_WITH.intersection(game.modules)))
        text = f"They go before Character Points, on {places} or advancing, and lapse when the game session ends."
        action = button("Finish creation", "creation.finish", character=character.id)
        yield Block("Creation", text, (stored("Build points", creation, "points"),), actions=(action,))
    elif game.is_gm and not is_new(game, character):
        action = form("Reopen creation", "creation.open", "points", character=character.id)
        yield Block("Creation", f"{character.name} is complete.", actions=(action,))
