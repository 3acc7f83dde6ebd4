"""Runs any rule on an encounter instead of the live table, so that no rule needs to know which it is working on."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from d6table_rules.dice.sources import Dice
from d6table_rules.engine.game import Game
from d6table_rules.engine.log_projection import entry_for
from d6table_rules.engine.pages import Page, Single
from d6table_rules.engine.revisions import contents_of, write_edits
from d6table_rules.engine.shelf import Shelf, Unkept
from d6table_rules.engine.state import State
from d6table_rules.model.journal import JournalPage, Pin
from d6table_rules.model.log import Facts
from d6table_rules.model.records import (
    KINDS,
    Clock,
    Distance,
    Encounter,
    House,
    Map,
    Modules,
    Options,
    Record,
    Seat,
    Thing,
    Timer,
)
from d6table_rules.model.sight import SIGHT_KINDS
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Forbidden, NotFound

T = TypeVar("T")

OF_A_SCENE = (Thing, Page, Timer, Distance, Map, Pin, *SIGHT_KINDS)
"""The kinds of record that an encounter holds."""
OF_THE_TABLE = (Seat, Options, House, Modules, Single, JournalPage)
"""The kinds that a rule working backstage reads from the live table."""


class _BackstageGame(Game):
    __slots__ = ()

    def dice(self, *about: Thing | None, secret: bool = False) -> Dice:
        """A gap in the public dice would tell the table that something had been rolled."""
        return super().dice(*about, secret=True)


def find_encounter(game: Game, id: str) -> Encounter:
    if not game.is_gm:
        raise Forbidden("Only the GM may work backstage.")
    if encounter := game.get(Encounter, id):
        return encounter
    raise NotFound("There is no such saved encounter. It may have been discarded.")


def shelf_of(game: Game) -> Shelf:
    """The shelf to write to. A preview leaves nothing on the table's."""
    return Unkept(game.state.shelf) if game.is_preview else game.state.shelf


def state_with(live: State, records: Iterable[Record]) -> State:
    """A scene of these records under the table's rules. Its clock stands at 0, so its deadlines count from arrival."""
    clock = replace(live.get_or_blank(Clock, "clock"), now=0, to_go=None)
    shared = (each for kind in KINDS.values() if issubclass(kind, OF_THE_TABLE) for each in live.all(kind))
    return State((*shared, clock, *records), like=live)


def scene_state(live: State, encounter: Encounter) -> State:
    return state_with(live, contents_of(live.shelf, encounter).records)


def game_in(game: Game, scene: State) -> Game:
    backstage = _BackstageGame(scene, game.seat, game.chance)
    backstage.is_preview = game.is_preview
    # The party is not there to see anything.
    backstage.looked = None
    return backstage


def _game_backstage(game: Game, encounter: Encounter) -> Game:
    if encounter.on_stage:
        raise AgainstRules(f"{encounter.name} is on stage now, so it is changed at the live table.")
    return game_in(game, scene_state(game.state, encounter))


def ask_backstage(game: Game, id: str, query: Callable[[Game], T]) -> T:
    return query(_game_backstage(game, find_encounter(game, id)))


def _report(game: Game, backstage: Game, preface: str, *, changed: bool) -> None:
    """Copy its log into the GM's, as plain text, since the ids in it mean nothing at the live table."""
    game.draws += backstage.draws
    for entry in backstage.entries:
        if shown := entry_for(backstage.viewer, entry, backstage):
            facts: Facts = entry.facts if "draws" in entry.facts else {}
            game.log("scene", None, "", detail=preface + shown["text"].removesuffix("."), audience=(), **facts)
    if changed and not backstage.entries:
        game.log("scene", None, "", detail=f"{preface}GM makes a change", audience=())


def do_backstage(game: Game, id: str, command: Callable[[Game], T]) -> T:
    """All that the live table gets of it is the encounter's new revision, and lines in the GM's log."""
    encounter = find_encounter(game, id)
    result = command(backstage := _game_backstage(game, encounter))
    differences = backstage.finish()
    if not all(isinstance(after or before, OF_A_SCENE) for before, after, _ in differences):
        raise AgainstRules("That cannot be done backstage, where only an encounter's map and people can be changed.")
    game.warnings += backstage.warnings
    if differences:
        write_edits(shelf_of(game), encounter, differences)
    _report(game, backstage, f"Backstage in {encounter.name}: ", changed=bool(differences))
    return result
