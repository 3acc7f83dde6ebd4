"""A table that holds only a copy of a fighter, at which the rules themselves work out what their attacks would do.

Nothing that the fighter's side cannot know gets in, and the copy is all that the results depend on.
"""

from typing import NoReturn

from d6table_rules.characters.sources import steps_down, suit_of, used_on_rolls, worn
from d6table_rules.engine.game import Game, Halt
from d6table_rules.engine.pages import Page, module_kinds
from d6table_rules.engine.state import State
from d6table_rules.model.records import CarriedWeapon, Character, Clock, House, Modules, Options, Record
from d6table_rules.tactics.figures import FIGHTER, TARGET
from d6table_rules.values.copies import replace

PLENTY = 1_000


class _NoChance:
    """The scratch table halts before any roll."""

    @property
    def public(self) -> NoReturn:
        raise Halt(())

    secret = public

    def new_id(self) -> str:
        return TARGET


class Scratch:
    def __init__(self, game: Game, records: list[Record]) -> None:
        """The first record is the fighter."""
        copies = [each.copy() for each in (*records, game.peek(House, "house")) if each]
        self._state, self._seat, self.id = State(copies, like=game.state), game.seat.copy(), records[0].id

    def draft(self) -> tuple[Game, Character]:
        game = Game(self._state, self._seat, _NoChance())
        game.is_preview = game.rehearsal = True
        return game, game.find(Character, self.id)


def records_for(game: Game, fighter: Character) -> list[Record]:
    """All that the fighter's attacks depend on, but for the catalogue."""
    records = [*_essentials(game, fighter), game.peek(Options, "options") or Options()]
    if game.modules:
        records += Modules(on=game.modules), game.peek(Clock, "clock") or Clock()
        for kind in module_kinds().values():
            records += filter(None, [game.peek(kind, fighter.id)]) if issubclass(kind, Page) else game.peek_all(kind)
    return records


def _essentials(game: Game, fighter: Character) -> list[Record]:
    """Copies of the fighter and their suit, without what changes in a fight but changes no attack."""
    catalog, now, armor = game.catalog, (game.peek(Clock, "clock") or Clock()).now, worn(game, fighter)
    copy = replace(
        fighter,
        at=None,
        unseen=False,
        last_seen=None,
        tally=None,
        targets=(),
        initiative=(),
        stuns=0,
        two_guns=False,
        due={},
        held_by=None,
        gear=dict.fromkeys(sorted(fighter.gear), PLENTY),
        weapons={
            key: CarriedWeapon(each.model, True, catalog.weapons[each.model].ammo, each.loaded, each.modified)
            for key, each in fighter.weapons.items()
        },
        conditions={
            id: replace(each, since=None, until=None)
            for id, each in fighter.conditions.items()
            if (each.since or 0) <= now
        },
    )
    if not game.modules:
        # The members of a squad then share a kit.
        copy.id, copy.name, copy.body_points, copy.max_body_points = FIGHTER, FIGHTER, 1, 1
        copy.used = used_on_rolls(fighter)
    if not (armor and armor.thresholds):
        copy.armor_value = copy.body_armor = 0
    if not (suit := suit_of(game, fighter)):
        return [copy]
    points = (suit.max_hit_points, *sorted(suit.thresholds, reverse=True))[steps_down(suit.hit_points, suit.thresholds)]
    return [copy, replace(suit, pilot=copy.id, at=None, unseen=False, last_seen=None, armor_value=0, hit_points=points)]
