"""Moving things between the live table and an encounter, where time stands still."""

from collections.abc import Iterator, Mapping

from d6table_rules.combat.order import clear_fight_state
from d6table_rules.engine.game import Game
from d6table_rules.engine.names import tell_apart, unnumbered
from d6table_rules.engine.pages import pages_of, unpack
from d6table_rules.engine.projection import portable_pages
from d6table_rules.engine.state import Records
from d6table_rules.engine.timers import wind
from d6table_rules.lifecycle.traits import start_routines
from d6table_rules.model.records import Character, Cover, Landmate, Record, Seat, Thing
from d6table_rules.values.copies import replace


def things_in(records: Records) -> list[Thing]:
    return [*records.all(Character), *records.all(Landmate), *records.all(Cover)]


def _shift_deadlines(thing: Thing, seconds: int) -> None:
    def shifted(at: int) -> int:
        return max(at + seconds, 1)

    if type(thing) is Character:
        thing.due = {event: shifted(at) for event, at in thing.due.items()}
        thing.conditions = {
            id: each if each.until is None else replace(each, until=shifted(each.until))
            for id, each in thing.conditions.items()
        }
    elif type(thing) is Landmate and thing.explodes_at is not None:
        thing.explodes_at = shifted(thing.explodes_at)


def as_new(thing: Thing) -> Thing:
    """A copy of which the party has no memory."""
    return replace(thing, unseen=False, last_seen=None)


def fresh_copy(game: Game, saved: Thing) -> Thing:
    """A copy with a new id, and names that have yet to be numbered."""
    mask = saved.mask and unnumbered(saved.mask)
    return replace(as_new(saved), id=game.new_id(type(saved)), name=unnumbered(saved.name), mask=mask)


def packed(game: Game, thing: Thing) -> Iterator[Record]:
    """A copy that is in no fight and whose deadlines count from its arrival, and then its modules' pages."""
    copy = thing.copy()
    _shift_deadlines(copy, -game.clock.now)
    if type(copy) is Character:
        clear_fight_state(copy)
    yield copy
    if type(copy) is Character:
        yield from (page.copy() for page in pages_of(game, copy) if page.portable)


def bring_on(game: Game, scene: Game, copies: Mapping[str, Thing]) -> None:
    """Settle in copies of a scene's things, which are at the table already. Their keys are their ids in the scene."""
    ids = {saved: copy.id for saved, copy in copies.items()}
    tell_apart(game, *copies.values())
    for saved, copy in copies.items():
        copy.owners = tuple(seat for seat in copy.owners if game.get(Seat, seat))
        _shift_deadlines(copy, game.clock.now)
        if type(copy) is Character:
            copy.landmate = ids.get(copy.landmate or "")
            start_routines(game, copy)
            unpack(game, copy, portable_pages(scene, scene.find(Character, saved)))
        elif type(copy) is Landmate:
            copy.pilot = ids.get(copy.pilot or "")
        wind(game, copy)
