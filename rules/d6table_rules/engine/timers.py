"""Timed events. Deadlines are fields of characters and landmates, and a `Timer` holds the earliest of each one's."""

from collections.abc import Callable
from heapq import heapify, heappop, heappush

from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook, Registry
from d6table_rules.model.records import Character, Landmate, Thing, Timer
from d6table_rules.values.bounded import MONTH
from d6table_rules.values.copies import without

Event = Callable[[Game, Character], None]

EVENTS: Registry[Event] = Registry()
when_due = EVENTS.under
FUSE_ENDS: Hook[[Landmate], None] = Hook()
MONTH_ENDS: Hook[[], None] = Hook()
NEW_MONTH = ""


def set_due(game: Game, character: Character, event: str, seconds: int) -> Character:
    character.due = {**character.due, event: game.now + seconds}
    wind(game, character)
    return character


def cancel(game: Game, character: Character, *events: str) -> Character:
    if not character.due.keys().isdisjoint(events):
        character.due = without(character.due, *events)
    return character


def wind(game: Game, thing: Thing) -> None:
    """Set a thing's timer to its earliest deadline, unless it is set earlier already, which does no harm."""
    deadlines: list[int] = []
    if type(thing) is Character:
        deadlines = [each.until for each in thing.conditions.values() if each.until is not None]
        deadlines += thing.due.values()
    elif type(thing) is Landmate and thing.explodes_at is not None:
        deadlines = [thing.explodes_at]
    timer = game.get(Timer, thing.id)
    if deadlines and timer:
        timer.at = min(timer.at, *deadlines)
    elif deadlines:
        game.put(Timer(id=thing.id, at=min(deadlines)))


def run_until(game: Game, end: int, *, pause: Callable[[Game], object] = lambda game: False) -> None:
    """Move the clock, doing what falls due in order of time and then of id, so that step size never matters.

    It stops short at the first moment after which `pause` holds.
    """
    queue = [(timer.at, timer.id) for timer in game.all(Timer) if timer.at <= end]
    queue += ((at, NEW_MONTH) for at in range((game.clock.now // MONTH + 1) * MONTH, end + 1, MONTH))
    heapify(queue)
    while queue:
        at, id = heappop(queue)
        if at > game.clock.now:
            if pause(game):
                return
            game.clock.now = at
        if id == NEW_MONTH:
            MONTH_ENDS(game)
        elif (timer := game.get(Timer, id)) and timer.at == at:
            logged = len(game.entries)
            _run_timer(game, timer)
            # An event can set timers for others, as an explosion does, and the log says who they are.
            for touched in {id, *(entry.actor.id for entry in game.entries[logged:] if entry.actor)}:
                if (timer := game.get(Timer, touched)) and timer.at <= end:
                    heappush(queue, (timer.at, touched))
    if not pause(game):
        game.clock.now = end


def _run_timer(game: Game, timer: Timer) -> None:
    game.remove(timer)
    thing, now = game.thing(timer.id), game.clock.now
    if type(thing) is Landmate and thing.explodes_at is not None and thing.explodes_at <= now:
        FUSE_ENDS(game, thing)
    if type(thing) is Character:
        if over := [id for id, each in thing.conditions.items() if each.until is not None and each.until <= now]:
            thing.conditions = without(thing.conditions, *over)
        for event in sorted(thing.due):
            if thing.due.get(event, now + 1) <= now:
                cancel(game, thing, event)
                if event in EVENTS:
                    EVENTS[event](game, thing)
    if thing:
        wind(game, thing)
